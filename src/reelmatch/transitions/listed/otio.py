"""OpenTimelineIO, and Final Cut 7 XML by way of it."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import opentimelineio as otio
from opentimelineio import schema

from reelmatch.errors import DataError
from reelmatch.media.film import Film
from reelmatch.time import Span
from reelmatch.transitions.listed.cut_list import (
    CutList,
    Placed,
    append,
    names_film,
    number,
    require_one,
)

SAME_RATE = 0.0015
"""Rates as close as 24 and 23.976 count the same frames."""


def read(path: Path, film: Film) -> CutList:
    try:
        # Python parses it first: on JSON that is nested too deeply it raises, where OTIO would crash.
        tree = json.loads(path.read_bytes(), object_hook=_timing_only)
        document = otio.core.deserialize_json_from_string(json.dumps(tree))
    except (ValueError, LookupError, TypeError, otio.exceptions.OTIOError) as error:
        # OTIO's line numbers are those of our copy.
        cause = re.sub(r"[:(]? ?near line \d+\)?", "", str(error))[:120]
        raise DataError(f"it is not valid OpenTimelineIO ({cause}).") from error
    return cut_list_of(document, film)


def _timing_only(node: dict[str, Any]) -> dict[str, Any]:
    """Leave out what has no bearing on cuts. A marker in a newer schema would have the whole file refused."""
    return {
        key: value for key, value in node.items() if key not in ("markers", "effects", "metadata", "color")
    }


def cut_list_of(document: Any, film: Film) -> CutList:
    found = list(document) if isinstance(document, schema.SerializableCollection) else [document]
    timelines = [each for each in found if isinstance(each, schema.Timeline)]
    require_one(len(timelines), "timelines")
    try:
        return CutList(list(_children(timelines[0].tracks, film)))
    except otio.exceptions.OTIOError as error:
        raise DataError(f"the length of one of its clips is unknown ({str(error)[:120]}).") from error


def _children(composition: Any, film: Film) -> Iterator[Placed]:
    """The pictures in a stack or a track, in its own time."""
    if isinstance(composition, schema.Stack):
        for child in composition:
            # The top stack's tracks are not trimmed: the EDL adapter keeps a start timecode in their ranges.
            whole = isinstance(child, schema.Track) and composition.parent() is None
            yield from _children(child, film) if whole and child.enabled else _item(child, Fraction(0), film)
    elif isinstance(composition, schema.Track) and composition.kind == schema.TrackKind.Video:
        yield from _track(composition, film)


def _track(track: schema.Track, film: Film) -> list[Placed]:
    placed: list[Placed] = []
    reached = lean = Fraction(0)
    for child in track:
        if isinstance(child, schema.Transition):
            lean = _seconds(child.out_offset, film) - _seconds(child.in_offset, film)
        elif isinstance(child, otio.core.Item):
            for each in _item(child, reached, film):
                append(placed, each, lean if each.record.start == reached else Fraction(0), film)
            reached, lean = reached + _seconds(child.duration(), film), Fraction(0)
    return placed


def _item(item: Any, at: Fraction, film: Film) -> list[Placed]:
    if not isinstance(item, schema.Clip | otio.core.Composition) or not item.enabled:
        return []
    used = item.trimmed_range()
    start, duration = _seconds(used.start_time, film), _seconds(used.duration, film)
    if isinstance(item, otio.core.Composition):
        inside = (each.within(Span(start, start + duration)) for each in _children(item, film))
        shift = at - start
        return [
            Placed(Span(each.record.start + shift, each.record.end + shift), each.source) for each in inside
        ]
    reference = item.media_reference
    if isinstance(reference, schema.GeneratorReference):
        return []
    source = None
    if names_film(getattr(reference, "target_url", ""), film):
        available = reference.available_range
        start -= _seconds(available.start_time, film) if available else film.timecode_start
        source = Span(start, start + duration)
    return [Placed(Span(at, at + duration), source)]


def _seconds(time: otio.opentime.RationalTime, film: Film) -> Fraction:
    frames, rate = number(f"{time.value:.6f}"), number(f"{time.rate:.9f}")
    if rate <= 0:
        raise DataError(f"one of its times has a rate of {time.rate:g}.")
    return frames / (film.rate if abs(rate / film.rate - 1) < SAME_RATE else rate)
