// One pair in the grid: its loop, beside the two frames at its cut.

import { el, fill } from "../dom.js";
import { Excerpt, acrossCut } from "../excerpt.js";
import { Picture } from "../pictures.js";
import { formatTime } from "../time.js";
import { SIDES, describe, frameAtCut } from "./viewer.js";

export class Card {
  #poster = new Picture();
  #loop = new Excerpt({ poster: this.#poster.element });
  #stills = SIDES.map(() => new Picture());
  #caption = el(".caption");
  #rank;
  element = el(
    ".card.pair",
    el(
      ".frames",
      this.#loop.element,
      this.#stills.map((still) => still.element),
    ),
    this.#caption,
  );

  constructor(rank, pair) {
    this.#rank = rank;
    this.show(pair);
  }

  show(pair) {
    if (JSON.stringify(pair) === JSON.stringify(this.pair)) return;
    this.pair = pair;
    this.#poster.show(...frameAtCut(pair, "outgoing"));
    this.#loop.show(acrossCut(pair));
    SIDES.forEach((side, index) => this.#stills[index].show(...frameAtCut(pair, side)));
    const [score, verdict] = [pair.score.toFixed(2), pair.verdict ?? ""];
    this.element.title = `${describe(pair)} ${pair.why}`;
    this.element.dataset.verdict = verdict;
    this.element.ariaLabel = `${this.#rank}. ${verdict && `${verdict}. `}${pair.why} ${describe(pair)} Score ${score}.`;
    fill(
      this.#caption,
      el("b", this.#rank),
      el("span.why", SIDES.map((side) => formatTime(pair[side].time, 1)).join(" → ")),
      verdict && el("span.mark", verdict),
      el("span.note", score),
    );
  }
}
