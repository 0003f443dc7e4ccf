// One pair, large: its loop, the two frames at its cut, and those two laid over each other.

import { commandButton } from "../commands.js";
import { el, fill } from "../dom.js";
import { Excerpt, acrossCut } from "../excerpt.js";
import { announce } from "../messages.js";
import { Picture } from "../pictures.js";
import { playControls } from "../play_controls.js";
import { formatTime } from "../time.js";

export const SIDES = ["outgoing", "incoming"];

/** The last frame before the cut, or the first after it. */
export const frameAtCut = (pair, side) => [pair[side].film, pair[side].cut - (side === "outgoing" ? 1 : 0)];

export const placeOf = ({ name, time }) => `${name} at ${formatTime(time, 2)}`;

export const describe = (pair) => `From ${placeOf(pair.outgoing)} to ${placeOf(pair.incoming)}.`;

export class PairViewer {
  #loop = new Excerpt({ label: "The pair, looping across its cut" });
  #stills = ["Last frame before the cut", "First frame after the cut"].map(
    (label) => new Picture({ large: true, label }),
  );
  #skins = ["Outgoing frame", "Incoming frame, laid over it"].map(
    (label) => new Picture({ large: true, label }),
  );
  #places = SIDES.map(() => el("span.place"));
  #onion = el(
    ".onion",
    { hidden: true },
    this.#skins.map((skin) => skin.element),
  );
  #blend = el("input", {
    type: "range",
    value: 50,
    step: 5,
    hidden: true,
    "aria-label": "Blend, from outgoing to incoming",
  });

  /** `controls` gives what goes under each side's frame. */
  constructor(controls = () => null) {
    this.#blend.oninput = () => (this.#skins[1].element.style.opacity = this.#blend.value / 100);
    const onion = {
      keys: ["O"],
      label: "Onion skin: lay the two frames over each other",
      run: () => this.#toggleOnion(),
    };
    this.onionButton = commandButton(onion, "Onion skin", { "aria-pressed": "false" });
    const play = playControls(this.#loop);
    this.commands = [...play.commands, onion];
    this.screen = el(".monitor", this.#loop.element, this.#onion);
    this.tools = el(".row", play.buttons, this.onionButton, this.#blend);
    this.sides = el(
      ".sides",
      SIDES.map((side, index) =>
        el("figure", this.#stills[index].element, el("figcaption", this.#places[index], controls(side))),
      ),
    );
  }

  show(pair) {
    this.#loop.show(acrossCut(pair));
    SIDES.forEach((side, index) => {
      for (const pictures of [this.#stills, this.#skins]) pictures[index].show(...frameAtCut(pair, side));
      const { name, time } = pair[side];
      fill(
        this.#places[index],
        el("b", index ? "In" : "Out"),
        el("span", { title: name }, name),
        el("time", formatTime(time, 2)),
      );
    });
  }

  #toggleOnion() {
    const on = this.#onion.hidden;
    this.#onion.hidden = this.#blend.hidden = !on;
    this.#loop.element.hidden = this.onionButton.ariaPressed = on;
    announce(on ? "Onion skin." : "Loop.");
  }
}
