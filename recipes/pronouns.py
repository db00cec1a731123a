"""The steps before and after training a model's scorer of pronouns."""

import json
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy

from lsgn_srl.extraction.entities.cast import Actor, Cast
from lsgn_srl.extraction.entities.pronouns import Mention, actors_of, find_mentions, scorer_inputs
from lsgn_srl.io import files, outputs
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.by_code import rules_for
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import sentence_at
from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.sentence import spaced_offsets
from lsgn_srl.structures.trees import head_of


def text_and_offsets(document: dict[str, Any]) -> tuple[str, list[Span]]:
    """Without a text of its own, a document's words are set off by spaces."""
    words = [word for sentence in document["sentences"] for word in sentence]
    offsets = document.get("offsets") or spaced_offsets(words)
    return document.get("text") or " ".join(words), [Span(*offset) for offset in offsets]


def _parse(engine: Engine, sentences: Sequence[Sentence]) -> dict[int, Parsed]:
    readings = engine.read([Example(sentence, wants_vectors=True) for sentence in sentences])
    return {
        index: Parsed(sentence.with_labels(found.frames, found.names), found.tree, found.vectors)
        for index, (sentence, found) in enumerate(zip(sentences, readings, strict=True))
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


def _inputs(parsed: dict[int, Parsed]) -> tuple[list[Mention], list[Actor | None], dict[str, Any]]:
    mentions = find_mentions(parsed)
    actors = actors_of(Cast(parsed, rules_for("en")), mentions)
    return mentions, actors, scorer_inputs(parsed, mentions, actors)


def _of_chains(engine: Engine, document: dict[str, Any]) -> dict[str, Any]:
    """A document with `sentences` of words, and `clusters` of half-open spans over all of them."""
    starts = [0, *accumulate(map(len, document["sentences"]))]
    text, offsets = text_and_offsets(document)
    parsed = _parse(engine, [sentence_at(text, offsets[a:b]) for a, b in pairwise(starts)])
    mentions, _, inputs = _inputs(parsed)
    chains = _chains(document, starts, parsed, mentions)
    own, candidates = chains[inputs["pronouns"]][:, None], inputs["candidates"]
    is_antecedent = (chains[candidates] == own) & (own >= 0) & (candidates >= 0)
    is_right = numpy.column_stack([~is_antecedent.any(1), is_antecedent])
    if "text" not in document:  # LitBank marks few things, so an unmarked pronoun says nothing.
        is_right &= own >= 0
    return inputs | {"is_right": is_right}


def _of_names(engine: Engine, article: dict[str, Any]) -> dict[str, Any]:
    """An article with its `text`, and `mentions` as [start, end, the names that it stands for]."""
    parsed = _parse(engine, engine.splitter.sentences(article["text"]))
    mentions, actors, inputs = _inputs(parsed)
    labelled = {start: frozenset(names) for start, _, names in article["mentions"]}
    offsets = [(parsed[m.sentence].sentence.offsets or ())[m.word] for m in mentions]
    given = [labelled.get(offset.start) for offset in offsets]
    # Only the heads of arguments are labelled. An actor's other mentions have the same names.
    of_actor = {actor: names for actor, names in zip(actors, given, strict=True) if actor and names}
    known = [own or (of_actor.get(a) if a else own) for own, a in zip(given, actors, strict=True)]
    is_right = numpy.zeros((len(inputs["pronouns"]), 1 + inputs["candidates"].shape[1]), bool)
    for row, (pronoun, candidates) in enumerate(
        zip(inputs["pronouns"], inputs["candidates"], strict=True)
    ):
        if wanted := given[pronoun]:
            is_right[row, 1:] = [
                c >= 0 and bool(known[c]) and known[c] <= wanted for c in candidates
            ]
        elif wanted is not None:  # It stands for nobody who is named, so any other will do.
            is_right[row] = [True, *(c >= 0 and not known[c] and not actors[c] for c in candidates)]
    return inputs | {"is_right": is_right}


def write_mentions(engine: Engine, documents: str, folder: Path) -> None:
    """Run a model over JSON lines of either kind, and save the scorer's inputs."""
    for line in files.read_lines(documents):
        if (path := folder / f"{Path(documents).name}.{line.number:04}.npz").exists():
            continue
        document = json.loads(line.text)
        arrays = (_of_chains if "clusters" in document else _of_names)(engine, document)
        if arrays["is_right"].any():
            with outputs.replacing(path) as scratch, open(scratch, "wb") as stream:
                numpy.savez(stream, **arrays)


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
