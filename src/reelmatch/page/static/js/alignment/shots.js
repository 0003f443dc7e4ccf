// A film's shots, by frame.

import { lastAtMost } from "../time.js";

export class Shots {
  /** `edges` rise from 0 to the number of frames. */
  constructor(edges) {
    this.edges = edges;
  }

  indexAt(frame) {
    return Math.min(lastAtMost(this.edges, frame), this.edges.length - 2);
  }

  spanAt(frame) {
    const index = this.indexAt(frame);
    return this.edges.slice(index, index + 2);
  }

  nearestEdge(frame) {
    const [start, end] = this.spanAt(frame);
    return frame - start < end - frame ? start : end;
  }
}
