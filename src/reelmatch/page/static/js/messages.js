// What the page tells its user: notices on screen, and words for a screen reader.

import { button, el } from "./dom.js";
import { Cancelled } from "./server.js";

export function announce(words) {
  document.querySelector("#spoken").replaceChildren(el("p", words));
}

/** Stays until it is dismissed, so that nobody has to read against the clock. */
export function notice(words, tone = "warning") {
  const notices = document.querySelector("#notices");
  for (const old of [...notices.children]) if (old.firstChild.textContent === words) old.remove();
  if (notices.children.length > 3) notices.firstChild.remove();
  const box = el(
    `.notice.${tone}`,
    el("p", words),
    button("Dismiss", () => box.remove(), { class: "quiet" }),
  );
  notices.append(box);
}

export function dismissNotices() {
  document.querySelector("#notices").replaceChildren();
}

export function report(error) {
  if (error instanceof Cancelled) announce("Cancelled.");
  else notice(error.message, "error");
}

export function showSaving(state) {
  const words = { saving: "Saving…", saved: "Saved", failed: "Not saved" };
  Object.assign(document.querySelector("#saved"), {
    textContent: words[state],
    className: `saved is-${state}`,
  });
}
