"""The figures of a model card that `lsgn-srl analyze` does not give."""

import argparse
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lsgn_srl import Frame, Sentence, formats
from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.scoring import score
from lsgn_srl.scoring.official import CORRECT, judge
from lsgn_srl.structures import trees
from lsgn_srl.structures.syntax import word_class

Pairs = Sequence[tuple[Sentence, Sentence]]
_LENGTHS = {
    "up to 10": range(11),
    "11 to 20": range(11, 21),
    "21 to 30": range(21, 31),
    "over 30": range(31, 10**6),
}


def _share(name: str, outcomes: Iterable[bool]) -> None:
    counts = Counter(outcomes)
    print(
        f"{name}: {counts[True]} of {counts.total()}, {counts[True] / max(1, counts.total()):.1%}"
    )


def _f1(name: str, pairs: Pairs) -> None:
    counts = score((gold for gold, _ in pairs), (found for _, found in pairs)).overall
    rates = f"P {counts.precision:.1%}, R {counts.recall:.1%}, F1 {counts.f1:.2%}"
    print(f"{name}: {rates}, of {counts.correct + counts.missed}")


def _kept(sentence: Sentence, indices: Iterable[int]) -> Sentence:
    wanted = set(indices)
    return replace(sentence, frames=tuple(f for f in sentence.frames if f.predicate in wanted))


def _annotated(gold: Sentence) -> list[int]:
    """A corpus of verbs says nothing of other predicates, but for the few that it has."""
    return [i for i in range(len(gold)) if i in gold.predicates or word_class(gold, i) == "verb"]


def _arguments(pairs: Pairs) -> None:
    _f1("arguments", pairs)
    _f1("at verbs and gold predicates", [(g, _kept(p, _annotated(g))) for g, p in pairs])
    _f1("at gold predicates", [(g, _kept(p, g.predicates)) for g, p in pairs])
    for name in ("verb", "noun", "adjective"):
        places = [[i for i in range(len(g)) if word_class(g, i) == name] for g, _ in pairs]
        _f1(
            f"of {name}s",
            [(_kept(g, i), _kept(p, i)) for (g, p), i in zip(pairs, places, strict=True)],
        )
    for name, lengths in _LENGTHS.items():
        _f1(f"in sentences of {name} tokens", [pair for pair in pairs if len(pair[0]) in lengths])


def _frames(pairs: Pairs, train: Sequence[Sentence]) -> None:
    seen: dict[str, Counter[str | None]] = defaultdict(Counter)
    for sentence in train:
        for frame in sentence.frames:
            seen[sentence.words[frame.predicate].lower()][frame.roleset] += 1
    trained = {roleset for counts in seen.values() for roleset in counts}
    matched = [
        (g, f, {o.predicate: o for o in p.frames}.get(f.predicate))
        for g, p in pairs
        for f in g.frames
    ]
    found = [(s, one, two) for s, one, two in matched if two]

    def commonest(sentence: Sentence, frame: Frame) -> str | None:
        word = sentence.words[frame.predicate].lower()
        return seen[word].most_common(1)[0][0] if word in seen else f"{word}.01"

    _share("predicates found", (two is not None for _, _, two in matched))
    _share("senses right", (one.roleset == two.roleset for _, one, two in found))
    _share(
        "by each word's commonest sense", (one.roleset == commonest(s, one) for s, one, _ in found)
    )
    _share(
        "senses right that train lacks",
        (a.roleset == b.roleset for _, a, b in found if a.roleset not in trained),
    )
    answered = [frame.roleset for _, predicted in pairs for frame in predicted.frames]
    _share(
        "answered senses that exist", (name in trained or name in inventory() for name in answered)
    )
    _share("pos right", (two.pos == word_class(s, one.predicate) for s, one, two in found))
    wide_verbs = [
        (v, two)
        for _, one, two in matched
        for v in one.verb
        if v.role == "V" and v.end - v.start > 1
    ]
    _share(
        "multi-token V exact", (two is not None and verb in two.verb for verb, two in wide_verbs)
    )
    verdicts = [item for _, one, two in matched for item in judge(one, two) if not item[1].excess]
    _share(
        "arguments over 30 tokens found",
        (v is CORRECT for a, v in verdicts if any(e - s > 30 for s, e in a.spans)),
    )


def _heads(pairs: Pairs, treebank: Sequence[Sentence]) -> None:
    outcomes = []
    for (gold, found), tree in zip(pairs, treebank, strict=True):
        parents = trees.parents_of(tree) or []
        right = {(f.predicate, argument) for f in gold.frames for argument in f.arguments}
        for predicate, a in ((f.predicate, a) for f in found.frames for a in f.arguments):
            roots = [word for word in range(*a.span) if not a.span.covers(parents[word])]
            if (predicate, a) in right and a.end - a.start > 1 and len(roots) == 1:
                outcomes.append(a.head == roots[0])
    _share("heads right, in right arguments of several words that have one root", outcomes)


def _happened(pairs: Pairs, treebank: Sequence[Sentence]) -> None:
    rated, answered = 0, []
    for (_, found), tree in zip(pairs, treebank, strict=True):
        chances = {frame.predicate: frame.happened for frame in found.frames}
        for word, cell in enumerate(tree.layers.get(trees.RATINGS, ())):
            rated += cell != trees.BLANK
            if cell != trees.BLANK and chances.get(word) is not None:
                answered.append((float(cell), chances[word]))
    correlation = statistics.correlation(*zip(*answered, strict=True))
    print(f"happened: Pearson's r {correlation:.3f}, on {len(answered)} of {rated} rated verbs")
    clear = [(rating > 0) == (chance > 0.5) for rating, chance in answered if abs(rating) > 0.75]
    _share("happened right, where the rating is beyond 0.75 either way", clear)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.frames", description=__doc__
    )
    for name in ("train", "gold", "predictions"):
        parser.add_argument(name)
    parser.add_argument("--trees", help="the gold sentences' trees and ratings, as CoNLL-U")
    options = parser.parse_args()
    pairs = list(zip(formats.read(options.gold), formats.read(options.predictions), strict=True))
    _arguments(pairs)
    _frames(pairs, list(formats.read(options.train)))
    if options.trees:
        treebank = list(read_sentences(options.trees, "conllu", "utf-8"))
        _heads(pairs, treebank)
        if any(frame.happened is not None for _, answer in pairs for frame in answer.frames):
            _happened(pairs, treebank)


if __name__ == "__main__":
    main()
