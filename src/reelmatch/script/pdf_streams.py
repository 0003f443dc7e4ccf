"""Measure what a PDF unpacks to, before PDFium is given it.

PDFium unpacks a page whole, with no limit that can be set, and ends the process when memory runs out.
"""

import re
import zlib
from collections.abc import Iterator

from reelmatch.errors import ScriptError
from reelmatch.script.limits import MAX_DOCUMENT_BYTES, MAX_XML_BYTES, MEGABYTE

_STREAM = re.compile(rb"stream(?:\r\n?|\n)")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")


def check_expansion(pdf: bytes) -> None:
    """Refuse a PDF whose Flate streams, pictures and attachments aside, unpack past the limits."""
    total = 0
    for dictionary, stream in _streams(pdf):
        if _NEVER_UNPACKED.search(dictionary):
            continue
        for _ in range(max(dictionary.count(b"/FlateDecode"), 1)):
            try:
                stream = zlib.decompressobj().decompress(stream, MAX_XML_BYTES + 1)
            except zlib.error:  # Not packed, or not in this way.
                break
            total += len(stream)
            if len(stream) > MAX_XML_BYTES or total > MAX_DOCUMENT_BYTES:
                raise ScriptError(
                    f"it unpacks past the limit of {MAX_XML_BYTES // MEGABYTE} MB for one part "
                    f"and {MAX_DOCUMENT_BYTES // MEGABYTE} MB in all."
                )


def _streams(pdf: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each stream's dictionary, as it is written, and its content."""
    position = 0
    while start := _STREAM.search(pdf, position):
        end = pdf.find(b"endstream", start.end())
        end = len(pdf) if end < 0 else end
        yield pdf[position : start.start()].rpartition(b"obj")[2], pdf[start.end() : end]
        position = end + len(b"endstream")
