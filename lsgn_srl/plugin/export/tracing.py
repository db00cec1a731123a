"""The span graph's network, from word pieces to what the decoder reads, as an ONNX graph."""

import inspect
import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from lsgn_srl.decoding.span_graph.inputs import Arrays
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.models.span_graph.tensors import GraphInputs, summarise

# The newest that the torch of AllenNLP's own pins can write.
_OPSET = 16
_PREFIX = "model."


class _Whole(nn.Module):
    def __init__(self, model: SpanGraph, names: Sequence[str]) -> None:
        super().__init__()
        self.model, self._names = model, names

    def by_name(self, *tensors: Tensor) -> dict[str, Tensor]:
        given = dict(zip(self._names, tensors, strict=True))
        words = {
            "pieces": given.pop("pieces"),
            "owners": given.pop("owners"),
            "mask": given["mask"],
        }
        [(child, _)] = self.model.text_field_embedder.named_children()
        tokens: Any = {child.removeprefix("token_embedder_"): words}
        scores = self.model.score_tensors(tokens, GraphInputs(**given, fields={}))
        return summarise(scores, given["least_role"], self.model.settings.columns)

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.by_name(*tensors).values())


@torch.no_grad()
def traced(
    module: nn.Module, sample: Arrays, output_ranks: Mapping[str, int], *, with_weights: bool
) -> onnx.ModelProto:
    """A graph whose inputs and outputs can have any size."""
    ranks = {**{name: array.ndim for name, array in sample.items()}, **output_ranks}
    # Newer torch has a second exporter, which cannot follow sizes that depend on values.
    tracer = (
        {"dynamo": False} if "dynamo" in inspect.signature(torch.onnx.export).parameters else {}
    )
    written = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The caller checks the graph on a batch of other sizes.
        torch.onnx.export(
            module.eval(),
            tuple(map(torch.from_numpy, sample.values())),
            written,  # type: ignore[arg-type]
            export_params=with_weights,
            do_constant_folding=False,
            opset_version=_OPSET,
            input_names=list(sample),
            output_names=list(output_ranks),
            dynamic_axes={name: list(range(rank)) for name, rank in ranks.items()},
            **tracer,  # type: ignore[arg-type]
        )
    graph = onnx.load_from_string(written.getvalue())
    for node in graph.graph.node:
        node.doc_string = ""  # Older torch puts the paths of our source files there.
    return graph


@torch.no_grad()
def outputs_of(model: SpanGraph, inputs: Arrays) -> dict[str, Tensor]:
    """What the graph is to give for these inputs."""
    return _Whole(model, list(inputs)).eval().by_name(*map(torch.from_numpy, inputs.values()))


@torch.no_grad()
def trace(model: SpanGraph, sample: Arrays) -> onnx.ModelProto:
    """The weights are further inputs of the graph, under their names in the state dict."""
    ranks = {name: found.ndim for name, found in outputs_of(model, sample).items()}
    graph = traced(_Whole(model, list(sample)), sample, ranks, with_weights=False)
    for item in graph.graph.input:
        item.name = item.name.removeprefix(_PREFIX)
    for node in graph.graph.node:
        node.input[:] = [name.removeprefix(_PREFIX) for name in node.input]
    return graph
