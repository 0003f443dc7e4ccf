import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

from reelmatch.errors import ModelError
from reelmatch.features.flow import FLOWS, flow_of
from reelmatch.features.motion import Splitter
from reelmatch.features.tracking import follow


def texture(seed, size=(128, 72)):
    noise = np.random.default_rng(seed).integers(0, 256, (size[1] // 4, size[0] // 4, 3), dtype=np.uint8)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


def moved(picture, right=0, down=0, scale=1):
    height, width = picture.shape[:2]
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, scale)
    matrix[:, 2] += right, down
    return cv2.warpAffine(picture, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


@pytest.mark.parametrize("flow", FLOWS.values(), ids=FLOWS)
@pytest.mark.parametrize(
    ("move", "camera"),
    [
        ({"right": 3}, [30 / 128, 0, 0, 0]),
        ({"down": -2}, [0, -20 / 128, 0, 0]),
        ({"scale": 1.04}, [0, 0, 0.4 * np.hypot(1, 9 / 16) / 12**0.5, 0]),
    ],
)
def test_a_camera_move_is_measured_and_leaves_no_action(flow, move, camera):
    found, action = Splitter(flow)((texture(0), moved(texture(0), **move), 0.1))
    assert found == pytest.approx(camera, abs=0.015)
    assert np.abs(action).mean() < 0.01


def test_a_subject_is_told_from_the_pan_behind_it():
    first, second = texture(0), moved(texture(0), right=-2)
    first[16:56, 40:72] = second[16:56, 43:75] = texture(1, (32, 40))
    camera, action = Splitter(FLOWS["dis"])((first, second, 0.1))
    assert camera == pytest.approx([-20 / 128, 0, 0, 0], abs=0.015)
    assert action[3:6, 6:8].mean((0, 1)) == pytest.approx([50 / 128, 0], abs=0.05)
    assert np.abs(action[:, 11:]).max() < 0.05


def test_grain_on_a_flat_wall_is_no_motion():
    first, second = np.random.default_rng(0).normal(120, 2, (2, 72, 128, 3)).astype(np.uint8)
    camera, action = Splitter(FLOWS["dis"])((first, second, 1 / 12))
    assert np.linalg.norm(camera) < 0.02
    assert np.sqrt(np.square(action).mean()) < 0.01


def test_a_raft_file_is_fed_rgb_planes_and_its_last_output_is_the_flow(tmp_path):
    """The graph stands in for RAFT: its "flow" is the change in red and in green."""
    nodes = [
        helper.make_node("Sub", ["1", "0"], ["change"]),
        helper.make_node("Gather", ["change", "two"], ["flow"], axis=1),
    ]
    planes = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 3, 24, 40]) for name in "01"]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("change", "flow")]
    graph = helper.make_graph(
        nodes, "raft", planes, outputs, [helper.make_tensor("two", TensorProto.INT64, [2], [0, 1])]
    )
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]),
        tmp_path / "r.onnx",
    )
    flow = flow_of(tmp_path / "r.onnx")
    first, second = texture(0, flow.size), texture(1, flow.size)
    assert flow.size == (40, 24)
    assert np.array_equal(flow.between(first, second), (second.astype(float) - first)[..., :2])


def test_a_flow_that_is_not_one_is_refused(tmp_path):
    (tmp_path / "notes.onnx").write_text("not a model")
    with pytest.raises(ModelError, match="not a RAFT model"):
        flow_of(tmp_path / "notes.onnx")
    with pytest.raises(ModelError, match="dis, farneback"):
        flow_of("lucas")


def test_a_silhouette_is_followed_both_ways():
    greys, truth = [], np.zeros((9, 56, 56), bool)
    for frame in range(9):
        picture = texture(0, (224, 224))[..., 0].copy()
        picture[60:180, 40 + 4 * frame : 100 + 4 * frame] = texture(1, (60, 120))[..., 0]
        truth[frame, 15:45, 10 + frame : 25 + frame] = True
        greys.append(picture)
    masks, _ = follow(greys, 4, truth[4], np.zeros((14, 14, 6), np.float32))
    assert np.array_equal(masks, truth)

    for picture in greys:
        picture[:56, 168:] = 128  # Nothing here can be tracked.
    with_speck = truth[4].copy()
    with_speck[4:8, 47:51] = True
    masks, _ = follow(greys, 4, with_speck, np.zeros((14, 14, 6), np.float32))
    assert np.array_equal(masks[5:], truth[5:])
