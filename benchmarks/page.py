"""How soon the review page is usable on a long film, and how soon a pin shows, in a real browser.

python -m benchmarks.page [--shots 2000] [--lines 1500]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.process import print_table
from benchmarks.review_server import NO_BROWSER, Server, browser_path, browsing, serving
from benchmarks.synthetic import indexed_film
from reelmatch import align
from reelmatch.library.scripts import ScriptFile, remember_script

BROWSER_START_SECONDS = 2

# Each figure is read from the page's own clock, once the frame that shows the change has been painted.
WATCH = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const until = async (test) => {
  while (!test()) await new Promise((done) => setTimeout(done, 1));
  await painted();
  return performance.now();
};
window.usable = until(
  () => document.activeElement?.matches(".script") && document.querySelector(".block")
    && document.querySelector("video")?.readyState >= 2,
);
addEventListener("keydown", (event) => {
  const line = document.querySelector(".line[aria-selected=true]");
  if (event.key === "s")
    window.pinned = until(() => line.dataset.state === "pinned").then((now) => now - event.timeStamp);
}, true);
"""


def open_page(browser: Browser, server: Server, view: str) -> tuple[Page, float]:
    """In a browser with nothing cached. Gives the milliseconds from the start of navigation."""
    stored = {"origins": [{"origin": server.origin, "localStorage": [{"name": "key", "value": server.key}]}]}
    page = browser.new_context(viewport={"width": 1440, "height": 900}, storage_state=stored).new_page()
    page.add_init_script(WATCH)
    page.goto(f"{server.origin}/{view}")
    return page, page.evaluate("window.usable")


def pin_times(page: Page, num_lines: int, count: int) -> list[float]:
    """Lines all through the script are each pinned three shots from where they were."""
    times = []
    for step in range(count):
        page.locator(".line").nth(int((step + 0.5) * num_lines / count)).dispatch_event("click")
        for _ in range(3):
            page.keyboard.press("Shift+ArrowRight")
        page.wait_for_timeout(400)  # As a person would, look at the picture first.
        page.keyboard.press("s")
        times.append(page.evaluate("window.pinned"))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=2000)
    parser.add_argument("--lines", type=int, default=1500)
    parser.add_argument("--starts", type=int, default=3)
    parser.add_argument("--pins", type=int, default=20)
    options = parser.parse_args()
    if not browser_path():
        raise SystemExit(f"This {NO_BROWSER}.")

    cold, latest, other = [], [], []
    with tempfile.TemporaryDirectory() as folder, browsing() as browser:
        entry, script = indexed_film(Path(folder), options.shots, options.lines)
        files = ScriptFile(Path(shutil.copy(script, script.with_name("other.txt")))), ScriptFile(script)
        other_view, latest_view = (f"#/film/{entry.id}/{file.id}" for file in files)
        align(entry.film.path, script, library=entry.library)  # Compiles the aligner, as a first run does.

        def visit(server: Server, view: str, times: list[float]) -> None:
            page, milliseconds = open_page(browser, server, view)
            times.append(milliseconds)
            page.context.close()

        for _ in range(options.starts):
            for file in files:
                remember_script(entry.library, entry.id, file)
            with serving(entry.library.path) as server:
                visit(server, latest_view, cold)
            with serving(entry.library.path) as server:
                time.sleep(BROWSER_START_SECONDS)
                visit(server, latest_view, latest)
                visit(server, other_view, other)
        with serving(entry.library.path) as server:
            pins = pin_times(open_page(browser, server, latest_view)[0], options.lines, options.pins)

    rows = {
        f"Usable: the latest script, {BROWSER_START_SECONDS} s after the server starts": latest,
        "Usable: another script, aligned as it is opened": other,
        "Usable: asked for the moment that the server starts": cold,
        "From key press to the pin saved, re-aligned and painted": pins,
    }
    print_table(
        [f"{options.shots:,} shots, {options.lines:,} lines", "median ms", "worst ms", "runs"],
        ([name, round(statistics.median(ms)), round(max(ms)), len(ms)] for name, ms in rows.items()),
    )


if __name__ == "__main__":
    main()
