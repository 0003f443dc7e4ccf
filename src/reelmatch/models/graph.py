"""Write an ONNX graph of transformer layers, in float or in int8, one operation at a time."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from reelmatch.arrays import Floats

WIDTH = 768
NUM_HEADS = 12
HEAD_WIDTH = WIDTH // NUM_HEADS

Weights = Callable[[str], Floats]
"""Gives a published tensor by its name."""


class Graph:
    """Values are named by strings. There is no batch axis, so a result never depends on its neighbours."""

    def __init__(self, weights: Weights, *, weight_bits: int | None) -> None:
        self.weights = weights
        self.weight_bits = weight_bits
        self.norms: dict[str, str] = {}
        """The value that each layer norm gives, by its published name."""
        self._model = helper.make_model(
            helper.make_graph([], "tower", [], []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )

    def input(self, name: str, dtype: type, shape: list[int]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._model.graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is another value's name, or an array or list to store."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        array = np.array(value, np.int64 if isinstance(value, list) else None)
        self._model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def save(self, outputs: list[str], path: Path) -> None:
        """Weights go in a file beside `path`, which the runtime maps instead of parsing."""
        for name in outputs:
            self._model.graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        onnx.save(self._model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def affine(self, x: str, weight: Floats, bias: Floats) -> str:
        """`x @ weight.T + bias`, in float."""
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def linear(self, x: str, name: str, *, exact: bool = False, spiky: bool = False) -> str:
        """The published layer `name`, in int8 unless the graph is float or the layer must be `exact`.

        The runtime quantises all of `x` with one scale. After a GELU a few tokens are hundreds of times
        larger than the rest, which would round to zero: a `spiky` input gets a scale for each token.
        """
        weight, bias = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        if exact or self.weight_bits is None:
            return self.affine(x, weight, bias)
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(2 ** (self.weight_bits - 1) - 1)
        whole = np.rint(weight.T / steps).astype(np.int8)
        if not spiky:
            return self.op("DynamicQuantizeMatMul", x, whole, steps, "", bias, domain="com.microsoft")
        peaks = self.op("Max", self.op("ReduceMax", x, [-1]), np.ones(1, np.float32))
        level = self.op("Mul", x, self.op("Reciprocal", peaks))
        product = self.op("DynamicQuantizeMatMul", level, whole, steps, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        self.norms[name] = self.op("LayerNormalization", x, scale, bias, epsilon=1e-6)
        return self.norms[name]

    def mlp(self, x: str, name: str, *, exact: bool = False) -> str:
        hidden = self.op("Gelu", self.linear(x, f"{name}.fc1", exact=exact), approximate="tanh")
        return self.linear(hidden, f"{name}.fc2", exact=exact, spiky=True)

    def attend(self, queries: str, keys: str, values: str) -> str:
        """Multi-head attention. Each argument is [tokens, WIDTH]."""

        def heads(x: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", x, [-1, NUM_HEADS, HEAD_WIDTH]), perm=order)

        logits = self.op("MatMul", heads(queries, [1, 0, 2]), heads(keys, [1, 2, 0]))
        logits = self.op("Mul", logits, np.float32(HEAD_WIDTH**-0.5))
        mixed = self.op("MatMul", self.op("Softmax", logits), heads(values, [1, 0, 2]))
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, WIDTH])

    def layer(self, x: str, name: str) -> str:
        """One pre-norm transformer layer over [tokens, WIDTH]."""
        normed = self.norm(x, f"{name}.layer_norm1")
        queries, keys, values = (self.linear(normed, f"{name}.self_attn.{part}_proj") for part in "qkv")
        mixed = self.attend(queries, keys, values)
        x = self.op("Add", x, self.linear(mixed, f"{name}.self_attn.out_proj"))
        return self.op("Add", x, self.mlp(self.norm(x, f"{name}.layer_norm2"), f"{name}.mlp"))
