"""A close look at the frames around one moment."""

from dataclasses import dataclass

import numpy as np

from reelmatch.arrays import Arrays, Bools, Floats
from reelmatch.features import content, motion, silhouettes
from reelmatch.features.flow import grey
from reelmatch.jobs.cutting.gather import SEARCH_SECONDS, Wish
from reelmatch.jobs.cutting.reel import Reel
from reelmatch.library.films import Entry
from reelmatch.library.sound import bands_of
from reelmatch.matchcut.cues import MOVE_SECONDS, motion_cues, outline_cues, rows_of, sound_cues
from reelmatch.matchcut.kinds.framing import FRAME, SHAPE
from reelmatch.matchcut.moments import room_to_play
from reelmatch.media.film import Area
from reelmatch.time import Span

MOST_SEARCH_FRAMES = 60
PICTURE_SIZE = (224, 224)
OUTLINES = {FRAME: "figure", SHAPE: "subject"}


@dataclass(frozen=True, eq=False)
class Spot:
    """Where to look for one side of a cut. It is small, so that the rest of its reel can be let go."""

    entry: Entry
    area: Area
    shot: Span
    leaving: bool
    frame: int
    choices: range
    """The frames that may be shown next to the cut."""
    clean: range
    """The shot's frames, less any dissolve."""
    animated: bool
    figures: Arrays | None
    """One row: what the encoder read at `frame`, if it has seen it."""

    @classmethod
    def around(cls, reel: Reel, frame: int, handle: float, *, leaving: bool) -> "Spot":
        clip = reel.clips_at(np.array([frame]))
        shot = int(reel.clips.shots[clip[0]])
        first, end = reel.cuttable(handle, leaving=leaving)[shot].tolist()
        nearest = min(max(frame, first), end - 1)
        reach = min(round(SEARCH_SECONDS * reel.film.rate), MOST_SEARCH_FRAMES)
        return cls(
            reel.entry,
            reel.area,
            reel.film.clock.span(*reel.detection.edges[shot : shot + 2]),
            leaving,
            frame,
            range(max(nearest - reach, first), min(nearest + reach + 1, end)),
            range(*reel.clean[shot].tolist()),
            bool(reel.animated[shot]),
            rows_of(reel.clips.figures, clip) if reel.clips.frames[clip[0]] == frame else None,
        )

    @property
    def recipe(self) -> tuple[object, ...]:
        return (
            self.entry.id,
            tuple(self.area),
            self.leaving,
            self.frame,
            self.choices,
            self.clean,
            self.animated,
        )


class Window:
    """The cues of every frame near a spot. A silhouette is read at a few frames, and followed to the rest."""

    def __init__(self, spot: Spot, wish: Wish) -> None:
        import cv2

        from reelmatch.media.frames import read_frames

        self._spot, self._wish = spot, wish
        film, needs = spot.entry.film, wish.mix.needs
        margin = round(MOVE_SECONDS * film.rate) + motion.reach_of(film) if "motion" in needs else 0
        first = min(max(spot.choices.start - margin, spot.clean.start), spot.choices.start, spot.frame)
        end = max(min(spot.choices.stop + margin, spot.clean.stop), spot.choices.stop, spot.frame + 1)
        self.frames = np.arange(first, end)
        size = PICTURE_SIZE if "outline" in needs else wish.flow.size
        self._pictures = list(read_frames(film, range(first, end), size=size, area=spot.area))

        glances = np.array(
            [cv2.resize(each, (16, 9), interpolation=cv2.INTER_AREA) for each in self._pictures]
        )
        self.cues: Arrays = {"glance": glances}
        self.open: Bools = np.isin(self.frames, spot.choices)
        """The frames that may be shown next to the cut."""
        self.seen: Bools = np.full(len(self.frames), "outline" not in needs)
        """The frames whose cues were measured, not followed."""
        if "motion" in needs:
            self.cues |= self._motion()
        if "sound" in needs:
            seconds = film.clock.seconds(self.frames + spot.leaving)
            self.cues |= sound_cues(bands_of(spot.entry), seconds, leaving=spot.leaving)
        if "outline" in needs:
            from reelmatch.features.lines import lines_in

            self._greys = [grey(picture) for picture in self._pictures]
            self.cues["lines"] = np.array([lines_in(each) for each in self._greys])
            self.look_at(spot.frame - first, spot.figures)

    def vectors(self) -> Floats:
        """Each frame's description: zero where there may be no cut."""
        spot, clock = self._spot, self._spot.entry.film.clock
        far_end = clock.time_of(spot.clean.start if spot.leaving else spot.clean.stop)
        worth = room_to_play(np.abs(clock.seconds(self.frames) - float(far_end)))
        worth *= self.open & ~content.is_blank(self.cues["glance"])
        return self._wish.mix.describe(self.cues) * worth[:, None]

    def look_at(self, row: int, figures: Arrays | None = None) -> None:
        """Read one frame's silhouettes, and follow them to the frames that no other reading is nearer."""
        from reelmatch.features.tracking import follow

        if figures is None:
            from reelmatch.models.pictures import picture_encoder

            picture = self._pictures[row][None]
            figures = silhouettes.read_figures(picture_encoder().encode(picture).taps, picture)
        read = rows_of(outline_cues(figures, np.array([self._spot.animated])), 0)
        others = np.flatnonzero(self.seen)
        first = (others[others < row].max(initial=-row - 2) + row) // 2 + 1
        end = min((others[others > row].min(initial=2 * len(self.frames)) + row + 1) // 2, len(self.frames))
        for name, cue in read.items():
            self.cues.setdefault(name, np.zeros((len(self.frames), *cue.shape), cue.dtype))[first:end] = cue
        greys = self._greys[first:end]
        for kind, name in OUTLINES.items():
            if kind in self._wish.mix.weights:
                self.cues[name][first:end], parts = follow(greys, row - first, read[name], read["parts"])
                if kind is FRAME:
                    self.cues["parts"][first:end] = parts
        self.seen[row] = True

    def _motion(self) -> Arrays:
        import cv2

        film, flow = self._spot.entry.film, self._wish.flow
        reach, seconds = motion.reach_of(film), film.clock.seconds(self.frames)
        pictures = [cv2.resize(each, flow.size, interpolation=cv2.INTER_AREA) for each in self._pictures]
        rows = np.arange(reach, len(pictures) - reach)
        steps = (
            (pictures[row - reach], pictures[row + reach], seconds[row + reach] - seconds[row - reach])
            for row in rows
        )
        series = motion.motion_series(self.frames[rows], map(motion.Splitter(flow), steps))
        bounds = np.array([[0, film.clock.num_frames]])
        return motion_cues(series, self.frames, bounds, float(film.rate), leaving=self._spot.leaving)
