"""Pointing a traced graph at the stored weights, and making it multiply in 8 bits.

ONNX Runtime's own dynamic quantization gives a whole batch one scale, so a sentence's answer would
depend on its neighbours. Here each row of the input has its own:

    x · Wᵀ ≈ (round(x / s) · Qᵀ) s t,  with s = max |x| / 127 by row, and W = Q t

A layer that learned the range of its input has one fixed s instead, which takes fewer passes.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import onnx
import onnx.parser
from onnx import NodeProto, TensorProto, helper, numpy_helper

from lsgn_srl.plugin.models.weights import SCALE_SUFFIX

_TYPES = {"F32": TensorProto.FLOAT, "I8": TensorProto.INT8, "I64": TensorProto.INT64}
_CONSTANTS = {
    "int8/one": numpy.float32(1),
    "int8/least": numpy.float32(1e-12),
    "int8/step": numpy.float32(1 / 127),
    "int8/zero": numpy.uint8(128),
    "int8/flat": numpy.array([-1]),
}
# ONNX Runtime's operators beyond the standard.
_RUNTIME = "com.microsoft"
#: By the prefix of a layer's keys, the lowest and the highest input that it has learned to expect.
Ranges = Mapping[str, Sequence[float]]
# The input is there so that nothing is computed ahead of the run.
_PROBE = """
<ir_version: 8, opset_import: ["": 16]>
overflows (uint8 byte) => (bool answer)
<int64[2] shape = {4, 4}, int8[4, 1] weights = {127, 127, 127, 127}, int32 exact = {129540}>
{
    rows = Expand(byte, shape)
    products = MatMulInteger(rows, weights)
    least = ReduceMin<keepdims = 0>(products)
    answer = Less(least, exact)
}
"""


def overflow_probe() -> onnx.ModelProto:
    """Given 255, whether four products of it with 127 add up to less than they should."""
    return onnx.parser.parse_model(_PROBE)


def _stored_tensors(path: Path) -> dict[str, TensorProto]:
    """References to the tensors of a safetensors file, which starts with a JSON table of them."""
    with open(path, "rb") as stream:
        table = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
        data_start = stream.tell()
    tensors = {}
    for name, entry in table.items():
        start, end = entry["data_offsets"]
        tensor = TensorProto(name=name, dims=entry["shape"], data_type=_TYPES[entry["dtype"]])
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": path.name, "offset": data_start + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        tensors[name] = tensor
    return tensors


class _Linear(NamedTuple):
    """The names of a linear layer's tensors in the graph."""

    rows: str
    weight: str
    #: One name or none.
    bias: tuple[str, ...]
    output: str
    is_matrix: bool


def _as_linear(node: NodeProto, makers: Mapping[str, NodeProto]) -> _Linear | None:
    """torch writes one as a Gemm, or as a MatMul with a Transpose of the weight and then an Add."""
    inputs, output = node.input, node.output[0]
    last = makers.get(inputs[-1]) if inputs else None
    settings = {item.name: helper.get_attribute_value(item) for item in node.attribute}
    if node.op_type == "Gemm" and settings.get("transB") and not settings.get("transA"):
        return _Linear(inputs[0], inputs[1], tuple(inputs[2:]), output, is_matrix=True)
    if node.op_type == "MatMul" and last is not None and last.op_type == "Transpose":
        return _Linear(inputs[0], last.input[0], (), output, is_matrix=False)
    if node.op_type == "Add" and last is not None and last.op_type == "MatMul":
        product = _as_linear(last, makers)
        if product and inputs[0] == product.weight.removesuffix("weight") + "bias":
            return product._replace(bias=(inputs[0],), output=output)
    return None


class _Builder:
    """Collects nodes. One that is asked for twice is made once."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self._made: dict[str, str] = {}

    def add(self, operator: str, *inputs: str, to_name: str = "", **attributes: Any) -> str:
        key = repr((operator, inputs, attributes, to_name))
        if key not in self._made:
            self._made[key] = to_name or f"int8/{len(self._made)}"
            self.nodes.append(helper.make_node(operator, inputs, [self._made[key]], **attributes))
        return self._made[key]

    def restored(self, values: str, scales: str, to_name: str = "") -> str:
        as_floats = self.add("Cast", values, to=TensorProto.FLOAT)
        return self.add("Mul", as_floats, scales, to_name=to_name)

    def _bytes(self, rows: str, step: str, is_matrix: bool) -> str:
        """round(x / s), moved up to be unsigned. A matrix takes one pass, and others two."""
        if is_matrix:
            steps = self.add("Reshape", step, "int8/flat")
            zeros = self.add("Expand", "int8/zero", self.add("Shape", steps))
            return self.add("QuantizeLinear", rows, steps, zeros, axis=0)
        scaled = self.add("Mul", rows, self.add("Reciprocal", step))
        return self.add("QuantizeLinear", scaled, "int8/one", "int8/zero")

    def _constant(self, value: numpy.generic) -> str:
        return self.add("Constant", value=numpy_helper.from_array(numpy.array(value)))

    def _product(
        self, rows: str, step: str, zero: str, weight: str, *bias: str, to_name: str = ""
    ) -> str:
        values = self.add("Transpose", weight, perm=[1, 0])
        scales = self.add("Reshape", weight + SCALE_SUFFIX, "int8/flat")
        inputs = rows, values, step, scales, zero, *(("", *bias) if bias else ())
        return self.add("MatMulIntegerToFloat", *inputs, to_name=to_name, domain=_RUNTIME)

    def fixed_linear(self, layer: _Linear, low: float, high: float) -> None:
        size = (high - low) / 255
        step = self._constant(numpy.float32(size))
        zero = self._constant(numpy.uint8(round(-low / size)))
        rows = self.add("QuantizeLinear", layer.rows, step, zero)
        self._product(rows, step, zero, layer.weight, *layer.bias, to_name=layer.output)

    def linear(self, layer: _Linear) -> None:
        rows = layer.rows
        largest = self.add("ReduceMax", self.add("Abs", rows), axes=[-1], keepdims=1)
        step = self.add("Mul", self.add("Max", largest, "int8/least"), "int8/step")
        as_bytes = self._bytes(rows, step, layer.is_matrix)
        product = self._product(as_bytes, "int8/one", "int8/zero", layer.weight)
        if layer.bias:
            self.add("Add", self.add("Mul", product, step), *layer.bias, to_name=layer.output)
        else:
            self.add("Mul", product, step, to_name=layer.output)


def _rewritten(
    nodes: list[NodeProto], in_int8: set[str], ranges: Ranges, integer_products: bool
) -> list[NodeProto]:
    built = _Builder()
    makers = {node.output[0]: node for node in nodes}
    layers = [_as_linear(node, makers) if integer_products else None for node in nodes]
    for node, layer in zip(nodes, layers, strict=True):
        picks_rows = node.op_type == "Gather" and not any(item.i for item in node.attribute)
        if layer is not None and layer.weight in in_int8:
            low, high = ranges.get(layer.weight.removesuffix("weight"), (0, 0))
            if low < high:
                built.fixed_linear(layer, low, high)
            else:
                built.linear(layer)
        elif picks_rows and node.input[0] in in_int8:
            values, scales = (
                built.add("Gather", node.input[0] + end, node.input[1])
                for end in ("", SCALE_SUFFIX)
            )
            built.restored(values, scales, node.output[0])
        else:
            inputs = [
                built.restored(n, n + SCALE_SUFFIX) if n in in_int8 else n for n in node.input
            ]
            node.input[:] = inputs
            built.nodes.append(node)
    return built.nodes


def link(
    traced: onnx.ModelProto, stored: Path, ranges: Ranges, *, integer_products: bool
) -> onnx.ModelProto:
    tensors = _stored_tensors(stored)
    in_int8 = {name for name, tensor in tensors.items() if tensor.data_type == TensorProto.INT8}
    graph = onnx.GraphProto()
    graph.CopyFrom(traced.graph)

    # From the outputs backward, keep what is needed.
    needed, nodes = {item.name for item in graph.output}, []
    for node in reversed(_rewritten(list(graph.node), in_int8, ranges, integer_products)):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.append(node)
    tensors |= {
        name: numpy_helper.from_array(numpy.array(v), name) for name, v in _CONSTANTS.items()
    }
    linked = helper.make_graph(
        nodes[::-1],
        "span_graph",
        [item for item in graph.input if item.name in needed and item.name not in tensors],
        graph.output,
        [tensor for name, tensor in tensors.items() if name in needed],
    )
    opsets = [*traced.opset_import, helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(linked, opset_imports=opsets, ir_version=traced.ir_version)
