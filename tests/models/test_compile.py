import subprocess
import sys

import numpy as np
import pytest

from reelmatch.models import compile as compiling
from reelmatch.models.graph import Graph
from reelmatch.models.texts import encode_texts


def builder(folder, *, broken=()):
    """Graphs of one linear layer. Those in `broken` have other weights, as if their sums saturated."""

    def build(bits):
        weight = np.random.default_rng(bits if bits in broken else 0).normal(size=(32, 64)).astype("f")
        graph = Graph({"fc.weight": weight, "fc.bias": np.zeros(32, "f")}.__getitem__, weight_bits=bits)
        graph.save([graph.linear(graph.input("x", np.float32, [1, 64]), "fc")], folder / f"{bits}.onnx")
        return folder / f"{bits}.onnx"

    return build


SAMPLES = [{"x": row} for row in np.random.default_rng(1).normal(size=(4, 1, 64)).astype("f")]


@pytest.mark.parametrize(("broken", "kept"), [((), "8"), ((8,), "7"), ((8, 7), "None")])
def test_a_form_that_disagrees_with_float_is_passed_over(tmp_path, monkeypatch, broken, kept):
    monkeypatch.setattr(compiling, "installed_gpus", list)
    assert compiling.fastest_agreeing(builder(tmp_path, broken=broken), SAMPLES).graph.stem == kept


def test_a_scale_for_each_token_saves_small_tokens_from_a_huge_one(tmp_path):
    from reelmatch.models.runtime import open_session

    rng = np.random.default_rng(0)
    weight, x = rng.normal(size=(32, 64)).astype("f"), rng.uniform(0, 4, (5, 64)).astype("f")
    x[0, 3] = 1800
    graph = Graph({"fc.weight": weight, "fc.bias": np.ones(32, "f")}.__getitem__, weight_bits=7)
    name = graph.input("x", np.float32, [5, 64])
    graph.save([graph.linear(name, "fc", spiky=True), graph.linear(name, "fc")], tmp_path / "g.onnx")
    spiky, plain = open_session(tmp_path / "g.onnx").run(None, {"x": x})
    expected = x @ weight.T + 1
    assert np.abs(spiky - expected)[1:].max() < 2 < 10 < np.abs(plain - expected)[1:].max()


def encode_offline(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty-hub"))
    program = "from reelmatch.models.texts import encode_texts; print(encode_texts(['a door']).shape)"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


def test_a_compiled_tower_needs_neither_the_network_nor_the_download(tmp_path, monkeypatch):
    encode_texts(["compile it if need be"])
    assert encode_offline(monkeypatch, tmp_path).stdout == "(1, 768)\n"


def test_no_network_and_no_cache_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("REELMATCH_MODELS", str(tmp_path / "models"))
    message = encode_offline(monkeypatch, tmp_path).stderr.splitlines()[-1]
    assert "ModelError" in message
    assert "Connect to the internet" in message
    assert not [each for each in (tmp_path / "models").iterdir() if each.is_dir()]
