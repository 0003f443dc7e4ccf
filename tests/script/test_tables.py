import csv
import io

import docx
import pytest

from reelmatch.errors import ScriptError
from tests.script.samples import SENTENCES, SHOTS, excel, read, saved, texts, word

DESCRIPTIONS = [row[2] for row in SHOTS[1:]]


def delimited(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv", lambda: delimited(SHOTS)),
        ("a.csv", lambda: delimited(SHOTS, ";").encode("cp1252")),
        ("a.csv", lambda: "sep=;\n" + delimited(SHOTS, ";")),
        ("a.csv", lambda: delimited([["Café shot list"], [], *SHOTS[:2], [""] * 4, SHOTS[0], SHOTS[2]])),
        ("a.csv", lambda: delimited(row[:3] for row in SHOTS[1:])),
        ("a.txt", lambda: delimited(SHOTS, "\t").encode("utf-16")),
        ("a.xlsx", lambda: excel([["Café shot list"], [None], *SHOTS])),
        ("a.docx", lambda: word([("Title", "Café")], SHOTS)),
        ("a.docx", lambda: word(table=[["AUDIO", "VIDEO"], *([row[3], row[2]] for row in SHOTS[1:])])),
        ("a.md", lambda: "\n".join("|".join(map(str, row)) for row in [SHOTS[0], ["---"] * 4, *SHOTS[1:]])),
    ],
)
def test_the_text_column_is_found(tmp_path, name, make):
    assert texts(read(tmp_path, name, make())) == DESCRIPTIONS


@pytest.mark.parametrize("header", [[], ["Description"]])
def test_one_column_with_or_without_quotes(tmp_path, header):
    assert texts(read(tmp_path, "a.csv", "\n".join(header + SENTENCES))) == SENTENCES
    assert texts(read(tmp_path, "a.csv", delimited([row] for row in header + SENTENCES))) == SENTENCES


def test_an_unclear_table_lists_its_columns_and_the_option(tmp_path):
    content = delimited([["No", "Size", "English", "Français"], *SHOTS[1:]])
    with pytest.raises(ScriptError, match=r"--column.*3 'English', 4 'Français'"):
        read(tmp_path, "a.csv", content)
    assert texts(read(tmp_path, "a.csv", content, column="english")) == DESCRIPTIONS
    assert texts(read(tmp_path, "a.csv", content, column="3")) == DESCRIPTIONS
    with pytest.raises(ScriptError, match="no column 'Deutsch'"):
        read(tmp_path, "a.csv", content, column="Deutsch")


@pytest.mark.parametrize("kept", [(0, 1), (0, 1, 3)])
def test_codes_and_notes_are_not_taken_for_descriptions(tmp_path, kept):
    with pytest.raises(ScriptError, match="--column"):
        read(tmp_path, "a.csv", delimited([row[index] for index in kept] for row in SHOTS))


def test_an_unquoted_comma_is_not_cut_silently(tmp_path):
    with pytest.raises(ScriptError, match="quotes"):
        read(tmp_path, "a.csv", "Shot,Description\n1,A dog runs\n2,She stops, then turns\n3,It rains hard")


def test_tracked_changes_are_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("A ")
    for change, run in (("del", "<w:delText>cat</w:delText>"), ("ins", "<w:t>dog</w:t>")):
        xml = f"<w:{change} {docx.oxml.ns.nsdecls('w')}><w:r>{run}</w:r></w:{change}>"
        paragraph._p.append(docx.oxml.parse_xml(xml))
    paragraph.add_run(" runs.")
    assert texts(read(tmp_path, "a.docx", saved(document))) == ["A dog runs."]
