"""One HTML file with its thumbnails inside. It has no script and loads nothing."""

import base64
import io
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from PIL import Image

from reelmatch.export.edit import Result
from reelmatch.export.listing import Entry, listing_of
from reelmatch.export.stills import pictures_of

MAX_THUMBNAILS = 3000
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def render(result: Result) -> str:
    listing = listing_of(result)
    layout, box = {1: ("singles", (288, 216)), 2: ("pairs", (480, 360))}.get(
        listing.stills_across, ("lines", (240, 180))
    )
    stills = [still for entry in listing.entries for still in entry.stills]
    notices = list(listing.notices)
    if len(stills) > MAX_THUMBNAILS:
        notices.append(f"Only the first {MAX_THUMBNAILS} of {len(stills)} thumbnails are included.")
    figures = [""] * len(stills)
    for index, picture in pictures_of(stills[:MAX_THUMBNAILS], box):
        figures[index] = _figure(picture, stills[index].frame, stills[index].caption)

    unused = iter(figures)
    style = (files(__package__) / "report.css").read_text(encoding="utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(listing.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
        f"<h1>{escape(listing.title)}</h1>\n<p>{escape(listing.summary)}</p>",
        *(f'<p class="notice">{escape(notice)}</p>' for notice in notices),
        f'<ol class="{layout}">',
        *(_card(number, entry, unused) for number, entry in enumerate(listing.entries, 1)),
        "</ol>\n</body>\n</html>\n",
    ]
    return "\n".join(parts)


def _figure(picture: Image.Image, frame: int, caption: str) -> str:
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=80)
    source = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    label = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    return f'<figure><img alt="Frame {frame}" src="{source}">{label}</figure>'


def _card(number: int, entry: Entry, figures: Iterator[str]) -> str:
    bars = "".join(
        f'<i style="left:{start:.2%};width:{end - start:.2%}"></i>' for start, end in entry.extents
    )
    parts = [
        f'<li id="n{number}" class="{"doubtful" if entry.doubtful else "sure"}">',
        f'<div class="stills">{"".join(next(figures) for _ in entry.stills)}</div><div class="words">',
        f'<p class="detail"><a href="#n{number}">{number}</a> {escape(entry.detail)}</p>',
        f'<p class="text" dir="auto">{escape(entry.text)}</p>' if entry.text else "",
        f'<div class="track">{bars}</div>' if bars else "",
        "</div></li>",
    ]
    return "".join(parts)
