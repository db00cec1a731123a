"""How often he, him, she, her, they and them get a name, and a right one, from text to rows.

A name is right if its last word is in a mention of the pronoun's chain. The documents are those
of `recipes.pronouns`; those with a `text` of their own are GUM's, and the others LitBank's.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import lsgn_srl
from lsgn_srl.io import files
from lsgn_srl.language.english.words import THIRD_PERSON as PRONOUNS
from recipes.pronouns import text_and_offsets

_ASKED = ("he", "him", "she", "her", "they", "them")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _outcomes(extractor: lsgn_srl.Extractor, document: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """For each such argument, how each method did."""
    text, offsets = text_and_offsets(document)
    chain_words = defaultdict(set)
    for cluster in document["clusters"]:
        words = {w for a, b in cluster for w in _words(text[offsets[a].start : offsets[b - 1].end])}
        for start in (start for start, end in cluster if end - start == 1):
            chain_words[offsets[start].start] |= words
    rows = sorted(extractor.from_texts([text]), key=lambda row: row["source_start"])
    subject = None
    for row in rows:
        if row["text"].lower() in _ASKED:
            for method, name in (
                ("the scorer", row["short"]),
                ("the nearest earlier subject", subject),
            ):
                if not name or name.lower() in PRONOUNS:
                    yield method, "unnamed"
                else:
                    is_right = chain_words[row["source_start"]] & {*_words(name)[-1:]}
                    yield method, "right" if is_right else "wrong"
        elif row["role"] == row["subject_role"] and row["text"].lower() not in (
            *PRONOUNS,
            "i",
            "you",
            "we",
        ):
            subject = row["short"]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.pronouns", description=__doc__
    )
    parser.add_argument("documents")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    extractor = lsgn_srl.Extractor(options.model, rows="arguments")
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for line in files.read_lines(options.documents):
        document = json.loads(line.text)
        for method, outcome in _outcomes(extractor, document):
            for source in "GUM" if "text" in document else "LitBank", "both":
                counts[method, source][outcome] += 1
    for (method, source), found in sorted(counts.items()):
        named = found["right"] + found["wrong"]
        shares = (
            f"{named / found.total():.1%} named, {found['right'] / max(1, named):.1%} of them right"
        )
        print(f"{method}, {source} ({found.total()}): {shares}")


if __name__ == "__main__":
    main()
