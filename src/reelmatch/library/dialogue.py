"""What is said in a film, and when: from subtitles, or else from Whisper."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from reelmatch.errors import ScriptError
from reelmatch.files import PathLike
from reelmatch.library.films import Entry
from reelmatch.media.folders import VIDEO_NAME
from reelmatch.script.decode import read_text
from reelmatch.script.lines import Kind, Line, Script
from reelmatch.script.read import read_lines
from reelmatch.script.speaking import spoken_words
from reelmatch.script.subtitles import is_description_track, substation_text
from reelmatch.time import Span

log = logging.getLogger("reelmatch")

SPEECH_MODEL = "openai/whisper-base"
SIDECAR_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp")
UNNAMED_SIDECARS = ("captions", "subtitles")
"""Stems that belong to a film which is alone in its folder."""
MAX_SHARE_OF_ACTION = 0.25
"""A track with more of its cues among the script's action lines is a description of the film."""

Track = list[tuple[Span, str]]

_TAGS = re.compile(
    r"(?:[._-](?:[a-z]{2,3}(?:[-_][a-z0-9]{2,4})?|captions|subs|subtitles|default|english|french))*"
)
_DESCRIBED = re.compile(r"[._-](?:ad|vi|des|dvs)\b")


def dialogue_of(
    entry: Entry, *, script: Script | None = None, subtitles: PathLike | None = None, transcribe: bool = False
) -> tuple[Line, ...]:
    """What is said, in order of time, each line with its `cue`. Empty if that is not known.

    It comes from `subtitles`, or else a subtitle file beside the film, a text track inside it or, with
    `transcribe`, Whisper. Give the `script` that is being aligned: it tells a description track from
    dialogue, and chooses among languages.
    """
    if subtitles is not None:
        return _said(_file_track(Path(subtitles)), entry)
    for source in (_sidecars(entry.film.path, script), _embedded(entry)):
        tracks = {name: said for name, track in source if (said := _said(track, entry))}
        if names := [name for name, said in tracks.items() if not _describes(said, script)]:
            name = max(names, key=lambda name: _words_in_common(tracks[name], script))
            log.info(f"Dialogue comes from {name}.")
            return tracks[name]
    return transcript_of(entry) if transcribe else ()


def _said(track: Track, entry: Entry) -> tuple[Line, ...]:
    lines = []
    for span, caption in sorted(track, key=lambda cue: cue[0].start):
        cue = Span(max(span.start, Fraction(0)), min(span.end, entry.film.clock.duration))
        if cue.duration > 0 and (words := spoken_words(caption)):
            lines.append(Line(words, Kind.DIALOGUE, cue=cue))
    return tuple(replace(line, paragraph=number) for number, line in enumerate(lines))


def _file_track(path: Path) -> Track:
    track = [(line.cue, line.text) for line in read_lines(path, "subtitles").lines if line.cue]
    if not track:
        raise ScriptError(f"{path} has no timed cues. Give subtitles as SRT, WebVTT, ASS or TTML.")
    return track


def _sidecars(film: Path, script: Script | None) -> Iterator[tuple[str, Track]]:
    try:
        files = sorted(file for file in film.parent.iterdir() if not file.name.startswith("."))
    except OSError:
        return
    others = {file.stem.casefold() for file in files if VIDEO_NAME.fullmatch(file.name)}
    others.discard(film.stem.casefold())
    stems = [film.stem.casefold(), *([] if others else UNNAMED_SIDECARS)]
    # "reel_fr.srt" belongs to "reel_fr.mp4" if there is one, and not to "reel.mp4".
    longer = [other for other in others if other.startswith(stems[0])]
    for file in sorted(files, key=lambda file: len(file.stem)):
        if not _is_sidecar(file, stems) or _is_sidecar(file, longer):
            continue
        if script and script.path and file.resolve() == script.path.resolve():
            continue
        try:
            track = _file_track(file)
        except ScriptError as error:
            log.warning(f"{error} They are not used.")
            continue
        if not is_description_track(read_text(file)):
            yield file.name, track


def _is_sidecar(file: Path, stems: list[str]) -> bool:
    """Whether the file is STEM.srt, or has only tags such as .en and .sdh between the two."""
    name = file.stem.casefold()
    tags = [name.removeprefix(stem) for stem in stems if name.startswith(stem)]
    return file.suffix.lower() in SIDECAR_SUFFIXES and any(
        _TAGS.fullmatch(each) and not _DESCRIBED.search(each) for each in tags
    )


def _embedded(entry: Entry) -> Iterator[tuple[str, Track]]:
    def read() -> list[Track]:
        from reelmatch.media.subtitles import read_subtitle_tracks

        tracks = read_subtitle_tracks(entry.film)
        return [[(span, substation_text(text)) for span, text in track] for track in tracks]

    for number, track in enumerate(_kept(entry, "subtitle-tracks-1", read), 1):
        yield f"the film's subtitle track {number}", track


def transcript_of(entry: Entry) -> tuple[Line, ...]:
    """What Whisper hears in the film, computed once. Needs the `speech` extra."""

    def listen() -> list[Track]:
        from reelmatch.features.speech import transcribe

        return [transcribe(entry.film, SPEECH_MODEL)]

    if not entry.film.sound_channels:
        log.warning(f"{entry.film.path.name} has no sound to transcribe.")
        return ()
    return _said(_kept(entry, f"speech-{SPEECH_MODEL.rpartition('/')[2]}-1", listen)[0], entry)


def _kept(entry: Entry, name: str, compute: Callable[[], list[Track]]) -> list[Track]:
    def packed() -> dict[str, np.ndarray]:
        plain = [[(str(span.start), str(span.end), text) for span, text in track] for track in compute()]
        return {"tracks": np.array(json.dumps(plain).encode())}

    tracks = json.loads(entry.library.feature(entry.id, name, packed)["tracks"].item())
    return [[(Span(Fraction(start), Fraction(end)), text) for start, end, text in track] for track in tracks]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _describes(said: tuple[Line, ...], script: Script | None) -> bool:
    action = (
        "".join(_letters(line.text) for line in script.lines if line.kind is Kind.ACTION) if script else ""
    )
    # A short cue, such as a name, turns up in any text.
    sample = [_letters(line.text) for line in said[:: 1 + len(said) // 200]]
    return sum(len(cue) >= 12 and cue in action for cue in sample) > MAX_SHARE_OF_ACTION * len(sample)


def _words_in_common(said: tuple[Line, ...], script: Script | None) -> int:
    def vocabulary(lines: Iterable[Line]) -> set[str]:
        return {word for line in lines for word in re.findall(r"\w+", line.text.casefold())}

    return len(vocabulary(said) & vocabulary(script.lines)) if script else 0
