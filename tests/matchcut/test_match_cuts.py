"""The whole job, on reels with planted matches."""

import dataclasses
import json
import shutil
from fractions import Fraction

import cv2
import numpy as np
import pytest
from skimage import data

import reelmatch
from benchmarks.planted_reels import RATE, SHOT_FRAMES, Take, burst, passing, still
from reelmatch.arrays import unit
from reelmatch.errors import FilmError, ReelmatchError
from reelmatch.jobs.cutting.smoothness import Smoothness
from reelmatch.jobs.cutting.steps import Steps, heuristic
from reelmatch.jobs.footage import entries_of
from reelmatch.library.clips import clips_of
from reelmatch.library.shot_embeddings import shot_embeddings
from reelmatch.library.store import Library
from reelmatch.matchcut.kinds.mix import Mix
from reelmatch.matchcut.neighbours import Pairs
from reelmatch.matchcut.scorer import Scorer
from tests.footage import scene, tone, write_film, write_shots

RIGHT = np.array([0.3, 0, 0])
OUTLINE_X = [20, 25, 60, 160, 170, 150, 175, 235, 290, 280, 290, 350, 365]
OUTLINE_Y = [511, 300, 235, 205, 165, 90, 30, 15, 60, 150, 215, 260, 511]


def colour(grey):
    return np.dstack([grey] * 3)


def astronaut():
    alpha = cv2.fillPoly(np.zeros((512, 512), np.uint8), [np.column_stack([OUTLINE_X, OUTLINE_Y])], 255)
    return cv2.resize(np.dstack([data.astronaut(), alpha])[:, :384], (192, 256), interpolation=cv2.INTER_AREA)


def reel(path, takes, **settings):
    return write_film(path, [picture for take in takes for picture in take.pictures()], **settings)


def shots_of(pair):
    return {int(side.shot.start * RATE / SHOT_FRAMES) for side in (pair.outgoing, pair.incoming)}


def frames_of(pair):
    """The last frame shown before the cut and the first after it, in film order."""
    return sorted([int(pair.outgoing.cut * RATE) - 1, int(pair.incoming.cut * RATE)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reels")


@pytest.fixture(scope="module")
def find(folder):
    return lambda footage, **options: reelmatch.match_cuts(footage, library=folder / "library", **options)


@pytest.fixture(scope="module")
def people(folder):
    """Shots 0 and 2 match on frames 22 and 144 + 46; 1 is a near miss; 3 is the setup of 1 again."""
    figure = astronaut()
    near_miss = Take(colour(data.brick()), still(), figure, still(0.2, 0.06, 0.8))
    takes = [
        Take(data.rocket(), still(), figure, passing(22, (-0.1, 0.04, 1), (0.14, 0, 0))),
        near_miss,
        Take(colour(data.grass()), still(), figure, passing(46, (-0.1, 0.04, 1), (0, 0.06, 0.15))),
        dataclasses.replace(near_miss, gain=0.9),
    ]
    return reel(folder / "people.mp4", takes)


@pytest.fixture(scope="module")
def pans(folder):
    """Shots 0 and 3 pan alike, fastest on frames 40 and 216 + 28. 1 pans back, 2 is still, 4 is a title."""
    title = cv2.putText(np.zeros((216, 384, 3), np.uint8), "THE END", (135, 116), 0, 0.8, (255, 255, 255), 2)
    takes = [
        Take(data.coffee(), burst(40, RIGHT)),
        Take(data.rocket(), burst(36, -RIGHT)),
        Take(data.chelsea()),
        Take(colour(data.gravel()), burst(28, RIGHT)),
        Take(title, burst(36, RIGHT)),
    ]
    sound = np.concatenate([tone(3, hertz=hertz) for hertz in (200, 900, 3000, 900, 200)])
    return reel(folder / "pans.mp4", takes, sound=sound)


def test_a_planted_framing_comes_first_at_its_frames(find, people):
    pairs = find(people).pairs
    assert frames_of(pairs[0]) == pytest.approx([22, 190], abs=2)
    assert "overlap" in pairs[0].why
    assert pairs[0].outgoing.silhouette.shape == (56, 56)
    assert {1, 3} not in map(shots_of, pairs)


def test_a_small_walker_in_a_still_shot_is_found_late_in_it(find, folder):
    """Indexing gives both clips of the first shot one picture, since so little of it changes."""
    takes = [
        Take(data.coffee(), still(), astronaut(), passing(58, (0.2, 0.1, 0.45), (0.1, 0, 0))),
        Take(data.rocket(), still(), astronaut(), still(0.2, 0.1, 0.45)),
    ]
    film = reel(folder / "walker.mp4", takes)
    best = find(film).pairs[0]
    (entry,) = entries_of(Library(folder / "library"), film)
    assert len(set(clips_of(entry).frames[:2])) == 1
    assert frames_of(best)[0] == pytest.approx(58, abs=2)


def test_with_no_close_match_the_nearest_is_called_loose(find, people, monkeypatch):
    monkeypatch.setattr(Mix, "floor", 0.9999)
    pairs = find(people).pairs
    assert shots_of(pairs[0]) == {0, 2}
    assert all(pair.why.startswith("Loose") for pair in pairs)


def test_a_planted_pan_is_the_only_motion_match(find, pans):
    (pair,) = find(pans, kind="motion").pairs
    assert frames_of(pair) == pytest.approx([40, 244], abs=2)
    assert "camera moves left" in pair.why
    assert pair.incoming.flow[..., 0].mean() > 0.15


def test_a_repeat_decodes_nothing(find, pans, monkeypatch):
    first = find(pans, kind="motion").pairs
    monkeypatch.setattr("reelmatch.media.frames.read_frames", None)
    again = find(pans, kind="motion").pairs
    assert [(frames_of(pair), pair.score) for pair in again] == [(frames_of(first[0]), first[0].score)]


def test_index_finds_the_same_cuts_ahead_unless_told_not_to(find, people, monkeypatch):
    def cuts(found):
        return [(pair.outgoing.cut, pair.incoming.cut, pair.score, pair.why) for pair in found.pairs]

    expected = cuts(find(people))
    reelmatch.index(people, match_cuts=False)
    assert not {"cut", "close"} & set(reelmatch.library_size())
    assert reelmatch.index(people).new == (people,)
    assert reelmatch.index(people).known == (people,)
    monkeypatch.setattr("reelmatch.media.frames.decode_frames", None)
    assert cuts(reelmatch.match_cuts(people)) == expected != []


def test_handles_are_kept(find, pans):
    (pair,) = find(pans, kind="motion", handle=1.9).pairs
    assert pair.outgoing.cut - pair.outgoing.shot.start >= 1.9
    assert pair.incoming.shot.end - pair.incoming.cut >= 1.9
    assert "handle of 4 s" in find(pans, kind="motion", handle=4).reason


def test_sounds_match_but_never_into_a_title(find, pans):
    assert [shots_of(pair) for pair in find(pans, kind="sound").pairs] == [{1, 3}]


def test_shapes_and_colours(find, folder):
    def disc(x, rgb):
        alpha = cv2.circle(np.zeros((200, 200), np.uint8), (100, 100), 70, 255, -1)
        return {"figure": np.dstack([np.full((200, 200, 3), rgb, np.uint8), alpha]), "pose": still(x)}

    def tinted(picture):
        halves = np.where(np.arange(512)[:, None, None] < 256, [0.2, 0.5, 1], [1, 0.3, 0.1])
        return (halves * (90 + picture[..., None] * 0.6)).astype(np.uint8)

    takes = [
        Take(colour(data.grass()), **disc(0.2, (250, 200, 0))),
        Take(tinted(data.brick())),
        Take(data.rocket(), **disc(0.2, (200, 0, 200))),
        Take(tinted(data.camera())),
    ]
    film = reel(folder / "things.mp4", takes)
    assert shots_of(find(film, kind="shape").pairs[0]) == {0, 2}
    best = find(film, kind="colour").pairs[0]
    assert shots_of(best) == {1, 3}
    assert "blue above" in best.why


def test_like_leaves_on_the_frame_that_it_names(find, people):
    best = find(people, like=f"{people}@{22 / RATE:.3f}").pairs[0]
    assert best.outgoing.cut == Fraction(23, RATE)
    assert best.incoming.cut * RATE == pytest.approx(190, abs=2)


def test_across_films_only(find, pans, folder):
    other = reel(folder / "other.mp4", [Take(data.hubble_deep_field(), burst(36, RIGHT))])
    pairs = find([pans, other], kind="motion", across_films=True).pairs
    assert [{pair.outgoing.film.path, pair.incoming.film.path} for pair in pairs] == [{pans, other}] * 2
    assert len(find(pans, kind="motion", like=(other, 1.5)).pairs) == 2


def test_a_text_filter(find, people):
    assert shots_of(find(people, showing="an astronaut").pairs[0]) == {0, 2}
    assert "text filter" in find(people, showing="a giraffe").reason


def test_nothing_to_match_gives_no_pairs_and_the_reason(find, people, pans, folder):
    single = write_film(folder / "single.mp4", scene(0, 30))
    frame = write_film(folder / "frame.mp4", scene(1, 1))
    cases = [
        (pans, {}, "no people"),
        (pans, {"kind": "h2"}, "no people"),
        (pans, {"kind": "h1"}, "no faces"),
        (pans, {"like": (pans, 1)}, "no people"),
        (pans, {"kind": "motion", "like": (pans, 7)}, "no movement"),
        (people, {"kind": "sound"}, "no sound"),
        (people, {"across_films": True}, "one film"),
        *(
            (film, {"kind": kind}, "only one shot")
            for film in (single, frame)
            for kind in ("frame", "motion", "h4")
        ),
    ]
    for film, options, reason in cases:
        result = find(film, **options)
        assert result.pairs == ()
        assert reason in result.reason


@pytest.mark.parametrize("kind", ["h1", "h2", "h3"])
def test_the_heuristics_drop_the_later_duplicate(find, people, kind):
    pairs = find(people, kind=kind).pairs
    assert pairs
    assert all(3 not in shots_of(pair) for pair in pairs)


def test_the_flow_heuristics_pair_the_pans(find, pans):
    for options in ({"kind": "h4"}, {"kind": "h5", "flow": "dis"}):
        pairs = find(pans, **options).pairs
        assert [pair.score for pair in pairs if shots_of(pair) == {0, 3}] == [pytest.approx(1, abs=0.05)]
        assert {0, 1} not in map(shots_of, pairs)


def test_every_step_can_be_replaced(find, pans):
    def select(score, num_rows, num_others, *, top, exclude):
        scores = score(np.arange(num_rows), np.arange(num_rows))
        first, second = np.unravel_index([scores.argmax()], scores.shape)
        return Pairs(first, second, scores[first, second])

    steps = Steps(
        split=lambda entry: np.arange(0, 361, 90),
        deduplicate=lambda shots: [0, 1, 2, 2],
        represent=lambda shots: shots.middles,
        score=np.subtract.outer,
        select=select,
    )
    (pair,) = find(pans, kind=steps).pairs
    assert (pair.outgoing.cut * RATE, pair.incoming.cut * RATE, pair.score) == (225, 45, 180)
    with pytest.raises(ReelmatchError, match="Step 1"):
        find(pans, kind=dataclasses.replace(heuristic("h2"), split=lambda entry: [5, 9]))


def test_a_scorer_ranks_and_its_kind_finds_the_frames(find, people, folder, tmp_path):
    arrays = {"centre": np.zeros(196), "scale": np.ones(196), "weight0": np.eye(196), "bias0": np.zeros(196)}
    Scorer("frame", "silhouette", None, {name: np.float32(each) for name, each in arrays.items()}).save(
        tmp_path / "s"
    )
    pairs = find(people, scorer=tmp_path / "s").pairs
    (entry,) = entries_of(Library(folder / "library"), people)
    vectors = unit(shot_embeddings(entry, "silhouette"))
    cosines = [np.dot(*vectors[list(shots_of(pair))]) for pair in pairs]
    assert [pair.score for pair in pairs] == pytest.approx(
        sorted((1 + np.array(cosines)) / 2, reverse=True), abs=1e-4
    )
    (planted,) = (pair for pair in pairs if shots_of(pair) == {0, 2})
    assert frames_of(planted) == pytest.approx([22, 190], abs=2)
    assert {1, 3} not in map(shots_of, pairs)
    assert {
        pair.outgoing.cut * RATE for pair in find(people, scorer=tmp_path / "s", like=(people, 1)).pairs
    } == {25}


def test_smoothness_prefers_a_match_and_marks_a_jump_cut(people, folder):
    (entry,) = entries_of(Library(folder / "library"), people)
    scores = Smoothness([(entry, Fraction(time)) for time in (1, 4, 8, 10)]).between([0, 1], [1, 2, 3])
    assert scores[0, 1] > scores[0, 0] >= 0
    assert scores[1, 2] == -1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "vibe"}, "no kind"),
        ({"top": 0}, "--top"),
        ({"handle": float("nan")}, "--handle"),
        ({"kind": "h5"}, "RAFT"),
        ({"kind": "h2", "showing": "a door"}, "takes no"),
        ({"like": "film.mp4"}, "FILM@TIME"),
    ],
)
def test_bad_options_are_refused_before_the_footage_is_opened(options, message):
    with pytest.raises(ReelmatchError, match=message):
        reelmatch.match_cuts("missing.mp4", **options)


def test_a_broken_file_is_skipped_in_a_folder_and_refused_by_name(tmp_path, caplog):
    films = tmp_path / "films"
    films.mkdir()
    shutil.copy(write_shots(films / "a.mp4"), films / "copy.mp4")
    (films / "broken.mp4").write_text("no video")
    assert [entry.film.path.name for entry in entries_of(Library(), films)] == ["a.mp4"]
    assert sum("broken.mp4" in message for message in caplog.messages) == 1
    with pytest.raises(FilmError, match="broken"):
        entries_of(Library(), [films / "a.mp4", films / "broken.mp4"])


def test_the_command(command, pans, folder, tmp_path):
    done = command(
        "match-cuts", pans, "--kind", "motion", "--library", folder / "library", "-o", tmp_path / "m.json"
    )
    assert done.returncode == 0, done.stderr
    (pair,) = json.loads((tmp_path / "m.json").read_text())["pairs"]
    assert sorted(pair[side]["start"] for side in ("from", "to")) == [0, 9]
