"""OpenTimelineIO."""

from fractions import Fraction

from opentimelineio import core, opentime, schema

from reelmatch.export.edit import Result, edit_of
from reelmatch.export.timeline import Marker, Source, Timeline, timeline_of


def render(result: Result) -> str:
    timeline = timeline_of(edit_of(result))
    rate = timeline.edit.rate
    document = schema.Timeline(
        timeline.edit.title, global_start_time=opentime.RationalTime(timeline.start, float(rate))
    )
    document.tracks.append(_track(timeline, "V1", schema.TrackKind.Video))
    if any(source.film.sound_channels for source in timeline.sources):
        document.tracks.append(_track(timeline, "A1", schema.TrackKind.Audio))
    document.tracks.markers.extend([_marker(marker, rate) for marker in timeline.markers])
    return f"{core.serialize_json_to_string(document)}\n"


def _track(timeline: Timeline, name: str, kind: str) -> schema.Track:
    rate = timeline.edit.rate
    items = []
    # OTIO places an item after the one before it. Gaps take up the part-frames that mixed rates leave.
    reached = Fraction(0)
    for event in timeline.events:
        source = event.source
        if source is None:
            duration = max(event.record.stop / rate - reached, Fraction(0))
            items.append(schema.Gap(source_range=_range(0, duration * rate, rate)))
        else:
            duration = len(event.frames) / source.film.rate
            used = _range(source.start + event.frames.start, len(event.frames), source.film.rate)
            silent = kind == schema.TrackKind.Audio and not source.film.sound_channels
            items.append(schema.Gap(duration=used.duration) if silent else _clip(source, used))
        reached += duration
    return schema.Track(name, items, kind=kind)


def _clip(source: Source, used: opentime.TimeRange) -> schema.Clip:
    available = _range(source.start, source.num_frames, source.film.rate)
    return schema.Clip(source.name, schema.ExternalReference(source.url, available), used)


def _marker(marker: Marker, rate: Fraction) -> schema.Marker:
    return schema.Marker(
        name=marker.cue.text,
        marked_range=_range(marker.record.start, len(marker.record), rate),
        color=schema.MarkerColor.RED if marker.cue.doubtful else schema.MarkerColor.GREEN,
        comment=marker.cue.note,
    )


def _range(start: int, num_frames: int | Fraction, rate: Fraction) -> opentime.TimeRange:
    return opentime.TimeRange(
        *(opentime.RationalTime(float(count), float(rate)) for count in (start, num_frames))
    )
