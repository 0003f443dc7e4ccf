"""Embed the phrases that tell titles from scenes and animation from live action.

python -m training.phrases
"""

import numpy as np

from reelmatch.features.content import PHRASES_FILE
from reelmatch.models.texts import encode_texts

SUBJECTS = [
    "a person",
    "a close-up of a face",
    "a man being interviewed",
    "a woman talking",
    "a group of people",
    "a crowd",
    "hands",
    "an animal",
    "a bird",
    "a landscape",
    "trees and grass",
    "the sky",
    "water",
    "a city street",
    "a building",
    "a room",
    "a vehicle",
    "a machine",
    "an object",
    "food",
    "a dark night scene",
    "a texture",
]
PHRASES = {
    "title": [
        "the title card of a film, large lettering",
        "the closing credits of a film, a list of names",
        "opening credits, a name in white letters",
        "white text on a black background",
        "black text on a white background",
        "words on a plain coloured background",
        "a production company logo",
        "a silent film intertitle",
        "a slide with a heading",
        "the words the end",
        "a copyright notice",
        "a colour bars test pattern",
        "a film countdown leader",
        "a blank black screen",
    ],
    "scene": [
        *(
            f"{medium} of {subject}"
            for medium in ("a photo", "a film still", "a cartoon")
            for subject in SUBJECTS
        ),
        "colourful abstract shapes",
    ],
    "animation": [
        f"{medium} of {subject}"
        for medium in ("a 3d animated film still", "a cartoon")
        for subject in SUBJECTS
    ],
    "live action": [
        f"{medium} of {subject}" for medium in ("a photo", "a documentary film still") for subject in SUBJECTS
    ],
}

if __name__ == "__main__":
    np.savez(
        PHRASES_FILE, **{sort: encode_texts(texts).astype(np.float16) for sort, texts in PHRASES.items()}
    )
