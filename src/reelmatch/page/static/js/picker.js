// Choosing a file or folder on this machine. Footage is used where it lies, and never copied.

import { button, checkbox, counted, el, field, fill, form, showDialog, tick } from "./dom.js";
import { post } from "./server.js";

/**
 * Lists folders and the files of one `type`, "film" or "other". The dialog stays open, and says why, if
 * `choose(path)` throws. `options` are further fields.
 */
export function pick({ title, action, hint, type, start, options, choose }) {
  const path = el("input", { type: "text", required: true, spellcheck: "false", autofocus: true });
  const names = el("ul.names", { "aria-label": "In this folder" });
  const fault = el("p.fault", { role: "alert" });
  const explaining = (task) => async () => {
    fault.textContent = "";
    await task().catch((error) => (fault.textContent = error.message));
  };

  const submit = explaining(async () => {
    const { path: folder } = await post("folder", { path: path.value });
    if (type !== "film" && folder === path.value.replace(/(?<=.)[\\/]$/, "")) return open(folder);
    await choose(path.value);
    sessionStorage.setItem("folder", folder);
    dialog.close();
  });

  function row(item) {
    const mark = () => {
      path.value = item.path;
      for (const other of names.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
      choice.setAttribute("aria-current", "true");
    };
    const enter = explaining(async () => (await open(item.path), names.querySelector("button").focus()));
    const choice =
      item.type === "folder"
        ? button(item.name, enter, { class: "folder", "aria-label": `${item.name}, folder` })
        : button(item.name, mark, { ondblclick: submit });
    return el("li", choice);
  }

  async function open(where) {
    const typed = path.value;
    const folder = await post("folder", { path: where });
    if (path.value === typed) {
      path.value = folder.path;
      // Selected, so that a path which someone is about to type or paste replaces it.
      if (!typed) path.setSelectionRange(0, folder.path.length);
    }
    const items = folder.items.filter((item) => ["folder", type].includes(item.type));
    const rest = folder.more > 0 && el("li.note", `${counted(folder.more, "more name")}: type the path.`);
    fill(names, [{ name: "Up one folder", path: folder.parent, type: "folder" }, ...items].map(row), rest);
  }

  const dialog = showDialog(
    title,
    el("p.note", hint),
    form(".stack", submit, field("Path", path), names, options, fault, el("button.primary", action)),
  );
  explaining(() => open(start ?? sessionStorage.getItem("folder")))();
}

export function pickScript({ title, action, start, dialogue, choose }) {
  const [column, subtitles] = [el("input", { type: "text" }), el("input", { type: "text" })];
  const transcribe = checkbox();
  const options = el(
    "details",
    el("summary", "Options"),
    field("Column that holds the text, if it is a table", column),
    dialogue && [
      field("Path of the dialogue's subtitles, if not beside the film", subtitles),
      tick("With no subtitles, transcribe the dialogue", transcribe),
    ],
  );
  pick({
    title,
    action,
    start,
    options,
    type: "other",
    hint: "Text, Markdown, Fountain, Final Draft, PDF, DOCX, a table or subtitles.",
    choose: (path) =>
      choose({
        path,
        column: column.value || null,
        subtitles: subtitles.value || null,
        transcribe: transcribe.checked,
      }),
  });
}
