"""The tagger's raw scores (He et al. 2017, Table 6 and Figure 7), on gold predicates."""

from collections.abc import Iterator, Sequence

import numpy

from lsgn_srl.decoding.tags import TagDecoder
from lsgn_srl.decoding.viterbi import LogProbabilities
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.plugin.backend import torch_of
from lsgn_srl.plugin.models.pipeline import Pipeline
from lsgn_srl.scoring import Scores
from lsgn_srl.scoring.official import ratio
from lsgn_srl.structures import Frame, Sentence, bio
from lsgn_srl.structures.example import Example

_PENALTIES = (0, 0.5, 1, 2, 5, 10, 100)


def _decoder(engine: Engine) -> TagDecoder:
    model = torch_of(engine).model
    return (model.tagger.model if isinstance(model, Pipeline) else model).decoder


def _rows(
    engine: Engine, gold: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Frame, LogProbabilities]]:
    examples = [Example(sentence, predicates=sentence.predicates) for sentence in gold]
    for indices in engine.batches(examples):
        scored = torch_of(engine).score([examples[index] for index in indices])
        tags = scored.tags if isinstance(torch_of(engine).model, Pipeline) else scored
        # An ensemble's scores do not sum to 1 as they are.
        rows = iter(tags.log_probabilities.log_softmax(2).cpu().numpy())
        for sentence in (gold[index] for index in indices):
            for frame in sentence.frames:
                yield sentence, frame, next(rows)[: len(sentence)]


def token_statistics(engine: Engine, gold: Sequence[Sentence]) -> dict[str, float]:
    """Of the likeliest tag at each token. Entropies are in nats."""
    names = _decoder(engine).tags
    tokens = correct = violations = 0
    entropy = entropy_at_violations = 0.0
    for sentence, frame, scores in _rows(engine, gold):
        tags = [names[tag] for tag in scores.argmax(1)]
        entropies, broken = -(numpy.exp(scores) * scores).sum(1), bio.violations(tags)
        tokens += len(tags)
        correct += sum(map(str.__eq__, tags, bio.to_tags(frame, len(sentence))))
        violations += len(broken)
        entropy += float(entropies.sum())
        entropy_at_violations += float(entropies[broken].sum())
    return {
        "token_accuracy": ratio(correct, tokens),
        "bio_violations": violations,
        "bio_violations_per_token": ratio(violations, tokens),
        "entropy": ratio(entropy, tokens),
        "entropy_at_violations": ratio(entropy_at_violations, violations),
    }


def syntax_penalties(engine: Engine, gold: Sequence[Sentence]) -> dict[float, float]:
    """The F1 of A* at each penalty for a span that is no constituent of the gold tree."""
    own = _decoder(engine)
    decoders = {
        penalty: TagDecoder(
            own.roles, method="astar", constraints={"syntax": penalty}, anchor_verb=own.anchor_verb
        )
        for penalty in _PENALTIES
    }
    totals = {penalty: Scores() for penalty in _PENALTIES}
    for sentence, frame, scores in _rows(engine, gold):
        for penalty, decoder in decoders.items():
            totals[penalty].add([frame], [decoder(scores, sentence, frame.predicate)])
    return {penalty: total.overall.f1 for penalty, total in totals.items()}
