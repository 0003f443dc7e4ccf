"""Choose a file's reader, by its content where that tells and otherwise by its suffix.

Readers that need a library are imported only when chosen, so that plain text is read at once.
"""

import re
from pathlib import Path

from reelmatch.errors import ScriptError
from reelmatch.script.decode import read_text
from reelmatch.script.draft import Draft
from reelmatch.script.fountain import is_screenplay, read_fountain
from reelmatch.script.limits import MAX_DOCUMENT_BYTES, check_bytes
from reelmatch.script.prose import read_prose
from reelmatch.script.subtitles import has_cues, is_substation, read_cues, read_substation
from reelmatch.script.tables import is_tabbed_table, read_delimited
from reelmatch.script.wrapping import blocks_of

_UNREAD_STARTS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Word or Excel file. Save it as plain DOCX or XLSX",
    b"{\\rtf": "RTF. Save it as DOCX or as plain text",
}
_UNREAD_SUFFIXES = {
    "a film, which comes before the script": (".mp4", ".mov", ".mkv", ".mxf", ".avi", ".webm", ".m4v"),
    "a timeline, not a script": (".edl", ".otio", ".fcpxml"),
    "JSON, not a script. Save its text with one line on each row": (".json",),
    "a web page. Save it as DOCX or as plain text": (".html", ".htm"),
    "in a subtitle format that is not read. Convert it to SRT": (".scc", ".stl", ".sub", ".sbv", ".smi"),
}
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|FinalDraft|(?:\w+:)?tt[\s>])")
_MARKDOWN = re.compile(r"^#{1,6} [^\W\d]|\*\*[^*\n]++\*\*", re.MULTILINE)


def read_draft(path: Path, column: str | None) -> Draft:
    with path.open("rb") as source:
        start = source.read(1024)
    suffix = path.suffix.lower()
    unread = [what for begins, what in _UNREAD_STARTS.items() if start.startswith(begins)]
    unread += [what for what, suffixes in _UNREAD_SUFFIXES.items() if suffix in suffixes]
    if unread:
        raise ScriptError(f"it is {unread[0]}.")
    check_bytes(path.stat().st_size, MAX_DOCUMENT_BYTES)
    if start.startswith(b"PK\x03\x04"):
        from reelmatch.script.office import read_office

        return read_office(path, column)
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        from reelmatch.script.pdf import read_pdf

        _refuse_column(column)
        return read_pdf(path)
    if start and suffix in (".pdf", ".docx", ".xlsx"):
        raise ScriptError(f"it is not a {suffix[1:].upper()} file, despite its name.")
    return _read_textual(read_text(path), suffix, column)


def _read_textual(text: str, suffix: str, column: str | None) -> Draft:
    if not text.strip():
        return Draft([])
    if suffix in (".csv", ".tsv") or (suffix not in (".md", ".fountain") and is_tabbed_table(text)):
        return read_delimited(text, column)
    if suffix in (".fdx", ".ttml", ".dfxp", ".xml") or _XML.match(text):
        draft = _read_xml(text)
    elif suffix in (".ass", ".ssa") or is_substation(text):
        draft = read_substation(text)
    elif suffix in (".srt", ".vtt") or has_cues(text):
        draft = read_cues(text)
        if not draft.passages:
            raise ScriptError("it has no cue with times such as 00:01:02,500 --> 00:01:04,000.")
    elif suffix in (".fountain", ".spmd") or is_screenplay(blocks := blocks_of(text)):
        draft = read_fountain(text)
    elif suffix in (".md", ".markdown") or _MARKDOWN.search(text):
        from reelmatch.script.markdown import read_markdown

        return read_markdown(text, column)
    elif column and "\t" in text:
        return read_delimited(text, column)
    else:
        draft = read_prose(blocks)
    _refuse_column(column)
    return draft


def _read_xml(text: str) -> Draft:
    from defusedxml import DefusedXmlException, ElementTree

    from reelmatch.script.final_draft import read_final_draft
    from reelmatch.script.ttml import local_name, read_ttml

    try:
        root = ElementTree.fromstring(text.lstrip())
        name = local_name(root.tag)
        if name not in ("tt", "FinalDraft"):
            raise ScriptError(f"it is XML with the root <{name[:40]}>, and neither Final Draft nor TTML.")
        return read_ttml(root) if name == "tt" else read_final_draft(root)
    except DefusedXmlException as error:
        raise ScriptError("its XML declares entities, which are never expanded.") from error
    except ElementTree.ParseError as error:
        raise ScriptError(f"its XML is malformed ({error}).") from error
    except RecursionError as error:
        raise ScriptError("its XML is nested too deeply.") from error


def _refuse_column(column: str | None) -> None:
    if column:
        raise ScriptError("it has no table, so --column does not apply.")
