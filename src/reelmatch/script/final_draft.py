"""Final Draft's XML, which Fade In, Celtx and WriterDuet write too."""

from collections.abc import Iterator
from xml.etree import ElementTree

from reelmatch.script.draft import Draft
from reelmatch.script.screenplay import Element, element_styled, passages_of


def read_final_draft(root: ElementTree.Element) -> Draft:
    title_page = (_text(paragraph).strip() for paragraph in root.iterfind("TitlePage/Content/Paragraph"))
    return Draft(passages_of(_elements(root)), next(filter(None, title_page), None))


def _elements(root: ElementTree.Element) -> Iterator[tuple[Element, str]]:
    # Paragraphs at any other depth are notes, summaries and character arcs.
    for outer in root.iterfind("Content/Paragraph"):
        for paragraph in outer.findall("DualDialogue/Paragraph") or [outer]:
            if element := element_styled(paragraph.get("Type", "")):
                yield element, _text(paragraph)


def _text(paragraph: ElementTree.Element) -> str:
    return "".join(run.text or "" for run in paragraph.iterfind("Text"))
