"""Agreement with Universal Propositions' automatic roles, and heads against UD's trees.

Each JSON line has a `text`, UD's `words` and `heads`, and `frames` whose `roles` are [role, head].
At the verbs that a file marks, an ARG0 or ARG1 is right if it holds the marked head.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import Any

import lsgn_srl
from lsgn_srl import Sentence, Span
from lsgn_srl.io import files
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.sentence import spaced_offsets

_ROLES = ("ARG0", "ARG1")
#: An argument: its predicate's characters, its role, and its own characters.
Edge = tuple[Span, str, Span]


def _edges(sentences: Sequence[Sentence]) -> Iterator[Edge]:
    for sentence in sentences:
        offsets = sentence.offsets or spaced_offsets(sentence.words)
        for frame in sentence.frames:
            for item in (item for item in frame.arguments if item.role in _ROLES):
                span = Span(offsets[item.start].start, offsets[item.end - 1].end)
                yield offsets[frame.predicate], item.role, span


def _places(record: dict[str, Any]) -> list[int]:
    """Where each word starts in the text. The "el" of "del" is found by its letters."""
    spaced, text = " ".join(record["words"]), record["text"]
    blocks = SequenceMatcher(None, spaced, text, autojunk=False).get_matching_blocks()
    return [
        next(b + max(0, start - a) for a, b, size in blocks if start < a + size or not size)
        for start, _ in spaced_offsets(record["words"])
    ]


def _count(record: dict[str, Any], places: Sequence[int], edges: list[Edge]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for frame in record["frames"]:
        gold = [(role, places[head]) for role, head in frame["roles"] if role in _ROLES]
        found = [edge[1:] for edge in edges if edge[0].covers(places[frame["predicate"]])]
        right = sum(any(role == r and span.covers(at) for r, at in gold) for role, span in found)
        counts.update(right=right, all=len(gold) + len(found))
    return counts


def _heads(record: dict[str, Any], sentence: Sentence) -> Iterator[bool]:
    for item in (item for frame in sentence.frames for item in frame.arguments):
        roots = [w for w in range(*item.span) if not item.span.covers(record["heads"][w])]
        if item.end - item.start > 1 and len(roots) == 1:
            yield item.head == roots[0]


def _measure(engine: Engine, records: list[dict[str, Any]], as_typed: bool) -> str:
    counts: Counter[str] = Counter()
    if as_typed:
        answered = engine.run(engine.job({"text": record["text"]}) for record in records)
        for record, (_, sentences) in zip(records, answered, strict=True):
            counts += _count(record, _places(record), list(_edges(sentences)))
        return f"from its text F1 {200 * counts['right'] / counts['all']:.1f}"
    sentences = engine.label([Example(Sentence(tuple(record["words"]))) for record in records])
    heads = []
    for record, sentence in zip(records, sentences, strict=True):
        starts = [start for start, _ in spaced_offsets(sentence.words)]
        counts += _count(record, starts, list(_edges([sentence])))
        heads += _heads(record, sentence)
    return f"F1 {200 * counts['right'] / counts['all']:.1f}, heads {sum(heads) / len(heads):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.languages", description=__doc__
    )
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--precision")
    parser.add_argument("--sentences", type=int, default=400, help="the first of each file")
    parser.add_argument("--typed", action="store_true", help="from the text, not from UD's words")
    options = parser.parse_args()
    engine = lsgn_srl.load(options.model, precision=options.precision, threads=1).engine
    for path in options.files:
        lines = islice(files.read_lines(path), options.sentences)
        records = [json.loads(line.text) for line in lines]
        print(f"{path.name}: {_measure(engine, records, options.typed)}", flush=True)


if __name__ == "__main__":
    main()
