// A command is { keys, label, run }. The one table gives a view its keys, its buttons and its help.

import { checkbox, el, showDialog, tick } from "./dom.js";

const SHOWN = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Control: "Ctrl",
  Escape: "Esc",
};

const shown = (key) =>
  key
    .split(/\+(?=.)/)
    .map((part) => SHOWN[part] ?? part)
    .join(" ");

const lettersAreOn = () => localStorage.getItem("letters") !== "off";

/** Such as "N", "Shift+N", "Control+Z" (Command on a Mac), "Space" or "?". */
function nameOf(event) {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const shifted = event.shiftKey && /^[A-Z]/.test(key);
  return [(event.ctrlKey || event.metaKey) && "Control", event.altKey && "Alt", shifted && "Shift", key]
    .filter(Boolean)
    .join("+");
}

/** Whether the focused control has its own use for the key. */
function belongsTo(target, key) {
  if (target.closest("dialog")) return true;
  if (target.matches("[type=range]")) return /^(Arrow|Home|End|Page)/.test(key);
  if (target.matches("button, a, summary, [type=checkbox], [type=radio]")) return /^(Space|Enter)$/.test(key);
  return target.matches("input, select, textarea");
}

export function listenForKeys(currentCommands) {
  addEventListener("keydown", (event) => {
    const key = nameOf(event);
    if (belongsTo(event.target, key) || (!lettersAreOn() && /^(Shift\+)?.$/.test(key))) return;
    const command = currentCommands().find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || command.repeats) command.run();
  });
}

export function commandButton(command, text = command.label, attributes = {}) {
  const [key] = command.keys;
  const worded = /^\p{L}/u.test(text);
  return el(
    "button",
    {
      type: "button",
      title: `${command.label} (${shown(key)})`,
      "aria-label": worded ? null : command.label,
      "aria-keyshortcuts": key,
      onclick: () => command.run(),
      // A click leaves the focus where it was, so that Space still plays.
      onmousedown: (event) => event.preventDefault(),
      ...attributes,
    },
    text,
    worded && key.length === 1 && el("kbd", { "aria-hidden": "true" }, key),
  );
}

export function showKeys(commands) {
  const letters = checkbox({
    checked: lettersAreOn(),
    onchange: () => localStorage.setItem("letters", letters.checked ? "on" : "off"),
  });
  const rows = commands.map(({ keys, label }) =>
    el("div", el("dt", el("kbd", shown(keys[0]))), el("dd", label)),
  );
  showDialog("Keys", el("dl.keys", rows), tick("Single letters are shortcuts", letters)).classList.add(
    "wide",
  );
}
