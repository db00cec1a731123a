"""The steps before and after training a model's scorer of pronouns."""

import json
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy

from lsgn_srl.extraction.entities.pronouns import Mention, find_mentions, scorer_inputs
from lsgn_srl.io import files, outputs
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import sentence_at
from lsgn_srl.structures import Span
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.sentence import spaced_offsets
from lsgn_srl.structures.trees import head_of


def text_and_offsets(document: dict[str, Any]) -> tuple[str, list[Span]]:
    """Without a text of its own, a document's words are set off by spaces."""
    words = [word for sentence in document["sentences"] for word in sentence]
    offsets = document.get("offsets") or spaced_offsets(words)
    return document.get("text") or " ".join(words), [Span(*offset) for offset in offsets]


def _parse(engine: Engine, document: dict[str, Any], starts: list[int]) -> dict[int, Parsed]:
    text, offsets = text_and_offsets(document)
    sentences = [sentence_at(text, offsets[start:end]) for start, end in pairwise(starts)]
    readings = engine.read([Example(sentence, wants_vectors=True) for sentence in sentences])
    pairs = enumerate(zip(sentences, readings, strict=True))
    return {
        index: Parsed(sentence, found.tree, found.vectors) for index, (sentence, found) in pairs
    }


def _chains(
    document: dict[str, Any], starts: list[int], parsed: dict[int, Parsed], mentions: list[Mention]
) -> numpy.ndarray:
    """Each mention's chain, or -1. A gold span stands for its head, and the narrowest one wins."""
    chain_of = {}
    spans = [(b - a, a, n) for n, cluster in enumerate(document["clusters"]) for a, b in cluster]
    for width, start, number in sorted(spans, reverse=True):
        index = int(numpy.searchsorted(starts, start, side="right")) - 1
        first, end = start - starts[index], min(start + width, starts[index + 1]) - starts[index]
        chain_of[index, head_of(first, end, parsed[index].tree)] = number
    return numpy.array([chain_of.get(mention[:2], -1) for mention in mentions])


def write_mentions(engine: Engine, documents: str, folder: Path) -> None:
    """Run a model over documents with coreference chains, and save the scorer's inputs.

    Each JSON line has `sentences` of words, and `clusters` of half-open spans over all of them.
    """
    for line in files.read_lines(documents):
        if (path := folder / f"{line.number:04}.npz").exists():
            continue
        document = json.loads(line.text)
        starts = [0, *accumulate(map(len, document["sentences"]))]
        parsed = _parse(engine, document, starts)
        mentions = find_mentions(parsed)
        inputs = scorer_inputs(parsed, mentions)
        chains = _chains(document, starts, parsed, mentions)
        own, candidates = chains[inputs["pronouns"]][:, None], inputs["candidates"]
        is_antecedent = (chains[candidates] == own) & (own >= 0) & (candidates >= 0)
        is_right = numpy.column_stack([~is_antecedent.any(1), is_antecedent])
        if "text" not in document:  # LitBank marks few things, so an unmarked pronoun says nothing.
            is_right &= own >= 0
        if is_right.any():
            with outputs.replacing(path) as scratch, open(scratch, "wb") as stream:
                numpy.savez(stream, is_right=is_right, **inputs)


def export(archive: Path, mentions: Path, output: Path) -> None:
    """Write a trained scorer as the file that goes into its model's folder."""
    import torch
    from allennlp.models import load_archive

    from lsgn_srl.plugin.export.tracing import traced

    class Probabilities(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.scorer = load_archive(archive).model

        def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
            return self.scorer.log_probabilities(*inputs)[:, 1:].exp()

    with numpy.load(min(mentions.glob("*.npz"))) as arrays:
        sample = {name: arrays[name] for name in arrays if name != "is_right"}
    graph = traced(Probabilities(), sample, {"probabilities": 2}, with_weights=True)
    with outputs.replacing(output) as scratch:
        scratch.write_bytes(graph.SerializeToString())
