"""The loaders, the HM generators, the splits and the metrics."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import reelmatch
from reelmatch.aligners.neumatch.matching import matching_of_owners, owners_of
from reelmatch.errors import DataError
from reelmatch.research.alignment import hm, metrics
from reelmatch.research.alignment.clips import Stretch, pictures_of
from reelmatch.research.alignment.examples import Example
from reelmatch.research.alignment.features import Features
from reelmatch.research.alignment.formats.lsmdc import read_lsmdc
from reelmatch.research.alignment.formats.plain import read_plain
from reelmatch.research.alignment.formats.stories import read_stories
from reelmatch.research.alignment.formats.yms import read_yms
from reelmatch.research.alignment.splits import split_by_group
from tests.footage import number_of, numbered, write_film
from tests.neumatch.corpus import config_for, records, write_rows


def owners(example):
    return owners_of(example.matching, example.sizes[0]).tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"clips": [[1.0] * 8, [1.0] * 7]}, "clips: row 1 has 7 numbers, but row 0 has 8"),
        ({"clips": []}, "has no clips"),
        ({"lines": []}, "has no lines"),
        ({"lines": [[]]}, r"lines: the shape is \(1, 0\)"),
        (
            {"lines": [[1.0] * 5] * 9},
            "lines are vectors of 5 numbers, but those of 'story-0' are vectors of 8",
        ),
        ({"lines": ["A cat."] * 9}, "lines are texts"),
        ({"lines": ["A cat.", " "] * 9}, "line 1 is empty"),
        ({"lines": ["A cat.", [1.0]]}, "element 0 is not a vector"),
        ({"lines": [["a"] * 8]}, "numbers alone"),
        ({"clips": [[0.0] * 8, [float("nan")] * 8]}, "row 1 of its clips holds NaN"),
        ({"matches": [[0, 99]]}, "names element 99 of its lines"),
        ({"matches": [[0, -1]]}, "matches.0.1"),
        ({"matches": [[0, 0, 0]]}, "each of 2 sequences"),
        ({"matches": [[0, 1], [1, 0]]}, "cannot make its alignment"),
        ({"seconds": [1.0]}, "but 1 durations"),
        ({"others": [[[1.0]]], "matches": []}, "has 3 sequences"),
        ({"clips": "missing.npy"}, "cannot read .*missing.npy"),
        ({"clips": "ragged.npy"}, "ragged.npy is not a .npy file of numbers"),
        ({"clips": ["missing.jpg"]}, "no file .*missing.jpg"),
        ({"macthes": []}, "macthes: no such key"),
        ({"split": None}, "has no split"),
    ],
)
def test_bad_data_is_refused_by_name(tmp_path, change, message):
    np.save(tmp_path / "ragged.npy", np.array([[1.0], [1.0, 2.0]], object))
    rows = [
        row | {"split": split}
        for row, split in zip(records(), ["test", "validation", *["train"] * 3], strict=False)
    ]
    rows[3] |= change
    with pytest.raises(DataError, match=f"'story-3'.*{message}"):
        reelmatch.train(config_for(tmp_path, rows))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no examples"),
        ("\n{oops\n", "row 2 is not JSON"),
        ("[1]\n", "row 1"),
        (2 * (json.dumps(next(records())) + "\n"), "2 examples named 'story-0'"),
        (json.dumps(next(records())), "needs 3 groups"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    config = config_for(tmp_path)
    config["data"].write_text(text)
    with pytest.raises(DataError, match=message):
        reelmatch.train(config)


def test_the_plain_format_takes_arrays_pictures_and_stretches(tmp_path):
    np.save(tmp_path / "sound.npy", np.eye(2))
    write_film(tmp_path / "film.mp4", numbered(48))
    Image.fromarray(numbered(100)[99]).save(tmp_path / "still.png")
    clips = [{"film": "film.mp4", "start": 1, "end": 2}, "still.png", "film.mp4"]
    row = {"id": 1, "clips": clips, "lines": ["One.", "Two."], "others": ["sound.npy"]}
    matches = [[0, 0, None], [1, 0, None], [None, 1, 1]]
    [example] = read_plain(write_rows(tmp_path / "data.jsonl", [row | {"matches": matches}]))
    assert example.matching == {((0, 1), (0,), ()), ((), (1,), (1,))}
    seen = sorted(
        (clip, number_of(picture)) for clip, picture in pictures_of(example.elements[0], frames_per_second=1)
    )
    assert seen == [(0, 36), (1, 99), (2, 12), (2, 36)]


def test_a_clip_is_the_mean_of_its_frames_and_is_encoded_once(tmp_path, monkeypatch):
    encoded = []

    def network(picture):
        encoded.append(number_of(picture))
        return np.array([encoded[-1], 1.0])

    monkeypatch.setattr("reelmatch.research.alignment.vgg.first_fully_connected", network)
    film = write_film(tmp_path / "film.mp4", numbered(48))
    clips, features = [Stretch(film, part=1, parts=2), Stretch(film)], Features(tmp_path / "kept", "vgg16")
    assert features.of_clips(clips).tolist() == [[(30 + 42) / 2, 1], [(6 + 18 + 30 + 42) / 4, 1]]
    assert features.of_clips(clips[::-1])[0, 0] == 24
    assert len(encoded) == 6
    write_film(film, numbered(148)[100:])
    assert features.of_clips(clips)[1, 0] == 124


def test_lsmdc_is_read_in_order_of_time_with_its_own_split(tmp_path):
    def row(film, second, text):
        times = f"00.00.{second:02}.000", f"00.00.{second + 2:02}.500"
        name = f"{film}_{times[0]}-{times[1]}"
        (tmp_path / "avi" / film).mkdir(parents=True, exist_ok=True)
        (tmp_path / "avi" / film / f"{name}.avi").touch()
        return "\t".join([name, *times, *times, text]) + "\r\n"

    train = [(20, "Third."), (0, '"First," SOMEONE says.'), (10, "Second."), (10, "Second, again.")]
    (tmp_path / "LSMDC16_annos_training.csv").write_text("".join(row("0001_A_Film", *each) for each in train))
    (tmp_path / "LSMDC16_annos_val_someone.csv").write_text(row("0002_B", 0, "Rain."))
    (tmp_path / "LSMDC16_annos_test.csv").write_text(row("0003_C", 0, "Snow."))
    examples = read_lsmdc(tmp_path, length=2)
    assert [(e.group, e.split, list(e.elements[1])) for e in examples] == [
        ("0001_A_Film", "train", ['"First," SOMEONE says.', "Second."]),
        ("0001_A_Film", "train", ["Third."]),
        ("0002_B", "validation", ["Rain."]),
        ("0003_C", "test", ["Snow."]),
    ]
    assert owners(examples[0]) == [0] * 5 + [1] * 5
    assert examples[0].clip_seconds.sum() == pytest.approx(5)
    examples[3].elements[0][0].path.unlink()
    with pytest.raises(DataError, match="no video file 0003_C_00"):
        read_lsmdc(tmp_path)


def test_yms_marks_unmatched_video_and_narration(tmp_path):
    def times(start, end):
        return f"0007_00.00.{start:06.3f}-00.00.{end:06.3f}"

    narration = [
        (1.1, 3, "He runs. "),
        (3, 4, "UNMATCHED"),
        (4, 5, "UNMATCHED: He thinks."),
        (5, 6, "He stops."),
    ]
    (tmp_path / "annotations_phrases.txt").write_text(
        "".join(f"{times(a, b)}\t{text}\n" for a, b, text in narration)
    )
    (tmp_path / "clip_segmentation.txt").write_text("".join(f"0007/{times(s, s + 1)}\n" for s in range(6)))
    [example] = read_yms(tmp_path, level="phrases", videos=False)
    assert list(example.elements[1]) == ["He runs.", "He thinks.", "He stops."]
    assert owners(example) == [-1, 0, 0, -1, -1, 2]
    with pytest.raises(DataError, match=r"no video .*0007"):
        read_yms(tmp_path, level="phrases")


@pytest.mark.parametrize(("level", "num_lines"), [("sentences", 3627 - 48), ("phrases", 6231 - 51 - 1)])
def test_the_released_yms_is_read_whole(shared, level, num_lines):
    examples = read_yms(shared / "data" / "yms", level=level, videos=False)
    assert len(examples) == 94
    assert np.sum([example.sizes for example in examples], axis=0).tolist() == [16960, num_lines]


def test_stories_become_crops_and_held_out_ones_are_left_out(tmp_path):
    def write(name, stories):
        (tmp_path / name).mkdir()
        for number in range(12):
            Image.new("RGB", (40, 30), (20 * number, 0, 0)).save(tmp_path / name / f"{number}.png")
        pages = [
            [{"picture": f"{n}.png", "text": text} for n, text in enumerate(texts)] for _, texts in stories
        ]
        rows = [
            {"id": title, "title": title, "pages": own}
            for (title, _), own in zip(stories, pages, strict=True)
        ]
        write_rows(tmp_path / name / "stories.jsonl", rows)
        return tmp_path / name

    said = "It was the longest night that she had ever known."
    main = write("main", [("Kept", ["", *["A page."] * 11]), ("The Owl!", ["Hoot."]), ("Night", [said])])
    other = write("other", [("the owl", ["Who?"]), ("Retitled", [said.upper()])])
    [kept] = read_stories(main, unlike=[other])
    counts = Counter(owners(kept))
    assert set(counts) == set(range(-1, 11))
    assert 1 <= min(counts.values()) < max(counts.values()) <= 5
    assert len(set(kept.elements[0])) == kept.sizes[0]


def ordered_pairs(num_films=4, num_pairs=12):
    """A clip's vector tells its film and its pair. Each has five parts."""
    for film in range(num_films):
        pairs = np.repeat(np.arange(num_pairs), 5)
        clips = np.column_stack([np.full(len(pairs), film), pairs, np.ones(len(pairs))]).astype(np.float32)
        yield Example.of(f"film {film}", (clips, clips[::5]), matching_of_owners(pairs))


@given(st.sampled_from(["HM-0", "HM-1", "HM-2"]), st.sampled_from(["none", "random"]), st.integers(0, 999))
def test_hm_sets_are_made_as_the_paper_says(variant, division, seed):
    drawn = hm.generate(list(ordered_pairs()), variant, np.random.default_rng(seed), division=division)
    for film, example in enumerate(drawn):
        clips, lines = example.elements
        truth = np.array(owners(example))
        assert np.allclose(clips[truth >= 0], lines[truth[truth >= 0]])
        assert set(Counter(truth[truth >= 0]).values()) <= ({1} if division == "none" else {1, 2, 3, 4, 5})
        assert example.clip_seconds[clips[:, 0] == film].sum() == 60
        assert (len(lines) < 12) == (variant == "HM-2")
        assert (truth < 0).any() == (variant != "HM-0")
        assert ((clips[truth < 0, 0] != film) == (variant == "HM-1")).all()
        if division == "none" and variant != "HM-0":
            assert np.diff(np.flatnonzero(np.append(truth, -1) < 0), prepend=-1).max() <= 4


def test_a_confounder_is_the_candidate_most_like_its_neighbours():
    def pair(vector, line):
        return hm.Pair(np.array([vector], float), np.ones(1), line)

    own, foreign = [pair([1, 0], line) for line in range(40)], [pair([1, 0.2], 0), pair([0, 1], 0)]
    inserted = [
        each for each in hm.insert_confounders(own, foreign, np.random.default_rng(0)) if each.line < 0
    ]
    assert len(inserted) > 10
    assert all(each.whole[0] == 1 for each in inserted)


@given(st.lists(st.integers(1, 9), min_size=5, max_size=20), st.integers(0, 99))
def test_a_split_keeps_groups_whole_and_folds_test_everything_once(sizes, seed):
    one = np.ones((1, 1))
    examples = [
        Example.of(f"{g} {n}", (one, one), frozenset(), group=str(g))
        for g, size in enumerate(sizes)
        for n in range(size)
    ]
    folds = [split_by_group(examples, 3 * seed + fold, folds=3) for fold in range(3)]
    for split in [split_by_group(examples, seed), *folds]:
        assert all(split)
        assert sum(len({example.group for example in side}) for side in split) == len(sizes)
    assert sorted(e.name for split in folds for e in split.test) == sorted(e.name for e in examples)


def test_the_metrics_on_a_worked_example():
    truth, found = ([np.array(each) == np.arange(3)[:, None]] for each in ([0, 0, -1, 2], [0, -1, -1, 2]))
    assert metrics.clip_accuracy(found, truth, [np.ones(4)]) == 75
    assert metrics.clip_accuracy(found, truth, [np.array([1, 5, 2, 2])]) == 50
    assert metrics.sentence_accuracy(found, truth) == pytest.approx(200 / 3)
    assert metrics.sentence_iou(found, truth, [np.ones(4)]) == pytest.approx(100 * (0.5 + 1 + 1) / 3)
