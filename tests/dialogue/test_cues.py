from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners.cues import describer_cues
from reelmatch.errors import ReelmatchError
from reelmatch.script.speaking import speaking_seconds, spoken_words
from reelmatch.time import Span

LINE = "She opens the door and looks out."
SPANS = st.builds(
    lambda start, length: Span(Fraction(start, 24), Fraction(start + length, 24)),
    st.integers(0, 1200),
    st.integers(1, 200),
)
WORDS = st.lists(st.sampled_from(["she", "runs", "anafungua", "雪の中", "327", "!"]), max_size=14).map(
    " ".join
)


@given(st.lists(st.tuples(WORDS, st.lists(SPANS, max_size=2)), max_size=8), st.lists(SPANS, max_size=8))
def test_cues_are_clear_near_in_order_and_rightly_flagged(lines, speech):
    cues = describer_cues([text for text, _ in lines], [spans for _, spans in lines], speech, Fraction(55))
    given_cues = [(text, spans, cue) for (text, spans), cue in zip(lines, cues, strict=True) if cue]
    for text, spans, cue in given_cues:
        assert 0 <= cue.span.start < cue.span.end <= 55
        assert all(cue.span.end <= said.start or said.end <= cue.span.start for said in speech)
        assert min(spans).start - 6 <= cue.span.end and cue.span.start <= max(span.end for span in spans) + 6
        assert cue.too_long == (1000 * cue.span.duration < 1000 * speaking_seconds(text))
    in_film_order = sorted(given_cues, key=lambda each: min(each[1]).start)
    assert all(before[2].span.end <= after[2].span.start for before, after in pairwise(in_film_order))


@given(st.lists(WORDS, max_size=6))
def test_with_room_each_line_starts_with_its_picture(texts):
    spans = [[Span(30 * n, 30 * n + 5)] for n in range(len(texts))]
    cues = describer_cues(texts, spans, [], Fraction(200))
    assert [(cue.span.start, cue.too_long) for cue in cues] == [(span.start, False) for (span,) in spans]


def test_a_line_waits_for_the_gap_that_fits():
    (cue,) = describer_cues([LINE], [[Span(10, 20)]], [Span(0, 10), Span(11, 14)], Fraction(60))
    assert (cue.span.start, cue.too_long) == (Fraction("14.1"), False)


def test_a_line_too_long_for_its_gap_is_flagged_until_read_faster():
    arguments = [LINE], [[Span(20, 22)]], [Span(0, 20), Span(22, 60)], Fraction(60)
    assert describer_cues(*arguments) == [(Span(Fraction("20.1"), Fraction("21.9")), True)]
    assert not describer_cues(*arguments, words_per_minute=260)[0].too_long
    with pytest.raises(ReelmatchError, match="speaking rate"):
        describer_cues(*arguments, words_per_minute=0)


def test_lines_share_a_gap_by_starting_early():
    first, second = describer_cues([LINE] * 2, [[Span(16, 18)], [Span(18, 20)]], [Span(20, 60)], Fraction(60))
    assert first.span.start < 16 and not first.too_long and not second.too_long


def test_no_cue_without_a_picture_or_a_gap():
    assert describer_cues([LINE] * 2, [[], [Span(30, 32)]], [Span(5, 55)], Fraction(60)) == [None, None]


@pytest.mark.parametrize(
    "text",
    [
        "A young woman walks slowly through the snow.",
        "Une jeune femme marche lentement dans la neige.",
        "Msichana anatembea polepole kwenye theluji.",
        "若い女性が雪の中をゆっくり歩く。",
    ],
)
def test_one_sentence_takes_about_three_seconds_in_any_language(text):
    assert 2.4 < speaking_seconds(text) < 3.6


@given(WORDS, WORDS, st.integers(60, 300))
def test_speaking_time_adds_up_and_follows_the_rate(first, second, rate):
    together = speaking_seconds(f"{first} {second}", words_per_minute=rate)
    assert together * rate == pytest.approx(160 * (speaking_seconds(first) + speaking_seconds(second)))


@pytest.mark.parametrize(
    ("caption", "said"),
    [
        ("[music]", ""),
        ("- (door slams) - [gasps]", ""),
        ("♪ ♪", ""),
        ("（音楽）", ""),
        ("MAN: (softly) Who is it?", "Who is it?"),
        ("♪ Row the boat ♪", "Row the boat"),
        ("Nice music.", "Nice music."),
        ("It is 7:35.", "It is 7:35."),
    ],
)
def test_sound_captions_are_not_speech(caption, said):
    assert spoken_words(caption) == said
