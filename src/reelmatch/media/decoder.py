"""Turn packets into numbered frames, whatever is wrong with some of them."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import av
from av.container import InputContainer

from reelmatch.media.container import MAX_PIXELS, Packet, Packets, opened, picture_stream
from reelmatch.media.film import Film
from reelmatch.threads import chosen_threads

HIDDEN = -1
"""The number of a packet that later frames need, but that is not itself part of the film."""

Numbered = tuple[int, av.VideoFrame]


def new_decoder(stream: av.VideoStream, *, threads: int, draft: bool = False) -> av.VideoCodecContext:
    """The stream's decoder. A draft leaves out the deblocking filter, which small pictures do not show."""
    decoder = stream.codec_context
    decoder.options = {"max_pixels": str(MAX_PIXELS), "skip_loop_filter": "all" if draft else "default"}
    decoder.thread_type = "AUTO"
    decoder.thread_count = threads
    decoder.open()
    return decoder


def decoded(decoder: Any, packet: Packet | None) -> list[Any]:
    """The frames that a packet releases: none if it is damaged. None releases all that are held."""
    try:
        return list(decoder.decode(packet))
    except av.FFmpegError:
        return []


class Decoder:
    """A film's packets and frames, by frame number. A packet's `pts` is its frame's number."""

    def __init__(self, film: Film, container: InputContainer, *, draft: bool, threads: int) -> None:
        self._film = film
        self._container = container
        self._stream = picture_stream(container, film.path)
        self._codec = new_decoder(self._stream, threads=threads, draft=draft)
        self._waiting: list[int] = []
        self._damaged: set[int] = set()
        self.intra_only: bool = self._codec.codec.intra_only

    def packets(self) -> Iterator[Packet]:
        """In the order of storage, from where the file stands."""
        clock, first_tick = self._film.clock, self._film.first_tick
        starts = clock.ticks[:-1]
        for packet in Packets(
            self._container, self._stream, max(round(1 / (self._film.rate * clock.time_base)), 1)
        ):
            tick = packet.pts - first_tick
            number = int(starts.searchsorted(tick))
            shown = number < len(starts) and starts[number] == tick and not packet.is_discard
            packet.pts = number if shown else HIDDEN
            yield packet

    def packets_from_key(self, frame: int) -> Iterator[Packet]:
        """Seek, and give the packets from a key frame that is not after `frame`."""
        clock = self._film.clock
        back = 0
        while True:
            # Some containers seek by storage time or only roughly: go further back until it is enough.
            target = int(clock.ticks[frame]) - int(back / clock.time_base)
            try:
                self._container.seek(self._film.first_tick + target, stream=self._stream)
            except av.FFmpegError:
                target = min(target, -1)
            packets = self.packets()
            key = next((packet for packet in packets if packet.is_keyframe or target < 0), None)
            if (key is not None and key.pts <= frame) or target < -5 / clock.time_base:
                break
            back = 2 * back + 1
        if key is not None:
            yield key
        yield from packets

    def decode(self, packet: Packet, *, needed: bool = True) -> list[Numbered]:
        """Feed one packet. One that is not `needed` is decoded only if other frames are built on it."""
        self._codec.skip_frame = "DEFAULT" if needed or not self._film.stamped else "NONREF"
        if not self._film.stamped and packet.pts != HIDDEN:
            heapq.heappush(self._waiting, packet.pts)
        if packet.is_corrupt:
            self._damaged.add(packet.pts)
        try:
            return self._numbered(self._codec.decode(packet))
        except av.FFmpegError:
            self._damaged.add(packet.pts)
            return []

    def take_damaged(self) -> list[int]:
        """The frames since the last call that failed to decode, or decoded with errors."""
        damaged, self._damaged = sorted(self._damaged - {HIDDEN}), set()
        return damaged

    def drain(self) -> list[Numbered]:
        """The frames still held. The next packet must be a key frame."""
        frames = self._numbered(decoded(self._codec, None))
        self._codec.flush_buffers()
        self._waiting.clear()
        return frames

    def _numbered(self, frames: list[av.VideoFrame]) -> list[Numbered]:
        self._damaged.update(frame.pts for frame in frames if frame.is_corrupt and frame.pts is not None)
        if not self._film.stamped:
            return [(heapq.heappop(self._waiting), frame) for frame in frames if self._waiting]
        return [(frame.pts, frame) for frame in frames if frame.pts not in (None, HIDDEN)]


@contextmanager
def decoding(film: Film, *, draft: bool = False, threads: int = 0) -> Iterator[Decoder]:
    """With `threads` at 0, FFmpeg uses every core that the user allows."""
    with opened(film.path) as container:
        yield Decoder(film, container, draft=draft, threads=threads or chosen_threads())
