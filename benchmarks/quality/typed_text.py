"""What splitting sentences costs: F1 on documents as they were typed, and on their gold sentences.

Each JSON line has a `text`, its `sentences` as [start, end], and its `arguments` as
[the predicate's start, role, start, end]. All count characters.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from typing import Any

import lsgn_srl
from lsgn_srl import Sentence
from lsgn_srl.io import files
from lsgn_srl.structures import roles

Edge = tuple[int, str, int, int]


def _edges(sentences: Iterable[Sentence], shift: int = 0) -> Iterator[Edge]:
    for sentence in sentences:
        assert sentence.offsets is not None
        starts = [shift + offset.start for offset in sentence.offsets]
        ends = [shift + offset.end for offset in sentence.offsets]
        for frame in sentence.frames:
            for item in frame.arguments:
                yield starts[frame.predicate], item.role, starts[item.start], ends[item.end - 1]


def _f1(gold: list[set[Any]], found: list[set[Any]]) -> float:
    correct = sum(len(one & two) for one, two in zip(gold, found, strict=True))
    return 200 * correct / sum(map(len, gold + found))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.typed_text", description=__doc__
    )
    parser.add_argument("documents")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    engine = lsgn_srl.load(options.model).engine

    def label(field: str, texts: list[str]) -> list[list[Sentence]]:
        return [found for _, found in engine.run(engine.job({field: text}) for text in texts)]

    gold, typed, presplit, gold_ends, found_ends = [], [], [], [], []
    for line in files.read_lines(options.documents):
        document = json.loads(line.text)
        text, spans = document["text"], document["sentences"]
        gold.append({tuple(edge) for edge in document["arguments"] if not roles.is_verb(edge[1])})
        [sentences] = label("text", [text])
        typed.append(set(_edges(sentences)))
        gold_ends.append({end for _, end in spans[:-1]})
        found_ends.append({sentence.offsets[-1].end for sentence in sentences[:-1]})
        answers = zip(spans, label("sentence", [text[a:b] for a, b in spans]), strict=True)
        presplit.append({edge for (start, _), found in answers for edge in _edges(found, start)})
    print(f"as typed: F1 {_f1(gold, typed):.2f}; on gold sentences: {_f1(gold, presplit):.2f}")
    print(f"sentence ends, but for each document's last: F1 {_f1(gold_ends, found_ends):.2f}")


if __name__ == "__main__":
    main()
