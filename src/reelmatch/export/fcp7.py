"""Final Cut Pro 7 XML, which Premiere and Resolve import."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reelmatch.export.edit import Result, edit_of
from reelmatch.export.timeline import Event, Source, Timeline, timeline_of
from reelmatch.timecode import Timecode

Track = tuple[str, int]
"""A media type and a track number. Each channel of sound has a track, as it had in Final Cut 7."""


def render(result: Result) -> str:
    timeline = timeline_of(edit_of(result))
    timeline.require_standard_rates("Final Cut 7 XML")
    root = Element("xmeml", version="4")
    sequence = _add(root, "sequence", name=timeline.edit.title, duration=timeline.num_frames)
    sequence.set("id", "sequence-1")
    _add_rate(sequence, timeline.timecode)
    _add_timecode(sequence, timeline.timecode, timeline.start)
    _add_media(sequence, timeline)
    for marker in timeline.markers:
        frames = {"in": marker.record.start, "out": marker.record.stop}
        _add(sequence, "marker", name=marker.cue.text, comment=marker.cue.note, **frames)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE xmeml>\n{tostring(root, "unicode")}\n'


def _add_media(sequence: Element, timeline: Timeline) -> None:
    media = _add(sequence, "media")
    video, audio = _add(media, "video"), _add(media, "audio")
    # Resolve ignores a sequence that has no format.
    _add_picture(_add(video, "format"), timeline.timecode, timeline.edit.width, timeline.edit.height)
    _add(_add(audio, "format"), "samplecharacteristics", depth=16, samplerate=48_000)
    tracks = {("video", 1): _add(video, "track")}
    for channel in range(max((source.film.sound_channels for source in timeline.sources), default=0)):
        tracks["audio", channel + 1] = _add(audio, "track")

    file_ids: dict[Source, str] = {}
    num_clips: Counter[Track] = Counter()
    for event in timeline.events:
        if event.source:
            linked = list(tracks)[: 1 + event.source.film.sound_channels]
            num_clips.update(linked)
            places = {track: num_clips[track] for track in linked}
            for track in linked:
                clip = _add_clip(tracks[track], event, event.source)
                _add_file(clip, event.source, file_ids)
                _link(clip, track, places)


def _add_clip(track: Element, event: Event, source: Source) -> Element:
    clip = _add(track, "clipitem", name=source.name, enabled="TRUE", duration=source.num_frames)
    _add_rate(clip, source.timecode)
    # In and out count from the file's first frame: readers add its start timecode themselves.
    frames = {
        "start": event.record.start,
        "end": event.record.stop,
        "in": event.frames.start,
        "out": event.frames.stop,
    }
    return _fill(clip, **frames)


def _link(clip: Element, own: Track, places: dict[Track, int]) -> None:
    """Tie a clip to the others of its event. `places` gives each one's position in its track."""
    ids = {(kind, number): f"clipitem-{kind}{number}-{place}" for (kind, number), place in places.items()}
    clip.set("id", ids[own])
    _add(clip, "sourcetrack", mediatype=own[0], trackindex=own[1])
    for (kind, number), place in places.items() if len(places) > 1 else ():
        _add(clip, "link", linkclipref=ids[kind, number], mediatype=kind, trackindex=number, clipindex=place)


def _add_file(clip: Element, source: Source, file_ids: dict[Source, str]) -> None:
    """A file is described where it is first used, and named by its id after that."""
    described = source in file_ids
    file = SubElement(clip, "file", id=file_ids.setdefault(source, f"file-{len(file_ids) + 1}"))
    if described:
        return
    film = source.film
    _fill(file, name=source.name, pathurl=source.url.replace("file:///", "file://localhost/", 1))
    _add_rate(file, source.timecode)
    _fill(file, duration=source.num_frames)
    _add_timecode(file, source.timecode, source.start)
    media = _add(file, "media")
    _add_picture(_add(media, "video"), source.timecode, film.width, film.height)
    if film.sound_channels:
        audio = _add(media, "audio")
        _add(audio, "samplecharacteristics", depth=16, samplerate=film.sound_rate)
        _fill(audio, channelcount=film.sound_channels)


def _add_picture(parent: Element, timecode: Timecode, width: int, height: int) -> None:
    _add_rate(
        _add(parent, "samplecharacteristics", width=width, height=height, pixelaspectratio="square"), timecode
    )


def _add_rate(parent: Element, timecode: Timecode) -> None:
    _add(parent, "rate", timebase=timecode.base, ntsc="FALSE" if timecode.rate == timecode.base else "TRUE")


def _add_timecode(parent: Element, timecode: Timecode, start: int) -> None:
    element = _add(parent, "timecode")
    _add_rate(element, timecode)
    _fill(
        element,
        string=timecode.label(start),
        frame=start,
        displayformat="DF" if timecode.drop_frame else "NDF",
    )


def _add(parent: Element, tag: str, **children: object) -> Element:
    return _fill(SubElement(parent, tag), **children)


def _fill(element: Element, **children: object) -> Element:
    for tag, value in children.items():
        SubElement(element, tag).text = str(value)
    return element
