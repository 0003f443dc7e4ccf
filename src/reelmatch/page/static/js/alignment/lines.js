// A script's lines and where they are. Fires "change", with the indexes of the lines that moved.

import { Decisions } from "../decisions.js";
import { announce } from "../messages.js";
import { get, post } from "../server.js";

export class Lines extends EventTarget {
  /** Each is { text, kind, speaker, spans, nextBest, confidence, remarks }, with spans in frames. */
  all = [];
  dropped = [];
  #version = 0;
  #clock;

  constructor(clock) {
    super();
    this.#clock = clock;
    this.decisions = new Decisions(async () => {
      if (this.id) this.#take(await get(`alignments/${this.id}?since=${this.#version}`));
    });
  }

  open({ id, lines, wrongFilm, hasMatrix, ...changes }) {
    Object.assign(this, { id, wrongFilm, hasMatrix, all: lines });
    this.#take(changes);
  }

  #take({ version, placed, dropped }) {
    [this.#version, this.dropped] = [version, dropped];
    const changed = Object.keys(placed).map(Number);
    for (const index of changed) Object.assign(this.all[index], placed[index]);
    if (changed.length) this.dispatchEvent(new CustomEvent("change", { detail: changed }));
  }

  /** "heading", "pinned", "doubtful" or "sure". */
  stateOf(index) {
    const { kind, remarks } = this.all[index];
    if (kind === "heading") return kind;
    return ["pinned", "doubtful"].find((remark) => remarks.includes(remark)) ?? "sure";
  }

  count(state) {
    return this.all.filter((_, index) => this.stateOf(index) === state).length;
  }

  /** The lines on screen at a frame. */
  at(frame) {
    const shows = ({ kind, spans }) =>
      kind !== "heading" && spans.some(([start, end]) => start <= frame && frame < end);
    return this.all.flatMap((line, index) => (shows(line) ? [index] : []));
  }

  /** The nearest doubtful line after `index`, or before it, going round the ends. */
  doubtfulFrom(index, direction) {
    const count = this.all.length;
    for (let step = 1; step <= count; step++) {
      const other = (index + direction * step + 2 * count) % count;
      if (this.stateOf(other) === "doubtful") return other;
    }
  }

  place(spans) {
    return (
      spans.map((span) => span.map((frame) => this.#clock.label(frame)).join(" to ")).join(", ") ||
      "not shown"
    );
  }

  /**
   * `choose(line)` gives the pin: [[start, end]], [] for "not shown", or null for none. `shown(index)` is called
   * when the change is later undone or redone.
   */
  pin(index, choose, shown) {
    return this.decisions.make(() => {
      const line = this.all[index];
      if (!line) return;
      if (line.kind === "heading") return announce("A heading follows its lines. Pin one of those.");
      const [was, to] = [this.stateOf(index) === "pinned" ? line.spans : null, choose(line)];
      if (to === undefined || JSON.stringify(was) === JSON.stringify(to)) return;
      let fresh = true;
      const change = (was, to) => async () => {
        const changes = await post(`alignments/${this.id}/pins`, {
          line: index,
          was,
          to,
          since: this.#version,
        });
        this.#take(changes);
        if (!fresh) shown(index);
        fresh = false;
        return `Line ${index + 1} ${to ? "pinned" : "unpinned"}: ${this.place(line.spans)}.`;
      };
      return { redo: change(was, to), undo: change(to, was) };
    });
  }
}
