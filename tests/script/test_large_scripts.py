import zlib

import pytest

from reelmatch.errors import ScriptError
from reelmatch.script.limits import MAX_XML_BYTES
from tests.script.samples import pdf, read

PAGE = [[(72, 1, "A dog runs.")]]


def with_stream(dictionary, content):
    return pdf(PAGE) + b"99 0 obj\n<<%b>>\nstream\n%b\nendstream\nendobj\n" % (dictionary, content)


@pytest.fixture(scope="module")
def packed():
    return zlib.compress(bytes(MAX_XML_BYTES + 1), 1)


def test_a_pdf_that_unpacks_past_the_limit_is_refused(tmp_path, packed):
    once = with_stream(b"/Filter/FlateDecode", packed)
    twice = with_stream(b"/Filter[/FlateDecode/FlateDecode]", zlib.compress(packed))
    for content in once, twice:
        with pytest.raises(ScriptError, match="unpacks past the limit"):
            read(tmp_path, "a.pdf", content)


def test_a_large_picture_in_a_pdf_does_not_count(tmp_path, packed):
    script = read(tmp_path, "a.pdf", with_stream(b"/Subtype /Image /Filter /FlateDecode", packed))
    assert [line.text for line in script.lines] == ["A dog runs."]


def test_a_paragraph_of_several_pieces_keeps_its_sentences(tmp_path):
    sentences = [f"A dog runs {'on and ' * 20}past door {number}." for number in range(14_000)]
    assert [line.text for line in read(tmp_path, "a.txt", " ".join(sentences)).lines] == sentences
