"""The table that a command prints when it has no file to write."""

import textwrap

from reelmatch.export.edit import Result
from reelmatch.export.listing import Entry, listing_of

WIDEST_COLUMN = 44
"""A longer cell pushes its own row along instead of widening every row."""
NARROWEST_TEXT = 30


def render(result: Result, *, width: int | None = None) -> str:
    """Wrapped to `width` where that is given; otherwise one line an entry, for grep."""
    listing = listing_of(result)
    rows = [(("", "#", *listing.columns), listing.text_column)]
    for number, entry in enumerate(listing.entries, 1):
        rows.append((("?" if entry.doubtful else "", str(number), *entry.cells), _text(entry)))
    columns = zip(*(cells for cells, _ in rows), strict=True)
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in columns]

    lines = []
    for cells, text in rows if listing.entries else []:
        lead = "".join(f"{cell:<{size}}  " for cell, size in zip(cells, widths, strict=True) if size)
        if width is None or len(lead) + len(text) <= width:
            lines.append(f"{lead}{text}".rstrip())
        elif width - len(lead) >= NARROWEST_TEXT:
            lines += textwrap.wrap(text, width, initial_indent=lead, subsequent_indent=" " * len(lead))
        else:
            lines += [
                lead.rstrip(),
                *textwrap.wrap(text, width, initial_indent=" " * 6, subsequent_indent=" " * 6),
            ]
    # The summary and the notices come last, where a long table leaves them on screen.
    ending = [f"{listing.title}: {listing.summary}.", *listing.notices]
    return "\n".join([*lines, "", *ending] if lines else ending) + "\n"


def _text(entry: Entry) -> str:
    return f"{entry.text} [{', '.join(entry.remarks)}]" if entry.remarks else entry.text
