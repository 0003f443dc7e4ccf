import io
import os
import random
import zipfile

import pytest

from reelmatch.errors import ScriptError
from reelmatch.script import limits
from reelmatch.script.read import read_script
from tests.script import samples
from tests.script.samples import pdf, read

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: "", "empty"),
        ("a.txt", lambda: " \n---\n", "empty"),
        ("a.txt", lambda: random.Random(0).randbytes(4000), "binary"),
        ("a.txt", lambda: "少女が雪の中をゆっくりと歩いていく。".encode("shift_jis"), "UTF-8"),
        ("a.txt", lambda: "Девушка медленно идёт по снегу.".encode("cp1251"), "UTF-8"),
        ("a.mp4", lambda: b"\0\0\0 ftypisom", "a film"),
        ("a.txt", lambda: r"{\rtf1 Hello}", "RTF"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "DOCX"),
        ("a.pdf", lambda: pdf([[]]), "scan"),
        ("a.pdf", lambda: pdf([[(72, 1, "Hello")]], encrypt="secret"), "password"),
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", lambda: "<html>Not found</html>", "not a PDF"),
        ("a.pdf", lambda: pdf([[(72, 1, "A dog runs"), (350, 1, "We hear it bark")]]), "columns"),
        ("a.docx", lambda: samples.word([(None, "Hello")])[:3000], "damaged"),
        ("a.odt", lambda: archive({"content.xml": "<a/>"}), "not DOCX or XLSX"),
        ("a.srt", lambda: "Just words.", "no cue"),
        ("a.srt", lambda: samples.SRT.replace("00:00:03,000 -->", "00:00:0x,000 -->"), "row 7"),
        ("a.fdx", lambda: samples.FDX[:-9], "malformed"),
        ("a.xml", lambda: "<xmeml/>", "<xmeml>"),
        ("a.ttml", lambda: '<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "entities"),
        ("a.ttml", lambda: "<tt>" + "<div>" * 5000 + "</div>" * 5000 + "</tt>", "nested"),
        ("a.txt", lambda: "a\n" * (limits.MAX_ROWS + 1), "500,000 rows"),
        ("a.txt", lambda: "Go\n" * (limits.MAX_LINES + 1), "100,000 lines"),
        ("a.txt", lambda: "word " * limits.MAX_LINE_CHARACTERS, "in one line"),
        ("a.txt", lambda: bytes(limits.MAX_TEXT_BYTES + limits.MEGABYTE), "limit is 32 MB"),
        ("a.docx", lambda: archive({"word/document.xml": bytes(65 * limits.MEGABYTE)}), "limit is 64 MB"),
    ],
)
def test_one_line_names_the_cause(tmp_path, name, make, cause):
    with pytest.raises(ScriptError) as caught:
        read(tmp_path, name, make())
    assert cause in str(caught.value).partition(f"{name}: ")[2]
    assert "\n" not in str(caught.value)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(ScriptError, match="No such file"):
        read_script(tmp_path / "none.txt")
    with pytest.raises(ScriptError, match="not a file"):
        read_script(tmp_path)


def test_twenty_thousand_lines(tmp_path):
    lines = [f"A dog runs past door {number}." for number in range(20_000)]
    assert samples.texts(read(tmp_path, "a.txt", " ".join(lines))) == lines


PIECES = [
    *"\n\n\t \"'<>{}[]()*_#=@.!^|,;:\\/&-09é。\x1b\u2028",
    "-->",
    "[[",
    "/*",
    "\n\n",
    "9" * 30,
    "&#0;",
    "</p>",
]


def mutated(content, chance):
    data = bytearray(content)
    for _ in range(chance.randint(1, 6)):
        at, length = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 8, 60])
        source = chance.randrange(len(data) + 1)
        data[at : at + length] = chance.choice(
            [
                b"",
                data[source : source + 40],
                *(chance.choice(PIECES).encode() for _ in range(4)),
                chance.randbytes(1),
            ]
        )
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.1 else data)


def mutated_inside(content, chance):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    name = next(name for name in members if name.endswith(("document.xml", "sheet1.xml")))
    members["word/styles.xml" if "word" in name else "unused"] = EMPTY_STYLES
    return archive(members | {name: mutated(members[name], chance)})


EMPTY_STYLES = '<styles xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>'


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda: "Title\n\n1. " + "\n".join(samples.SENTENCES)),
        ("a.md", lambda: samples.MARKDOWN + "\na|Text\n-|-\n1|A dog runs\n"),
        ("a.fountain", lambda: samples.FOUNTAIN),
        ("a.txt", lambda: samples.FOUNTAIN),
        ("a.fdx", lambda: samples.FDX),
        ("a.srt", lambda: samples.SRT),
        ("a.vtt", lambda: samples.VTT),
        ("a.ass", lambda: samples.ASS),
        ("a.ttml", lambda: samples.TTML),
        ("a.csv", lambda: "\n".join(";".join(map(str, row)) for row in samples.SHOTS)),
        ("a.csv", lambda: "Text\nA dog, running\n"),
        ("a.pdf", lambda: pdf(samples.SCREENPLAY_PAGES)),
        ("a.docx", lambda: samples.word(samples.STYLED[:2], samples.SHOTS)),
        ("a.xlsx", lambda: samples.excel(samples.SHOTS)),
    ],
)
def test_fuzz_ends_in_lines_or_a_short_message(tmp_path, name, make):
    content = make()
    content = content if isinstance(content, bytes) else content.encode()
    chance = random.Random(name)
    for _ in range(FUZZ_ROUNDS):
        mutate = mutated_inside if name.endswith(("docx", "xlsx")) and chance.random() < 0.8 else mutated
        try:
            script = read(tmp_path, name, mutate(content, chance))
        except ScriptError as error:
            assert len(str(error).splitlines()) <= 2
        else:
            assert all(line.text == " ".join(line.text.split()) != "" for line in script.lines)
            assert all(line.cue.duration >= 0 for line in script.lines if line.cue)
