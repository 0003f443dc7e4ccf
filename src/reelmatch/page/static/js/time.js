// Frames, seconds and their labels.

import { clamp } from "./dom.js";

const padded = (number, width = 2) => String(number).padStart(width, "0");

/** `M:SS`, with hours where there are any, and `digits` places after the point. */
export function formatTime(seconds, digits = 0) {
  const units = digits ? Math.round(seconds * 10 ** digits) : Math.floor(seconds + 1e-6);
  const whole = Math.floor(units / 10 ** digits);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const lead = hours ? `${hours}:${padded(minutes)}` : minutes;
  return `${lead}:${padded(whole % 60)}${digits ? `.${padded(units % 10 ** digits, digits)}` : ""}`;
}

/** Seconds from `83.5`, `1:23.5` or `0:01:23.5`; else NaN. */
export function parseTime(text) {
  if (!/^\s*(\d+:){0,2}\d+(\.\d*)?\s*$/.test(text)) return NaN;
  return text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}

/** The index of the last of the rising `values` that is at most `value`. */
export function lastAtMost(values, value) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** When each frame of a film is shown. From its timestamps, so a variable rate stays right. */
export class Clock {
  #starts;
  #timecode;

  constructor({ frames, clock }) {
    Object.assign(this, { frames, rate: clock.rate });
    this.#timecode = clock;
    this.#starts = new Float64Array(frames + 1);
    let [frame, ticks] = [0, 0];
    for (const [length, count] of clock.ticks)
      for (let each = 0; each < count; each++) this.#starts[++frame] = (ticks += length) * clock.tick;
  }

  timeOf(frame) {
    return this.#starts[frame];
  }

  /** Times are shown to the millisecond, so one may fall just short of the frame that it names. */
  edgeAt(seconds) {
    return lastAtMost(this.#starts, seconds + 0.0005);
  }

  frameAt(seconds) {
    return clamp(this.edgeAt(seconds), 0, this.frames - 1);
  }

  label(frame, digits = 1) {
    return formatTime(this.timeOf(frame), digits);
  }

  /** As an editing program labels the frame, counting from the file's own timecode. */
  timecode(frame) {
    const { base, dropFrame, first } = this.#timecode;
    let count = first + Math.round(this.timeOf(frame) * this.rate);
    const dropped = dropFrame ? base / 15 : 0;
    const minute = 60 * base - dropped;
    const [tens, rest] = [Math.floor(count / (10 * minute + dropped)), count % (10 * minute + dropped)];
    count += dropped * (9 * tens + Math.floor(Math.max(rest - dropped, 0) / minute));
    const seconds = Math.floor(count / base);
    const parts = [Math.floor(seconds / 3600) % 24, Math.floor(seconds / 60) % 60, seconds % 60];
    return `${parts.map((part) => padded(part)).join(":")}${dropFrame ? ";" : ":"}${padded(count % base)}`;
  }
}
