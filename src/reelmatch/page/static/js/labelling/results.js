// Majority labels and agreement, for an annotator who has finished.

import { counted, el } from "../dom.js";
import { describe } from "../cuts/viewer.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const word = (answer) => ({ true: "yes", false: "no", null: "tied" })[answer];

function table(title, header, rows) {
  const head = el(
    "thead",
    el(
      "tr",
      header.map((name) => el("th", { scope: "col" }, name)),
    ),
  );
  return el(
    "table",
    el("caption", title),
    head,
    el(
      "tbody",
      rows.map((row) =>
        el(
          "tr",
          row.map((cell) => el("td", cell)),
        ),
      ),
    ),
  );
}

/** `open(index)` shows a pair again. */
export function results({ agreement, pairs }, open) {
  const { num_pairs, num_positive, num_tied, num_shared, num_unanimous, alpha, between } = agreement;
  const figures = [
    ["Matches, by majority", `${num_positive} of ${num_pairs}`],
    ["Tied, and so left out of training", num_tied],
    [
      "Unanimous",
      num_shared ? `${num_unanimous} of ${counted(num_shared, "shared pair")}` : "needs a second annotator",
    ],
    ["Krippendorff's alpha", alpha?.toFixed(2) ?? "not yet"],
  ];
  const link = (pair, index) =>
    el(
      "button.quiet",
      { type: "button", onclick: () => open(index), title: describe(pair) },
      `Pair ${index + 1}`,
    );
  return [
    el("h2", "Agreement"),
    el(
      "dl.figures",
      figures.map(([name, value]) => el("div", el("dt", name), el("dd", value))),
    ),
    between.length > 0 &&
      table(
        "Between annotators",
        ["Annotators", "Agree"],
        between.map(([one, other, share]) => [`${one} and ${other}`, percent(share)]),
      ),
    el(
      "p.note",
      "These labels train a scorer: ",
      el("code", "reelmatch train CONFIG"),
      ", where the config says ",
      el("code", 'task = "match-cuts"'),
      ".",
    ),
    table(
      "Majority labels",
      ["Pair", "You", "Yes to no", "Majority"],
      pairs.map((pair, index) => [
        link(pair, index),
        word(pair.answer),
        `${pair.yes} : ${pair.no}`,
        word(pair.majority),
      ]),
    ),
  ];
}
