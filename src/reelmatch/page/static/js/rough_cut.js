// The rough cut: a narration with shots under it, any of which can be swapped for a runner-up.

import { commandButton } from "./commands.js";
import { Decisions } from "./decisions.js";
import { button, clamp, counted, el, empty, field, fill, form } from "./dom.js";
import { Excerpt, loadExcerpt, motion } from "./excerpt.js";
import { showExport, stemOf } from "./export.js";
import { FilmChoice } from "./films.js";
import { Listbox } from "./listbox.js";
import { announce } from "./messages.js";
import { pickScript } from "./picker.js";
import { pictureOf } from "./pictures.js";
import { playControls } from "./play_controls.js";
import { get, post } from "./server.js";
import { formatTime } from "./time.js";
import { latestWork } from "./work.js";

const MOST_RUNNERS_UP = 6;

const placeOf = (clip) => `${clip.name} at ${formatTime(clip.time)}`;

function describeRow(row, line, index) {
  const shots = line.clips.map(placeOf).join(", then ") || "no footage";
  row.ariaLabel = `${index + 1}. ${line.text} (${shots})`;
  fill(
    row,
    el("span.number", index + 1),
    el("span.words", { dir: "auto" }, line.text, el("span.note", ` ${line.seconds.toFixed(1)} s`)),
    el("span.clips", line.gap ? el("span.gap", "nothing shows this") : line.clips.map(pictureOf)),
  );
}

export function view() {
  const [films, work, loop] = [
    new FilmChoice(),
    latestWork(),
    new Excerpt({ label: "The selected line's shots" }),
  ];
  const pace = el("input", { type: "number", min: 30, max: 1000, value: 160, required: true });
  const list = new Listbox(".script.narration", "Lines of the rough cut", () => ((clip = 0), showSelected()));
  const decisions = new Decisions(async () => cut.id && take(await get(`rough-cuts/${cut.id}`)));
  const [message, summary, clips, runnersUp] = [el("div"), el("p.note"), el(".choices"), el(".choices")];
  let [narration, cut, clip, playingOn] = [undefined, { lines: [] }, 0, false];

  function chooseNarration() {
    pickScript({
      title: "Choose a narration",
      action: "Assemble",
      choose: (chosen) => void assemble(chosen),
    });
  }

  async function assemble(chosen = narration) {
    if (!chosen) return chooseNarration();
    const wanted = { ...chosen, films: films.ids, words_per_minute: Number(pace.value) };
    const made = await work("rough-cuts", wanted);
    [narration, cut, clip] = [chosen, { lines: [] }, 0];
    sessionStorage.setItem("rough cut", JSON.stringify(wanted));
    decisions.clear();
    fill(message);
    list.setItems(made.lines.map(() => el(".line")));
    list.element.style.setProperty("--digits", String(made.lines.length).length);
    list.mark(0);
    take(made);
    list.element.focus();
    announce(summary.textContent);
  }

  function take(fresh) {
    if (fresh.stamp === cut.stamp) return;
    const before = cut.lines;
    cut = fresh;
    cut.lines.forEach((line, index) => {
      if (JSON.stringify(line.clips) !== JSON.stringify(before[index]?.clips))
        describeRow(list.items[index], line, index);
    });
    const [seconds, gaps] = [
      cut.lines.reduce((sum, line) => sum + line.pause + line.seconds, 0),
      cut.lines.filter((line) => line.gap),
    ];
    summary.textContent = `${narration.path.split(/[\\/]/).pop()} · ${counted(cut.lines.length, "line")} · ${formatTime(seconds)} · ${counted(gaps.length, "gap")}`;
    showSelected();
  }

  function showSelected() {
    const line = cut.lines[list.index];
    inspector.hidden = false;
    const next = cut.lines.findIndex((other, index) => index > list.index && other.clips.length);
    const onended = () => (next < 0 ? playOn.run() : list.select(next));
    loop.show(line.clips, playingOn ? { onended } : {});
    if (playingOn && next >= 0) loadExcerpt(cut.lines[next].clips).catch(() => {});
    const hadFocus = inspector.contains(document.activeElement) && document.activeElement.closest(".choices");
    const choice = (shot, label, run, attributes, ...more) =>
      button([pictureOf(shot), more], run, { "aria-label": label, title: placeOf(shot), ...attributes });
    fill(
      clips,
      line.clips.map((shot, index) =>
        choice(shot, `Shot ${index + 1}: ${placeOf(shot)}`, () => chooseClip(index), {
          "aria-pressed": String(index === clip),
        }),
      ),
    );
    fill(
      runnersUp,
      line.runnersUp.map((shot, index) =>
        choice(shot, `${index + 1}: swap for ${placeOf(shot)}`, () => swap(index), {}, el("kbd", index + 1)),
      ),
    );
    if (line.gap) fill(clips, el("p.note", "A gap: nothing shows this line well enough."));
    if (!line.runnersUp.length) fill(runnersUp, el("p.note", "No other shot suits this line."));
    if (hadFocus) list.element.focus();
  }

  function chooseClip(index) {
    const shots = cut.lines[list.index]?.clips;
    if (!shots?.length) return;
    clip = clamp(index, 0, shots.length - 1);
    [...clips.children].forEach((shot, at) => (shot.ariaPressed = at === clip));
    announce(`Shot ${clip + 1} of ${shots.length}: ${placeOf(shots[clip])}`);
  }

  function swap(runnerUp) {
    const chosen = [list.index, clip, runnerUp];
    decisions.make(() => {
      if (!cut.lines[chosen[0]]?.runnersUp[runnerUp]) return;
      // Each step names the cut that it applies to, so that an undo never takes back another tab's swap.
      const stamps = [cut.stamp];
      const change = (from, swap) => async () => {
        take(await post(`rough-cuts/${cut.id}/swaps`, { stamp: stamps[from], swap }));
        stamps[1 - from] = cut.stamp;
        if (list.index !== chosen[0]) list.select(chosen[0]);
        return list.items[chosen[0]].ariaLabel;
      };
      return { redo: change(0, chosen), undo: change(1, null) };
    });
  }

  const playOn = {
    keys: ["Enter"],
    label: "Play on from this line, or loop it",
    run() {
      if (!cut.id) return;
      playOnButton.ariaPressed = playingOn = !playingOn;
      motion.set(true);
      showSelected();
    },
  };
  const playOnButton = commandButton(playOn, "Play on", { "aria-pressed": "false" });
  const exporting = {
    keys: ["E"],
    label: "Export",
    run: () =>
      cut.id &&
      showExport([
        {
          label: "The rough cut",
          what: "rough cut",
          id: cut.id,
          name: `${stemOf(narration.path)}-rough-cut`,
        },
      ]),
  };
  const [play, { undo, redo }] = [playControls(loop), decisions];
  const inspector = el(
    "section.inspector",
    { "aria-label": "Selected line", hidden: true },
    el(".monitor", loop.element),
    el(".row", play.buttons, playOnButton),
    el("h2.minor", "In the cut"),
    clips,
    el("h2.minor", "Swap it for"),
    runnersUp,
  );
  const element = el(
    "section.view",
    form(
      ".bar",
      assemble,
      el("h1", "Rough cut"),
      button("Narration…", chooseNarration),
      films.element,
      field("Words a minute", pace),
      el("button.primary", "Assemble"),
      el(".spring"),
      commandButton(undo),
      commandButton(redo),
      commandButton(exporting),
    ),
    el(".split", el(".results", summary, message, list.element), inspector),
  );
  list.setItems([]);
  const start = button("Choose a narration", chooseNarration, { class: "primary" });
  fill(
    message,
    empty(
      "From narration to rough cut",
      el("p", "Each line gets shots that show it, for as long as it takes to say."),
      start,
    ),
  );

  async function enter() {
    await films.refresh();
    const last = JSON.parse(sessionStorage.getItem("rough cut"));
    if (cut.id || !last) return decisions.catchUp();
    [films.ids, pace.value] = [last.films, last.words_per_minute];
    await assemble(last);
  }

  const swaps = Array.from({ length: MOST_RUNNERS_UP }, (_, index) => ({
    keys: [String(index + 1)],
    label: `Swap for runner-up ${index + 1}`,
    run: () => swap(index),
  }));
  const commands = [
    ...list.commands("line"),
    { keys: ["ArrowLeft"], label: "The line's previous shot", run: () => chooseClip(clip - 1) },
    { keys: ["ArrowRight"], label: "The line's next shot", run: () => chooseClip(clip + 1) },
    ...[swaps, playOn, play.commands, undo, redo, exporting].flat(),
  ];
  return { element, enter, commands, catchUp: () => decisions.catchUp() };
}
