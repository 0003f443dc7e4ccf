import dataclasses
import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from reelmatch.errors import DataError
from reelmatch.matchcut.scorer import AGGREGATORS, Scorer, load_scorer
from reelmatch.research.matchcut.classifiers import arrays_of, fit_classifier

FIRST, SECOND = np.random.default_rng(0).standard_normal((2, 70, 6)).astype(np.float32)


@cache
def trained(model, aggregator):
    """A scorer, and the probabilities that the library which fitted it gives."""
    x = AGGREGATORS[aggregator](FIRST, SECOND)
    standard = {"centre": x.mean(axis=0), "scale": x.std(axis=0)}
    x = (x - standard["centre"]) / standard["scale"]
    classifier = fit_classifier(model, x, x[:, 0] + x[:, 1] * x[:, 2] > 0.6, seed=0)
    return Scorer("frame", "image", aggregator, arrays_of(classifier) | standard), classifier.predict_proba(
        x
    )[:, 1]


def metric():
    shapes = {"centre": 6, "weight0": (6, 5), "bias0": 5, "weight1": (5, 4), "bias1": 4}
    arrays = {
        name: np.random.default_rng(1).standard_normal(shape, np.float32) for name, shape in shapes.items()
    }
    return Scorer("motion", "video", None, arrays | {"scale": np.ones(6, np.float32)})


@pytest.mark.parametrize(
    ("model", "aggregator"),
    [
        ("lr", "abs_diff"),
        ("xgboost", "mean"),
        ("xgboost", "concat"),
        ("mlp_small", "concat"),
        ("mlp_large", "mean"),
    ],
)
def test_a_saved_classifier_scores_as_its_library_does(tmp_path, model, aggregator):
    scorer, expected = trained(model, aggregator)
    scorer.save(tmp_path / "frame.scorer")
    np.testing.assert_allclose(
        load_scorer(tmp_path / "frame.scorer").score(FIRST, SECOND), expected, atol=1e-5
    )


@pytest.mark.parametrize("others", [None, SECOND[:55]], ids=["one set", "two sets"])
@pytest.mark.parametrize(
    "make", [metric, lambda: trained("mlp_small", "concat")[0]], ids=["metric", "classifier"]
)
def test_top_pairs_are_the_best_by_score(make, others):
    scorer, right = make(), FIRST if others is None else others
    first, second = np.indices((len(FIRST), len(right))).reshape(2, -1)
    allowed = ((first + second) % 3 != 0) & ((first < second) | (others is not None))
    expected = np.sort(scorer.score(FIRST[first[allowed]], right[second[allowed]]))[::-1][:900]

    found = scorer.top_pairs(FIRST, others, top=900, exclude=lambda a, b: (a + b) % 3 == 0)

    np.testing.assert_allclose(found.scores, expected, atol=1e-5)
    np.testing.assert_allclose(scorer.score(FIRST[found.first], right[found.second]), expected, atol=1e-5)


def test_ranking_imports_no_learning_library(tmp_path):
    trained("xgboost", "mean")[0].save(tmp_path / "trees")
    program = (
        "import sys, numpy; from reelmatch.matchcut.scorer import load_scorer;"
        "print(len(load_scorer(sys.argv[1]).top_pairs(numpy.eye(6), top=3)),"
        "{'torch', 'sklearn', 'xgboost'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program, tmp_path / "trees"], text=True) == "3 set()\n"
    )


@pytest.mark.parametrize("content", [b"", b"kind,encoder\n", pickle.dumps({"kind": "frame"})])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "x").write_bytes(content)
    with pytest.raises(DataError, match="x is not a scorer"):
        load_scorer(tmp_path / "x")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("value", lambda a: a * np.nan),
        ("scale", np.zeros_like),
        ("feature", lambda a: a + 6),
        ("value", lambda a: a[:-1]),
    ],
)
def test_a_damaged_scorer_is_refused_on_loading(tmp_path, name, change):
    scorer = trained("xgboost", "mean")[0]
    dataclasses.replace(scorer, arrays=scorer.arrays | {name: change(scorer.arrays[name])}).save(
        tmp_path / "x"
    )
    with pytest.raises(DataError, match="damaged"):
        load_scorer(tmp_path / "x")


def test_limits_are_explained(tmp_path):
    scorer = trained("lr", "abs_diff")[0]
    with pytest.raises(DataError, match="ranks up to 20,000,000 pairs"):
        scorer.top_pairs(np.zeros((6326, 6)), top=1)
    with pytest.raises(DataError, match="of 6 numbers, and these have 7"):
        scorer.score(np.zeros((1, 7)), np.zeros((1, 7)))
    with pytest.raises(DataError, match="no scorer file"):
        load_scorer(tmp_path)
