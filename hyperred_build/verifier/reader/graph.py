"""The reader as an ONNX graph with int8 weights, written straight from the base model's and the adapter's arrays.

It is DeBERTa's encoder (He et al., 2021) for one claim at a time. That needs no padding, and each claim has its own
scale of activations, so its result depends on no other claim. It is quicker than an export from torch in two ways: it
scores only the relative positions that the claim has, and its last layer works out only the first piece.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from hyperred_build.verifier.reader.base import EPSILON, HEAD_SIZE, position_rows
from hyperred_build.verifier.reader.pieces import MOST_PIECES

Arrays = Mapping[str, NDArray[Any]]

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_SCALE = 1 / math.sqrt(3 * HEAD_SIZE)
_END = np.iinfo(np.int64).max


def encoder_graph(base: Arrays, adapter: Arrays) -> ModelProto:
    """Return a model from `embeddings`, (pieces, width), to `pooled`, (1, width)."""
    return _Encoder(base, adapter).model()


def probe_graph() -> ModelProto:
    """Return a model that gives the mean of each row of `rows`, (any, 64), with the greatest products that int8 has."""
    graph = _OnnxGraph()
    weights = np.full((64, 64), 127, np.int8)
    graph.add("DynamicQuantizeMatMul", "rows", weights, np.float32(1 / (127 * 64)), domain=_RUNTIME)
    return graph.finished("rows", "means")


class _OnnxGraph:
    """A graph being written. A node's inputs are the names of earlier outputs, or arrays, which become constants."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        output = f"node {len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def finished(self, input_name: str, output_name: str) -> ModelProto:
        """Return the model from one matrix to the output of the last node."""
        self.nodes[-1].output[0] = output_name
        given = helper.make_tensor_value_info(input_name, TensorProto.FLOAT, [None, None])
        returned = helper.make_tensor_value_info(output_name, TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self.nodes, "reader", [given], [returned], self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant {len(self.constants)}"))
        return self.constants[-1].name


class _Encoder(_OnnxGraph):
    def __init__(self, base: Arrays, adapter: Arrays) -> None:
        super().__init__()
        self.base, self.adapter = base, adapter
        rows = base["deberta.encoder.rel_embeddings.weight"][position_rows(np.arange(-MOST_PIECES, MOST_PIECES + 1))]
        rows = (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + EPSILON)
        self.positions = rows * base["deberta.encoder.LayerNorm.weight"] + base["deberta.encoder.LayerNorm.bias"]
        self.width = rows.shape[1]
        self.heads = self.width // HEAD_SIZE
        self.length = self.add("Shape", "embeddings", end=1)

    def model(self) -> ModelProto:
        depth = sum(name.endswith("intermediate.dense.weight") for name in self.base)
        states = self._norm("embeddings", "deberta.embeddings")
        for number in range(depth):
            states = self._layer(states, f"deberta.encoder.layer.{number}", first_only=number == depth - 1)
        weight, bias = self._merged("pooler.dense")
        self.add("Gelu", self.add("Gemm", states, weight, bias), domain=_RUNTIME)
        return self.finished("embeddings", "pooled")

    def _layer(self, states: str, name: str, *, first_only: bool) -> str:
        attended = self._attention(states, f"{name}.attention.self")
        if first_only:
            states, attended = self.add("Slice", states, [0], [1], [0]), self.add("Slice", attended, [0], [1], [0])
        mixed = self._linear(attended, f"{name}.attention.output.dense")
        states = self._norm(self.add("Add", states, mixed), f"{name}.attention.output")
        wide = self.add("Gelu", self._linear(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._norm(self.add("Add", states, self._linear(wide, f"{name}.output.dense")), f"{name}.output")

    def _attention(self, states: str, name: str) -> str:
        """Add the scores of content to content, content to position and position to content: the paper's equation 4."""
        query, key, value = (
            self._by_head(self._linear(states, f"{name}.{part}_proj")) for part in ("query", "key", "value")
        )
        to_position = self._by_distance(query, self._projected_positions(f"{name}.key_proj")[::-1])
        from_position = self._by_distance(key, self._projected_positions(f"{name}.query_proj"))
        scores = self.add("FusedMatMul", query, key, transB=1, alpha=_SCALE, domain=_RUNTIME)
        scores = self.add("Sum", scores, to_position, self.add("Transpose", from_position, perm=[0, 2, 1]))
        attended = self.add("MatMul", self.add("Softmax", scores), value)
        return self.add("Reshape", self.add("Transpose", attended, perm=[1, 0, 2]), [-1, self.width])

    def _by_head(self, states: str) -> str:
        return self.add("Transpose", self.add("Reshape", states, [-1, self.heads, HEAD_SIZE]), perm=[1, 0, 2])

    def _projected_positions(self, name: str) -> NDArray[np.float32]:
        weight, bias = self._merged(name)
        return np.asarray((self.positions @ weight + bias) * _SCALE, np.float32)

    def _by_distance(self, states: str, table: NDArray[np.float32]) -> str:
        """Return, (heads, pieces, pieces), the product of each piece i with the table's row j - i from its middle.

        Each piece is multiplied by all the rows within reach. Cutting the result into rows that are one shorter then
        shifts each row by one more place than the last.
        """
        by_head = table.reshape(-1, self.heads, HEAD_SIZE).transpose(1, 2, 0)
        first, last = self.add("Sub", [MOST_PIECES], self.length), self.add("Add", [MOST_PIECES + 1], self.length)
        products = self.add("MatMul", states, self.add("Slice", by_head, first, last, [2]))
        shifted = self.add("Slice", self.add("Reshape", products, [self.heads, -1]), self.length, [_END], [1])
        rows = self.add("Reshape", shifted, self.add("Concat", [self.heads], self.length, [-1], axis=0))
        return self.add("Slice", rows, [0], self.length, [2])

    def _linear(self, states: str, name: str) -> str:
        weight, bias = self._merged(name)
        scales = np.abs(weight).max(0) / 127
        rounded = np.round(weight / scales).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", states, rounded, scales, "", bias, domain=_RUNTIME)

    def _norm(self, states: str, name: str) -> str:
        weight, bias = self.base[f"{name}.LayerNorm.weight"], self.base[f"{name}.LayerNorm.bias"]
        return self.add("LayerNormalization", states, weight, bias, epsilon=EPSILON)

    def _merged(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return a linear layer's weight, (inputs, outputs), with the adapter added, and its bias."""
        change = self.adapter[f"{name}.up"].astype(np.float32) @ self.adapter[f"{name}.down"].astype(np.float32)
        return (self.base[f"{name}.weight"] + change).T, self.base[f"{name}.bias"]
