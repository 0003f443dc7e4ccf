"""Small stand-ins for the files that the manual's examples name."""

import shutil

import numpy as np
from PIL import Image
from reportlab.pdfgen.canvas import Canvas
from skimage import data

import reelmatch
from reelmatch.demo_reel.reel import DESCRIPTION, write_reel
from reelmatch.matchcut.scorer import Scorer
from tests.footage import write_film
from tests.manual.pages import ROOT
from tests.neumatch.corpus import records, write_rows

REEL_COPIES = ["film.mov", "interview.mov", "footage/a.mp4", "more-footage/a.mp4", "rushes/a.mp4"]
TRAILER_COPIES = ["footage/b.mp4"]


def stock(folder):
    """Fill `folder`, and index its films in `folder`/library."""
    library = folder / "library"
    write_reel(folder / "film.mp4")
    portrait = Image.fromarray(data.astronaut()).crop((0, 0, 512, 288)).resize((256, 144))
    portrait.save(folder / "still.jpg")
    write_film(folder / "trailer.mp4", [np.asarray(portrait)] * 180, rate=2)
    reelmatch.index([folder / "film.mp4", folder / "trailer.mp4"], library=library)
    for original, names in ("film.mp4", REEL_COPIES), ("trailer.mp4", TRAILER_COPIES):
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(folder / original, folder / name)

    for name in "description.txt", "script.txt", "narration.txt":
        (folder / name).write_text(DESCRIPTION, encoding="utf-8")
    alignment = reelmatch.align(folder / "film.mp4", folder / "script.txt", library=library)
    reelmatch.write(alignment, folder / "voice-over.srt")
    reelmatch.write(reelmatch.shots(folder / "film.mp4", library=library), folder / "locked-cut.edl")
    _write_screenplay(folder / "screenplay.pdf")
    write_rows(folder / "examples.jsonl", records())
    _write_scorer(folder / "scorers" / "frame.scorer")
    shutil.copytree(ROOT / "training" / "configs", folder / "training" / "configs")


def arrays():
    """The names that the research examples take as given."""
    vectors = np.random.default_rng(0).standard_normal((200, 768), np.float32)
    return {"embeddings": vectors, "vectors": vectors, "film": np.arange(200) // 50}


def _write_screenplay(path):
    canvas = Canvas(str(path))
    canvas.setFont("Courier", 12)
    canvas.drawString(108, 720, "INT. KITCHEN - DAY")
    canvas.drawString(108, 696, "A tabby cat stares back with green eyes.")
    canvas.drawString(266, 672, "ANNA")
    canvas.drawString(180, 660, "Who wants coffee?")
    canvas.save()


def _write_scorer(path):
    rng = np.random.default_rng(0)
    shapes = {"weight0": (768, 8), "bias0": 8, "weight1": (8, 8), "bias1": 8}
    weights = {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    standard = {"centre": np.zeros(768, np.float32), "scale": np.ones(768, np.float32)}
    path.parent.mkdir()
    Scorer("frame", "image", None, weights | standard).save(path)
