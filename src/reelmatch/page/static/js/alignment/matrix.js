// The similarity matrix, lines down and time across, with the alignment's path drawn on it.

import { clamp, colour, el, freshContext } from "../dom.js";
import { request } from "../server.js";

const COLUMNS = 1024;
const MOST_ROWS = 120;
const ROWS_A_PAGE = 40;
const RAMP = [
  [13, 15, 22],
  [34, 52, 104],
  [38, 132, 160],
  [214, 240, 214],
];
const PATH_COLOURS = { sure: "text", pinned: "pinned", doubtful: "doubt" };

function shade(level) {
  const position = (level / 255) ** 1.6 * (RAMP.length - 1);
  const below = Math.min(Math.floor(position), RAMP.length - 2);
  return [
    ...RAMP[below].map((low, channel) => low + (RAMP[below + 1][channel] - low) * (position - below)),
    255,
  ];
}

const SHADES = Array.from({ length: 256 }, (_, level) => shade(level));

export class Matrix {
  #canvas = el("canvas", {
    role: "img",
    "aria-label": "How alike each line and each moment are, with the chosen path",
  });
  #caption = el("figcaption");
  #playhead = el(".playhead");
  #selected = 0;
  #part;
  element = el("figure.matrix", { hidden: true }, el(".plot", this.#canvas, this.#playhead), this.#caption);

  constructor({ clock, lines, player, select }) {
    Object.assign(this, { clock, lines, player });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    lines.addEventListener("change", () => this.#draw());
    player.addEventListener("frame", () => this.#drawPlayhead());
    this.#canvas.onclick = ({ offsetX, offsetY, target }) => {
      const { first, rows, start, end } = this.#part;
      select(first + Math.floor((offsetY / target.clientHeight) * rows));
      player.seek(Math.floor(start + (offsetX / target.clientWidth) * (end - start)));
    };
  }

  set selected(index) {
    this.#selected = index;
    this.#draw();
  }

  /** A long script is shown a part at a time, round the selected line. */
  #partWanted() {
    const { all } = this.lines;
    const rows = Math.min(all.length, MOST_ROWS);
    const first = clamp((Math.floor(this.#selected / ROWS_A_PAGE) - 1) * ROWS_A_PAGE, 0, all.length - rows);
    if (first === this.#part?.first) return this.#part;
    const edges = all.slice(first, first + rows).flatMap(({ spans }) => spans.flat());
    const start = first && edges.length ? Math.min(...edges) : 0;
    const end = first + rows < all.length && edges.length ? Math.max(...edges) : this.clock.frames;
    return { first, rows, start, end, picture: this.#fetch({ first, rows, start, end }) };
  }

  async #fetch(part) {
    const response = await request("GET", `alignments/${this.lines.id}/matrix?${new URLSearchParams(part)}`);
    const image = new ImageData(COLUMNS, part.rows);
    new Uint8Array(await response.arrayBuffer()).forEach((level, cell) =>
      image.data.set(SHADES[level], 4 * cell),
    );
    return createImageBitmap(image);
  }

  async #draw() {
    if (this.element.hidden || !this.#canvas.clientWidth) return;
    const part = (this.#part = this.#partWanted());
    const picture = await part.picture;
    if (part !== this.#part) return;
    const { pen, width, height } = freshContext(this.#canvas);
    const { first, rows, start, end } = part;
    const [x, tall] = [(frame) => ((frame - start) / (end - start)) * width, height / rows];
    pen.imageSmoothingEnabled = false;
    pen.drawImage(picture, 0, 0, width, height);
    pen.fillStyle = "#ffffff2a";
    pen.fillRect(0, (this.#selected - first) * tall, width, tall);
    pen.lineWidth = 1.5;
    for (let row = 0; row < rows; row++) {
      const name = PATH_COLOURS[this.lines.stateOf(first + row)];
      if (name) pen.strokeStyle = colour(name);
      for (const [from, to] of name ? this.lines.all[first + row].spans : [])
        pen.strokeRect(x(from), row * tall, x(to) - x(from), tall);
    }
    const times = `${this.clock.label(start, 0)} to ${this.clock.label(end, 0)}`;
    this.#caption.textContent = `Lines ${first + 1} to ${first + rows} down, ${times} across. Brighter is more alike.`;
    this.#drawPlayhead();
  }

  #drawPlayhead() {
    const { start, end } = this.#part ?? {};
    this.#playhead.style.left = `${(100 * (this.player.frame - start)) / (end - start)}%`;
  }
}
