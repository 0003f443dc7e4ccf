// The library: its films, and adding footage and scripts.

import { commandButton } from "./commands.js";
import { button, counted, el, empty, fill } from "./dom.js";
import { announce } from "./messages.js";
import { pick, pickScript } from "./picker.js";
import { Picture } from "./pictures.js";
import { get, post, request } from "./server.js";
import { formatTime } from "./time.js";
import { work } from "./work.js";

const TROUBLE = {
  missing: "Not where it was. Add it from its new place, and its pins come back.",
  replaced: "Its file holds another film now. Add the original again, and its pins come back.",
};

export function addScript(film) {
  pickScript({
    title: `Align a script to ${film.name}`,
    action: "Align",
    start: film.path,
    dialogue: true,
    async choose(script) {
      const { id } = await post(`films/${film.id}/scripts`, script);
      const address = `#/film/${film.id}/${id}`;
      if (location.hash === address) location.reload();
      else location.hash = address;
    },
  });
}

export function view() {
  const [summary, body] = [el("p.note"), el(".scroll")];
  let shown;

  async function catchUp() {
    const { library, films } = await get("films");
    if (shown === (shown = JSON.stringify(films))) return;
    const seconds = films.reduce((sum, film) => sum + (film.seconds ?? 0), 0);
    summary.textContent = films.length
      ? `${counted(films.length, "film")}, ${formatTime(seconds)} in all`
      : "";
    summary.title = library;
    fill(body, films.length ? el("ul.films", films.map(card)) : howToStart());
  }

  async function index(path) {
    const adding = work("films", { path });
    setTimeout(catchUp, 500); // A film is listed as soon as it has been opened.
    await adding.finally(catchUp);
    announce("The footage is in the library.");
  }

  const add = {
    keys: ["A"],
    label: "Add footage",
    run: () =>
      pick({
        title: "Add footage",
        action: "Add",
        type: "film",
        hint: "A video file, or a folder with all that is below it. Files stay where they are.",
        choose: (path) => void index(path),
      }),
  };

  const howToStart = () =>
    empty(
      "Start with some footage",
      el(
        "ol.steps",
        el("li", el("b", "Add a film or a folder."), " It is watched once, on this machine."),
        el("li", el("b", "Add its script,"), " and check where each line landed."),
        el("li", el("b", "Or find match cuts,"), " search the shots, or assemble a rough cut."),
      ),
      button("Add footage", add.run, { class: "primary" }),
    );

  function scriptRow(film, script) {
    const remove = async () => {
      await request("DELETE", `films/${film.id}/scripts/${script.id}`);
      await catchUp();
      element.focus();
      announce(`${script.name} is off the list. Its file and its pins stay.`);
    };
    const label = `Take ${script.name} off the list`;
    return el(
      "li",
      el("a", { href: `#/film/${film.id}/${script.id}` }, script.name),
      button("×", remove, { class: "quiet", "aria-label": label, title: label }),
    );
  }

  function card(film) {
    const name = el("h2", { title: film.path }, film.name);
    if (!film.frames) return el("li.film", el(".picture"), name, el("p.fault", TROUBLE[film.state]));
    const href = `#/film/${film.id}/${film.scripts[0]?.id ?? ""}`;
    const about = (action) => ({ "aria-label": `${action}: ${film.name}` });
    return el(
      "li.film",
      el("a", { href }, new Picture().show(film.id, Math.floor(0.4 * film.frames)).element, name),
      el("p.note", `${formatTime(film.seconds)} · ${film.width} × ${film.height} · ${film.rate} fps`),
      film.scripts.length > 0 &&
        el(
          "ul.scripts",
          film.scripts.map((script) => scriptRow(film, script)),
        ),
      el(
        ".row",
        button("Add a script", () => addScript(film), about("Add a script")),
        film.indexed
          ? el("a.button", { href: `#/cuts?film=${film.id}`, ...about("Match cuts") }, "Match cuts")
          : button("Finish indexing", () => index(film.path), about("Finish indexing")),
      ),
    );
  }

  const bar = el(
    ".bar",
    el("h1", "Library"),
    summary,
    el(".spring"),
    commandButton(add, add.label, { class: "primary" }),
  );
  const element = el("section.view", bar, body);
  return { element, commands: [add], enter: catchUp, catchUp };
}
