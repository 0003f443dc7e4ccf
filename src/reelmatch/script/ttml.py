"""Timed Text (TTML, DFXP, IMSC, DAPT): one line for each paragraph."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from reelmatch.errors import ScriptError
from reelmatch.script.draft import Draft, Passage
from reelmatch.script.sentences import join_rows
from reelmatch.script.subtitles import cue_span

_NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_CLOCK = re.compile(rf"(\d{{1,4}}):(\d\d):({_NUMBER})(?::(\d{{1,3}})(?:\.\d+)?)?")
_OFFSET = re.compile(rf"({_NUMBER})(h|ms|m|s|f|t)")

Units = dict[str, Fraction]
"""Seconds in each unit of time."""


def local_name(name: str) -> str:
    """An XML name without its namespace, which differs among the format's versions."""
    return name.rpartition("}")[2]


def read_ttml(root: Element) -> Draft:
    settings = {local_name(name): value for name, value in root.attrib.items()}
    rate = _whole_numbers(settings, "frameRate", "30")[0]
    multiplier = _whole_numbers(settings, "frameRateMultiplier", "1 1")
    frame = Fraction(multiplier[-1], rate * multiplier[0])
    tick = Fraction(1, _whole_numbers(settings, "tickRate", settings.get("frameRate", "1"))[0])
    second = Fraction(1)
    units = {"h": 3600 * second, "m": 60 * second, "s": second, "ms": second / 1000, "f": frame, "t": tick}
    passages = list(_paragraphs(root, Fraction(0), None, units))
    return Draft(passages, root.findtext("{*}head//{*}title"))


def _whole_numbers(settings: dict[str, str], name: str, default: str) -> list[int]:
    value = settings.get(name, default).strip()
    if not re.fullmatch(r"[1-9]\d{0,11}(?:[ :]+[1-9]\d{0,11})?", value):
        raise ScriptError(f"its {name} is {value[:40]!r}, which is not a positive whole number.")
    return [int(part) for part in re.split("[ :]+", value)]


def _paragraphs(parent: Element, origin: Fraction, limit: Fraction | None, units: Units) -> Iterator[Passage]:
    """Times count from the parent's beginning, or in a sequence from the end of the child before."""
    for child in parent:
        name = local_name(child.tag)
        if name not in ("body", "div", "p"):
            continue
        begin, end = _interval(child, origin, limit, units)
        if name == "p":
            if end is None:  # The words may be timed in place of their paragraph.
                timed = [_interval(span, begin, None, units) for span in child.iterfind("{*}span")]
                end = max((last for _, last in timed if last is not None), default=None)
                begin = min((first for first, last in timed if last is not None), default=begin)
            text = join_rows([" ".join(row.split()) for row in _text(child).split("\0")])
            yield Passage(text, cue=None if end is None else cue_span(begin, end))
        else:
            yield from _paragraphs(child, begin, end, units)
        if parent.get("timeContainer") == "seq" and end is not None:
            origin = end


def _interval(
    element: Element, origin: Fraction, limit: Fraction | None, units: Units
) -> tuple[Fraction, Fraction | None]:
    begin = origin + _seconds(element.get("begin", "0s"), units)
    if end := element.get("end"):
        return begin, origin + _seconds(end, units)
    if duration := element.get("dur"):
        return begin, begin + _seconds(duration, units)
    return begin, limit


def _seconds(time: str, units: Units) -> Fraction:
    if match := _CLOCK.fullmatch(time.strip()):
        hours, minutes, seconds, frames = match.groups()
        return int(hours) * 3600 + int(minutes) * 60 + Fraction(seconds) + int(frames or 0) * units["f"]
    if match := _OFFSET.fullmatch(time.strip()):
        return Fraction(match[1]) * units[match[2]]
    raise ScriptError(f"{time[:40]!r} is not a TTML time.")


def _text(element: Element) -> str:
    """The words that are shown, with NUL, which XML cannot hold, for each line break."""
    parts = [element.text or ""]
    for child in element:
        name = local_name(child.tag)
        parts += ["\0" if name == "br" else _text(child) if name == "span" else "", child.tail or ""]
    return "".join(parts)
