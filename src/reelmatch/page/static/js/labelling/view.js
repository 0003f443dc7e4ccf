// Labelling: each named annotator judges the same pairs, one at a time and unaided.

import { commandButton } from "../commands.js";
import { CutRequest } from "../cuts/request.js";
import { PairViewer, describe } from "../cuts/viewer.js";
import { Decisions } from "../decisions.js";
import { button, clamp, counted, el, empty, field, fill, form, showDialog } from "../dom.js";
import { acrossCut, loadExcerpt } from "../excerpt.js";
import { announce } from "../messages.js";
import { get, post } from "../server.js";
import { work } from "../work.js";
import { results } from "./results.js";

// Framing and motion follow the rules that Chen et al. gave their annotators.
const RULES = {
  frame: [
    "The characters are about the same size, and stand or sit alike.",
    "It is people or characters that match, not things.",
    "The same person counts if the place, the clothes or the hour differs.",
    "Two shots that are nearly the same do not count.",
  ],
  motion: [
    "Subjects, or the camera, move the same way and at a like pace.",
    "An action and its reaction count, even in opposite directions.",
    "The number of subjects need not agree.",
    "A blurred shot does not count.",
  ],
  shape: ["A strong shape stays in about the same place, at about the same size."],
  colour: ["The same colours lie in about the same places."],
  sound: ["The sound seems to carry on across the cut. Turn the sound on."],
};

export function view() {
  const [request, viewer, decisions] = [
    new CutRequest({ mixes: false }),
    new PairViewer(),
    new Decisions(load),
  ];
  const name = el("input", { type: "text", required: true, maxlength: 100, size: 16, autocomplete: "off" });
  const [body, position, about] = [el(".split"), el("h2"), el("div.stack")];
  const bar = el("progress", { "aria-label": "Pairs that you have judged" });
  let [annotator, sheet, index] = [sessionStorage.getItem("annotator") ?? "", { pairs: [] }, 0];
  name.value = annotator;
  request.kind.value = sessionStorage.getItem("labelling") ?? "frame";

  async function load() {
    const [key, asked] = [sheet.pairs[index]?.key, { kind: request.kind.value, annotator }];
    const loaded = await get(`labelling?${new URLSearchParams(asked)}`);
    if (asked.annotator !== annotator || asked.kind !== request.kind.value) return;
    sheet = loaded;
    index = sheet.pairs.findIndex((pair) => pair.key === key);
    if (index < 0) index = Math.max(nextOpen(0), 0);
    show();
  }

  async function begin() {
    [annotator, sheet] = [name.value.trim(), { pairs: [] }];
    sessionStorage.setItem("annotator", annotator);
    sessionStorage.setItem("labelling", request.kind.value);
    decisions.clear();
    await load();
    if (!judging.isConnected) return;
    judging.focus();
    announce(where());
  }

  function nextOpen(from) {
    const open = sheet.pairs.flatMap((pair, at) => (pair.answer === null ? [at] : []));
    return open.find((at) => at >= from) ?? open[0] ?? -1;
  }

  const where = () => `Pair ${index + 1} of ${sheet.pairs.length}. ${describe(sheet.pairs[index])}`;

  function show() {
    const { pairs, judged, agreement } = sheet;
    const pair = pairs[index];
    if (!pair) {
      const add = button("Add pairs", addPairs, { class: "primary" });
      return fill(
        body,
        empty("No pairs to label yet", el("p", "Add some. Every annotator then judges the same ones."), add),
      );
    }
    if (!annotator) {
      const words = `${counted(pairs.length, "pair")} to judge. Give your name above: nobody sees your answers until they have finished too.`;
      return fill(body, empty("Who is judging?", el("p", words)));
    }
    if (!judging.isConnected) fill(body, judging, aside);
    viewer.show(pair);
    const next = pairs[nextOpen(index + 1)];
    if (next) loadExcerpt(acrossCut(next)).catch(() => {});
    position.textContent = `Pair ${index + 1} of ${pairs.length}`;
    Object.assign(bar, { max: pairs.length, value: pairs.filter((each) => each.answer !== null).length });
    [yesButton.ariaPressed, noButton.ariaPressed] = [pair.answer === true, pair.answer === false];
    if (agreement && about.sheet === sheet) return;
    about.sheet = sheet;
    const others = judged
      .filter(([who]) => who !== annotator)
      .map(([who, count]) => `${who} has judged ${count}.`);
    fill(
      about,
      agreement
        ? results(sheet, goTo)
        : [
            el("h2", "What counts as a match"),
            el(
              "ul.rules",
              RULES[request.kind.value].map((rule) => el("li", rule)),
            ),
            el(
              "p.note",
              [...others, "Majority labels and agreement show once you have judged every pair."].join(" "),
            ),
          ],
    );
  }

  function goTo(wanted) {
    if (!judging.isConnected) return;
    index = clamp(wanted, 0, sheet.pairs.length - 1);
    show();
    announce(
      `${where()} ${{ true: "You said yes.", false: "You said no.", null: "" }[sheet.pairs[index].answer]}`,
    );
  }

  function answer(match) {
    if (!judging.isConnected) return;
    const [{ key }, who] = [sheet.pairs[index], annotator];
    const place = () => sheet.pairs.findIndex((pair) => pair.key === key);
    const change = (was, to, moveOn) => async () => {
      await post("labelling/labels", { annotator: who, pair: sheet.pairs[place()], was, to });
      if (who !== annotator || place() < 0) return "";
      sheet.pairs[place()].answer = to;
      const next = nextOpen(place());
      index = moveOn && next >= 0 ? next : place();
      if (next < 0 || sheet.agreement) await load();
      else show();
      return next < 0 ? "You have judged every pair. The agreement is shown." : where();
    };
    decisions.make(() => {
      const was = sheet.pairs[place()]?.answer;
      return (
        was !== undefined &&
        was !== match && { redo: change(was, match, true), undo: change(match, was, false) }
      );
    });
  }

  async function addPairs() {
    await request.films.refresh();
    const add = async () => {
      dialog.close();
      const { added } = await work("labelling/pairs", request.value);
      await begin();
      announce(`${counted(added, "new pair")} to label.`);
    };
    const hint = el(
      "p.note",
      "The best candidates of this kind are put up for every annotator. Pairs that are up already stay.",
    );
    const dialog = showDialog(
      "Add pairs to label",
      hint,
      form(".stack", add, request.scope, el("button.primary", "Add")),
    );
  }

  const yes = { keys: ["Y"], label: "A match", run: () => answer(true) };
  const no = { keys: ["N"], label: "Not a match", run: () => answer(false) };
  const last = { keys: ["ArrowLeft"], label: "Previous pair", repeats: true, run: () => goTo(index - 1) };
  const next = { keys: ["ArrowRight"], label: "Next pair", repeats: true, run: () => goTo(index + 1) };
  const [yesButton, noButton] = [
    commandButton(yes, yes.label, { class: "yes" }),
    commandButton(no, no.label, { class: "no" }),
  ];
  const judging = el(
    "section.judging",
    // As an application, it gets Y and N from a screen reader that would keep letters for itself.
    { role: "application", "aria-label": "The pair to judge. Y is a match, and N is not.", tabindex: 0 },
    el(
      ".row",
      position,
      bar,
      commandButton(last, "‹", { class: "icon" }),
      commandButton(next, "›", { class: "icon" }),
    ),
    el(".compare", viewer.screen, viewer.sides),
    el(".row.apart", viewer.tools, el(".row.answers", yesButton, noButton)),
  );
  const aside = el("section.inspector.narrow", { "aria-label": "Rules and results", tabindex: 0 }, about);
  request.kind.onchange = begin;
  const { undo, redo } = decisions;
  const element = el(
    "section.view",
    el(
      ".bar",
      form(
        ".row",
        begin,
        el("h1", "Label"),
        request.kindField,
        field("Annotator", name),
        el("button.primary", "Start"),
      ),
      el(".spring"),
      commandButton(undo),
      commandButton(redo),
      button("Add pairs", addPairs),
    ),
    body,
  );
  return {
    element,
    enter: load,
    commands: [yes, no, last, next, ...viewer.commands, undo, redo],
    catchUp: () => decisions.catchUp(),
  };
}
