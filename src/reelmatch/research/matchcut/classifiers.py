"""Experiment 1: a classifier on two shots' joined embeddings, turned into a scorer's plain arrays."""

import json
import warnings
from typing import TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from xgboost import XGBClassifier

from reelmatch.arrays import Arrays, Bools, Floats

HIDDEN = {"mlp_small": (50, 50), "mlp": (100, 100), "mlp_large": (500, 500)}

Classifier: TypeAlias = LogisticRegression | MLPClassifier | XGBClassifier


def fit_classifier(model: str, x: Floats, labels: Bools, *, seed: int) -> Classifier:
    """Fit to standardised [n, width] features, with each library's defaults as in the paper."""
    if model == "lr":
        classifier = LogisticRegression(random_state=seed)
    elif model == "xgboost":
        classifier = XGBClassifier(random_state=seed)
    else:
        classifier = MLPClassifier(HIDDEN[model], random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return classifier.fit(x, labels)


def arrays_of(classifier: Classifier) -> Arrays:
    """What `matchcut.scorer.Scorer` needs to give the same probabilities."""
    if isinstance(classifier, XGBClassifier):
        return _tree_arrays(classifier)
    if isinstance(classifier, LogisticRegression):
        layers = [(classifier.coef_.T, classifier.intercept_)]
    else:
        layers = list(zip(classifier.coefs_, classifier.intercepts_, strict=True))
    return {
        f"{name}{number}": array.astype(np.float32)
        for number, layer in enumerate(layers)
        for name, array in zip(("weight", "bias"), layer, strict=True)
    }


def _tree_arrays(classifier: XGBClassifier) -> Arrays:
    learner = json.loads(classifier.get_booster().save_raw("json"))["learner"]
    trees = learner["gradient_booster"]["model"]["trees"]
    sizes = np.array([len(tree["left_children"]) for tree in trees])
    roots = sizes.cumsum() - sizes
    left, right, feature, value = (
        np.concatenate([tree[name] for tree in trees])
        for name in ("left_children", "right_children", "split_indices", "split_conditions")
    )
    children = np.stack([left, right], axis=1)
    itself = np.arange(len(children))[:, None]
    prior = float(learner["learner_model_param"]["base_score"].strip("[]"))
    return {
        "roots": roots,
        "feature": feature,
        "value": value.astype(np.float32),
        "children": np.where(children < 0, itself, children + roots.repeat(sizes)[:, None]),
        "bias": np.array([np.log(prior / (1 - prior))], np.float32),
    }
