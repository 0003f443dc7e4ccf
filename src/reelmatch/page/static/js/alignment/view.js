// One film, with or without a script: the player, the script and the filmstrip, kept in step.

import { commandButton } from "../commands.js";
import { button, counted, el, empty, fill, offer } from "../dom.js";
import { showExport, stemOf } from "../export.js";
import { addScript } from "../library.js";
import { announce, notice, report } from "../messages.js";
import { Cancelled, get } from "../server.js";
import { Clock } from "../time.js";
import { work } from "../work.js";
import { lineCommands, playingCommands } from "./actions.js";
import { Filmstrip } from "./filmstrip.js";
import { Lines } from "./lines.js";
import { Matrix } from "./matrix.js";
import { linePanel, transport } from "./panels.js";
import { Player } from "./player.js";
import { ScriptList } from "./script.js";
import { Shots } from "./shots.js";

export function view() {
  const element = el("section.view");
  const message = (...content) => fill(element, el("h1.unseen", "Alignment"), empty(...content));
  const toLibrary = () => el("a.button.primary", { href: "#/library" }, "Go to the library");
  let open, asked;

  async function enter([filmId, scriptId = ""], query) {
    if (!filmId) {
      if (open) return location.replace(open.address);
      return message("No film is open", el("p", "Open a film, and add its script."), toLibrary());
    }
    const address = (asked = `#/film/${filmId}/${scriptId}`);
    const align = () => work(`films/${filmId}/scripts/${scriptId}/alignment`);
    const before = open?.address === address && open;
    if (!before) await build(address, filmId, scriptId, align);
    if (query.has("frame")) open?.player.seek(Number(query.get("frame")) || 0);
    open?.resume();
    if (!before || !scriptId) return;
    // The script may have been edited since it was opened.
    const { id } = await align().catch(() => ({ id: null }));
    if (id === before.lines.id || open !== before) return;
    await build(address, filmId, scriptId, align);
    open?.resume();
  }

  async function build(address, filmId, scriptId, align) {
    open = undefined;
    message("Opening…");
    let film, edges;
    try {
      [film, edges] = await Promise.all([get(`films/${filmId}`), work(`films/${filmId}/shots`)]);
    } catch (error) {
      if (error.status === 401) throw error;
      return asked === address && message("The film was not opened", el("p", error.message), toLibrary());
    }
    if (asked !== address) return;
    open = { address, ...workbench(film, new Shots(edges), scriptId, scriptId && align()) };
    fill(element, open.content);
    await open.ready;
  }

  return {
    element,
    enter,
    get commands() {
      return open?.commands ?? [];
    },
    leave: () => open?.player.pause(),
    catchUp: () => open?.lines.decisions.catchUp(),
  };
}

function workbench(film, shots, scriptId, aligning) {
  const clock = new Clock(film);
  const [lines, player] = [new Lines(clock), new Player(film, clock)];
  const script = new ScriptList(lines, clock, goToLine);
  const pin = (index, choose) => lines.pin(index, choose, goToLine);
  const parts = { film, clock, shots, lines, player, script, select, pin };
  const filmstrip = new Filmstrip({ ...parts, pin: (index, span) => pin(index, () => [span]) });
  const matrix = new Matrix(parts);
  const [playing, editing] = [playingCommands({ ...parts, filmstrip }), lineCommands(parts)];
  const panel = linePanel(parts, editing);
  const [caption, tally] = [el("p.caption", { "aria-hidden": "true", dir: "auto" }), el("p.tally")];
  const [side, tools, under] = [el(".side"), el(".row"), el("div")];

  /** Selects a line, and leaves the playhead alone. */
  function select(index) {
    script.mark(index);
    filmstrip.selected = matrix.selected = script.index;
    panel.show(script.index);
  }

  function goToLine(index) {
    const [span] = lines.all[index].spans;
    select(index);
    if (!span) return;
    filmstrip.reveal(span);
    player.seek(span[0]);
  }

  function follow() {
    const here = lines.at(player.frame);
    script.follow(here);
    const words = here.map((index) => lines.all[index].text).join("\n");
    if (caption.textContent !== words) caption.textContent = words;
  }

  player.addEventListener("frame", follow);
  lines.addEventListener("change", () => {
    const [doubtful, pinned] = [lines.count("doubtful"), lines.count("pinned")];
    fill(
      tally,
      counted(lines.all.length, "line"),
      el(
        "span",
        { "data-state": doubtful ? "doubtful" : "sure" },
        doubtful ? `${doubtful} to check` : "none in doubt",
      ),
      pinned > 0 && el("span", { "data-state": "pinned" }, `${pinned} pinned`),
      lines.dropped.length > 0 &&
        el("span", { title: lines.dropped.join("\n") }, counted(lines.dropped.length, "dropped scene")),
    );
    if (script.index >= 0) panel.show(script.index);
    follow();
  });

  const toggleMatrix = {
    keys: ["M"],
    label: "Show or hide the similarity matrix",
    run() {
      if (!lines.hasMatrix) return notice("This film and script are too long for the matrix to be kept.");
      matrixButton.ariaPressed = !(matrix.element.hidden = !matrix.element.hidden);
    },
  };
  const matrixButton = commandButton(toggleMatrix, "Matrix", { "aria-pressed": "false" });
  const cutsFromHere = {
    keys: ["F"],
    label: "Find match cuts from this frame",
    run: () => (location.hash = `#/cuts?like=${film.id}&frame=${player.frame}`),
  };
  const exporting = {
    keys: ["E"],
    label: "Export",
    run() {
      const name = stemOf(film.name);
      const alignment = lines.id ? [{ label: "The alignment", what: "alignment", id: lines.id, name }] : [];
      showExport([...alignment, { label: "The shots", what: "shots", id: film.id, name: `${name}-shots` }]);
    },
  };
  const commands = [...Object.values(playing), cutsFromHere, exporting];

  async function showScript() {
    const add = (text) => button(text, () => addScript(film), { class: "primary" });
    if (!aligning) {
      fill(
        side,
        empty(
          "No script",
          el("p", "Add a description, recap, shot list or screenplay."),
          add("Add a script"),
        ),
      );
      return;
    }
    fill(side, empty("Aligning…"));
    try {
      lines.open(await aligning);
    } catch (error) {
      const again = button("Try again", () => location.reload());
      fill(
        side,
        empty(
          error instanceof Cancelled ? "Cancelled" : "Not aligned",
          el("p", { role: "alert" }, error.message),
          again,
        ),
      );
      return;
    }
    const { undo, redo } = lines.decisions;
    commands.unshift(...Object.values(editing), ...script.commands("line"), undo, redo, toggleMatrix);
    const warning =
      lines.wrongFilm &&
      el("p.banner", "This script does not seem to describe this film. Trust none of its times.");
    fill(
      side,
      el(".bar", tally, el(".spring"), commandButton(editing.nextDoubtful, "Next to check")),
      warning,
      script.element,
    );
    fill(tools, commandButton(undo), commandButton(redo), matrixButton);
    fill(under, panel.element);
    goToLine(0);
    announce(
      `${counted(lines.all.length, "line")}, ${lines.count("doubtful")} to check. N goes to the next; ? lists the keys.`,
    );
  }

  const scripts = el("select", {
    "aria-label": "Script",
    onchange: () => (location.hash = `#/film/${film.id}/${scripts.value}`),
  });
  offer(scripts, [...film.scripts.map(({ id, name }) => [id, name]), ["", "No script"]]).value = scriptId;
  player.load().catch(report);
  const content = [
    el(
      ".bar",
      el("h1", film.name),
      film.scripts.length > 0 && [scripts, button("Add a script", () => addScript(film), { class: "quiet" })],
      el(".spring"),
      tools,
      commandButton(cutsFromHere, "Match cuts from here"),
      commandButton(exporting, "Export", { class: "primary" }),
    ),
    el(
      ".workbench",
      el(
        ".stage",
        el(".screens", el(".screen", player.stand.element, player.video, caption), matrix.element),
        transport(parts, playing),
        under,
      ),
      side,
    ),
    filmstrip.element,
  ];

  function resume() {
    scripts.value = scriptId;
    lines.decisions.catchUp();
    if (!lines.id || document.querySelector("dialog")) return;
    script.element.focus();
    script.mark(script.index);
  }

  return { content, commands, player, lines, resume, ready: showScript() };
}
