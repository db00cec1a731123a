"""How often `money` and `time_iso` are filled, and how often wrongly.

LABELS has a line for each sentence: the `file` and the `line` of its document, its characters, and
all of its `sums` or `dates`. A cell is wrong if it is none of those. A date may be less exact.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from typing import Any

import lsgn_srl
from lsgn_srl.formats.json_values import records
from lsgn_srl.io import files

# A date can depend on the text before it.
_CONTEXT = 3_000


def _records(path: str) -> list[dict[str, Any]]:
    return [record for _, record in records(files.read_lines(path))]


def _cells(
    extractor: lsgn_srl.Extractor, document: dict[str, Any], label: dict[str, Any]
) -> Iterator[str]:
    start, end = label["sentence"]
    first = start if "sums" in label else max(0, start - _CONTEXT)
    batch = {"text": [document["text"][first:end]], "date": [document.get("date", "")]}
    for row in extractor(batch).to_pylist():
        if row["source_start"] < start - first:
            continue
        if "sums" in label and row["money"] is not None:
            yield f"{row['money']:.2f} {row['currency']}"
        if "dates" in label and row["time_iso"]:
            yield row["time_iso"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.details", description=__doc__)
    parser.add_argument("labels", metavar="LABELS")
    parser.add_argument("--speeches", help="speeches.jsonl of `benchmarks.inputs`")
    parser.add_argument("--news", help="the train split of the actors' articles")
    options = vars(parser.parse_args())
    documents = {name: _records(options[name]) for name in ("speeches", "news") if options[name]}
    extractor, counts = lsgn_srl.Extractor(date_column="date"), Counter[tuple[str, str]]()
    for label in (one for one in _records(options["labels"]) if one["file"] in documents):
        kind = "sums" if "sums" in label else "dates"
        cells = set(_cells(extractor, documents[label["file"]][label["line"] - 1], label))
        wrong = {cell for cell in cells if not any(one.startswith(cell) for one in label[kind])}
        counts[kind, "sentences"] += 1
        counts[kind, "values"] += len(label[kind])
        counts[kind, "given"] += len(cells)
        counts[kind, "wrong"] += len(wrong)
        if wrong:
            print(f"wrong: {sorted(wrong)} for {label}")
    for (kind, name), count in counts.items():
        print(f"{kind}, {name}: {count}")


if __name__ == "__main__":
    main()
