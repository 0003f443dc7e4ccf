"""Final Cut's two XML formats, told apart by their root element."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import ElementTree

from reelmatch.errors import DataError
from reelmatch.media.film import Film
from reelmatch.time import Span
from reelmatch.transitions.listed.cut_list import CutList, Placed, names_film, number, require_one

CLIP_TAGS = {"asset-clip", "clip", "video", "mc-clip", "sync-clip", "audition", "ref-clip"}
MAX_ITEMS = 100_000
"""Compound clips that hold one another can multiply without end."""


def read(path: Path, film: Film) -> CutList:
    try:
        root = ElementTree.parse(path).getroot()
    except (ParseError, ValueError, LookupError) as error:
        raise DataError(f"it is not valid XML ({str(error)[:120]}).") from error
    if root.tag == "xmeml":
        return _final_cut_7(root, film)
    if root.tag == "fcpxml":
        return _fcpxml(root, film)
    raise DataError("it is XML, but neither Final Cut 7 XML nor FCPXML.")


def _final_cut_7(root: Element, film: Film) -> CutList:
    from opentimelineio.adapters import read_from_string

    from reelmatch.transitions.listed.otio import cut_list_of

    # PySceneDetect puts its sequence straight into a project, where the adapter does not look.
    root.extend(root.findall("project/sequence"))
    try:
        document = read_from_string(tostring(root, "unicode"), "fcp_xml")
    except Exception as error:  # The adapter fails on a missing element with whatever error it meets.
        raise DataError(f"its sequence is missing or incomplete ({str(error)[:120]}).") from error
    return cut_list_of(document, film)


def _fcpxml(root: Element, film: Film) -> CutList:
    sequences = root.findall(".//project/sequence")
    require_one(len(sequences), "projects")
    resources = {resource.get("id"): resource for resource in root.iterfind("resources/*")}

    def pictures_in(parent: Element, shift: Fraction) -> Iterator[Placed]:
        """`shift` turns the time inside `parent` into the project's. Each item visited yields something."""
        for item in parent:
            lane = number(item.get("lane", 0))
            if item.tag == "spine" and lane >= 0:
                yield from pictures_in(item, shift + _time(item, "offset"))
            elif (parent.tag == "spine" or lane > 0) and item.get("enabled") != "0":
                yield from pictures_of(item, shift + _time(item, "offset"))

    def pictures_of(item: Element, at: Fraction) -> Iterator[Placed]:
        item = item[0] if item.tag == "audition" and len(item) else item
        resource = resources.get(item.get("ref"), Element("none"))
        start = _time(item, "start")
        record = Span(at, at + _time(item if "duration" in item.attrib else resource, "duration"))
        silent = item.get("srcEnable") == "audio" or (
            resource.tag == "asset" and resource.get("hasVideo") != "1"
        )
        if item.tag not in CLIP_TAGS or silent or resource.tag == "effect":
            yield Placed(Span(at, at))
        elif (compound := resource.find("sequence")) is not None:
            yield Placed(Span(at, at))
            yield from (each.within(record) for each in pictures_in(compound, at - start))
        else:
            own = any(names_film(element.get("src", ""), film) for element in resource.iter())
            first = start - _time(resource, "start")
            yield Placed(record, Span(first, first + record.duration) if own else None)
        yield from pictures_in(item, at - start)

    placed = list(islice(pictures_in(sequences[0], -_time(sequences[0], "tcStart")), MAX_ITEMS + 1))
    if len(placed) > MAX_ITEMS:
        raise DataError(f"it has more than {MAX_ITEMS:,} clips, which is the limit.")
    return CutList(placed)


def _time(element: Element, attribute: str) -> Fraction:
    return number(element.get(attribute, "0s").removesuffix("s"))
