import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.errors import ScriptError
from reelmatch.script.read import read_script, script_of
from reelmatch.script.sentences import split_sentences
from tests.script.samples import MARKDOWN, SENTENCES, pdf, read, texts, word

ROWS = "\n".join(SENTENCES)
PARAGRAPH = " ".join(SENTENCES)
SHOT_LIST = [
    "EST. dawn sky, TILT DOWN",
    "WS kitchen. Anna enters",
    "EXT WS cyclist passes",
    "MCU she cries: no!",
]
CAPTIONS = ["a man walks his dog outside", "a woman slices a red onion", "two children play in the sea"]
JAPANESE = [
    "少女が雪の中をゆっくりと歩いていく。",
    "「待って！」と彼女は叫ぶ。",
    "大きな竜が山の上の空を飛び去る。",
]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    assert texts(read(tmp_path, "a.txt", ending.join(SENTENCES).encode(encoding))) == SENTENCES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Un café.",
        "Il a été créé.",
        "Où ça ?",
        "Le cœur bat à Noël.",
        "Élise, âgée, entre à l’école…",
        "« Été »",
        "À côté.",
        "Hi",
        "ÉTÉ À ÉVIAN",
    ],
)
def test_short_french(tmp_path, text, encoding):
    assert texts(read(tmp_path, "a.txt", text.encode(encoding))) == [text]


@pytest.mark.parametrize(
    "content",
    [
        PARAGRAPH,
        "\n\n".join(SENTENCES),
        *(textwrap.fill(PARAGRAPH, width) for width in (24, 40, 52, 72, 120)),
        "\n\n".join(textwrap.fill(sentence, 30) for sentence in SENTENCES),
        "\n".join(f"{n}. {text}" for n, text in enumerate(SENTENCES, 1)),
        "\n".join(f"{10 * n}A) {text}" for n, text in enumerate(SENTENCES, 1)),
        "\n".join(f"{n}\t{text}" for n, text in enumerate(SENTENCES, 1)),
        "\n".join(textwrap.fill(text, 30, initial_indent="• ", subsequent_indent="  ") for text in SENTENCES),
        "\n".join(f"00:01:0{n}:12 {text}" for n, text in enumerate(SENTENCES)),
        "\n\n".join(f"[0:0{n}]\n{text}" for n, text in enumerate(SENTENCES)),
        "\n".join(f"- {text}" for text in SENTENCES),
        ROWS.replace("jug and", "jug\nand"),
        f"{SENTENCES[0]}\n\n* * *\n\n" + "\n".join(SENTENCES[1:]),
    ],
)
@pytest.mark.parametrize(
    "title", ["", "The Long Morning\n\n", "Le matin\n========\n", "# A morning in town\n\n"]
)
def test_layouts(tmp_path, content, title):
    script = read(tmp_path, "a.txt", title + content)
    assert texts(script) == SENTENCES
    assert script.title == (title.split("\n")[0].lstrip("# ") or None)


@pytest.mark.parametrize(
    "lines",
    [
        SHOT_LIST,
        CAPTIONS,
        [caption.capitalize() for caption in CAPTIONS],
        [*CAPTIONS, "a cat sleeps on a warm sofa."],
        [
            "A man walks his dog",
            "A woman slices an onion.",
            "Two children play in the sea",
            "A cat sleeps on it.",
        ],
        ["A young woman walks slowly through the snow", *SENTENCES],
        ["Mist over the peaks", "A woman in the snow"],
        ["1984 was a cold year.", "3.5 metres of snow fall."],
        ["Bw. Juma anafungua mlango.", "Dkt. Ali anaingia ndani."],
        ["M. Roy et Mme. Petit dînent.", "Est-ce lui ?", "« Viens ! » dit-il."],
        ["=SUM(A1) is on the screen.", "A <b> tag --> appears."],
        JAPANESE,
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_one_line_a_row_is_neither_joined_nor_dropped(tmp_path, lines, gap):
    assert texts(read(tmp_path, "a.txt", gap.join(lines))) == lines


def test_title_over_a_shot_list(tmp_path):
    assert texts(read(tmp_path, "a.txt", "Café - shot list\n\n" + "\n".join(SHOT_LIST))) == SHOT_LIST
    assert texts(read(tmp_path, "a.txt", SHOT_LIST[0] + "\n\n" + "\n".join(SHOT_LIST[1:]))) == SHOT_LIST


def test_wrapped_japanese_gains_no_spaces(tmp_path):
    assert texts(read(tmp_path, "a.txt", textwrap.fill("".join(JAPANESE), 20))) == JAPANESE


def test_markdown(tmp_path):
    script = read(
        tmp_path, "a.md", "---\nlang: en\n---\n" + MARKDOWN + "\n<!-- later -->\n## Outside\n\nIt rains."
    )
    assert script.title == "Café"
    assert [(line.kind, line.text) for line in script.lines] == [
        ("action", "Élise enters the room."),
        ("action", "A <b> dog runs."),
        ("heading", "Outside"),
        ("action", "It rains."),
    ]


def test_word_paragraphs_and_lists(tmp_path):
    content = word(
        [("Title", "Café"), (None, " ".join(SENTENCES[:3])), *(("List Bullet", s) for s in SENTENCES[3:])]
    )
    script = read(tmp_path, "a.docx", content)
    assert (script.title, texts(script)) == ("Café", SENTENCES)


def test_pdf_prose_runs_across_pages_without_headers(tmp_path):
    rows = textwrap.wrap(PARAGRAPH, 45)
    pages = [
        [(72, 0, "Draft of 3 May"), *((72, 4 + n, row) for n, row in enumerate(part)), (300, 60, str(number))]
        for number, part in enumerate((rows[:2], rows[2:]), 1)
    ]
    assert texts(read(tmp_path, "a.pdf", pdf(pages, font="Helvetica"))) == SENTENCES


@given(st.text(alphabet="aB .!?\"'()。「」…3", max_size=60))
def test_splitting_loses_nothing(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def test_strings_are_lines_as_given():
    assert texts(script_of(["One. Two.", "three"])) == ["One. Two.", "three"]
    with pytest.raises(ScriptError, match="line 2"):
        script_of(["One.", " "])


def test_plain_text_imports_no_document_library(tmp_path):
    (tmp_path / "a.txt").write_text(ROWS, "utf-8")
    code = "import sys, reelmatch; reelmatch.read_script(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.txt"], text=True).split()
    assert "sentencex" in loaded
    assert not {"docx", "openpyxl", "pypdfium2", "markdown_it", "pysubs2", "lxml"} & set(loaded)


def test_the_films_texts_as_they_are_and_wrapped(shared, tmp_path):
    paths = sorted(shared.glob("data/films/*/*.txt"))
    assert paths
    for path in paths:
        lines = path.read_text("utf-8").splitlines()
        assert texts(read_script(path)) == lines
        if path.stem != "shotlist":
            assert texts(read(tmp_path, "a.txt", textwrap.fill(" ".join(lines), 70))) == lines
