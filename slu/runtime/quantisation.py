"""8-bit weights and products for the large matrices of an ONNX model.

Each row of activations has its own scale. ONNX Runtime's `quantize_dynamic` has one for a whole
batch, which errs several times as much, and makes a sentence's answer depend on its neighbours.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Quantising may cost this many points of F1, or of word error rate.
MOST_COST = 0.2

# Smaller matrices gain nothing, and among them are the mel filters, which need their range.
_SMALLEST = 1 << 16
_RUNTIME = "com.microsoft"


def is_costly(losses: Sequence[float]) -> bool:
    """Tell from what each example lost, in points, whether the mean is surely over the limit."""
    if len(losses) < 2:
        return False
    return bool(np.mean(losses) - np.std(losses, ddof=1) / np.sqrt(len(losses)) > MOST_COST)


def _rounded(matrix: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / 127
    return np.rint(matrix / scales).astype(np.int8), scales


def _is_pointwise(node: onnx.NodeProto, shape: Sequence[int]) -> bool:
    usual = {"group": 1, "strides": [1], "pads": [0, 0]}
    given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    return list(shape[2:]) == [1] and all(given.get(k, v) == v for k, v in usual.items())


class _Rewriter:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._names = (f"quantised{number}" for number in count())
        self._rows: dict[str, tuple[str, str]] = {}

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return str(self.constants[-1].name)

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [next(self._names)], **attributes))
        return str(self.nodes[-1].output[0])

    def product(self, rows: str, matrix: np.ndarray) -> str:
        step, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        if rows not in self._rows:
            peak = self.node("ReduceMax", self.node("Abs", rows), self.constant([-1]))
            peak = self.node("Max", peak, self.constant(np.float32(1e-12)))
            scaled = self.node("Mul", rows, self.node("Reciprocal", peak))
            self._rows[rows] = self.node("QuantizeLinear", scaled, step, zero), peak
        (rounded, peak), (weights, scales) = self._rows[rows], _rounded(matrix, 0)
        inputs = rounded, self.constant(weights), step, self.constant(scales[0]), zero
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=_RUNTIME), peak)

    def lookup(self, table: np.ndarray, indices: str) -> str:
        rows, scales = (self.node("Gather", self.constant(x), indices) for x in _rounded(table, 1))
        return self.node("Mul", self.node("Cast", rows, to=onnx.TensorProto.FLOAT), scales)

    def convolution(self, signal: str, kernel: np.ndarray, bias: Sequence[str]) -> str:
        rows = self.product(self.node("Transpose", signal, perm=[0, 2, 1]), kernel[:, :, 0].T)
        rows = self.node("Add", rows, *bias) if bias else rows
        return self.node("Transpose", rows, perm=[0, 2, 1])


def quantise(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return the model with its products, embeddings and pointwise convolutions in 8 bits."""
    graph, new = model.graph, _Rewriter()
    large = {
        each.name: each
        for each in graph.initializer
        if each.data_type == onnx.TensorProto.FLOAT and np.prod(each.dims) >= _SMALLEST
    }
    for node in graph.node:
        first, second, *rest = [*node.input, "", ""][: max(2, len(node.input))]
        weight = large.get(first if node.op_type == "Gather" else second)
        shape = weight.dims if weight else ()
        if weight and node.op_type == "MatMul" and len(shape) == 2:
            new.product(first, numpy_helper.to_array(weight))
        elif weight and node.op_type == "Conv" and _is_pointwise(node, shape):
            new.convolution(first, numpy_helper.to_array(weight), rest)
        elif weight and node.op_type == "Gather" and len(shape) == 2 and _takes_rows(node):
            new.lookup(numpy_helper.to_array(weight), second)
        else:
            new.nodes.append(node)
            continue
        new.nodes[-1].output[0] = node.output[0]
    used = {name for node in new.nodes for name in node.input}
    kept = [each for each in graph.initializer if each.name in used or each.name not in large]
    return helper.make_model(
        helper.make_graph(new.nodes, graph.name, graph.input, graph.output, kept + new.constants),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, helper.make_opsetid(_RUNTIME, 1)],
    )


def _takes_rows(node: onnx.NodeProto) -> bool:
    return not any(each.i for each in node.attribute)
