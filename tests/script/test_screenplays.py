import difflib

import pytest
from screenplain.parsers import fountain
from screenplain.types import Dialog, DualDialog

from reelmatch.script.read import read_script
from tests.script.samples import FDX, FOUNTAIN, SCREENPLAY, SCREENPLAY_PAGES, STYLED, parts, pdf, read, word

TYPED = """
     INT. CAFÉ - DAY

     Élise enters. She
     sits.

                    ÉLISE (V.O.)
               (softly)
          Bonjour.
                    (MORE)
\f
                                        2.

                    ÉLISE (CONT'D)
          It's me.

                    BOB
          Hello!

                                   CUT TO:
"""


@pytest.mark.parametrize("name", ["a.fountain", "a.txt"])
def test_fountain(tmp_path, name):
    script = read(tmp_path, name, FOUNTAIN)
    rest = [
        ("heading", None, "THE YARD"),
        ("action", None, "A DOG barks."),
        ("dialogue", "McCLANE", "Down, boy."),
    ]
    assert (script.title, parts(script)) == ("Café", SCREENPLAY + rest)
    assert [line.scene for line in script.lines] == [0] * 5 + [1] * 3


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("typed.txt", lambda: TYPED),
        ("pasted.txt", lambda: "\n".join(text for _, text in STYLED)),
        ("double-spaced.txt", lambda: "\n\n".join(text for _, text in STYLED)),
        ("a.fdx", lambda: FDX),
        ("styled.docx", lambda: word(STYLED)),
        ("unstyled.docx", lambda: word((None, text) for _, text in STYLED)),
        ("a.pdf", lambda: pdf(SCREENPLAY_PAGES, watermark="CONFIDENTIAL DRAFT")),
    ],
)
def test_every_form_reads_alike(tmp_path, name, make):
    assert parts(read(tmp_path, name, make())) == SCREENPLAY


def test_dual_dialogue_drawn_row_by_row(tmp_path):
    page = [
        (160, 1, "ANNA"),
        (380, 1, "BOB"),
        (120, 2, "I said"),
        (340, 2, "And I"),
        (120, 3, "no."),
        (340, 3, "yes."),
    ]
    assert parts(read(tmp_path, "a.pdf", pdf([page]))) == [
        ("dialogue", "ANNA", "I said no."),
        ("dialogue", "BOB", "And I yes."),
    ]


def test_shot_list_under_scene_headings_has_no_dialogue(tmp_path):
    rows = [
        "INT. KITCHEN - DAY",
        "WS KITCHEN",
        "CU Anna pours tea",
        "",
        "EXT. YARD - DAY",
        "DOG",
        "Dog runs off",
    ]
    assert parts(read(tmp_path, "a.txt", "\n".join(rows))) == [("action", None, row) for row in rows if row]


@pytest.mark.parametrize(
    "files",
    [
        ("fountain/Brick-and-Steel.fountain", "fdx/Brick-and-Steel.fdx", "pdf/Brick-and-Steel.pdf"),
        ("fountain/dual-dialogue.fountain", "fdx/dual-dialogue.fdx", "pdf/dual-dialogue.pdf"),
        ("fountain/cyrillic.fountain", "pdf/cyrillic.pdf"),
        ("fountain/scene-numbers.fountain", "pdf/scene-numbers.pdf"),
        ("fdx/TestFDX-FD.fdx", "fdx/TestFDX-FI.fdx"),
    ],
)
def test_public_samples_agree_across_formats(shared, files):
    first, *others = ([part[1:] for part in parts(read_script(shared / "data/formats" / f))] for f in files)
    assert all(other == first for other in others)


def test_a_feature_screenplay_agrees_with_its_pdf_and_with_screenplain(shared):
    path = shared / "data/formats/not-permissive/Big-Fish.fountain"
    ours = parts(read_script(path))
    assert difflib.SequenceMatcher(None, ours, parts(read_script(path.with_suffix(".pdf")))).ratio() > 0.998
    with path.open(encoding="utf-8") as file:
        speeches = [
            speech
            for each in fountain.parse(file)
            for speech in ((each.left, each.right) if isinstance(each, DualDialog) else (each,))
            if isinstance(speech, Dialog)
        ]
    theirs = [" ".join(" ".join(str(row) for aside, row in s.blocks if not aside).split()) for s in speeches]
    said = [text for kind, _, text in ours if kind == "dialogue"]
    assert difflib.SequenceMatcher(None, said, theirs).ratio() > 0.995
