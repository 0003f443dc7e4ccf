"""The part of a search for match cuts that `index` does ahead of time."""

from contextlib import suppress

from reelmatch.features.flow import flow_of
from reelmatch.jobs.cutting import cut_points
from reelmatch.jobs.cutting.gather import HANDLE_SECONDS, NUM_PAIRS, Wish
from reelmatch.jobs.cutting.search import NoMatchError, Search
from reelmatch.library.catalogue import Listed
from reelmatch.library.close_clips import encoding_closely
from reelmatch.library.films import Entry
from reelmatch.library.plans import Plan
from reelmatch.library.recipes import named
from reelmatch.library.shots import detection_of
from reelmatch.library.views import views_file
from reelmatch.matchcut.kinds.mix import Mix


def preparing(entry: Entry) -> Plan[None]:
    """Read the silhouettes that any search by outline needs, and find the film's own best cuts by framing."""
    yield from encoding_closely(entry, detection_of(entry))
    with suppress(NoMatchError):
        yield from Search([entry], Wish(Mix.parse("frame"), HANDLE_SECONDS, flow_of("dis"))).best(NUM_PAIRS)
    entry.library.save(entry.id, _mark(views_file(entry).name), {})


def is_prepared(film: Listed) -> bool:
    return (film.library.folder(film.id) / f"{_mark(film.views_name)}.npz").exists()


def _mark(views_name: str) -> str:
    return named("prepared", views_name, cut_points.VERSION)
