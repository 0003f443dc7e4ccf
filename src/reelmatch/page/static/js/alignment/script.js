// The script, as a list. The line that is selected is edited; the lines at the playhead are only marked.

import { el, fill } from "../dom.js";
import { Listbox } from "../listbox.js";

export const DRAGGED_LINE = "application/x-reelmatch-line";

const LINES_IN_BATCH = 25;
const MARKS = { pinned: "pinned", doubtful: "check" };

export class ScriptList extends Listbox {
  #lines;
  #clock;
  #playing = [];

  constructor(lines, clock, selected) {
    super(".script", "Script", selected);
    [this.#lines, this.#clock] = [lines, clock];
    this.setItems([]);
    lines.addEventListener("change", ({ detail }) => this.#update(detail));
    this.element.addEventListener("dragstart", (event) => {
      const index = this.items.indexOf(event.target);
      event.dataTransfer.setData(DRAGGED_LINE, index);
    });
  }

  #update(changed) {
    const items = this.items.length ? this.items : this.#lines.all.map(() => el(".line"));
    for (const index of changed) this.#describe(items[index], index);
    if (items === this.items) return;
    this.element.style.setProperty("--digits", String(items.length).length);
    this.setItems(items, { batch: LINES_IN_BATCH });
  }

  #describe(item, index) {
    const { text, kind, speaker, spans, confidence, remarks } = this.#lines.all[index];
    const state = this.#lines.stateOf(index);
    const sureness =
      state === "pinned" || state === "heading" ? [] : [`${Math.round(100 * confidence)}% sure`];
    const about = [this.#lines.place(spans), ...sureness, ...(state === "heading" ? ["heading"] : remarks)];
    item.setAttribute(
      "aria-label",
      `${index + 1}. ${speaker ? `${speaker}: ` : ""}${text} (${about.join(", ")})`,
    );
    Object.assign(item.dataset, { state, kind, shown: spans.length > 0 });
    item.draggable = state !== "heading";
    fill(
      item,
      el("span.number", index + 1),
      el("span.words", { dir: "auto" }, speaker && el("b", `${speaker} `), text),
      el(
        "span.when",
        spans.length ? this.#clock.label(spans[0][0]) : "not shown",
        MARKS[state] && el("span.mark", MARKS[state]),
        remarks.includes("out of order") && el("span.mark", "moved"),
      ),
    );
  }

  /** Marks the lines at the playhead, and brings them into view. */
  follow(indexes) {
    if (String(indexes) === String(this.#playing)) return;
    for (const index of this.#playing) this.items[index].classList.remove("is-playing");
    for (const index of indexes) this.items[index].classList.add("is-playing");
    this.#playing = indexes;
    this.items[indexes.includes(this.index) ? this.index : indexes[0]]?.scrollIntoView({ block: "nearest" });
  }
}
