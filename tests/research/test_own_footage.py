"""Train on labels of the user's own films. Shots match when they have the same pitch."""

import csv
from itertools import combinations

import numpy as np
import pytest

from reelmatch.arrays import unit
from reelmatch.errors import DataError
from reelmatch.export.write import write
from reelmatch.features.clips import Clips
from reelmatch.library import shot_embeddings as embedding
from reelmatch.library.films import add_film
from reelmatch.library.labels import Candidate, FilmSpan, set_label
from reelmatch.library.shots import keep_shot_list
from reelmatch.library.store import Library
from reelmatch.matchcut.scorer import load_scorer
from reelmatch.research.matchcut.config import MatchCutRun
from reelmatch.research.matchcut.corpus import open_corpus
from reelmatch.research.matchcut.train import train_scorer
from reelmatch.results.match_cuts import MatchCut, MatchCuts, Side
from tests.footage import tone, write_shots

NUM_SHOTS, LENGTH = 9, 12
PITCHES = np.arange(NUM_SHOTS) % 3
EDGES = np.arange(NUM_SHOTS + 1) * LENGTH
PAIRS = list(combinations(range(NUM_SHOTS), 2))


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    notes = [tone(LENGTH / 24, hertz=300 * 3**pitch) for pitch in PITCHES]
    return [
        write_shots(
            folder / f"film {seed}.mp4",
            [LENGTH] * NUM_SHOTS,
            size=(64, 36),
            seed=seed,
            sound=np.concatenate(notes) * (1 - seed / 10),
        )
        for seed in range(4)
    ]


@pytest.fixture
def entries(films):
    entries = [add_film(Library(), film) for film in films]
    for entry in entries:
        keep_shot_list(entry, EDGES)
    return entries


@pytest.fixture
def run(tmp_path):
    usual = {"out": tmp_path, "seeds": [0], "encoders": ["audio"], "models": ["lr"]}
    return lambda **changes: MatchCutRun(task="match-cuts", **usual | changes)


def span(entry, shot):
    return entry.film.clock.span(EDGES[shot], EDGES[shot + 1])


def judge(entry, first, second, *, kind="sound", annotator="a", match=None):
    pair = Candidate(kind, FilmSpan(entry.id, span(entry, first)), FilmSpan(entry.id, span(entry, second)))
    match = bool(PITCHES[first] == PITCHES[second]) if match is None else match
    set_label(entry.library, pair, annotator=annotator, match=match)


def assert_ranks_equal_pitches_first(file, entry):
    scorer = load_scorer(file)
    found = scorer.top_pairs(embedding.shot_embeddings(entry, scorer.encoder), top=9)
    assert len(found) == 9 and (PITCHES[found.first] == PITCHES[found.second]).all()


def test_labels_in_the_library_train_a_scorer_for_an_unseen_film(entries, run, caplog):
    for entry in entries[:3]:
        for pair in PAIRS:
            judge(entry, *pair)
    judge(entries[0], 0, 1, kind="frame")
    (file,) = train_scorer(run())
    assert file.name == "sound.scorer" and "the frame labels have 0 and 1" in caplog.text
    assert_ranks_equal_pitches_first(file, entries[3])


def test_our_own_csv_with_a_label_column_trains_a_scorer(entries, run, tmp_path):
    cuts = [
        MatchCut(*(Side(entry.film, span(entry, shot), span(entry, shot).end) for shot in pair), 0.5)
        for entry in entries[:3]
        for pair in PAIRS
    ]
    write(MatchCuts(tuple(cuts), "sound"), labels := tmp_path / "cuts.csv")
    rows = list(csv.reader(labels.read_text("utf-8").splitlines()))
    answers = ["label", "", *["yes" if PITCHES[a] == PITCHES[b] else "No" for a, b in PAIRS * 3][1:]]
    with labels.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([*row, answer] for row, answer in zip(rows, answers, strict=True))
    (file,) = train_scorer(run(data=labels, kinds=["sound"]))
    assert_ranks_equal_pitches_first(file, entries[3])


def test_labels_follow_film_time_through_a_new_shot_list(entries, run):
    entry = entries[0]
    for first, second, match in (0, 4, True), (1, 4, False), (2, 5, True):
        judge(entry, first, second, match=match)
    keep_shot_list(entry, np.delete(EDGES, 1))
    (pair,) = open_corpus(run(), None).pairs["sound"]
    assert (pair.first.number, pair.second.number, pair.votes) == (1, 4, {"a": True})


def test_labels_on_a_missing_film_are_left_out_by_name(entries, run, tmp_path, caplog):
    gone = add_film(Library(), write_shots(tmp_path / "gone.mp4", size=(64, 36)))
    judge(gone, 0, 1)
    judge(entries[0], 0, 1)
    gone.film.path.unlink()
    assert len(open_corpus(run(), None).pairs["sound"]) == 1 and "gone.mp4" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["FILM,0.1,FILM,0:01.2,maybe"], "row 2: the label is 'maybe'"),
        (["", "FILM,soon,FILM,1,1"], "row 3: 'soon' is not a time"),
        (["FILM,0,FILM,99,1"], "row 2: 1:39.000 is past the end"),
        (["FILM,0,,1,1"], "row 2: the column to_film is empty"),
        (["FILM,0,nowhere.mp4,1,1"], "row 2: Cannot read the film .*nowhere.mp4"),
        (["FILM,0,FILM,1,1", "FILM,0.1,FILM,1.1,0"], "row 3: this pair of shots already has the opposite"),
        (["FILM,0,FILM,1,"], "has no labels"),
    ],
)
def test_a_bad_row_is_named(entries, run, tmp_path, rows, message):
    text = "\n".join(["from_film,from_time,to_film,to_time,label", *rows])
    (tmp_path / "labels.csv").write_text(text.replace("FILM", str(entries[0].film.path)))
    with pytest.raises(DataError, match=message):
        train_scorer(run(data=tmp_path / "labels.csv"))


def test_image_is_the_middle_clip_and_video_is_the_mean_over_time(entries, monkeypatch):
    masks = np.zeros((4, 3, 56, 56), bool)
    masks[2, 0, :4, :6] = True
    clips = Clips(
        edges=np.array([0, 2, 4, 12, 108]),
        shots=np.array([0, 0, 0, 1]),
        frames=np.array([1, 3, 8, 60]),
        embeddings=np.eye(4),
        figures={"masks": np.packbits(masks, axis=-1)},
    )
    monkeypatch.setattr(embedding, "clips_of", lambda entry: clips)
    image, video = np.hsplit(embedding.shot_embeddings(entries[0], "image-video"), 2)
    np.testing.assert_allclose(image, np.eye(4)[2:])
    np.testing.assert_allclose(video, unit([[1, 1, 4, 0], [0, 0, 0, 1]]), atol=1e-6)
    silhouettes = embedding.shot_embeddings(entries[0], "silhouette")
    assert silhouettes[0, :2].tolist() == [1, 0.5] and silhouettes.sum() == 1.5


def test_a_silent_film_has_rows_of_zeros_and_other_encoders_are_refused(tmp_path):
    entry = add_film(Library(), write_shots(tmp_path / "silent.mp4", size=(64, 36)))
    assert not embedding.shot_embeddings(entry, "audio").any()
    with pytest.raises(DataError, match=r"no embeddings called 'image \(from files\)'"):
        embedding.shot_embeddings(entry, "image (from files)")
