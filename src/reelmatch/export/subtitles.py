"""SubRip and WebVTT."""

import html
import math
import re
from collections.abc import Iterator
from fractions import Fraction

from reelmatch.export.edit import Cue, Result, edit_of
from reelmatch.script.subtitles import SRT_SIGNATURE, VTT_SIGNATURE

# SubRip has no escapes. A word joiner, which is not shown, keeps a tag, an override or a timing as text.
_SRT_MARKUP = re.compile(r"<(?=\s*/?\s*[A-Za-z])|\{(?=\\|\w:)|\\(?=[Nnh])|--(?=>)|:(?=\d\d?:\d\d?[,.]\d)")


def render_srt(result: Result) -> str:
    blocks = []
    for number, (cue, timing) in enumerate(_timed(result, decimal_mark=","), 1):
        text = _SRT_MARKUP.sub("\\g<0>\u2060", cue.text)
        blocks.append(f"{number}\n{timing}\n{text}\n\n")
    # The signature ends the first row. After the last cue, FFmpeg would show it as part of that cue.
    return "".join(blocks).replace("\n", SRT_SIGNATURE, 1)


def render_vtt(result: Result) -> str:
    blocks, doubtful = [], []
    for number, (cue, timing) in enumerate(_timed(result, decimal_mark="."), 1):
        blocks.append(f"{number}\n{timing}\n{html.escape(cue.text, quote=False)}\n\n")
        doubtful += [str(number)] if cue.doubtful else []
    # One note above the cues: some readers take a note between cues for part of the one before.
    note = f"NOTE Cues to check: {', '.join(doubtful)}\n\n" if doubtful else ""
    return f"WEBVTT\n\n{VTT_SIGNATURE}\n\n{note}{''.join(blocks)}"


def _timed(result: Result, *, decimal_mark: str) -> Iterator[tuple[Cue, str]]:
    for cue in edit_of(result).captions:
        start, end = (_stamp(time, decimal_mark) for time in (cue.span.start, cue.span.end))
        if cue.text and start != end:
            yield cue, f"{start} --> {end}"


def _stamp(time: Fraction, decimal_mark: str) -> str:
    # Rounding down would land on the frame before. Starts and ends round alike, so cues that touch still do.
    seconds, milliseconds = divmod(math.ceil(time * 1000), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{seconds:02}{decimal_mark}{milliseconds:03}"
