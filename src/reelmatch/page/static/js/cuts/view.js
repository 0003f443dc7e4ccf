// Match cuts: a ranked grid to keep, reject and nudge.

import { commandButton } from "../commands.js";
import { Decisions } from "../decisions.js";
import { button, counted, el, empty, fill, form } from "../dom.js";
import { showExport } from "../export.js";
import { Listbox } from "../listbox.js";
import { announce } from "../messages.js";
import { get, post } from "../server.js";
import { latestWork } from "../work.js";
import { Card } from "./card.js";
import { CutRequest } from "./request.js";
import { PairViewer, describe, placeOf } from "./viewer.js";

export function view() {
  const [request, work] = [new CutRequest(), latestWork()];
  const grid = new Listbox(".grid.pairs", "Match cuts", showSelected);
  const decisions = new Decisions(catchUp);
  const [message, why, heading] = [el("div"), el("p.why"), el("p.note")];
  /** Results, the latest last: "more like this" adds one, and Back returns to the one before. */
  let trail = [];
  let [stored, cards, keptOnly] = [new Map(), [], false];

  const latest = (pair) => stored.get(pair.key) ?? pair;
  const kept = () => [...stored.values()].filter((pair) => pair.verdict === "kept");
  const selected = () => cards[grid.index]?.pair;

  async function catchUp() {
    stored = new Map((await get("verdicts")).map((pair) => [pair.key, pair]));
    refresh();
  }

  async function find(like) {
    const wanted = { ...request.value, like };
    const found = { ...(await work("cuts", wanted)), like };
    if (!like) sessionStorage.setItem("cuts", JSON.stringify(wanted));
    if (trail.length && !keptOnly) trail.at(-1).index = grid.index;
    trail = like ? [...trail, found] : [found];
    list(false);
    announce(found.reason ?? `${counted(found.pairs.length, "pair")}, best first.`);
  }

  function list(onlyKept) {
    keptOnly = onlyKept;
    const found = keptOnly ? undefined : trail.at(-1);
    cards = (keptOnly ? kept() : (found?.pairs ?? [])).map(
      (pair, index) => new Card(index + 1, latest(pair)),
    );
    grid.setItems(cards.map((card) => card.element));
    grid.mark(found?.index ?? 0);
    [foundTab.ariaPressed, keptTab.ariaPressed] = [!keptOnly, keptOnly];
    backButton.hidden = keptOnly || trail.length < 2;
    heading.textContent = found?.like && cards.length ? `All leave ${placeOf(found.pairs[0].outgoing)}` : "";
    let words = [
      "Find match cuts",
      "Pairs of shots whose framing, motion, shape, colour or sound carries across a cut.",
    ];
    if (found) words = ["No match cuts", found.reason];
    if (keptOnly) words = ["Nothing is kept yet", "Keep a pair, and it stays here until you export it."];
    fill(message, !cards.length && empty(words[0], el("p", words[1])));
    if (cards.length) grid.element.focus();
    refresh();
  }

  function refresh() {
    for (const card of cards) card.show(latest(card.pair));
    foundTab.textContent = `Found ${trail.at(-1)?.pairs.length ?? 0}`;
    keptTab.textContent = `Kept ${kept().length}`;
    showSelected();
  }

  function showSelected() {
    const pair = selected();
    inspector.hidden = !pair;
    if (!pair) return;
    viewer.show(pair);
    why.textContent = pair.why;
    [keepButton.ariaPressed, rejectButton.ariaPressed] = [
      pair.verdict === "kept",
      pair.verdict === "rejected",
    ];
  }

  /** `edit(pair)` gives the selected pair as it should be stored, or nothing. */
  function decide(edit) {
    const pair = selected();
    if (!pair) return;
    decisions.make(() => {
      const [was, to] = [latest(pair), edit(latest(pair))];
      const change = (was, to) => async () => {
        const saved = await post("verdicts", { was, to });
        stored.set(saved.key, saved);
        refresh();
        return `${saved.verdict ?? "Undecided"}. ${describe(saved)}`;
      };
      return to && { redo: change(was, to), undo: change(to, was) };
    });
  }

  const judging = (key, label, verdict) => ({
    keys: [key],
    label,
    run() {
      const anew = selected()?.verdict !== verdict;
      decide((pair) => ({ ...pair, verdict: anew ? verdict : null }));
      if (anew) grid.select(grid.index + 1);
    },
  });

  const nudging = (key, label, side, frames) => ({
    keys: [key],
    label,
    repeats: true,
    run: () =>
      decide((pair) => {
        const { start, end, cut } = pair[side];
        const shown = cut + frames - (side === "outgoing" ? 1 : 0);
        if (shown < start || shown >= end) return announce("That is the end of the shot.");
        return { ...pair, [side]: { ...pair[side], cut: cut + frames } };
      }),
  });

  const [keep, reject] = [judging("Y", "Keep", "kept"), judging("X", "Reject", "rejected")];
  const nudges = {
    outgoing: [
      nudging("Q", "Leave a frame earlier", "outgoing", -1),
      nudging("W", "Leave a frame later", "outgoing", 1),
    ],
    incoming: [
      nudging("A", "Enter a frame earlier", "incoming", -1),
      nudging("S", "Enter a frame later", "incoming", 1),
    ],
  };
  const more = {
    keys: ["M"],
    label: "More like this",
    run() {
      const { film, cut } = selected()?.outgoing ?? {};
      return film && find({ film, start: cut - 1, end: cut });
    },
  };
  const back = {
    keys: ["Backspace"],
    label: "Back to the results before",
    run: () => trail.length > 1 && (trail.pop(), list(false)),
  };
  const exporting = {
    keys: ["E"],
    label: "Export",
    run() {
      const subjects = [
        { label: `The ${counted(kept().length, "kept pair")}`, what: "kept", name: "kept-cuts" },
      ];
      const all = {
        label: "All found but the rejected",
        what: "cuts",
        id: trail.at(-1)?.id,
        name: "match-cuts",
      };
      if (trail.length) subjects[kept().length ? "push" : "unshift"](all);
      showExport(subjects);
    },
  };

  const viewer = new PairViewer((side) =>
    el(
      ".row",
      nudges[side].map((command, later) =>
        commandButton(command, later ? "Later" : "Earlier", { "aria-label": command.label }),
      ),
    ),
  );
  const [keepButton, rejectButton] = [
    commandButton(keep, "Keep", { class: "yes" }),
    commandButton(reject, "Reject", { class: "no" }),
  ];
  const [foundTab, keptTab] = [false, true].map((onlyKept) =>
    button("", () => list(onlyKept), { class: "quiet" }),
  );
  const backButton = commandButton(back, "Back");
  const inspector = el(
    "section.inspector",
    { "aria-label": "Selected pair" },
    viewer.screen,
    viewer.tools,
    viewer.sides,
    why,
    el(".row.even", keepButton, rejectButton, commandButton(more)),
  );
  const { undo, redo } = decisions;
  const results = el(
    ".results",
    el(
      ".bar",
      foundTab,
      keptTab,
      backButton,
      heading,
      el(".spring"),
      commandButton(undo),
      commandButton(redo),
      commandButton(exporting),
    ),
    message,
    grid.element,
  );
  const element = el(
    "section.view",
    form(
      ".bar",
      find,
      el("h1", "Match cuts"),
      request.kindField,
      request.scope,
      el("button.primary", "Find"),
    ),
    el(".split", results, inspector),
  );
  list(false);

  async function enter(_, query) {
    await Promise.all([request.films.refresh(), catchUp()]);
    history.replaceState(null, "", "#/cuts");
    const [last, start] = [JSON.parse(sessionStorage.getItem("cuts")), Number(query.get("frame"))];
    if (query.has("like")) return find({ film: query.get("like"), start, end: start + 1 });
    if (query.has("film")) request.films.ids = [query.get("film")];
    else if (last && !trail.length) request.value = last;
    else return cards.length && grid.element.focus();
    return find();
  }

  const commands = [keep, reject, ...nudges.outgoing, ...nudges.incoming, more, back, ...viewer.commands];
  commands.push(...grid.commands("pair", { grid: true }), undo, redo, exporting);
  return { element, enter, commands, catchUp: () => decisions.catchUp() };
}
