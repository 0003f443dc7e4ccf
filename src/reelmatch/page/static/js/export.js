// The export dialog: every format that the command writes.

import { checkbox, el, field, form, showDialog, tick } from "./dom.js";
import { announce } from "./messages.js";
import { request } from "./server.js";
import { work } from "./work.js";

const FORMATS = {
  Timeline: {
    ".otio": "OpenTimelineIO",
    ".fcpxml": "Final Cut Pro",
    ".xml": "Premiere Pro",
    ".edl": "EDL",
  },
  Text: { ".srt": "SubRip", ".vtt": "WebVTT", ".csv": "Spreadsheet", ".json": "JSON" },
  "To look at": { ".mp4": "Preview", ".html": "Report", ".png": "Contact sheet", ".jpg": "Contact sheet" },
};

/** `subjects` are what may be exported, each { label, what, id, name }. The first is the default. */
export function showExport(subjects) {
  const radio = (name, value, checked) => el("input", { type: "radio", name, value, checked });
  const last = sessionStorage.getItem("suffix") ?? ".otio";
  const groups = Object.entries(FORMATS).map(([title, formats]) =>
    el(
      "fieldset",
      el("legend", title),
      Object.entries(formats).map(([suffix, label]) =>
        tick([label, " ", el("small", suffix)], radio("suffix", suffix, suffix === last)),
      ),
    ),
  );
  const which = el(
    "fieldset.row",
    { hidden: subjects.length < 2 },
    el("legend", "What"),
    subjects.map(({ label }, index) => tick(label, radio("subject", index, index === 0))),
  );
  const [cues, pace] = [
    checkbox(),
    el("input", { type: "number", min: 30, max: 1000, value: 160, required: true }),
  ];
  const forDescribers =
    subjects[0].what === "alignment" &&
    el(
      "fieldset.row",
      el("legend", "For describers"),
      tick("Time lines in the gaps between dialogue", cues),
      field("Words a minute", pace),
    );

  async function submit() {
    const chosen = new FormData(choices);
    const [{ what, id, name }, suffix] = [subjects[chosen.get("subject")], chosen.get("suffix")];
    sessionStorage.setItem("suffix", suffix);
    dialog.close();
    const order = { what, id, suffix, cues: cues.checked, words_per_minute: Number(pace.value) };
    const file = await (await request("GET", `exports/${await work("exports", order)}`)).blob();
    const link = el("a", { href: URL.createObjectURL(file), download: name + suffix });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    announce(`Exported ${link.download}.`);
  }

  const choices = form(
    ".stack",
    submit,
    which,
    el(".formats", groups),
    forDescribers,
    el("button.primary", "Export"),
  );
  const dialog = showDialog("Export", choices);
}

export const stemOf = (name) => name.replace(/^.*[\\/]/, "").replace(/(?<=.)\.[^.]*$/, "");
