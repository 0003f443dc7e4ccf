// Draws the filmstrip's ruler and pictures, and the overview of the whole film.

import { colour, freshContext } from "../dom.js";
import { loadFrame, loadedThumbnail } from "../pictures.js";
import { formatTime } from "../time.js";

const RULER = 20;
const RULER_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const NARROWEST_SHOT = 14;

export class StripPainter {
  #film;
  #clock;
  #shots;
  #loaded;
  #onScreen = new Set();
  #asked = new Set();

  /** `loaded` is called when a picture that was missing has come. */
  constructor(film, clock, shots, loaded) {
    [this.#film, this.#clock, this.#shots, this.#loaded] = [film, clock, shots, loaded];
  }

  paint(canvas, first, length) {
    const { pen, width, height } = freshContext(canvas);
    const x = (frame) => ((frame - first) / length) * width;
    this.#ruler(pen, x, first, length, width);
    this.#onScreen.clear();
    const tall = height - RULER;
    const wide = Math.max((tall * this.#film.width) / this.#film.height, 40);
    // Whole powers of two, so that most pictures serve again after a scroll or a zoom.
    const step = 2 ** Math.max(Math.round(Math.log2((wide * length) / width)), 0);
    const [from, to] = [this.#shots.indexAt(first), this.#shots.indexAt(first + length)];
    const crowded = (to - from) * NARROWEST_SHOT > width;
    const edges = crowded ? [0, this.#film.frames] : this.#shots.edges.slice(from, to + 2);
    edges.slice(1).forEach((end, index) => {
      const start = edges[index];
      const count = Math.max(Math.round((end - start) / step), 1);
      for (let tile = Math.max(Math.floor((first - start) / step) - 1, 0); tile < count; tile++) {
        const [left, right] = [start + tile * step, tile === count - 1 ? end : start + (tile + 1) * step];
        if (x(left) > width) break;
        const gap = right === end ? 2 : 0;
        if (x(right) > 0)
          this.#tile(pen, (left + right) >> 1, x(left), Math.max(x(right) - x(left) - gap, 1), tall);
      }
    });
  }

  #tile(pen, frame, left, wide, tall) {
    const bitmap = loadedThumbnail(this.#film.id, frame);
    if (bitmap) {
      const scale = Math.min(bitmap.width / wide, bitmap.height / tall);
      const crop = [
        (bitmap.width - wide * scale) / 2,
        (bitmap.height - tall * scale) / 2,
        wide * scale,
        tall * scale,
      ];
      return pen.drawImage(bitmap, ...crop, left, RULER, wide + 0.5, tall);
    }
    pen.fillStyle = colour("raised");
    pen.fillRect(left, RULER, wide + 0.5, tall);
    this.#onScreen.add(frame);
    if (this.#asked.has(frame)) return;
    this.#asked.add(frame);
    loadFrame(this.#film.id, frame, { wanted: () => this.#onScreen.has(frame) }).then((found) => {
      this.#asked.delete(frame);
      if (found) this.#loaded();
    });
  }

  #ruler(pen, x, first, length, width) {
    const step = RULER_STEPS.find((seconds) => (seconds * this.#clock.rate * width) / length > 80) ?? 7200;
    const [from, to] = [first, Math.min(first + length, this.#film.frames)].map((at) =>
      this.#clock.timeOf(Math.floor(at)),
    );
    Object.assign(pen, { font: "11px system-ui, sans-serif", fillStyle: colour("dim") });
    for (let time = Math.floor(from / step) * step; time < to; time += step) {
      const left = Math.round(x(this.#clock.edgeAt(time)));
      pen.fillRect(left, 5, 1, RULER - 7);
      pen.fillText(formatTime(time), left + 5, 14);
    }
  }
}

export function paintOverview(canvas, lines, frames) {
  const { pen, width, height } = freshContext(canvas);
  for (const [state, name] of [
    ["sure", "edge"],
    ["pinned", "pinned"],
    ["doubtful", "doubt"],
  ]) {
    pen.fillStyle = colour(name);
    lines.all.forEach(({ spans }, index) => {
      for (const [start, end] of lines.stateOf(index) === state ? spans : [])
        pen.fillRect(
          (start / frames) * width,
          height / 2 - 3,
          Math.max(((end - start) / frames) * width - 1, 1),
          6,
        );
    });
  }
}
