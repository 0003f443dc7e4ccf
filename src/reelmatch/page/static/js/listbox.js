// A list or grid with one selected item. It is one stop for Tab, and screen readers pass its keys through.

import { clamp, el, fill } from "./dom.js";
import { announce } from "./messages.js";

let made = 0;

export class Listbox {
  index = -1;
  items = [];
  #id = `list${made++}`;
  #selected;

  /** `selected(index)` is called when the user, or `select`, picks an item. */
  constructor(selector, label, selected) {
    this.#selected = selected;
    this.element = el(selector, { role: "listbox", tabindex: 0, "aria-label": label });
    this.element.addEventListener("click", ({ target }) => {
      const index = this.items.indexOf(target.closest("[role=option]"));
      if (index >= 0) this.select(index);
    });
  }

  /** With `batch`, items are wrapped that many together, and the browser lays out only the batches in view. */
  setItems(items, { batch } = {}) {
    items.forEach((item, index) => {
      item.id = `${this.#id}-${index}`;
      item.setAttribute("role", "option");
      item.setAttribute("aria-selected", "false");
    });
    [this.items, this.index] = [items, -1];
    this.element.removeAttribute("aria-activedescendant");
    this.element.hidden = !items.length;
    const wrapped = (_, at) =>
      el(".batch", { role: "presentation" }, items.slice(at * batch, (at + 1) * batch));
    fill(this.element, batch ? Array.from({ length: Math.ceil(items.length / batch) }, wrapped) : items);
  }

  /** Selects without telling anyone. */
  mark(index) {
    this.items[this.index]?.setAttribute("aria-selected", "false");
    this.index = clamp(index, 0, this.items.length - 1);
    const item = this.items[this.index];
    if (!item) return;
    item.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", item.id);
    item.scrollIntoView({ block: "nearest" });
  }

  select(index) {
    if (!this.items.length) return;
    this.mark(index);
    const item = this.items[this.index];
    if (document.activeElement !== this.element)
      announce(item.getAttribute("aria-label") ?? item.textContent);
    this.#selected(this.index);
  }

  /** The keys that move the selection. `noun` names an item. */
  commands(noun, { grid = false } = {}) {
    const columns = () => (grid ? getComputedStyle(this.element).gridTemplateColumns.split(" ").length : 1);
    const move = (key, label, to) => ({ keys: [key], label, repeats: true, run: () => this.select(to()) });
    const step = (by) => (this.items[this.index + by] ? this.index + by : this.index);
    return [
      move("ArrowUp", grid ? "Up a row" : `Previous ${noun}`, () => step(-columns())),
      move("ArrowDown", grid ? "Down a row" : `Next ${noun}`, () => step(columns())),
      ...(grid
        ? [
            move("ArrowLeft", `Previous ${noun}`, () => step(-1)),
            move("ArrowRight", `Next ${noun}`, () => step(1)),
          ]
        : []),
      move("Home", `First ${noun}`, () => 0),
      move("End", `Last ${noun}`, () => Infinity),
    ];
  }
}
