// The film's player. It counts in frames, and fires "frame" and "speed" when those change.

import { clamp, el } from "../dom.js";
import { announce, report } from "../messages.js";
import { Picture } from "../pictures.js";
import { work } from "../work.js";

const FASTEST = 8;

export class Player extends EventTarget {
  frame = 0;
  /** 0 is paused, and below 0 is backwards. */
  speed = 0;
  /** Shows the frame while there is nothing to play yet: a proxy takes a while to make. */
  stand = new Picture({ large: true });
  #loading;
  #film;
  #clock;
  #source;
  #stopAt;
  #ticking;

  constructor(film, clock) {
    super();
    [this.#film, this.#clock] = [film, clock];
    this.video = el("video", { playsinline: true, preload: "auto", "aria-label": film.name });
    this.video.onloadedmetadata = this.video.onseeked = () => this.speed <= 0 && this.#showFrame();
    this.video.onended = () => this.pause();
    this.video.onerror = () => this.#source.copy === "film" && this.load({ proxy: true }).catch(report);
    this.video.onclick = () => this.toggle();
  }

  async load({ proxy = false } = {}) {
    if (this.#loading) return announce("The film is not ready to play yet.");
    this.#loading = true;
    this.#showFrame();
    try {
      this.#source = await work(`films/${this.#film.id}/source`, { proxy });
    } finally {
      this.#loading = false;
    }
    this.stand.element.remove();
    this.video.src = this.#source.url;
    this.dispatchEvent(new CustomEvent("source", { detail: this.#source.copy }));
  }

  seek(frame) {
    this.#moveTo(frame);
    this.#stopAt = undefined;
    this.#showFrame(this.speed > 0);
  }

  step(frames) {
    this.pause();
    this.seek(this.frame + frames);
  }

  pause() {
    if (this.speed) this.#run(0);
  }

  toggle() {
    if (!this.speed && this.frame === this.#clock.frames - 1) this.seek(0);
    this.#run(this.speed ? 0 : 1);
  }

  /** J and L: each further press doubles the speed. */
  shuttle(direction) {
    this.#run(Math.sign(this.speed) === direction ? clamp(2 * this.speed, -FASTEST, FASTEST) : direction);
  }

  playSpan([start, end]) {
    this.#moveTo(start);
    this.#showFrame(true);
    this.#run(1);
    this.#stopAt = end - 1;
  }

  #moveTo(frame) {
    const before = this.frame;
    this.frame = clamp(frame, 0, this.#clock.frames - 1);
    if (this.frame !== before) this.dispatchEvent(new Event("frame"));
  }

  /** Aims at the frame's middle, clear of rounding. A seek under way is let finish, or scrubbing shows nothing. */
  #showFrame(interrupt = false) {
    if (!this.#source) this.stand.show(this.#film.id, this.frame);
    if (!this.video.readyState || (this.video.seeking && !interrupt)) return;
    const time =
      this.#source.offset + (this.#clock.timeOf(this.frame) + this.#clock.timeOf(this.frame + 1)) / 2;
    if (Math.abs(this.video.currentTime - time) > 1e-4) this.video.currentTime = time;
    else if (!this.video.seeking) this.video.dataset.frame = this.frame;
  }

  #run(speed) {
    if (!this.#source) return void this.load().catch(report);
    cancelAnimationFrame(this.#ticking);
    if (this.speed <= 0 && speed > 0) this.#showFrame(true);
    [this.speed, this.#stopAt] = [speed, undefined];
    if (speed > 0) {
      this.video.playbackRate = speed;
      this.video.play().catch(() => {}); // Refused only when a pause overtakes it.
    } else {
      this.video.pause();
      this.#showFrame();
    }
    if (speed) this.#tick(performance.now(), this.#clock.timeOf(this.frame));
    this.dispatchEvent(new Event("speed"));
  }

  /** Browsers do not play backwards, so that is done by seeking. `position` is in seconds. */
  #tick(then, position) {
    this.#ticking = requestAnimationFrame((now) => {
      if (this.speed > 0) {
        this.#moveTo(
          Math.min(
            this.#clock.frameAt(this.video.currentTime - this.#source.offset),
            this.#stopAt ?? Infinity,
          ),
        );
      } else {
        if (this.#clock.frameAt(position) !== this.frame) position = this.#clock.timeOf(this.frame);
        position += (this.speed * Math.max(now - then, 0)) / 1000;
        this.seek(this.#clock.frameAt(position));
      }
      if (this.frame === this.#stopAt || (this.speed < 0 && this.frame === 0)) this.pause();
      else this.#tick(now, position);
    });
  }
}
