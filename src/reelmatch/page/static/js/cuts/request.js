// The fields that say which match cuts to look for.

import { checkbox, el, field, offer, tick } from "../dom.js";
import { FilmChoice } from "../films.js";

const KINDS = [
  ["frame", "Framing"],
  ["motion", "Motion"],
  ["shape", "Shape"],
  ["colour", "Colour"],
  ["sound", "Sound"],
  ["frame,motion", "Framing and motion"],
];

export class CutRequest {
  films = new FilmChoice();
  kind;
  #top = el("input", { type: "number", min: 1, max: 5000, value: 20, required: true });
  #showing = el("input", { type: "text", placeholder: "anything", size: 12 });
  #across = checkbox();

  constructor({ mixes = true } = {}) {
    this.kind = offer(
      el("select"),
      KINDS.filter(([kind]) => mixes || !kind.includes(",")),
    );
    this.kindField = field("Match on", this.kind);
    this.scope = [
      this.films.element,
      field("Showing", this.#showing),
      field("Pairs", this.#top),
      tick("Across films", this.#across),
    ];
  }

  get value() {
    const [top, showing] = [Number(this.#top.value), this.#showing.value];
    return { films: this.films.ids, kind: this.kind.value, top, showing, across_films: this.#across.checked };
  }

  set value({ films, kind, top, showing, across_films }) {
    [this.films.ids, this.kind.value, this.#top.value] = [films, kind, top];
    [this.#showing.value, this.#across.checked] = [showing, across_films];
  }
}
