"""What `extract --min-score` buys: the precision and the recall of rows at each threshold.

A row is right if the gold frames give the same predicate the same text in the same roles.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lsgn_srl import formats
from lsgn_srl.extraction.events.event import COLUMNS
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures.sentence import spaced_offsets

_COMPARED = {
    "events": "ARG0 ARG1 ARG2 ARG3 ARG4 time location manner cause purpose".split(),
    "arguments": ["role", "start", "end"],
}


def _rows(path: str, kind: str) -> Iterator[tuple[Any, float]]:
    for index, sentence in enumerate(formats.read(path)):
        spaced = replace(sentence, offsets=spaced_offsets(sentence.words))
        for row in RowMaker(kind)(Passage.alone(Parsed(spaced), "en")):
            yield (index, row["predicate_start"], *map(row.get, _COMPARED[kind])), row["score"]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.thresholds", description=__doc__
    )
    parser.add_argument("gold")
    parser.add_argument("predictions")
    options = parser.parse_args()
    for kind in COLUMNS:
        gold, found = dict(_rows(options.gold, kind)), dict(_rows(options.predictions, kind))
        for threshold in (0, 0.7, 0.9, 0.99, 0.999):
            kept = {key for key, score in found.items() if score >= threshold}
            right = len(kept & gold.keys())
            precision, recall = right / max(1, len(kept)), right / len(gold)
            print(f"{kind} at {threshold}: P {precision:.1%}, R {recall:.1%}")


if __name__ == "__main__":
    main()
