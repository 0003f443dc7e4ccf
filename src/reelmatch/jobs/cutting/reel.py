"""One indexed film, as the search for match cuts sees it."""

import zlib
from functools import cached_property

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats, Ints, Pixels, unit
from reelmatch.features import content, silhouettes
from reelmatch.features.flow import Flow
from reelmatch.features.motion import reach_of
from reelmatch.library.clips import encoding
from reelmatch.library.close_clips import encoding_closely, nearest_glances
from reelmatch.library.films import Entry
from reelmatch.library.motion import motion_of
from reelmatch.library.plans import run_here
from reelmatch.library.recipes import named
from reelmatch.library.shots import detection_of
from reelmatch.library.sound import bands_of
from reelmatch.matchcut.cues import motion_cues, outline_cues, rows_of, sound_cues
from reelmatch.matchcut.setups import CERTAIN_SETUP, chained, looks_of, shot_likeness
from reelmatch.matchcut.setups import VERSION as SETUPS_VERSION
from reelmatch.media.film import Area


class Reel:
    def __init__(self, entry: Entry, flow: Flow, *, closely: bool = False) -> None:
        """`closely` may encode more pictures: see `library.close_clips`."""
        self.entry, self.film, self.flow = entry, entry.film, flow
        self.detection = detection_of(entry)
        self.clips = run_here((encoding_closely if closely else encoding)(entry, self.detection))
        self.area = Area(*self.detection.area.tolist())
        self.num_shots = len(self.detection.edges) - 1

    @cached_property
    def clean(self) -> Ints:
        """[num_shots, 2]: each shot's first and end frame, less any dissolve or fade at either end."""
        edges = self.detection.edges
        clean = np.stack([edges[:-1], edges[1:]], 1)
        for first, end in self.detection.gradual.tolist():
            clean[(first <= edges[:-1]) & (edges[:-1] < end), 0] = end
            clean[(first < edges[1:]) & (edges[1:] <= end), 1] = first
        return clean

    @cached_property
    def showable(self) -> Bools:
        """[num_clips]: neither blank, nor a title, nor in a shot that is mostly titles."""
        titles, shots = content.is_title(self.clips.embeddings), self.clips.shots
        titles |= (np.bincount(shots, titles) > np.bincount(shots) / 2)[shots]
        return ~titles & ~content.is_blank(self._glances)

    @cached_property
    def animated(self) -> Bools:
        """[num_shots]."""
        firsts = np.flatnonzero(np.diff(self.clips.shots, prepend=-1))
        return content.is_animated(unit(np.add.reduceat(self.clips.embeddings, firsts)))

    @cached_property
    def looks(self) -> Pixels:
        """[num_clips, width]: see `looks_of`."""
        creatures = silhouettes.masks_of(self.clips.figures)[:, silhouettes.CREATURES]
        return looks_of(self.clips.embeddings, self._glances, creatures)

    @cached_property
    def likeness(self) -> Floats:
        """[num_shots, num_shots]: see `shot_likeness`. A feature film's takes a second, so it is kept."""
        seen = (
            zlib.crc32(self.looks.tobytes()),
            zlib.crc32(self.showable.tobytes()),
            self.clips.shots.tolist(),
        )

        def compare() -> Arrays:
            return {"likeness": shot_likeness(self.looks, self.clips.shots, self.showable).astype(np.float16)}

        return self.entry.library.feature(self.entry.id, named("likeness", SETUPS_VERSION, seen), compare)[
            "likeness"
        ]

    @cached_property
    def setups(self) -> Ints:
        """[num_shots]: the first shot of each one's setup."""
        return chained(self.likeness >= CERTAIN_SETUP)

    @cached_property
    def motion(self) -> Arrays:
        return motion_of(self.entry, self.area, self.flow)

    @cached_property
    def bands(self) -> Pixels:
        return bands_of(self.entry)

    @cached_property
    def _glances(self) -> Pixels:
        """[num_clips, 9, 16, 3]: the glance nearest each clip's picture."""
        return self.detection.glances[nearest_glances(self.detection, self.clips.frames)]

    def clips_at(self, frames: Ints) -> Ints:
        return np.searchsorted(self.clips.edges, frames, side="right") - 1

    def cuttable(self, handle: float, *, leaving: bool) -> Ints:
        """[num_shots, 2]: the first and end of the frames that may be shown last if `leaving`, else first."""
        clock, (starts, ends) = self.film.clock, self.clean.T
        ticks = handle / float(clock.time_base) - 1e-6
        if leaving:
            return np.stack(
                [np.searchsorted(clock.ticks, clock.ticks[starts] + ticks).clip(starts + 1) - 1, ends], 1
            )
        return np.stack(
            [starts, np.searchsorted(clock.ticks, clock.ticks[ends] - ticks, "right").clip(0, ends)], 1
        )

    def cues(self, frames: Ints, needs: set[str], *, leaving: bool) -> Arrays:
        """What the library already knows about these frames, with no decoding. Pictures are their clips'."""
        clips = self.clips_at(frames)
        shots = self.clips.shots[clips]
        cues: Arrays = {"glance": self._glances[clips]}
        if "outline" in needs:
            cues |= outline_cues(rows_of(self.clips.figures, clips), self.animated[shots])
        if "motion" in needs:
            bounds = self.clean[shots] + np.array([1, -1]) * reach_of(self.film)
            cues |= motion_cues(self.motion, frames, bounds, float(self.film.rate), leaving=leaving)
        if "sound" in needs:
            cues |= sound_cues(self.bands, self.film.clock.seconds(frames + leaving), leaving=leaving)
        return cues
