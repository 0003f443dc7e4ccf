"""FCPXML, for Final Cut Pro 10.4.9 and later, and for Resolve."""

from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reelmatch.export.edit import Result, edit_of
from reelmatch.export.timeline import Event, Marker, Source, Timeline, timeline_of
from reelmatch.timecode import Timecode

VERSION = "1.9"
"""The oldest that has `media-rep`, and the last that is a file and not a bundle."""


def render(result: Result) -> str:
    timeline = timeline_of(edit_of(result))
    edit = timeline.edit
    root = Element("fcpxml", version=VERSION)
    resources = SubElement(root, "resources")
    project = SubElement(
        SubElement(SubElement(root, "library"), "event", name="reelmatch"), "project", name=edit.title
    )
    sequence = SubElement(
        project,
        "sequence",
        format=_format_id(resources, edit.rate, edit.width, edit.height),
        duration=_seconds(timeline.num_frames, edit.rate),
        tcStart=_seconds(timeline.start, edit.rate),
        tcFormat=_mode(timeline.timecode),
        audioLayout="stereo",
        audioRate="48k",
    )
    assets = {source: _add_asset(resources, source) for source in timeline.sources}
    spine = SubElement(sequence, "spine")
    for event, markers in zip(timeline.events, timeline.markers_by_event(), strict=True):
        _add_event(spine, timeline, event, markers, assets)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE fcpxml>\n{tostring(root, "unicode")}\n'


def _format_id(resources: Element, rate: Fraction, width: int, height: int) -> str:
    facts = {"frameDuration": _seconds(1, rate), "width": str(width), "height": str(height)}
    for known in resources.iter("format"):
        if facts.items() <= known.attrib.items():
            return known.attrib["id"]
    return SubElement(resources, "format", {"id": f"r{len(resources) + 1}"} | facts).attrib["id"]


def _add_asset(resources: Element, source: Source) -> Element:
    film = source.film
    format_id = _format_id(resources, film.rate, film.width, film.height)
    asset = SubElement(
        resources,
        "asset",
        id=f"r{len(resources) + 1}",
        name=source.name,
        start=_seconds(source.start, film.rate),
        duration=_seconds(source.num_frames, film.rate),
        hasVideo="1",
        format=format_id,
    )
    if film.sound_channels:
        asset.attrib |= {
            "hasAudio": "1",
            "audioSources": "1",
            "audioChannels": str(film.sound_channels),
            "audioRate": str(film.sound_rate),
        }
    SubElement(asset, "media-rep", kind="original-media", src=source.url)
    return asset


def _add_event(
    spine: Element, timeline: Timeline, event: Event, markers: list[Marker], assets: dict[Source, Element]
) -> None:
    source, rate = event.source, timeline.edit.rate
    own_rate, first = (source.film.rate, source.start + event.frames.start) if source else (rate, 0)
    times = {
        "offset": _seconds(timeline.start + event.record.start, rate),
        "start": _seconds(first, own_rate),
        "duration": _seconds(len(event.record), rate),
    }
    if source:
        asset = assets[source].attrib
        facts = {
            "ref": asset["id"],
            "name": source.name,
            "format": asset["format"],
            "tcFormat": _mode(source.timecode),
        }
        item = SubElement(spine, "asset-clip", facts | times)
        if own_rate != rate:
            # Final Cut would otherwise change the speed of a clip whose rate is near the project's.
            SubElement(item, "conform-rate", scaleEnabled="0")
    else:
        item = SubElement(spine, "gap", times, name="Gap")
    for marker in markers:
        # A marker is placed in the time of the clip that holds it.
        start = first + round((marker.record.start - event.record.start) * own_rate / rate)
        element = SubElement(
            item,
            "marker",
            start=_seconds(start, own_rate),
            duration=_seconds(len(marker.record), rate),
            value=marker.cue.text,
            note=marker.cue.note,
        )
        if marker.cue.doubtful:
            element.set("completed", "0")  # which makes it a red to-do marker


def _seconds(num_frames: int, rate: Fraction) -> str:
    return f"{num_frames / rate}s"


def _mode(timecode: Timecode) -> str:
    return "DF" if timecode.drop_frame else "NDF"
