"""Write the library that `test_frozen.py` opens. Run it once for each new format, and never for an old one.

python -m tests.whole_library.freeze
"""

from fractions import Fraction
from pathlib import Path

import reelmatch
from reelmatch.library.films import add_film
from reelmatch.library.labels import Candidate, FilmSpan, set_label
from reelmatch.library.shots import keep_shot_list
from reelmatch.library.store import FORMAT_VERSION, Library
from reelmatch.time import Span
from tests.footage import write_shots

SCRIPT = ["Coloured shapes drift to the left.", "Other shapes take their place."]

if __name__ == "__main__":
    folder = Path(__file__).parent / "frozen" / f"format-{FORMAT_VERSION}"
    folder.mkdir(parents=True)
    library, film = Library(folder / "library"), write_shots(folder / "film.mp4", (24, 24))
    entry = add_film(library, film)
    keep_shot_list(entry, [0, 18, 48])
    reelmatch.index(film, library=library)
    reelmatch.pin(film, SCRIPT, 2, 1.25, 2, library=library)
    first, second = (FilmSpan(entry.id, Span(Fraction(start), Fraction(start + 1))) for start in (0, 1))
    set_label(library, Candidate("frame", first, second), annotator="test", match=True)
    library.query("UPDATE files SET path = ?", b"/films/frozen.mp4")
    library.query("VACUUM")
