// The alignment view's commands.

import { announce } from "../messages.js";

export function playingCommands({ clock, shots, player, filmstrip }) {
  const sayWhere = () => announce(`${clock.label(player.frame, 2)}, shot ${shots.indexAt(player.frame) + 1}`);
  const stepping = (key, label, frames) => ({
    keys: [key],
    label,
    repeats: true,
    run: () => (player.step(frames()), sayWhere()),
  });
  const thenSay = (action) => () => (action(), player.speed || sayWhere());
  return {
    play: { keys: ["Space"], label: "Play or pause", run: thenSay(() => player.toggle()) },
    backwards: { keys: ["J"], label: "Play backwards; again for faster", run: () => player.shuttle(-1) },
    pause: { keys: ["K"], label: "Pause", run: thenSay(() => player.pause()) },
    forwards: { keys: ["L"], label: "Play; again for faster", run: () => player.shuttle(1) },
    frameBack: stepping("ArrowLeft", "Back a frame", () => -1),
    frameOn: stepping("ArrowRight", "On a frame", () => 1),
    shotBack: stepping(
      "Shift+ArrowLeft",
      "Back a shot",
      () => shots.spanAt(player.frame - 1)[0] - player.frame,
    ),
    shotOn: stepping("Shift+ArrowRight", "On a shot", () => shots.spanAt(player.frame)[1] - player.frame),
    zoomIn: { keys: ["+", "="], label: "Zoom in", repeats: true, run: () => filmstrip.zoom(0.5) },
    zoomOut: { keys: ["-"], label: "Zoom out", repeats: true, run: () => filmstrip.zoom(2) },
  };
}

export function lineCommands({ shots, lines, player, script, select, pin }) {
  /** `choose` is given the frame and the shot that were at the playhead when the key went down. */
  const pinning = (key, label, choose) => ({
    keys: [key],
    label,
    run() {
      const { frame } = player;
      pin(script.index, (line) => choose(line, frame, shots.spanAt(frame)));
    },
  });
  const outline = ({ spans }) => [spans[0]?.[0], spans.at(-1)?.[1]];

  function toDoubtful(direction) {
    const index = lines.doubtfulFrom(script.index, direction);
    if (index === undefined) announce("No line is in doubt.");
    else script.select(index);
  }

  function playLine() {
    const line = lines.all[script.index];
    if (line.spans.length) player.playSpan(outline(line));
    else announce("This line is not shown.");
  }

  function selectHere() {
    const here = lines.at(player.frame);
    if (!here.length) return announce("No line is at the playhead.");
    select(here[(here.indexOf(script.index) + 1) % here.length]);
  }

  return {
    nextDoubtful: { keys: ["N"], label: "Next doubtful line", run: () => toDoubtful(1) },
    lastDoubtful: { keys: ["Shift+N"], label: "Previous doubtful line", run: () => toDoubtful(-1) },
    playLine: { keys: ["Enter"], label: "Play the line", run: playLine },
    here: { keys: ["C"], label: "Select the line at the playhead", run: selectHere },
    start: pinning("I", "Pin the line to start on this frame", (line, frame, shot) => {
      const end = outline(line)[1];
      return [[frame, end > frame ? end : shot[1]]];
    }),
    end: pinning("O", "Pin the line to end on this frame", (line, frame, shot) => {
      const [start] = outline(line);
      return [[start <= frame ? start : shot[0], frame + 1]];
    }),
    shot: pinning("S", "Pin the line to this shot", (line, frame, shot) => [shot]),
    confirm: pinning("P", "Pin the line where it is", (line) => (line.spans.length ? [outline(line)] : [])),
    nextBest: pinning("B", "Pin the line to its next best place", ({ nextBest }) =>
      nextBest ? nextBest.slice(0, 1) : announce("This line has no other likely place."),
    ),
    notShown: pinning("X", "Pin the line as not shown", () => []),
    unpin: pinning("U", "Unpin the line", () => null),
  };
}
