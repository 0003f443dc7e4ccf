// What lies under the picture: the transport, and the selected line with its controls.

import { commandButton } from "../commands.js";
import { el, field, fill, form } from "../dom.js";
import { notice } from "../messages.js";
import { parseTime } from "../time.js";

export function transport({ clock, shots, player }, commands) {
  const [timecode, where, copy] = [el("span.timecode"), el("span.note"), el("span.note")];
  const quiet = (command, text) => commandButton(command, text, { class: "quiet icon" });
  const play = quiet(commands.play, "▶\uFE0E");

  function update() {
    const { frame, speed } = player;
    timecode.textContent = clock.timecode(frame);
    const pace = speed && speed !== 1 ? ` · ${speed}×` : "";
    where.textContent = `shot ${shots.indexAt(frame) + 1} of ${shots.edges.length - 1}${pace}`;
  }
  player.addEventListener("frame", update);
  player.addEventListener("speed", () => ((play.textContent = player.speed ? "❚❚" : "▶\uFE0E"), update()));
  player.addEventListener("source", ({ detail }) => (copy.textContent = detail === "proxy" ? "proxy" : ""));
  update();

  const { shotBack, frameBack, frameOn, shotOn, zoomOut, zoomIn } = commands;
  return el(
    ".transport",
    el(".row", timecode, where),
    el(".row", quiet(shotBack, "«"), quiet(frameBack, "‹"), play, quiet(frameOn, "›"), quiet(shotOn, "»")),
    el(".row", copy, quiet(zoomOut, "−"), quiet(zoomIn, "+")),
  );
}

/** Gives the element, and `show(index)`. */
export function linePanel({ clock, lines, script, pin }, commands) {
  const [words, verdict] = [el("p.words", { dir: "auto" }), el("p.verdict")];
  const [start, end] = [0, 1].map(() =>
    el("input.time", { type: "text", required: true, placeholder: "0:00.000" }),
  );

  function typed() {
    const [from, to] = [start, end].map((input) => clock.edgeAt(parseTime(input.value)));
    if (Number.isNaN(parseTime(start.value)) || !(from < to))
      return notice("Give two times in the film, such as 1:23.5, the first before the second.", "error");
    script.element.focus();
    pin(script.index, () => [[from, to]]);
  }

  const labels = {
    confirm: "Confirm",
    start: "In",
    end: "Out",
    shot: "This shot",
    nextBest: "Next best",
    notShown: "Not shown",
    unpin: "Unpin",
  };
  const buttons = Object.fromEntries(
    Object.entries(labels).map(([name, text]) => [name, commandButton(commands[name], text)]),
  );
  const times = form(
    ".row",
    typed,
    field("From", start),
    field("to", end),
    el("button.unseen", "Pin to these times"),
  );

  function show(index) {
    const line = lines.all[index];
    const state = lines.stateOf(index);
    fill(words, el("b", `${index + 1} `), line.speaker && `${line.speaker}: `, line.text);
    const other = line.nextBest && state !== "pinned" ? ` · next best: ${lines.place(line.nextBest)}` : "";
    const sureness =
      { pinned: "Pinned", heading: "A heading follows its lines" }[state] ??
      `${Math.round(100 * line.confidence)}% sure`;
    fill(
      verdict,
      el("span", { "data-state": state }, sureness),
      line.spans.length ? "" : " · not shown",
      other,
    );
    [start.value, end.value] = line.spans.length
      ? [line.spans[0][0], line.spans.at(-1)[1]].map((edge) => clock.label(edge, 3))
      : ["", ""];
    const idle = { nextBest: !line.nextBest, unpin: state !== "pinned", confirm: state === "pinned" };
    for (const [name, button] of Object.entries(buttons))
      button.ariaDisabled = state === "heading" || Boolean(idle[name]);
  }

  const controls = el(".row", commandButton(commands.playLine, "Play line"), Object.values(buttons));
  const element = el(
    "section.line-panel",
    { "aria-label": "Selected line" },
    words,
    el(".row.apart", verdict, times),
    controls,
  );
  return { element, show };
}
