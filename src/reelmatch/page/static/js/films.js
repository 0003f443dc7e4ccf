// Choosing which of the library's films to work on.

import { el, field, offer } from "./dom.js";
import { get } from "./server.js";

export class FilmChoice {
  #select = offer(el("select"), [["", "The whole library"]]);
  element = field("Footage", this.#select);

  async refresh() {
    offer(this.#select, [["", "The whole library"], ...(await get("films/names"))]);
  }

  /** Empty for the whole library. */
  get ids() {
    return this.#select.value ? [this.#select.value] : [];
  }

  set ids([id = ""]) {
    this.#select.value = id;
  }
}
