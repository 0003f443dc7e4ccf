// Saving decisions one at a time, in the order that they were made, with undo and redo.

import { announce, report, showSaving } from "./messages.js";

let unsaved = 0;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export class Decisions {
  #queue = Promise.resolve();
  #done = [];
  #undone = [];
  #catchUp;

  /** `catchUp` fetches what is stored now. */
  constructor(catchUp) {
    this.#catchUp = catchUp;
    this.undo = {
      keys: ["Control+Z"],
      label: "Undo",
      run: () => this.#travel(this.#done, this.#undone, "undo"),
    };
    this.redo = {
      keys: ["Control+Shift+Z", "Control+Y"],
      label: "Redo",
      run: () => this.#travel(this.#undone, this.#done, "redo"),
    };
  }

  /**
   * `plan` is called once all earlier decisions are saved, so that it builds on them. It gives nothing, or
   * { redo, undo }: functions that each save one change, show it, and return words for a screen reader.
   */
  make(plan) {
    return this.#inTurn(async () => {
      const step = plan();
      if (!step) return;
      announce(`${await this.#saving(step.redo)} Saved.`);
      this.#done.push(step);
      this.#undone.length = 0;
    });
  }

  /** Waits its turn, so that an older answer never replaces a newer one. */
  catchUp() {
    this.#queue = this.#queue.then(this.#catchUp).catch(() => {});
  }

  clear() {
    this.#done.length = this.#undone.length = 0;
  }

  #travel(from, to, direction) {
    return this.#inTurn(async () => {
      const step = from.at(-1);
      if (!step) return announce(`Nothing to ${direction}.`);
      const words = await this.#saving(step[direction]).catch((error) => {
        if (error.status === 409) from.pop();
        throw error;
      });
      to.push(from.pop());
      announce(`${direction === "undo" ? "Undone" : "Redone"}. ${words}`);
    });
  }

  #inTurn(task) {
    unsaved++;
    this.#queue = this.#queue
      .then(task)
      .catch(report)
      .finally(() => unsaved--);
    return this.#queue;
  }

  async #saving(change) {
    showSaving("saving");
    try {
      const words = await change();
      showSaving("saved");
      return words;
    } catch (error) {
      showSaving("failed");
      if (error.status === 409) await this.#catchUp();
      throw error;
    }
  }
}
