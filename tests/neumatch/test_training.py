"""`train`, `evaluate` and `--method`, as users call them."""

import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import reelmatch
from reelmatch.aligners.methods import METHODS, aligner_named
from reelmatch.aligners.neumatch.aligner import SHIPPED
from reelmatch.aligners.neumatch.checkpoint import load_network, save_network
from reelmatch.aligners.sequences import Sequences
from reelmatch.arrays import unit
from reelmatch.errors import DataError, ModelError, OutputError, ReelmatchError
from reelmatch.progress import reporting_to
from reelmatch.research.alignment.config import AlignmentRun
from reelmatch.research.alignment.formats.films import read_films
from reelmatch.research.config import Config
from tests.footage import write_shots
from tests.neumatch.corpus import SMALL, config_for, records, write_rows

CONFIGS = Path(__file__).parents[2] / "training" / "configs"


def planted(owners, dim=768):
    rng, owners = np.random.default_rng(0), np.array(owners)
    lines = unit(rng.normal(size=(owners.max() + 1, dim)))
    clips = unit(lines[owners] + 0.2 * unit(rng.normal(size=(len(owners), dim))))
    return Sequences(
        lines, clips, 20.0 * np.bincount(owners), np.full(len(owners), 1.5), np.diff(owners, prepend=-1) > 0
    )


def clip_accuracies(table):
    return {row[0]: row[1].mean for row in table.rows}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    training = {"epochs": 15, "learning_rate": 0.01, "batch_size": 16}
    model = SMALL | {"inputs": "similarities"}
    config = config_for(tmp_path_factory.mktemp("run"), records(150, dim=32), model=model, training=training)
    return config, reelmatch.train(config)[0]


def test_evaluate_reuses_the_model_and_writes_tables_and_plots(trained, monkeypatch):
    config, _ = trained
    monkeypatch.delattr("reelmatch.research.alignment.study.train_network")
    [table] = reelmatch.evaluate(config)
    accuracies = clip_accuracies(table)
    assert list(accuracies) == ["By length", "MD", "CTW", "DTW", "Drop-DTW", "NeuMATCH"]
    assert accuracies["NeuMATCH"] > 90 > 75 > accuracies["By length"]
    [stored] = json.loads((config["out"] / "tables.json").read_text())
    assert stored["rows"][-1][1]["values"] == [accuracies["NeuMATCH"]]
    assert (config["out"] / "plots" / "test-set.png").read_bytes().startswith(b"\x89PNG")


def test_a_checkpoint_is_not_tested_on_what_it_was_trained_on(trained):
    config, checkpoint = trained
    with pytest.raises(DataError, match=r"trained on part of this test set.*seed 0"):
        reelmatch.evaluate(config | {"checkpoint": checkpoint}, seeds=[1])


def test_a_checkpoint_is_a_method(trained):
    owners = [0, 0, 1, 2, 2, 2, 3, 3]
    assert aligner_named(trained[1])(planted(owners)).tolist() == owners


def test_earlier_results_are_never_overwritten(trained):
    config, checkpoint = trained
    before = checkpoint.read_bytes()
    with pytest.raises(OutputError, match="--resume"):
        reelmatch.train(config)
    with pytest.raises(OutputError, match="other data or settings"):
        reelmatch.train(config, resume=True, changes={"model.hidden_size": 5})
    assert checkpoint.read_bytes() == before


@pytest.mark.parametrize("phase", ["Pre-training", "Training,", "Training end to end"])
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch, phase):
    monkeypatch.setattr("reelmatch.research.alignment.fitting.SAVE_EVERY_SECONDS", 0)
    training = {"epochs": 4, "end_to_end_epochs": 4, "end_to_end_learning_rate": 1e-3, "device": "cpu"}
    config = config_for(tmp_path, encoders={"kind": "dense", "epochs": 4, "joint_size": 8}, training=training)
    done = []

    def listener(label, total):
        def advance(amount):
            done.append(amount / total)
            if len(done) > 1 and 0.7 < sum(done) < 0.99:
                raise KeyboardInterrupt

        return nullcontext(advance if label.startswith(phase) else lambda amount: None)

    with reporting_to(listener), pytest.raises(KeyboardInterrupt):
        reelmatch.train(config)
    started = {}
    with reporting_to(lambda label, total: nullcontext(lambda amount: started.setdefault(label, amount))):
        [resumed] = reelmatch.train(config, resume=True)
    first = next(iter(started))
    assert first.startswith(phase)
    assert started[first] > 0
    [unbroken] = reelmatch.train(config, out=tmp_path / "unbroken")
    np.testing.assert_equal(load_network(resumed)[0].weights, load_network(unbroken)[0].weights)
    assert not list(config["out"].rglob("*.resume"))


def test_each_extension_beats_a_model_without_it(tmp_path):
    changes = {"dataset.size": 600, "training.epochs": 15, "training.learning_rate": 0.01}
    tables = reelmatch.evaluate(CONFIGS / "neumatch-appendix.toml", out=tmp_path, seeds=[0], changes=changes)
    for table in tables:
        without, extended = clip_accuracies(table).values()
        assert extended > without + 8


def test_the_picture_blind_baseline_on_yms(shared, tmp_path):
    [table] = reelmatch.evaluate(CONFIGS / "neumatch-yms.toml", data=shared / "data" / "yms", out=tmp_path)
    assert [figure.mean for figure in table.rows[1][1:3]] == pytest.approx([59.5, 46.9], abs=2)


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("neumatch-*.toml")), ids=lambda path: path.stem)
def test_every_cell_of_the_example_configs_is_valid(path):
    config = Config(path, {"data": Path("data")})
    run = config.read_as(AlignmentRun)
    assert run.out.resolve().parent == CONFIGS.parents[1].resolve() / "runs"
    for table in run.tables:
        for changes in [*table.columns.values(), *table.rows.values()]:
            config.changed(table.changes).changed(changes).read_as(AlignmentRun)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"task": "algin"}, "must be one of alignment, match-cuts"),
        ({"model.stak_size": 3}, "model.stak_size: no such key"),
        ({"training.epochs": 0}, "training.epochs: .*greater than 0"),
        ({"dataset.features": "vgg16"}, "VGG-16 shares no space"),
        ({"encoders.kind": "paper"}, "reads words, but its lines are vectors"),
        ({"model.actions": ["one-to-one"]}, "Example 'story-.*cannot make its alignment"),
    ],
)
def test_a_bad_config_is_explained(tmp_path, changes, message):
    with pytest.raises(DataError, match=message):
        reelmatch.train(config_for(tmp_path), changes=changes)


def test_the_command_trains_each_seed(tmp_path, command):
    data = write_rows(tmp_path / "data.jsonl", records())
    options = ["--data", data, "--out", tmp_path, "--seed", 3, "--seed", 4, "--set", "training.epochs=1"]
    done = command("train", CONFIGS / "neumatch-own.toml", *options, "--set", "training.oracle=random")
    assert done.returncode == 0, done.stderr
    first, second = (load_network(Path(line))[0].weights for line in done.stdout.splitlines())
    assert "at epoch 1 of 1" in done.stderr
    assert not np.array_equal(first["layers.0.weight"], second["layers.0.weight"])


def test_films_are_read_with_the_alignments_that_align_writes(tmp_path):
    film = write_shots(tmp_path / "film.mp4", (24, 24, 24))
    lines = [{"text": "INT. HOUSE", "kind": "heading", "spans": [{"start": 0, "end": 3}]}]
    lines += [{"text": "A door.", "spans": []}, {"text": "A cat.", "spans": [{"start": 1, "end": 3}]}]
    (tmp_path / "film.json").write_text(json.dumps({"lines": lines}, indent=1))
    listed = write_rows(tmp_path / "films.jsonl", [{"film": film.name, "alignment": "film.json"}])
    [example] = read_films(listed, reelmatch.Library())
    assert (example.truth @ example.clip_seconds).tolist() == [0, 2]


@pytest.mark.parametrize("method", METHODS[1:])
def test_every_method_places_plain_cases(method):
    owners = np.repeat(np.arange(8), [3, 2, 4, 3, 2, 3, 4, 3])
    assert aligner_named(method)(planted(owners)).tolist() == owners.tolist()
    for few in ([0], [0, 0, 0]):
        assert set(aligner_named(method)(planted(few))) <= {0, -1}
    more_lines = planted([0, 1, 2])
    one_clip = Sequences(
        more_lines.lines, more_lines.clips[:1], more_lines.line_lengths, np.ones(1), np.ones(1, bool)
    )
    assert aligner_named(method)(one_clip).shape == (1,)


def test_the_shipped_model_needs_no_pytorch():
    code = (
        "import sys; import numpy as np; sys.modules['torch'] = None\n"
        "from reelmatch.aligners.methods import Sequences, aligner_named\n"
        "same, ones = np.eye(3, 768, dtype='f'), np.ones(3)\n"
        "print(aligner_named('neumatch')(Sequences(same, same, 60 * ones, 2 * ones, ones > 0)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[0 1 2]\n"


def test_a_wrong_method_or_checkpoint_is_explained(tmp_path):
    with pytest.raises(ReelmatchError, match=r"no method 'dwt'. Choose from lattice, neumatch, md, dtw"):
        aligner_named("dwt")
    (tmp_path / "pickled.pt").write_bytes(b"\x80\x04K\x01.")
    save_file({"x": np.zeros(1)}, tmp_path / "other.safetensors")
    for name in ("pickled.pt", "other.safetensors"):
        with pytest.raises(ModelError, match=f"{name} is not a NeuMATCH checkpoint"):
            aligner_named(tmp_path / name)
    with pytest.raises(ModelError, match="reads arrays, but `align` has SigLIP 2"):
        aligner_named(reelmatch.train(config_for(tmp_path))[0])


def test_weights_that_do_not_fit_are_refused_on_opening(tmp_path):
    network, _ = load_network(SHIPPED)
    del network.weights["layers.1.bias"]
    save_network(network, tmp_path / "cut.safetensors")
    with pytest.raises(ModelError, match="do not fit its design"):
        aligner_named(tmp_path / "cut.safetensors")
