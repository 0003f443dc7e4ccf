"""The pictures that the silhouette head learns from, and those that it is tested on."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

FREE_LICENCES = (4, 5, 7)  # COCO's ids for CC BY, CC BY-SA and "no known restrictions".
NUM_DRAWINGS = 420


@dataclass
class Thing:
    role: str
    """One of "person", "creature", "object" and "doubt", a region that training leaves out."""
    mask: np.ndarray
    """[height, width] of bool."""


@dataclass
class Source:
    picture: np.ndarray
    things: list[Thing]
    drawn: bool = False


def photos(data: Path, *, free: bool) -> list[Source]:
    """COCO photos with their people: those under a free licence, or all the others."""
    coco = json.loads((data / "people/instances.json").read_text())
    outlines = defaultdict(list)
    for annotation in coco["annotations"]:
        outlines[annotation["image_id"]].append(annotation)
    return [
        Source(
            _read(data / "people/pictures" / image["file_name"]),
            [
                Thing("doubt" if person["iscrowd"] else "person", _mask(person["segmentation"], image))
                for person in outlines[image["id"]]
            ],
        )
        for image in coco["images"]
        if (image["license"] in FREE_LICENCES) == free
    ]


def taught_sources(data: Path) -> list[Source]:
    """The free photos with the teacher's animals and objects added, and drawings with its characters."""
    from training.silhouette_teacher import Teacher

    teacher = Teacher()
    sources = photos(data, free=True)
    for source in sources:
        found = teacher.things_in(source.picture, roles=("creature", "object"))
        source.things += [thing for thing in found if thing.role in ("creature", "object")]
    files = sorted(data.glob("storybooks/pictures/*/*.jpg"))
    for index in np.random.default_rng(0).permutation(len(files))[:NUM_DRAWINGS]:
        picture = _read(files[index])
        found = teacher.things_in(picture, roles=("person", "creature"))
        if any(thing.role in ("person", "creature") for thing in found):
            sources.append(Source(picture, found, drawn=True))
    return sources


def _read(file: Path) -> np.ndarray:
    return cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)


def _mask(segmentation: list | dict, image: dict) -> np.ndarray:
    if isinstance(segmentation, dict):
        runs = segmentation["counts"]
        return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(segmentation["size"], order="F")
    mask = np.zeros((image["height"], image["width"]), np.uint8)
    for polygon in segmentation:
        cv2.fillPoly(mask, [np.round((np.reshape(polygon, (-1, 2)) - 0.5) * 16).astype(np.int32)], 1, shift=4)
    return mask > 0
