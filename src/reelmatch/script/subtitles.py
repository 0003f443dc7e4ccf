"""SubRip, WebVTT and SubStation Alpha: one line for each cue."""

import html
import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, takewhile

from reelmatch.errors import ScriptError
from reelmatch.script.draft import Draft, Passage
from reelmatch.script.limits import MAX_LINES, check_count
from reelmatch.script.sentences import join_rows
from reelmatch.time import Span

# What reelmatch puts in the subtitles that it writes, so that it never takes them for a film's dialogue.
VTT_SIGNATURE = "NOTE Written by reelmatch"
"""A block of its own, before the first cue."""
SRT_SIGNATURE = "   \n"
"""Ends the row with the first cue's number, where players ignore it. SubRip has no comments."""

# The subtitle libraries each refuse, or leak ids and notes from, some of the files that players accept.
_STAMP = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,6}))?"
_TIMING = re.compile(rf"{_STAMP}[ \t]*-->[ \t]*{_STAMP}")
_BROKEN_TIMING = re.compile(r"-?\d+:\S* ?-+ ?> ?\S*\d:|\S+ --> \d+:\d")
_NOT_SPEECH = re.compile(r'^Kind: *(?:descriptions|chapters|metadata)|scriptRepresents="visual', re.MULTILINE)
_KARAOKE = re.compile(rf"<{_STAMP}>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]*+)>")
_VTT_MARKUP = re.compile(r"<rt>[^<]*+|<[/\w][^<>]*+>")
_SRT_MARKUP = re.compile(r"</?[A-Za-z][^<>]*+>|\{(?:\\|\w:)[^{}]*+\}")
_BREAK = re.compile(r"<br ?/?>|\\N")
_DRAWING = re.compile(r"\{(?=[^{}]*?\\p[1-9])[^{}]*+\}[^{]*+")
_OVERRIDE = re.compile(r"\{[^{}]*+\}")


def has_cues(text: str) -> bool:
    """Whether text begins as SubRip or WebVTT does."""
    rows = text[:2000].strip().split("\n")[:8]
    return rows[0].startswith("WEBVTT") or any(_TIMING.match(row.strip()) for row in rows)


def is_description_track(text: str) -> bool:
    """Whether a subtitle file says that it holds something other than speech, or reelmatch wrote it."""
    signed = f"\n{VTT_SIGNATURE}" in text[:2000] or text.startswith("1" + SRT_SIGNATURE)
    return signed or _NOT_SPEECH.search(text[:2000]) is not None


def read_cues(text: str) -> Draft:
    """SubRip or WebVTT."""
    vtt = text.lstrip().startswith("WEBVTT")
    rolling = _KARAOKE.search(text) is not None
    passages: list[Passage] = []
    previous: list[str] = []
    for span, payload in _cues(text.split("\n"), vtt=vtt):
        voice = _VOICE.search(payload)
        payload = _BREAK.sub("\n", payload)
        payload = html.unescape(_VTT_MARKUP.sub("", payload)) if vtt else _SRT_MARKUP.sub("", payload)
        rows = [row.strip() for row in payload.split("\n") if row.strip()]
        # Automatic captions scroll: each cue shows the last row of the one before it again.
        fresh = rows[1:] if rolling and rows[:1] == previous[-1:] else rows
        previous = rows
        passages.append(Passage(join_rows(fresh), speaker=voice[1] if voice else None, cue=span))
    return Draft(passages)


def _cues(rows: list[str], *, vtt: bool) -> Iterator[tuple[Span, str]]:
    timings = {}
    for index, row in enumerate(rows):
        if match := _TIMING.match(row.strip()):
            timings[index] = match
            check_count(len(timings), MAX_LINES, "cues")
        elif ("-->" in row or not vtt) and _BROKEN_TIMING.match(row[:60]):
            raise ScriptError(f"row {index + 1} should be a cue's times, and is {row[:60]!r}.")
    for index, following in pairwise([*timings, len(rows)]):
        payload = rows[index + 1 : following]
        if following < len(rows) and payload and payload[-1].strip().isdigit():
            payload.pop()  # The next cue's number
        if vtt:
            # Notes, styles and ids come after a blank row. Automatic captions may open with a lone space.
            payload = payload[:1] + list(takewhile(str.strip, payload[1:])) if any(payload[:1]) else []
        parts = timings[index].groups()
        yield cue_span(_seconds(*parts[:4]), _seconds(*parts[4:])), "\n".join(payload)


def _seconds(hours: str | None, minutes: str, seconds: str, decimals: str | None) -> Fraction:
    whole = (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)
    scale = 10 ** len(decimals or "")
    return Fraction(whole * scale + int(decimals or 0), scale)


def cue_span(start: Fraction, end: Fraction) -> Span:
    """A cue that ends before it starts keeps its text and its start."""
    return Span(start, max(start, end))


def is_substation(text: str) -> bool:
    return text.lstrip()[:13].casefold() == "[script info]"


def read_substation(text: str) -> Draft:
    """ASS or SSA. Cues are put in order of time, which the format does not promise."""
    import pysubs2

    check_count(text.count("\nDialogue:"), MAX_LINES, "cues")
    # Styles do not matter here, and the library stops at one that it cannot parse.
    events = "\n".join(row for row in text.split("\n") if row.startswith("Dialogue:"))
    try:
        with warnings.catch_warnings(action="ignore"):
            cues = sorted(pysubs2.SSAFile.from_string(f"[Events]\n{events}", format_="ass"))
    except (ValueError, IndexError, pysubs2.Pysubs2Error) as error:
        raise ScriptError(f"one of its Dialogue rows is malformed ({str(error)[:80]}).") from error
    passages = (
        Passage(
            substation_text(cue.text),
            speaker=cue.name or None,
            cue=cue_span(Fraction(cue.start, 1000), Fraction(cue.end, 1000)),
        )
        for cue in cues
    )
    # Outlines and shadows are often made by stacking copies of a cue.
    return Draft(list(dict.fromkeys(passages)))


def substation_text(marked: str) -> str:
    """A SubStation cue's words, without overrides and drawings."""
    plain = _OVERRIDE.sub("", _DRAWING.sub("", marked)).replace("\\h", " ")
    return join_rows(re.split(r"\\[Nn]|\n", plain))
