"""Users' text made safe to show, and the phrases that every format shares."""

import re

from reelmatch.media.film import Film
from reelmatch.results.alignment import AlignedLine
from reelmatch.script.lines import Line
from reelmatch.time import Span, format_time

# Terminal escapes and direction overrides act on their reader. XML forbids them, and the undecodable
# bytes of a file name, outright.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def plain(text: str) -> str:
    """`text` on one line, with nothing in it but characters to show."""
    return printable(" ".join(text.split()))


def name_of(film: Film) -> str:
    """Its spaces stay as they are, since editors relink by name."""
    return printable(film.path.name)


def wording_of(line: Line) -> str:
    """A line, after its speaker if it has one."""
    return plain(f"{line.speaker}: {line.text}" if line.speaker else line.text)


def format_span(span: Span) -> str:
    return f"{format_time(span.start)}-{format_time(span.end)}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def remarks_on(line: AlignedLine) -> tuple[str, ...]:
    """What a person who checks an alignment should know about a line."""
    remarks = {
        "doubtful": line.doubtful,
        "pinned": line.pinned,
        "out of order": line.moved,
        "too long to speak": line.too_long,
    }
    return tuple(remark for remark, applies in remarks.items() if applies)
