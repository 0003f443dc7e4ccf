"""One quick pass through a film: about a third of its frames, decoded roughly and on every core."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain

import numpy as np

from reelmatch.arrays import Bools, Floats, Ints, Pixels
from reelmatch.media.container import Packet
from reelmatch.media.decoder import HIDDEN, Numbered, decoding
from reelmatch.media.film import Film
from reelmatch.threads import num_threads
from reelmatch.transitions.bars import lit_lines
from reelmatch.transitions.skipping import Treatment, droppable_share, treatments
from reelmatch.transitions.thumbnails import GRID_HEIGHT, GRID_WIDTH, HEIGHT, WIDTH, Thumbnailer

INTRA_STEP = 3
"""Where every frame is stored whole (ProRes, DNxHR), one in this many is decoded."""
MIN_RUN_PACKETS = 24
MAX_RUN_PACKETS = 600
MAX_RUN_BYTES = 8 << 20
FRAMES_PER_LANE = 300
MAX_LANES = 8
BARS_EVERY = 12


@dataclass(frozen=True)
class Skimmed:
    """The decoded frames of one run of packets, in the order of display."""

    numbers: Ints
    thumbnails: Pixels
    """[n, HEIGHT, WIDTH, 3]"""
    anchors: Bools
    """Whether each is cheap to decode again."""
    lit: Floats
    """`lit_lines` of some of them."""
    damaged: list[int]
    """The frames that failed to decode, or decoded with errors."""


def skim(film: Film, frames: range) -> Generator[Skimmed, None, None]:
    """The runs that cover `frames`, in order.

    What follows a key frame decodes on its own, so each core takes whole runs of packets. That costs less
    than FFmpeg's threads, which wait on one another at every frame.
    """
    cores = num_threads()
    num_lanes = min(cores + 1, MAX_LANES, len(frames) // FRAMES_PER_LANE + 1) if cores > 1 else 1
    threads = 0 if num_lanes == 1 else max(cores // num_lanes, 1)
    with ExitStack() as stack:
        lanes = [_Lane(film, stack, threads) for _ in range(num_lanes)]
        pending: deque[Future[Skimmed]] = deque()
        lane = lanes[0]
        packets = lane.decoder.packets()
        if (first := next(packets, None)) is None:
            return
        droppable = droppable_share(film.codec, bytes(first))
        packets = (
            lane.decoder.packets_from_key(frames.start)
            if frames.start and film.seekable
            else chain([first], packets)
        )
        for run, closes in _runs(packets, frames, INTRA_STEP if lane.decoder.intra_only else 1):
            stored, sizes = np.array([(packet.pts, packet.size) for packet in run]).T
            pending.append(lane.submit(run, treatments(stored, sizes, droppable=droppable), closes))
            if closes:
                lane = min(lanes, key=_Lane.backlog)
            while pending and (pending[0].done() or len(pending) > 3 * num_lanes):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _runs(packets: Iterator[Packet], frames: range, step: int) -> Iterator[tuple[list[Packet], bool]]:
    """Consecutive packets, and whether decoding starts afresh after them."""
    run: list[Packet] = []
    size = 0
    for packet in packets:
        if packet.pts % step:
            continue
        if packet.pts >= frames.stop:
            break
        if packet.is_keyframe and HIDDEN < packet.pts <= frames.start:
            run, size = [], 0
        full = size > MAX_RUN_BYTES or len(run) >= MAX_RUN_PACKETS
        if full or (packet.is_keyframe and len(run) >= MIN_RUN_PACKETS):
            yield run, packet.is_keyframe
            run, size = [], 0
        run.append(packet)
        size += packet.size
    if run:
        yield run, True


class _Lane:
    """A thread with a decoder of its own."""

    def __init__(self, film: Film, stack: ExitStack, threads: int) -> None:
        self.decoder = stack.enter_context(decoding(film, draft=True, threads=threads))
        self._thumbnailer = Thumbnailer(film)
        self._thread = ThreadPoolExecutor(1)
        stack.callback(self._thread.shutdown, cancel_futures=True)
        self._given = self._done = 0
        self._anchors: set[int] = set()

    def backlog(self) -> int:
        return self._given - self._done

    def submit(self, run: list[Packet], plan: Ints, closes: bool) -> Future[Skimmed]:
        self._given += len(run)
        return self._thread.submit(self._skim, run, plan, closes)

    def _skim(self, run: list[Packet], plan: Ints, closes: bool) -> Skimmed:
        numbers: list[int] = []
        thumbnails, grids = [], []
        for number, frame in self._decode(run, plan, closes):
            grid = self._thumbnailer.grid(frame)
            if len(numbers) % BARS_EVERY == 0:
                grids.append(self._thumbnailer.brightness(grid))
            numbers.append(number)
            thumbnails.append(self._thumbnailer.thumbnail(grid))
        self._done += len(run)
        self._anchors.update(np.maximum.accumulate([packet.pts for packet in run]).tolist())
        return Skimmed(
            np.array(numbers, np.int64),
            np.array(thumbnails, np.uint8).reshape(-1, HEIGHT, WIDTH, 3),
            np.array([number in self._anchors for number in numbers], bool),
            lit_lines(np.array(grids, np.uint8).reshape(-1, GRID_HEIGHT, GRID_WIDTH)),
            self.decoder.take_damaged(),
        )

    def _decode(self, run: list[Packet], plan: Ints, closes: bool) -> Iterator[Numbered]:
        for packet, treatment in zip(run, plan.tolist(), strict=True):
            if packet.pts == HIDDEN or treatment != Treatment.DROP:
                yield from self.decoder.decode(packet, needed=treatment == Treatment.DECODE)
        if closes:
            yield from self.decoder.drain()
