// Search: shots by a sentence or by a picture.

import { commandButton } from "./commands.js";
import { button, counted, el, empty, fill, form } from "./dom.js";
import { Excerpt } from "./excerpt.js";
import { showExport } from "./export.js";
import { FilmChoice } from "./films.js";
import { Listbox } from "./listbox.js";
import { announce } from "./messages.js";
import { pictureOf } from "./pictures.js";
import { playControls } from "./play_controls.js";
import { formatTime } from "./time.js";
import { latestWork } from "./work.js";

const LOOP_REACH_SECONDS = 2;

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result.split(",")[1]),
      onerror: reject,
    });
    reader.readAsDataURL(file);
  });
}

function card(hit, index) {
  const time = formatTime(hit.time);
  return el(
    ".card",
    { "aria-label": `${index + 1}. ${hit.name} at ${time}, ${hit.seconds.toFixed(1)} seconds` },
    pictureOf(hit),
    el(".caption", el("span.why", hit.name), el("span.note", time)),
  );
}

export function view() {
  const [films, work, loop] = [new FilmChoice(), latestWork(), new Excerpt({ label: "The selected shot" })];
  const words = el("input.query", {
    type: "search",
    required: true,
    "aria-label": "What the shot shows",
    placeholder: "a girl climbs a snowy mountain",
  });
  const file = el("input", {
    type: "file",
    accept: "image/*",
    hidden: true,
    onchange: () => byPicture(file.files[0]),
  });
  const grid = new Listbox(".grid", "Shots found", showSelected);
  const [message, name, about] = [el("div"), el("h2"), el("p.note")];
  let found = { hits: [] };
  const selected = () => found.hits[grid.index];

  async function search(question) {
    found = await work("search", { ...question, films: films.ids });
    grid.setItems(found.hits.map(card));
    fill(message, !found.hits.length && empty("No shots"));
    grid.mark(0);
    grid.element.focus();
    showSelected();
    announce(`${counted(found.hits.length, "shot")}, best first.`);
  }

  async function byPicture(picture) {
    if (!picture) return;
    const encoded = await base64Of(picture);
    words.value = file.value = "";
    await search({ picture: encoded });
  }

  function showSelected() {
    const hit = selected();
    inspector.hidden = !hit;
    if (!hit) return;
    const reach = Math.ceil(LOOP_REACH_SECONDS * hit.rate);
    loop.show([
      {
        film: hit.film,
        start: Math.max(hit.moment - reach, hit.start),
        end: Math.min(hit.moment + reach, hit.end),
      },
    ]);
    name.textContent = hit.name;
    about.textContent = `${formatTime(hit.time, 1)} to ${formatTime(hit.time + hit.seconds, 1)} · score ${hit.score.toFixed(2)}`;
  }

  const onHit = (key, label, run) => ({ keys: [key], label, run: () => selected() && run(selected()) });
  const actions = [
    onHit("Enter", "Open in the film", (hit) => (location.hash = `#/film/${hit.film}/?frame=${hit.start}`)),
    onHit("M", "More like this", ({ film, moment }) => {
      words.value = "";
      return search({ like: { film, start: moment, end: moment + 1 } });
    }),
    onHit("F", "Match cuts", (hit) => (location.hash = `#/cuts?like=${hit.film}&frame=${hit.moment}`)),
  ];
  const exporting = onHit("E", "Export", () =>
    showExport([{ label: "The shots found", what: "hits", id: found.id, name: "search" }]),
  );
  const again = { keys: ["/"], label: "New search", run: () => words.select() };
  const play = playControls(loop);
  const inspector = el(
    "section.inspector",
    { "aria-label": "Selected shot", hidden: true },
    el(".monitor", loop.element),
    el(".row", play.buttons),
    el("div", name, about),
    el(
      ".row.even",
      actions.map((action) => commandButton(action)),
    ),
  );
  const element = el(
    "section.view",
    {
      onpaste: (event) => byPicture(event.clipboardData.files[0]),
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => (event.preventDefault(), byPicture(event.dataTransfer.files[0])),
    },
    form(
      ".bar",
      () => search({ words: words.value }),
      el("h1", "Search"),
      words,
      el("button.primary", "Search"),
      button("By a picture…", () => file.click()),
      file,
      films.element,
      el(".spring"),
      commandButton(exporting),
    ),
    el(".split", el(".results", message, grid.element), inspector),
  );
  grid.setItems([]);
  fill(message, empty("Search every shot", el("p", "Say what it shows, or drop or paste a picture.")));

  const enter = () => ((selected() ? grid.element : words).focus(), films.refresh());
  return {
    element,
    enter,
    commands: [again, ...actions, ...play.commands, ...grid.commands("shot", { grid: true }), exporting],
  };
}
