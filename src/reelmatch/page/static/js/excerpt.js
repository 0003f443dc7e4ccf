// Plays stretches of film end to end. The server joins them in one small file, so a cut has no gap.

import { el } from "./dom.js";
import { Loader, watchVisibility } from "./loader.js";
import { report } from "./messages.js";
import { request } from "./server.js";

const HANDLE_SECONDS = 1.25;
const excerpts = new Loader({ atOnce: 1, capacity: 80 });

const keyOf = (stretches) => JSON.stringify(stretches.map(({ film, start, end }) => [film, start, end]));

export function loadExcerpt(stretches, options) {
  const load = async () => (await request("POST", "excerpt", { stretches })).blob();
  return excerpts.get(keyOf(stretches), load, options);
}

/** What leads up to a pair's cut, and what follows it. */
export function acrossCut({ outgoing, incoming }) {
  const handle = (side) => Math.ceil(HANDLE_SECONDS * side.rate);
  return [
    {
      film: outgoing.film,
      start: Math.max(outgoing.start, outgoing.cut - handle(outgoing)),
      end: outgoing.cut,
    },
    {
      film: incoming.film,
      start: incoming.cut,
      end: Math.min(incoming.end, incoming.cut + handle(incoming)),
    },
  ];
}

/** Whether excerpts play. One switch stops all movement on the page, and starts off for those who ask. */
export const motion = Object.assign(new EventTarget(), {
  on: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  set(on) {
    this.on = on;
    this.dispatchEvent(new Event("change"));
  },
});

export const toggleMotion = { keys: ["Space"], label: "Play or pause", run: () => motion.set(!motion.on) };

export class Excerpt {
  #stretches = [];
  #shown;
  #video;
  #visible = false;
  #muted = true;
  #label;
  #play = () => (motion.on && this.#visible ? this.#video?.play().catch(() => {}) : this.#video?.pause());

  /** One with a `label` is a view's main player, and is fetched before the others. */
  constructor({ label, poster } = {}) {
    this.#label = label;
    this.element = el(".excerpt", poster);
    watchVisibility(this.element, (visible) => {
      this.#visible = visible;
      motion[visible ? "addEventListener" : "removeEventListener"]("change", this.#play);
      if (visible) this.#load();
      else this.#present(null);
    });
  }

  set muted(muted) {
    this.#muted = muted;
    if (this.#video) this.#video.muted = muted;
  }

  /** It loops, unless there is an `onended`. */
  show(stretches, { onended } = {}) {
    this.#stretches = stretches;
    this.onended = onended;
    if (this.#video) this.#video.loop = !onended;
    if (keyOf(stretches) !== this.#shown) this.#load();
    else if (onended) this.#play();
    return this;
  }

  async #load() {
    const [stretches, key] = [this.#stretches, keyOf(this.#stretches)];
    const wanted = () => this.#visible && key === keyOf(this.#stretches);
    if (!stretches.length || !wanted()) return this.#present(null);
    this.#shown = undefined;
    this.element.classList.add("is-loading");
    const urgent = Boolean(this.#label);
    const blob = await loadExcerpt(stretches, { wanted, urgent }).catch(
      (error) => void (urgent && report(error)),
    );
    if (!wanted()) return;
    if (!blob) return this.#present(null);
    const naming = this.#label ? { "aria-label": this.#label } : { "aria-hidden": "true" };
    const video = el("video", {
      src: URL.createObjectURL(blob),
      playsinline: true,
      preload: "auto",
      ...naming,
    });
    // The old picture stays until the new one is ready, so that nothing flashes.
    await new Promise((ready) => (video.onloadeddata = video.onerror = ready));
    if (wanted()) this.#present(video, key);
    else release(video);
  }

  #present(video, key) {
    if (this.#video) release(this.#video);
    [this.#video, this.#shown] = [video, key];
    this.element.classList.remove("is-loading");
    if (!video) return;
    Object.assign(video, { muted: this.#muted, loop: !this.onended, onended: () => this.onended?.() });
    this.element.append(video);
    this.#play();
  }
}

function release(video) {
  URL.revokeObjectURL(video.src);
  video.remove();
  video.removeAttribute("src");
  video.load();
}
