// The filmstrip: a window on the film, with the lines laid under its pictures, where they can be dragged.

import { clamp, el, fill } from "../dom.js";
import { DRAGGED_LINE } from "./script.js";
import { StripPainter, paintOverview } from "./strip_painter.js";

const OPENING_SECONDS = 60;
const OPENING_SHOTS = 16;
const FEWEST_FRAMES = 12;
const SNAP_PIXELS = 8;
const GRIP_PIXELS = 7;

export class Filmstrip {
  #first = 0;
  #length;
  #selected = -1;
  #dragged;
  #stale = new Set();
  #canvas = el("canvas.pictures");
  #marks = el("canvas", { "aria-hidden": "true" });
  #lane = el(".lane");
  #playhead = el(".playhead");
  #window = el(".window");

  /** `select(index)` and `pin(index, span)` are how it asks for changes. */
  constructor({ film, clock, shots, lines, player, select, pin }) {
    Object.assign(this, { film, clock, shots, lines, player, select, pin });
    this.painter = new StripPainter(film, clock, shots, () => this.#redraw("pictures"));
    this.#length = Math.min(
      film.frames,
      OPENING_SECONDS * clock.rate,
      (OPENING_SHOTS * film.frames) / (shots.edges.length - 1),
    );
    this.slider = el("input", {
      type: "range",
      max: film.frames - 1,
      value: 0,
      "aria-label": "Playhead",
      oninput: () => player.seek(Number(this.slider.value)),
    });
    // All that the pointer does here, keys and buttons do too: a screen reader need not wade through it.
    this.track = el(".track", { "aria-hidden": "true" }, this.#canvas, this.#lane, this.#playhead);
    this.element = el(".filmstrip", this.track, el(".overview", this.#marks, this.#window, this.slider));

    this.track.onpointerdown = (event) => event.button === 0 && this.#press(event);
    this.track.onwheel = (event) => this.#wheel(event);
    this.track.ondragover = (event) =>
      event.dataTransfer.types.includes(DRAGGED_LINE) && event.preventDefault();
    this.track.ondrop = (event) => {
      const index = Number(event.dataTransfer.getData(DRAGGED_LINE));
      select(index);
      pin(index, shots.spanAt(this.#frameAt(event)));
    };
    new ResizeObserver(() => this.#redraw("pictures", "lines", "overview")).observe(this.track);
    lines.addEventListener("change", () => this.#redraw("lines", "overview"));
    player.addEventListener("frame", () => this.#follow());
  }

  set selected(index) {
    this.#selected = index;
    this.#redraw("lines");
  }

  zoom(factor, around = this.player.frame) {
    const length = clamp(this.#length * factor, Math.min(FEWEST_FRAMES, this.film.frames), this.film.frames);
    const first = around - ((around - this.#first) * length) / this.#length;
    this.#length = length;
    this.#scrollTo(first);
  }

  /** Scrolls, if need be, so that as much of the span as fits is in view. */
  reveal([start, end]) {
    if (start < this.#first || end > this.#first + this.#length)
      this.#scrollTo(Math.min((start + end - this.#length) / 2, start - this.#length / 10));
  }

  /** Before the next paint. Each part is "pictures", "lines" or "overview". */
  #redraw(...parts) {
    if (!this.#stale.size) requestAnimationFrame(() => this.#draw());
    for (const part of parts) this.#stale.add(part);
  }

  #draw() {
    const stale = this.#stale;
    this.#stale = new Set();
    if (!this.track.clientWidth) return;
    if (stale.has("overview")) paintOverview(this.#marks, this.lines, this.film.frames);
    if (stale.has("pictures")) this.painter.paint(this.#canvas, this.#first, this.#length);
    if (!stale.has("lines")) return;
    this.#drawLines();
    this.#drawPlayhead();
    this.#window.style.left = `${(100 * this.#first) / this.film.frames}%`;
    this.#window.style.width = `${(100 * this.#length) / this.film.frames}%`;
  }

  #scrollTo(first) {
    this.#first = clamp(first, 0, this.film.frames - this.#length);
    this.#redraw("pictures", "lines");
  }

  #follow() {
    const { frame } = this.player;
    if (frame + 1 <= this.#first || frame >= this.#first + this.#length)
      this.#scrollTo(frame - this.#length * (this.player.speed > 0 ? 0.05 : 0.5));
    this.#drawPlayhead();
  }

  #drawPlayhead() {
    const { frame, speed } = this.player;
    this.#lay(this.#playhead, [frame, frame + 1]);
    // A screen reader would read out every frame that plays.
    if (speed && document.activeElement === this.slider) return;
    this.slider.value = frame;
    this.slider.setAttribute(
      "aria-valuetext",
      `${this.clock.label(frame, 2)}, shot ${this.shots.indexAt(frame) + 1}`,
    );
  }

  #lay(element, [start, end]) {
    element.style.left = `${(100 * (start - this.#first)) / this.#length}%`;
    element.style.width = `${(100 * (end - start)) / this.#length}%`;
    return element;
  }

  #drawLines() {
    const inView = ([start, end]) => end > this.#first && start < this.#first + this.#length;
    const blocks = this.lines.all.flatMap(({ spans, kind, text }, index) => {
      const drawn = this.#dragged?.index === index ? [this.#dragged.span] : kind === "heading" ? [] : spans;
      return drawn.filter(inView).map((span) => {
        const facts = {
          "data-line": index,
          "data-kind": kind,
          "data-state": this.lines.stateOf(index),
          title: text,
        };
        const block = el(".block", facts, el("span", el("b", `${index + 1} `), text));
        block.classList.toggle("is-selected", index === this.#selected);
        return this.#lay(block, span);
      });
    });
    const line = this.lines.all[this.#selected];
    const others = (line?.nextBest ?? []).filter(inView).map((span) => this.#lay(el(".next-best"), span));
    this.#lane.classList.toggle(
      "has-dialogue",
      this.lines.all.some(({ kind }) => kind === "dialogue"),
    );
    fill(this.#lane, blocks, others);
  }

  #frameAt({ clientX }) {
    const box = this.track.getBoundingClientRect();
    return clamp(this.#first + ((clientX - box.left) / box.width) * this.#length, 0, this.film.frames);
  }

  #wheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey)
      this.zoom(2 ** clamp(event.deltaY / 100, -0.5, 0.5), this.#frameAt(event));
    else
      this.#scrollTo(this.#first + ((event.deltaX || event.deltaY) * this.#length) / this.track.clientWidth);
  }

  #press(event) {
    const block = event.target.closest(".block");
    const scrub = (event) => this.player.seek(Math.floor(this.#frameAt(event)));
    const { move, release } = block ? this.#drag(block, event) : { move: scrub };
    if (!block) scrub(event);
    this.track.setPointerCapture(event.pointerId);
    this.track.onpointermove = move;
    this.track.onpointerup = this.track.onpointercancel = (event) => {
      this.track.onpointermove = this.track.onpointerup = this.track.onpointercancel = null;
      release?.(event.type === "pointerup");
    };
  }

  /** By an end it trims, and by the middle it moves. Ends snap to shot edges unless Alt is held. */
  #drag(block, press) {
    const [index, box, grabbed] = [
      Number(block.dataset.line),
      block.getBoundingClientRect(),
      this.#frameAt(press),
    ];
    const { spans } = this.lines.all[index];
    const [start, end] = spans.find((span) => grabbed <= span[1]) ?? spans.at(-1);
    const grip = Math.min(GRIP_PIXELS, box.width / 3);
    const part =
      press.clientX < box.left + grip ? "start" : press.clientX > box.right - grip ? "end" : "both";
    const limits = { start: [-start, end - start - 1], end: [start - end + 1, this.film.frames - end] };
    const [least, most] = limits[part] ?? [-start, this.film.frames - end];
    const moving = { start: [start], end: [end], both: [start, end] }[part];
    this.select(index);

    const move = (event) => {
      if (!this.#dragged && Math.abs(event.clientX - press.clientX) < 4) return;
      let shift = Math.round(this.#frameAt(event) - grabbed);
      const pulls = moving.map((edge) => this.shots.nearestEdge(edge + shift) - edge - shift);
      const [pull] = pulls.sort((a, b) => Math.abs(a) - Math.abs(b));
      if (!event.altKey && (Math.abs(pull) * this.track.clientWidth) / this.#length < SNAP_PIXELS)
        shift += pull;
      shift = clamp(shift, least, most);
      const span = [start + (part === "end" ? 0 : shift), end + (part === "start" ? 0 : shift)];
      this.#dragged = { index, span };
      this.player.pause();
      this.player.seek(part === "end" ? span[1] - 1 : span[0]);
      this.#redraw("lines");
    };
    const release = async (completed) => {
      const dragged = this.#dragged;
      if (completed && dragged) await this.pin(index, dragged.span);
      else if (completed) this.player.seek(Math.floor(grabbed));
      if (this.#dragged === dragged) this.#dragged = undefined;
      this.#redraw("lines");
    };
    return { move, release };
  }
}
