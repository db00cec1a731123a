"""What each part of a span graph adds, by switching it off in the trained model.

The network runs once, and its scores are decoded in several ways. Nothing is trained again, so this
is not what a model that never had the part would score.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import lsgn_srl
from lsgn_srl import Frame, Sentence, formats
from lsgn_srl.decoding.span_graph.decoder import decode_graph
from lsgn_srl.decoding.span_graph.inputs import GraphSettings
from lsgn_srl.plugin.backend import torch_of
from lsgn_srl.plugin.models.span_graph.network import GraphScores, summarise
from lsgn_srl.plugin.modules.roleset_head import IMPOSSIBLE
from lsgn_srl.scoring import score
from lsgn_srl.structures.example import Example

_OTHER_SETTINGS = [
    {"unique_core_roles": False},
    *({"null_score": value} for value in (0.0, 1.0)),
    *({"unseen_roleset_bonus": value} for value in (0.0, 2.0)),
]


def _with_trained_rolesets_only(
    settings: GraphSettings, scores: GraphScores, batch: Sequence[Example]
) -> GraphScores:
    sense_scores = scores.sense_scores[-1].clone()  # (batch, predicate slots, options)
    for row, slot in scores.predicates.mask.nonzero().tolist():
        index = int(scores.predicates.indices[row, slot])
        for option, name in enumerate(settings.senses.names(batch[row].sentence.words, index)):
            if name not in settings.trained_rolesets:
                sense_scores[row, slot, option] = IMPOSSIBLE
    return scores._replace(sense_scores=[sense_scores])


def _variants(
    settings: GraphSettings, scores: GraphScores, batch: Sequence[Example]
) -> Iterator[tuple[str, GraphSettings, GraphScores]]:
    yield "whole", settings, scores
    first_pass = {"role_scores": scores.role_scores[:1], "sense_scores": scores.sense_scores[:1]}
    yield "without the second pass", settings, scores._replace(**first_pass)

    widths = scores.argument_spans.last - scores.argument_spans.first + 1  # (batch, slots)
    narrow = scores.role_scores[-1].masked_fill((widths > 30)[:, None, :, None], IMPOSSIBLE)
    yield "without spans over 30 tokens", settings, scores._replace(role_scores=[narrow])

    yield (
        "with train's rolesets first",
        settings,
        _with_trained_rolesets_only(settings, scores, batch),
    )

    unlimited = replace(settings, propbank=False)
    vars(unlimited)["senses"] = settings.senses  # The cached choice of rolesets stays PropBank's.
    yield "without the roleset's limit on roles", unlimited, scores
    for changes in _OTHER_SETTINGS:
        changed = replace(settings, **changes)
        vars(changed)["senses"] = settings.senses
        yield f"with {changes}", changed, scores


def _sense_accuracy(gold: Sequence[Sentence], found: Sequence[Sequence[Frame]]) -> float:
    verdicts = [
        one.roleset == two.roleset
        for sentence, frames in zip(gold, found, strict=True)
        for one in sentence.frames
        for two in frames
        if one.predicate == two.predicate
    ]
    return sum(verdicts) / len(verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.ablation", description=__doc__
    )
    parser.add_argument("gold")
    parser.add_argument("--model", default="accurate")
    options = parser.parse_args()
    engine = lsgn_srl.load(options.model, backend="torch").engine
    backend = torch_of(engine)
    examples = [Example(sentence) for sentence in formats.read(options.gold)]

    gold: list[Sentence] = []
    results: dict[str, list[Sequence[Frame]]] = defaultdict(list)
    for indices in engine.batches(examples):
        batch = [examples[index] for index in indices]
        gold += [example.sentence for example in batch]
        whole = backend.score(batch).scores
        for name, settings, scores in _variants(backend.model.settings, whole, batch):
            outputs = {k: v.numpy() for k, v in summarise(scores, settings.null_score).items()}
            results[name] += [found.frames for found in decode_graph(settings, outputs, batch)]
    for name, found in results.items():
        predicted = [replace(s, frames=tuple(f)) for s, f in zip(gold, found, strict=True)]
        f1 = score(gold, predicted).overall.f1
        print(f"{name}: F1 {f1:.2%}, senses {_sense_accuracy(gold, found):.2%}")


if __name__ == "__main__":
    main()
