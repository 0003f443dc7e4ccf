"""Both jobs, for real, on the demo reel."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from reelmatch.demo_reel.reel import DESCRIPTION, write_reel
from reelmatch.errors import OutputError
from reelmatch.export.contact_sheet import draw
from reelmatch.export.write import write
from reelmatch.files import PathLike, replacing
from reelmatch.jobs.align import align
from reelmatch.jobs.match_cuts import match_cuts
from reelmatch.library.store import Library
from reelmatch.results.alignment import Alignment
from reelmatch.results.match_cuts import MatchCuts


@dataclass(frozen=True)
class Demo:
    alignment: Alignment
    match_cuts: MatchCuts
    sheet: Path
    """A contact sheet of both."""


def demo(folder: PathLike = "reelmatch-demo", *, library: Library | PathLike | None = None) -> Demo:
    """Make a short reel and its description in `folder`, align the two, and find the reel's match cuts.

    A reel or description that is there already is used as it is, so the description can be edited. The
    reel is indexed in a library of its own unless one is given.
    """
    folder = Path(folder).expanduser()
    film, script, sheet = (folder / f"demo-{name}" for name in ("reel.mp4", "description.txt", "sheet.png"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not script.exists():
            script.write_text(DESCRIPTION, encoding="utf-8")
        if not film.exists():
            with replacing(film) as partial:
                write_reel(partial)
    except OSError as error:
        raise OutputError(f"Cannot write the demo to {folder}: {error.strerror}.") from error

    with TemporaryDirectory() as scratch:
        alignment = align(film, script, library=library or scratch)
        found = [
            match_cuts(film, kind=kind, top=1, library=library or scratch) for kind in ("frame", "motion")
        ]
    cuts = MatchCuts(tuple(pair for each in found for pair in each.pairs), "frame and motion")
    write(alignment, folder / "demo-cues.vtt")
    write(cuts, folder / "demo-match-cuts.otio")

    above, below = draw(alignment), draw(cuts)
    both = Image.new("RGB", (above.width, above.height + below.height))
    both.paste(above)
    both.paste(below, (0, above.height))
    with replacing(sheet) as partial:
        both.save(partial)
    return Demo(alignment, cuts, sheet)
