// Shows the view that the address names. A view is { element, commands, enter(parts, query), leave, catchUp }.

import { listenForKeys, showKeys } from "./commands.js";
import { el, empty, fill } from "./dom.js";
import { dismissNotices, report } from "./messages.js";
import { takeKey } from "./server.js";
import { watchActivity } from "./work.js";

const VIEWS = {
  library: "./library.js",
  film: "./alignment/view.js",
  cuts: "./cuts/view.js",
  label: "./labelling/view.js",
  search: "./search.js",
  "rough-cut": "./rough_cut.js",
};

const main = document.querySelector("main");
const views = new Map();
let current;

const commands = () => [
  ...(current?.commands ?? []),
  { keys: ["Escape"], label: "Dismiss messages", run: dismissNotices },
  { keys: ["?"], label: "Show these keys", run: () => showKeys(commands()) },
];

async function route() {
  takeKey();
  const address = location.hash;
  const [path, query] = address.slice(2).split("?");
  const [asked, ...parts] = path.split("/");
  const name = Object.hasOwn(VIEWS, asked) ? asked : "library";
  // Views are kept, so that coming back finds the results and the undo history as they were.
  if (!views.has(name))
    views.set(
      name,
      import(VIEWS[name]).then((module) => module.view()),
    );
  const view = await views.get(name);
  if (address !== location.hash) return;
  current?.leave?.();
  current = view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · reelmatch`;
  }
  fill(main, view.element);
  view.element.tabIndex = -1;
  view.element.focus();
  try {
    await view.enter(parts, new URLSearchParams(query));
  } catch (error) {
    if (error.status !== 401) throw error;
    const advice = [
      "Open the address that ",
      el("code", "reelmatch review"),
      " printed. It holds this run's key.",
    ];
    fill(main, el("h1.unseen", "reelmatch"), empty("This page is locked", el("p", advice)));
  }
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason?.constructor !== TypeError) event.preventDefault();
  report(event.reason);
});
addEventListener("hashchange", route);
document.querySelector("#help").addEventListener("click", () => showKeys(commands()));
listenForKeys(commands);
route();
watchActivity(() => current?.catchUp?.());
