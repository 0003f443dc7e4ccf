import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import reelmatch
from reelmatch.errors import DataError
from reelmatch.matchcut.scorer import load_scorer
from reelmatch.research.config import Config
from reelmatch.research.matchcut import experiments, netflix
from reelmatch.research.matchcut.config import SEARCH_RANGES, MatchCutRun
from reelmatch.research.matchcut.corpus import open_corpus
from reelmatch.research.matchcut.embedding_files import EmbeddingFiles
from reelmatch.research.matchcut.evaluate import evaluate_scorers
from reelmatch.research.matchcut.pairs import Examples, Pair, Shot, average_precision
from reelmatch.research.matchcut.splits import NO_SPLIT, split_of
from reelmatch.research.matchcut.train import train_scorer
from tests.research.planted_pairs import WIDTH, write_planted

CONFIGS = Path(__file__).parents[2] / "training" / "configs"
QUICK = {"epochs": 10, "hidden": 16, "outputs": 32}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return write_planted(tmp_path_factory.mktemp("planted"))


@pytest.fixture
def run(planted, tmp_path):
    usual = {"data": planted, "out": tmp_path, "seeds": [0], "encoders": ["picture"], "metric": QUICK}
    return lambda **changes: MatchCutRun(task="match-cuts", **usual | changes)


def rows_of(tables, title):
    (table,) = (table for table in tables if table.title == title)
    return [dict(zip(table.header, map(str, row), strict=True)) for row in table.rows]


def test_netflix_tables_are_reproduced(shared, tmp_path):
    tables = reelmatch.evaluate(
        CONFIGS / "match-cuts-tables.toml", data=shared / "data" / "matchcut", out=tmp_path
    )
    assert {
        row["heuristic"]: row["test AP"] for row in rows_of(tables, "Heuristics' average precision")[1:]
    } == {
        **{"h1": "0.017", "h2": "0.207", "h3": "0.248"},
        **{"chance": "0.112", "h4": "0.163", "h5": "0.132"},
    }
    assert [list(row.values())[1:] for row in rows_of(tables, "Labels and agreement")[:5]] == [
        ["9,985", "9,320", "19,305"],
        ["867", "927", "1,794"],
        ["0.087", "0.099", "0.093"],
        ["8,373", "7,027", "15,400"],
        ["0.839", "0.754", "0.798"],
    ]


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("match-cuts-*.toml")), ids=lambda path: path.stem)
def test_example_configs_keep_the_supplements_settings(config):
    run = Config(config, {}).read_as(MatchCutRun)
    assert (run.metric_for("frame").epochs, run.metric_for("motion").hidden, len(run.seeds)) == (300, 256, 5)


def test_experiment_1_finds_the_planted_rule_with_every_classifier_that_can(run):
    models = ["lr", "xgboost", "mlp_small", "mlp"]
    chance, *rows = rows_of(evaluate_scorers(run(models=models)), "Experiment 1: frame")
    found = {(row["model"], row["aggregator"]): float(row["test AP"]) for row in rows}
    assert len(found) == 12
    # No straight line through the mean or the concatenation tells whether two shots are alike.
    linear = [found.pop(("lr", aggregator)) for aggregator in ("mean", "concat")]
    assert max(linear) < 0.6 and float(chance["test AP"]) < 0.35
    assert min(found.values()) > 0.8


def test_experiment_2_learns_from_signal_and_not_from_noise(run):
    encoders = ["picture", "moving", "hum", "hum-picture"]
    tables = evaluate_scorers(run(models=["metric"], encoders=encoders, seeds=range(5)))
    found = {
        row["encoder"]: row["test AP"].split(" ± ") for row in rows_of(tables, "Experiment 2: frame")[1:]
    }
    assert float(found.pop("hum")[0]) < 0.45
    assert all(float(mean) > 0.6 and float(spread) > 0 for mean, spread in found.values())


def test_search_stays_in_the_supplements_ranges_and_rescues_a_bad_setting(run):
    def outcome(search):
        config = run(models=["metric"], search=search, metric=QUICK | {"learning_rate": 30.0})
        return experiments.Study(config, open_corpus(config, None), "frame").outcomes(reuse=True)[0]

    given, searched = outcome(0), outcome(4)
    assert searched.validation > given.validation
    assert all(
        low <= getattr(searched.setting.metric, key) <= high for key, (low, high) in SEARCH_RANGES.items()
    )


def test_train_writes_the_best_setting_and_its_results_are_reused_until_the_data_changes(run, monkeypatch):
    config = run(models=["lr"], encoders=["hum", "picture"], seeds=[0, 1])
    (file,) = train_scorer(config)
    scorer = load_scorer(file)
    assert (file.name, scorer.encoder, scorer.aggregator) == (
        "frame.scorer",
        "picture (from files)",
        "abs_diff",
    )

    monkeypatch.setattr(experiments._Trials, "fit", lambda *_: pytest.fail("trained again"))
    assert len(rows_of(evaluate_scorers(config), "Experiment 1: frame")) == 7
    with pytest.raises(pytest.fail.Exception):
        evaluate_scorers(config.model_copy(update={"random_negatives": True}))


def test_test_labels_do_not_reach_training_or_the_choice_of_seed(run, planted, tmp_path):
    flipped = shutil.copytree(planted, tmp_path / "flipped")
    pairs = json.loads((flipped / "dataset-frame.json").read_text())
    for pair in pairs[-120:]:
        pair["majority_label"] = not pair["majority_label"]
        pair["annotator_labels"] = {"1": pair["majority_label"]}
    (flipped / "dataset-frame.json").write_text(json.dumps(pairs))

    def precisions(data):
        config = run(data=data, models=["lr", "metric"], aggregators=["abs_diff"])
        outcomes = experiments.Study(config, open_corpus(config, None), "frame").outcomes(reuse=False)
        return np.array([outcome.precisions[0] for outcome in outcomes])

    before, after = precisions(planted), precisions(flipped)
    assert (before[:, :2] == after[:, :2]).all() and (before[:, 2] > after[:, 2]).all()


def test_the_reported_test_figure_is_that_of_the_best_seed_on_validation():
    outcome = experiments.Outcome("", experiments.Setting("lr"), np.array([[1, 0.2, 0.9], [0, 0.3, 0.1]]))
    assert outcome.test == 0.1


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_equals_scikit_learns_with_ties(seed):
    from sklearn.metrics import average_precision_score

    random = np.random.default_rng(seed)
    labels, scores = random.random(60) < 0.3, random.integers(1 + seed**3, size=60).astype(float)
    assert average_precision(labels, scores) == pytest.approx(average_precision_score(labels, scores))


def random_examples(num_films):
    films = np.random.default_rng(0).integers(num_films, size=(300, 2)).astype(str).tolist()
    return Examples(
        Pair(Shot(one, number), Shot(one if number % 2 else other, 999), {"a": number % 3 == 0})
        for number, (one, other) in enumerate(films)
    )


def test_no_film_is_in_two_splits():
    examples = random_examples(8)
    splits = split_of(examples, kind="frame")
    homes = {
        (shot.film, split)
        for pair, split in zip(examples.pairs, splits, strict=True)
        for shot in (pair.first, pair.second)
        if split != NO_SPLIT
    }
    assert len(homes) == 8 and {split for _, split in homes} == {0, 1, 2}


def test_two_films_are_split_by_pair_with_a_warning(caplog):
    assert np.bincount(split_of(random_examples(2), kind="frame")).tolist() == [180, 60, 60]
    assert "too few films" in caplog.text


def test_embeddings_are_pooled_over_time_and_joined(planted):
    files, shots = EmbeddingFiles(planted / "embeddings", {"tt0000001"}), [Shot("tt0000001", 7)]
    hum, moving = (
        json.loads((files.folder / f"{name}-tt0000001.json").read_text())["7"] for name in ("hum", "moving")
    )
    np.testing.assert_allclose(files.read("hum-moving", shots), [[*hum, *np.mean(moving, axis=0)]], atol=1e-6)
    assert files.default_encoders() == ["hum", "moving", "picture"]


def test_the_papers_encoders_must_have_their_declared_width(tmp_path):
    (tmp_path / "yamnet-clip-a.json").write_text(json.dumps({"0": [0.5] * 512}))
    with pytest.raises(
        DataError, match=r"yamnet-clip-a.json, shot 0: it has 512 numbers, and should have 1536"
    ):
        EmbeddingFiles(tmp_path, {"a"}).read("yamnet-clip", [Shot("a", 0)])


def test_own_labels_on_own_embedding_files(run, planted, tmp_path):
    rows = [
        f"{pair.first.film};{pair.first.number};{pair.second.film};{pair.second.number};{vote};{name};{pair.split}"
        for pair in netflix.read_pairs(planted)["frame"]
        for name, vote in pair.votes.items()
    ]
    labels = tmp_path / "labels.csv"
    labels.write_text(
        "\n".join(["From_Film;from_shot;to_film;to_shot;label;annotator;split", *rows]), "utf-16"
    )
    own = evaluate_scorers(
        run(data=labels, embeddings=planted / "embeddings", models=["lr"], out=tmp_path / "own")
    )
    theirs = evaluate_scorers(run(models=["lr"]))
    assert (own[0], own[-1]) == (theirs[0], theirs[-1])


EMBEDDING = "embeddings/picture-tt0000003.json"


def every_shot(vector):
    return lambda shots: dict.fromkeys(shots, vector)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("dataset-frame.json", "[{", "dataset-frame.json is not JSON"),
        ("dataset-frame.json", "{}", "must hold a JSON list"),
        (
            "dataset-frame.json",
            lambda pairs: [pairs[0], {"imdb_id": "x"}],
            "pair 2: clip1_index: Field required",
        ),
        (
            "dataset-frame.json",
            lambda pairs: [pairs[0] | {"imdb_id": "tt9"}],
            "pair 1: tt9 is not in train.txt",
        ),
        ("dataset-frame.json", lambda pairs: [pairs[0] | {"annotator_labels": {}}], "pair 1: majority_label"),
        ("dataset-frame.json", lambda pairs: pairs[:360], "validation split of the frame labels needs"),
        ("dataset-frame.json", lambda pairs: pairs[:8], "at least 10 matches"),
        ("dataset-frame.json", None, "has no dataset-frame.json"),
        ("test.txt", "tt0000000", "tt0000000 is in both train.txt and test.txt"),
        ("test.txt", None, "Cannot read .*test.txt"),
        ("heuristic3-scores.csv", "imdb_id,shot1_idx,shot2_idx,iiou_score\na,1,2,high", "row 2: iiou_score"),
        ("heuristic3-scores.csv", "imdb_id,shot1_idx,shot2_idx,iiou_score\na,1,2,1", "no row for tt0000000,"),
        (EMBEDDING, None, "has no picture-tt0000003.json"),
        (EMBEDDING, "[]", "must hold a JSON object"),
        (EMBEDDING, "{}", r"tt0000003.json has no shot \d"),
        (EMBEDDING, every_shot([1, 2]), r"tt0000003.json, shot \d+: it has 2 numbers, and should have 12"),
        (EMBEDDING, every_shot(None), r"shot \d+: give a list of finite numbers"),
        (EMBEDDING, every_shot([float("nan")] * WIDTH), r"shot \d+: give a list of finite numbers"),
        (EMBEDDING, every_shot([[1], [1, 2]]), r"shot \d+: give a list of finite numbers"),
    ],
)
def test_malformed_data_is_named(run, planted, tmp_path, name, damage, message):
    file = shutil.copytree(planted, tmp_path / "data") / name
    if damage is None:
        file.unlink()
    else:
        file.write_text(
            damage if isinstance(damage, str) else json.dumps(damage(json.loads(file.read_text())))
        )
    with pytest.raises(DataError, match=message):
        evaluate_scorers(run(data=tmp_path / "data", models=["lr"]))
