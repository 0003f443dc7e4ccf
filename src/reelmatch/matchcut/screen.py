"""Rule out pairs with integer products, several times faster than float ones, and never rule out wrongly.

With a = â + e and b = b̂ + f, where â and b̂ are rounded, a·b = â·b̂ + e·b + â·f, and so
a·b ≤ â·b̂ + |e||b| + (|a| + |e|)|f|. The errors e and f are measured, not assumed.
"""

import numpy as np
import onnxruntime
from onnx import TensorProto, helper

from reelmatch.arrays import Floats, Ints
from reelmatch.models.runtime import CPU, threads_for

LEFT_LEVELS = 127
RIGHT_LEVELS = 63
"""Seven bits: with eight, sums of two products overflow on processors without VNNI."""
LEFT_ZERO = 128
SPREADS = 4.5
"""Coordinates are clipped at this many standard deviations."""
FLOAT_SLACK = 1e-4
"""Covers float32 rounding in the rotation and in the exact product, as a share of |a||b|."""
INT32_RANGE = -(2**31), 2**31 - 1
BATCH = 8192


class Screen:
    """Integer copies of two sets of vectors, [n, width] and [m, width]."""

    def __init__(self, left: Floats, right: Floats) -> None:
        width = left.shape[1]
        # A rotation keeps inner products, and spreads a few large coordinates over all of them.
        rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((width, width)))[0]
        self._left = _Rounded(left, rotation.astype(np.float32), LEFT_LEVELS)
        self._right = _Rounded(right, rotation.astype(np.float32), RIGHT_LEVELS)
        self._unsigned = self._left.codes.view(np.uint8)
        self._unsigned ^= LEFT_ZERO  # In place, adds 128: the fast product wants one side unsigned.
        self._session = _integer_product()
        self._strip: tuple[Ints, Ints] | None = None

    def survivors(self, rows: Ints, columns: Ints, floor: float) -> tuple[Ints, Ints]:
        """Those of `rows` and of `columns` that may be in a pair that scores above `floor`."""
        left, right = self._left, self._right
        if self._strip is None or self._strip[0] is not columns:
            self._strip = columns, np.ascontiguousarray(right.codes[columns].T)
        inputs = {"left": self._unsigned.take(rows, axis=0), "right": self._strip[1]}
        (products,) = self._session.run(None, inputs)
        length, error = right.lengths[columns].max(), right.errors[columns].max()
        slack = left.errors[rows] * (length + error) + left.lengths[rows] * (error + FLOAT_SLACK * length)
        needed = np.floor((floor - slack) / (left.step * right.step)).clip(*INT32_RANGE).astype(np.int32)
        kept = np.flatnonzero(products.max(axis=1) >= needed)
        return rows[kept], columns[(products[kept] >= needed[kept, None]).any(axis=0)]


class _Rounded:
    """Rotated vectors as `step * codes`, with each one's length and that of its rounding error."""

    def __init__(self, vectors: Floats, rotation: Floats, levels: int) -> None:
        self.lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).astype(np.float64)
        self.step = float(self.lengths.max() or 1) * SPREADS / len(rotation) ** 0.5 / levels
        self.codes = np.empty(vectors.shape, np.int8)
        self.errors = np.empty(len(vectors))
        for start in range(0, len(vectors), BATCH):
            batch = slice(start, start + BATCH)
            exact = vectors[batch] @ (rotation / self.step)
            self.codes[batch] = np.rint(exact).clip(-levels, levels)
            exact -= self.codes[batch]
            self.errors[batch] = np.sqrt(np.einsum("ij,ij->i", exact, exact)) * self.step


def _integer_product() -> onnxruntime.InferenceSession:
    """NumPy has no fast integer matrix product; ONNX Runtime has."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right", "zero"], ["products"])],
        "screen",
        [
            helper.make_tensor_value_info("left", TensorProto.UINT8, None),
            helper.make_tensor_value_info("right", TensorProto.INT8, None),
        ],
        [helper.make_tensor_value_info("products", TensorProto.INT32, None)],
        [helper.make_tensor("zero", TensorProto.UINT8, [], [LEFT_ZERO])],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads_for(CPU)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # NumPy needs the cores too.
    return onnxruntime.InferenceSession(model.SerializeToString(), options, [CPU])
