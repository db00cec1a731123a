"""Pointing a traced graph at the stored weights, and making it multiply in 8 bits.

ONNX Runtime's own dynamic quantization gives a whole batch one scale, so a sentence's answer would
depend on its neighbours. Here each row of the input has its own:

    x · Wᵀ ≈ (round(x / s) · Qᵀ) s t,  with s = max |x| / 127 by row, and W = Q t
"""

import json
from pathlib import Path
from typing import Any

import numpy
import onnx
import onnx.parser
from onnx import NodeProto, TensorProto, helper, numpy_helper

from lsgn_srl.archives.weights import SCALE_SUFFIX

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

    def linear(self, node: NodeProto, weight: str, bias: str | None) -> None:
        rows, to_name = node.input[0], node.output[0]
        largest = self.add("ReduceMax", self.add("Abs", rows), axes=[-1], keepdims=1)
        step = self.add("Mul", self.add("Max", largest, "int8/least"), "int8/step")
        product = self.add(
            "MatMulIntegerToFloat",
            self._bytes(rows, step, is_matrix=node.op_type == "Gemm"),
            self.add("Transpose", weight, perm=[1, 0]),
            "int8/one",
            self.add("Reshape", weight + SCALE_SUFFIX, "int8/flat"),
            "int8/zero",
            domain=_RUNTIME,
        )
        if bias is None:
            self.add("Mul", product, step, to_name=to_name)
        else:
            self.add("Add", self.add("Mul", product, step), bias, to_name=to_name)


def _rewritten(
    nodes: list[NodeProto], in_int8: set[str], integer_products: bool
) -> list[NodeProto]:
    """torch writes a linear layer as a Gemm, or as a MatMul with a Transpose of the weight."""
    built = _Builder()
    transposes = {n.output[0]: n.input[0] for n in nodes if n.op_type == "Transpose"}
    for node in nodes:
        first, second, third = [*node.input, None, None, None][:3]
        settings = {item.name: helper.get_attribute_value(item) for item in node.attribute}
        is_plain_gemm = (
            node.op_type == "Gemm" and settings.get("transB") and not settings.get("transA")
        )
        weight = second if is_plain_gemm else transposes.get(second or "")
        if integer_products and weight in in_int8 and (is_plain_gemm or node.op_type == "MatMul"):
            built.linear(node, weight, third)
        elif node.op_type == "Gather" and first in in_int8 and not settings.get("axis"):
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


def link(traced: onnx.ModelProto, stored: Path, *, integer_products: bool) -> onnx.ModelProto:
    tensors = _stored_tensors(stored)
    in_int8 = {name for name, tensor in tensors.items() if tensor.data_type == TensorProto.INT8}
    graph = onnx.GraphProto()
    graph.CopyFrom(traced.graph)

    # From the outputs backward, keep what is needed.
    needed, nodes = {item.name for item in graph.output}, []
    for node in reversed(_rewritten(list(graph.node), in_int8, integer_products)):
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
