import random
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelmatch.aligners.dialogue import anchor_speeches
from reelmatch.script.lines import Line
from reelmatch.time import Span

OPENING, CLOSING = "The harbour master called about your boat.", "We sail at dawn, whatever happens."


def cues(*texts):
    """Cue n runs from 3n to 3n + 2.5 seconds."""
    return [Line(text, cue=Span(Fraction(3 * n), 3 * n + Fraction(5, 2))) for n, text in enumerate(texts)]


def placed(speeches, said):
    """Each speech's first and last cue."""
    return [each and (each.span.start // 3, each.span.end // 3) for each in anchor_speeches(speeches, said)]


@pytest.mark.parametrize(
    ("speeches", "said", "expected"),
    [
        (["I only wanted to see the old lighthouse."], ["I just wanted to visit the lighthouse."], [(1, 1)]),
        (["Bring the ropes and the spare anchor."], ["Bring the ropes", "and the spare anchor."], [(1, 2)]),
        (["Nobody ever listens to me."], [], [None]),
        (["Nobody ever listens to me."], ["Oh."], [None]),
        (["Yes.", "Are you sure?", "Yes."], ["Yes.", "Are you sure?", "Yes."], [(1, 1), (2, 2), (3, 3)]),
        (["Yes.", "Are you sure?", "Yes."], ["Are you sure?", "Yes."], [None, (1, 1), (2, 2)]),
        (["Get out of here."], ["Leave us alone!"], [(1, 1)]),
        (["Bring the ropes. Quickly, please."], ["Bring the ropes.", "Hurry up!"], [(1, 2)]),
        (["Où est l’école ?"], ["OU EST L'ECOLE"], [(1, 1)]),
        (["明日の朝、港で待っています。", "はい。"], ["明日、港で待ってる。", "はい"], [(1, 1), (2, 2)]),
    ],
)
def test_between_two_sure_speeches(speeches, said, expected):
    last = len(said) + 1
    found = placed([OPENING, *speeches, CLOSING], cues(OPENING, *said, CLOSING))
    assert found == [(0, 0), *expected, (last, last)]


def test_speeches_that_share_a_cue_divide_it():
    first, second = anchor_speeches(["Coffee?", "Please!"], cues("- Coffee? - Please!"))
    assert (first.span, second.span) == (Span(0, Fraction(5, 4)), Span(Fraction(5, 4), Fraction(5, 2)))


def test_strength_falls_with_rewording():
    same, reworded = (
        anchor_speeches([OPENING], cues(text))[0] for text in (OPENING, "The harbour master rang about it.")
    )
    assert same.strength > 0.95 > reworded.strength


def invented(seed, count):
    """Speeches whose words are as unevenly common as a language's. One in five is "Yes."."""
    chance = random.Random(seed)
    words = chance.choices(range(1, 3000), [1 / rank for rank in range(1, 3000)], k=8 * count)
    return [
        "Yes." if n % 5 == 2 else " ".join(f"w{word}" for word in words[8 * n : 8 * n + 8])
        for n in range(count)
    ]


def test_a_feature_with_scenes_moved_and_cut():
    speeches = invented(0, 1500)
    order = [*range(300), *range(900, 905), *range(320, 900), *range(1200, 1500), *range(905, 1200)]
    cue_of = {speech: (cue, cue) for cue, speech in enumerate(order)}
    assert placed(speeches, cues(*(speeches[n] for n in order))) == [cue_of.get(n) for n in range(1500)]


def test_another_films_subtitles_anchor_almost_nothing():
    assert sum(map(bool, anchor_speeches(invented(1, 400), cues(*invented(2, 400))))) <= 4


SPEECHES = st.lists(
    st.lists(st.sampled_from(["yes.", "no", "boat", "the", "sail!", "…"]), max_size=7).map(" ".join),
    max_size=9,
)


@given(SPEECHES, SPEECHES)
def test_anchors_lie_within_the_cues_and_never_overlap(speeches, said):
    anchors = anchor_speeches(speeches, cues(*said))
    assert len(anchors) == len(speeches)
    found = sorted(filter(None, anchors))
    assert all(
        0 <= each.span.start < each.span.end < 3 * len(said) and 0 < each.strength <= 1 for each in found
    )
    assert all(before.span.end <= after.span.start for before, after in pairwise(found))
