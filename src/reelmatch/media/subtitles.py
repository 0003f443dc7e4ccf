"""The text subtitles inside a film's file."""

import re
from fractions import Fraction
from typing import Any

import av

from reelmatch.media.container import exact, opened
from reelmatch.media.film import Film
from reelmatch.time import Span

TEXT_CODECS = frozenset(("subrip", "srt", "mov_text", "ass", "ssa", "webvtt", "text"))
UNSTATED_SECONDS = Fraction(2)
"""How long a cue lasts when its packet does not say."""

Track = list[tuple[Span, str]]
"""Cues in film time. Their text has SubStation's markup, into which FFmpeg turns every format's."""

_NOT_DIALOGUE = re.compile(r"descri|comment|forced|signs|chapter|\bAD\b", re.IGNORECASE)
_NOT_DIALOGUE_FLAGS = ("descriptions", "visual_impaired", "comment", "forced", "metadata")


def read_subtitle_tracks(film: Film) -> list[Track]:
    """The tracks that may hold the film's dialogue: not descriptions, commentaries or pictures of text."""
    origin = film.first_tick * film.clock.time_base
    with opened(film.path) as container:
        streams: list[Any] = list(filter(_may_be_dialogue, container.streams.subtitles))
        tracks: dict[int, Track] = {stream.index: [] for stream in streams}
        try:
            for packet in container.demux(streams) if streams else ():
                if packet.pts is not None and packet.size and (text := _text(packet)):
                    tick = exact(packet.time_base)
                    start = packet.pts * tick - origin
                    end = start + ((packet.duration or 0) * tick or UNSTATED_SECONDS)
                    tracks[packet.stream_index].append((Span(start, end), text))
        except av.FFmpegError:
            pass  # The file is cut short, which opening the film has reported. The cues so far are good.
    return list(tracks.values())


def _may_be_dialogue(stream: Any) -> bool:
    flags = av.stream.Disposition
    name = " ".join(stream.metadata.get(key, "") for key in ("title", "name", "handler_name"))
    return (
        stream.codec_context is not None
        and stream.codec_context.name in TEXT_CODECS
        and not any(stream.disposition & flags[flag] for flag in _NOT_DIALOGUE_FLAGS)
        and not _NOT_DIALOGUE.search(name)
    )


def _text(packet: Any) -> str:
    try:
        events = [each.ass for each in packet.decode()]
    except av.FFmpegError:
        return ""
    # Eight fields, such as the style and the margins, come before the text.
    return "\n".join(event.decode(errors="replace").split(",", 8)[-1] for event in events)
