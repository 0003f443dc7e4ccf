"""The paper's encoders and their pre-training."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import reelmatch
from reelmatch.aligners.neumatch.checkpoint import load_network
from reelmatch.aligners.neumatch.design import Design
from reelmatch.aligners.neumatch.evidence import order_similarity
from reelmatch.errors import DataError
from reelmatch.models.download import published
from reelmatch.research.alignment import vgg
from reelmatch.research.alignment.config import EncoderSettings
from reelmatch.research.alignment.encoders import build_encoders, ranking_loss
from reelmatch.research.alignment.examples import objects
from reelmatch.research.alignment.glove import read_glove
from reelmatch.research.alignment.model import network_of
from tests.footage import scene
from tests.neumatch.corpus import config_for

WORDS = ["cat", "dog", "owl", "fox", "hen", "ant", "bee", "cow"]
SIZES = {"word_size": 8, "sentence_size": 16, "joint_size": 32}


def test_equation_2_is_zero_only_where_the_sentence_is_above_the_clip():
    assert order_similarity(np.array([1.0, 2.0]), np.array([1.0, 3.0])) == 0
    assert order_similarity(np.array([4.0, 2.0, 5.0]), np.array([1.0, 3.0, 3.0])) == -(3**2 + 2**2)


def test_equation_3_against_its_sums():
    v, s = torch.rand(2, 5, 4, generator=torch.Generator().manual_seed(0))
    f = order_similarity
    terms = [
        max(0, 0.05 - f(v[i], s[i]) + f(v[j], s[i])) + max(0, 0.05 - f(v[i], s[i]) + f(v[i], s[j]))
        for i in range(5)
        for j in range(5)
        if i != j
    ]
    assert ranking_loss(v, s, margin=0.05).item() == pytest.approx(float(sum(terms)) / 20)


def test_numpy_encodes_as_pytorch_does():
    design = Design(encoders="paper", vocabulary=("the", "cat", "'s", "."))
    encoders = build_encoders(design, EncoderSettings(**SIZES), [6, 8])
    network = network_of(nn.ModuleDict({"encoders": encoders}), design)
    sentences = objects(["Cat.", "The cat’s hat, the cat.", "…", "The cat"])
    assert design.rows_of(sentences[1]) == [1, 2, 3, 0, 0, 1, 2, 4]
    for stack, elements in enumerate([np.random.default_rng(0).random((3, 6), np.float32), sentences]):
        assert network.encode(stack, elements) == pytest.approx(
            encoders[stack](elements).detach().numpy(), abs=1e-5
        )


def test_vgg_is_configuration_d_of_its_paper_up_to_the_first_dense_layer():
    layers, channels = [], 3
    for width, depth in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
        for _ in range(depth):
            layers += [nn.Conv2d(channels, width, 3, padding=1, device="meta"), nn.ReLU()]
            channels = width
        layers.append(nn.MaxPool2d(2))
    dense = nn.ModuleDict({"fc1": nn.Conv2d(512, 4096, 7, device="meta")})
    model = nn.ModuleDict({"features": nn.Sequential(*layers), "pre_logits": dense})
    weights = load_file(published("model.safetensors", repository=vgg.REPOSITORY))
    assert not model.load_state_dict(weights, strict=False, assign=True).missing_keys

    picture = scene(0, 1, (224, 224))[0]
    x = (picture / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        wanted = dense["fc1"](model["features"](torch.tensor(x.transpose(2, 0, 1)[None]).float())).relu()
    assert vgg.first_fully_connected(picture) == pytest.approx(wanted.flatten().numpy(), abs=1e-2)


def test_glove_keeps_wanted_and_common_words(tmp_path, monkeypatch):
    monkeypatch.setattr("reelmatch.research.alignment.glove.COMMON_WORDS", 2)
    path = tmp_path / "glove.txt"
    path.write_text("the 0.1 -2e-1\n. . . 1 2\nrare 3 4\ncafé 5 6\n", "utf-8")
    assert {word: vector[1] for word, vector in read_glove(path, {"café"}).items()} == pytest.approx(
        {"the": -0.2, ". . .": 2, "café": 6}
    )
    path.write_text("the 0.1 0.2\ncat 1\n")
    with pytest.raises(DataError, match="row 2 is not a word and 2 numbers"):
        read_glove(path, ())


def captioned(count):
    rng = np.random.default_rng(0)
    looks = rng.normal(size=(len(WORDS), 12))
    for number in range(count):
        things = rng.permutation(len(WORDS))[:4]
        yield {
            "id": number,
            "clips": (looks[things] + rng.normal(scale=0.2, size=(4, 12))).tolist(),
            "lines": [f"{rng.choice(['A', 'The old'])} {WORDS[thing]}." for thing in things],
            "matches": [[i, i] for i in range(4)],
        }


def test_pre_training_learns_what_words_look_like(tmp_path):
    encoders = {"kind": "paper", "epochs": 12, "learning_rate": 0.003, **SIZES}
    config = config_for(tmp_path, captioned(100), method="md", encoders=encoders)
    [trained], [untrained] = (reelmatch.evaluate(config, changes={"encoders.epochs": n}) for n in (12, 0))
    assert untrained.rows[0][1].mean < 60
    assert trained.rows[0][1].mean > 90


def test_the_encoders_start_from_glove_and_move_only_in_the_second_phase(tmp_path):
    (tmp_path / "glove.txt").write_text("cat 1 2 3\nkitten 1 2 4\n")
    encoders = {"kind": "paper", "epochs": 0, "glove": tmp_path / "glove.txt", **SIZES}
    config = config_for(tmp_path, captioned(20), encoders=encoders)

    def row_of_cat(epochs):
        changes = {"training.end_to_end_epochs": epochs, "training.end_to_end_learning_rate": 1e-3}
        network, _ = load_network(reelmatch.train(config, out=tmp_path / str(epochs), changes=changes)[0])
        assert {"kitten", "dog"} <= set(network.design.vocabulary)
        return network.weights["encoders.1.words.weight"][network.design.rows_of("cat")[0]].tolist()

    assert row_of_cat(0) == [1, 2, 3]
    assert row_of_cat(2) != [1, 2, 3]
