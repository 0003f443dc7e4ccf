import re
from pathlib import Path

import pytest

import reelmatch
from scripts.reference import ENVIRONMENT, PAGE, reference


@pytest.mark.parametrize("columns", ["40", "200"])
def test_the_page_is_up_to_date(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python scripts/reference.py"


def test_every_public_name_has_its_place_and_a_docstring():
    page = reference()
    for name in reelmatch.__all__:
        assert getattr(reelmatch, name).__doc__, name
        assert f"reelmatch.{name}" in page or f"### {name}\n" in page


def test_the_variables_listed_are_those_that_the_source_reads():
    source = "".join(file.read_text("utf-8") for file in Path(reelmatch.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"(REELMATCH_[A-Z_]+)"', source)) == ENVIRONMENT.keys() - {"HF_HOME"}
