"""Chen et al.'s five steps, each replaceable, and their heuristics h1 to h5. They compare whole shots."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, Ints, Pixels, unit
from reelmatch.errors import ReelmatchError
from reelmatch.features import faces, motion, silhouettes
from reelmatch.features.flow import FLOWS, Flow
from reelmatch.library.films import Entry
from reelmatch.library.recipes import named
from reelmatch.library.shots import detection_of
from reelmatch.matchcut import heuristics
from reelmatch.matchcut.kinds.framing import LEAST_CERTAINTY, SMALLEST
from reelmatch.matchcut.neighbours import Pairs, top_pairs_by
from reelmatch.matchcut.setups import duplicate_groups
from reelmatch.media.film import Area
from reelmatch.models import ENCODER
from reelmatch.progress import task


class FilmShots:
    """One film's shots, as steps 2 and 3 are given them."""

    def __init__(self, entry: Entry, edges: Ints) -> None:
        self.entry, self.film = entry, entry.film
        self.edges = edges
        """[num_shots + 1], in frames."""
        self.middles: Ints = (edges[:-1] + edges[1:]) // 2
        self.area = Area(*detection_of(entry).area.tolist())

    def __len__(self) -> int:
        return len(self.middles)

    def pictures(self, size: tuple[int, int] | None = None) -> Iterator[Pixels]:
        """Each shot's middle frame in RGB, without black bars, squashed to `size` (width, height)."""
        from reelmatch.media.frames import read_frames

        with task(f"Looking at {self.film.path.name}", len(self)) as advance:
            for picture in read_frames(self.film, self.middles.tolist(), size=size, area=self.area):
                yield picture
                advance(1)

    def keep(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """What `compute` returns, kept in the library for this film, these shots and this name."""
        key = named("middles", name, tuple(self.area), self.edges.tolist())
        return self.entry.library.feature(self.entry.id, key, compute)

    @cached_property
    def encoded(self) -> Arrays:
        """The middle frames' `embeddings`, and what `read_figures` made of them."""

        def encode() -> Arrays:
            from reelmatch.features.encode import encode_frames

            with task(f"Watching {self.film.path.name}", len(self)) as advance:
                return encode_frames(self.film, self.area, self.middles, advance)

        return self.keep(f"{ENCODER} {silhouettes.VERSION}", encode)


def detected_edges(entry: Entry) -> Ints:
    return detection_of(entry).edges


def embeddings(shots: FilmShots) -> Floats:
    return unit(shots.encoded["embeddings"])


def near_duplicates(shots: FilmShots) -> Ints:
    return duplicate_groups(embeddings(shots))


@dataclass(frozen=True, kw_only=True)
class Steps:
    """Give one as the `kind` of `match_cuts`. The defaults pair shots by their middle frames' embeddings."""

    split: Callable[[Entry], Ints] = detected_edges
    """1. A film's shot edges in frames, rising from 0 to its number of frames."""
    deduplicate: Callable[[FilmShots], Ints] = near_duplicates
    """2. A group for each shot. The earliest shot of each group is kept."""
    represent: Callable[[FilmShots], Sequence[Any] | Floats] = embeddings
    """3. One value for each shot, or None to leave that shot out."""
    score: Callable[[list[Any], list[Any]], Floats] = heuristics.cosine
    """4. From n of those values and m others to [n, m] scores. A pair needs more than 0."""
    select: Callable[..., Pairs] = top_pairs_by
    """5. The best pairs. Called as `neighbours.top_pairs_by` is."""
    name: str = "custom"
    why: str = ""
    """What a pair's score means."""
    lack: str = "shots that step 3 represents"


def face_counts(shots: FilmShots) -> list[int | None]:
    area, film = shots.area, shots.film
    aspect = film.width * (area.right - area.left) / (film.height * (area.bottom - area.top))
    pictures = shots.pictures((max(round(faces.HEIGHT * aspect), 1), faces.HEIGHT))
    counts = shots.keep("faces 1", lambda: {"counts": faces.count_faces(pictures)})["counts"]
    return [count or None for count in counts.tolist()]


def person_unions(shots: FilmShots) -> list[Bools | None]:
    masks = silhouettes.masks_of(shots.encoded)[:, silhouettes.FIGURES]
    sure = shots.encoded["certainty"][:, silhouettes.FIGURES] > LEAST_CERTAINTY
    return [mask if real and mask.mean() > SMALLEST else None for mask, real in zip(masks, sure, strict=True)]


def person_masks(shots: FilmShots) -> list[Bools | None]:
    return [
        None if mask is None else silhouettes.people_in(mask, offsets)
        for mask, offsets in zip(person_unions(shots), shots.encoded["offsets"], strict=True)
    ]


def mean_flows(flow: Flow) -> Callable[[FilmShots], list[Floats | None]]:
    def represent(shots: FilmShots) -> list[Floats | None]:
        def measure() -> Arrays:
            return {"flows": motion.mean_flows(shots.film, shots.area, shots.edges, flow)}

        flows = shots.keep(f"flow {flow.name} {motion.VERSION}", measure)["flows"]
        return [field if np.abs(field).max() > motion.NOISE else None for field in flows]

    return represent


def heuristic(name: str, *, flow: Flow | None = None) -> Steps:
    """The paper's h1 to h5. `flow` stands in for Farnebäck's in h4, and is RAFT's for h5."""
    by_flow = (
        mean_flows(flow or FLOWS["farneback"]),
        heuristics.cosine,
        "Their mean flows point the same way.",
        "movement",
    )
    recipes: dict[str, tuple[Any, Any, str, str]] = {
        "h1": (face_counts, heuristics.equal_counts, "Both middle frames show as many faces.", "faces"),
        "h2": (person_unions, heuristics.mask_iou, "The people in the middle frames overlap.", "people"),
        "h3": (person_masks, heuristics.instance_iou, "The people overlap one to one.", "people"),
        "h4": by_flow,
        "h5": by_flow,
    }
    if name == "h5" and flow is None:
        raise ReelmatchError(
            "h5 needs RAFT, which is not bundled: give --flow raft.onnx, or --flow dis in its place."
        )
    represent, score, why, lack = recipes[name]
    return Steps(represent=represent, score=score, name=name, why=why, lack=lack)
