// Single frames of the library's films.

import { el } from "./dom.js";
import { Loader, watchVisibility } from "./loader.js";
import { request } from "./server.js";

const thumbnails = new Loader({ atOnce: 2, capacity: 500 });
const stills = new Loader({ atOnce: 1, capacity: 24 });

export const loadedThumbnail = (film, frame) => thumbnails.peek(`${film}/${frame}`);

/** A bitmap, or null. A frame that cannot be had leaves a dark tile, and is not worth a message. */
export function loadFrame(film, frame, { large = false, wanted } = {}) {
  const load = async () => {
    const response = await request("GET", `films/${film}/frames/${frame}?large=${large}`);
    return createImageBitmap(await response.blob());
  };
  return (large ? stills : thumbnails).get(`${film}/${frame}`, load, { wanted }).catch(() => null);
}

/** A frame that is fetched once it is in view. */
export class Picture {
  #frame;
  #visible = false;
  #large;

  constructor({ large = false, label } = {}) {
    this.#large = large;
    this.element = el(
      "canvas.picture",
      label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" },
    );
    watchVisibility(this.element, (visible) => {
      this.#visible = visible;
      this.#draw();
    });
  }

  show(film, frame) {
    this.#frame = [film, frame];
    this.#draw();
    return this;
  }

  async #draw() {
    const frame = this.#frame;
    const wanted = () => this.#visible && frame === this.#frame;
    const bitmap = frame && wanted() && (await loadFrame(...frame, { large: this.#large, wanted }));
    if (!bitmap || frame !== this.#frame) return;
    Object.assign(this.element, { width: bitmap.width, height: bitmap.height });
    this.element.getContext("2d").drawImage(bitmap, 0, 0);
    this.element.dataset.frame = frame[1];
  }
}

export const pictureOf = ({ film, moment }) => new Picture().show(film, moment).element;
