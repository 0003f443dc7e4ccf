// Long work: waiting for it, showing its progress, cancelling it. Also hears of other tabs' decisions.

import { button, el } from "./dom.js";
import { announce, notice } from "./messages.js";
import { Cancelled, Refusal, get, post, request } from "./server.js";

const POLL_MS = 1000;
const rows = new Map();

/** Starts a job and gives its result. Aborting `signal` cancels it. */
export async function work(path, body, signal) {
  const { job } = await post(path, body);
  for (;;) {
    if (signal?.aborted) await cancel(job);
    const record = await get(`jobs/${job}`);
    if (record.state === "running") {
      showProgress(record);
      continue;
    }
    hideProgress(job);
    if (record.state === "cancelled" || signal?.aborted) throw new Cancelled();
    if (record.warnings.length) notice(record.warnings.join("\n"));
    if (record.state === "failed") throw new Refusal(record.error);
    return record.result;
  }
}

/** A `work` whose new job cancels its last, so that a slow answer never replaces a newer one. */
export function latestWork() {
  let last;
  return (path, body) => {
    last?.abort();
    last = new AbortController();
    return work(path, body, last.signal);
  };
}

const cancel = (job) => request("DELETE", `jobs/${job}`);

function showProgress({ id, title, label, share, left }) {
  if (!rows.has(id)) {
    const stop = button("Cancel", () => cancel(id), { class: "quiet", "aria-label": `Cancel: ${title}` });
    rows.set(id, el(".job", el("p"), stop, el("progress", { "aria-label": title }), el("small")));
    document.querySelector("#jobs").append(rows.get(id));
    announce(`${title}…`);
  }
  const [words, , bar, estimate] = rows.get(id).children;
  words.textContent = label;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  const time = left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`;
  estimate.textContent = share > 0.01 ? `${time} left` : "";
}

function hideProgress(id) {
  rows.get(id)?.remove();
  rows.delete(id);
}

/** Shows jobs that other tabs, or this one before a reload, began. Calls `changed` when the library has. */
export async function watchActivity(changed) {
  for (let last, seen = []; ; await new Promise((wake) => setTimeout(wake, POLL_MS))) {
    const activity = document.hidden
      ? null
      : await get("activity").catch(() => ({ revision: last, jobs: [] }));
    if (!activity) continue;
    const running = activity.jobs.map((job) => job.id);
    const ended = seen.filter((id) => !running.includes(id));
    ended.forEach(hideProgress);
    activity.jobs.filter((job) => seen.includes(job.id)).forEach(showProgress);
    if (ended.length || (last !== undefined && last !== activity.revision)) changed();
    [last, seen] = [activity.revision, running];
  }
}
