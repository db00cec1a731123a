"""Which of some invented hard cases hold. Each JSON line names its `kind`, and is one of:

- a `sentence` with a `predicate`, its `sense`, and the texts that it `has` by role;
- a `text` with a `verb`, and the cells to `expect`, where a low `happened` counts as negated;
- a `text` with a `verb`, and whether it `happened`;
- a `text` with its `sentences`.
"""

import argparse
import json
from typing import Any

import lsgn_srl
from lsgn_srl.io import files


def _holds(extractor: lsgn_srl.Extractor, case: dict[str, Any]) -> bool:
    engine = extractor.engine
    if "sentences" in case:
        return [s.typed_text for s in engine.splitter.sentences(case["text"])] == case["sentences"]
    if "sentence" in case:
        [sentence] = engine.label(engine.job({"sentence": case["sentence"]}).examples)
        for frame in (
            f for f in sentence.frames if sentence.words[f.predicate] == case["predicate"]
        ):
            texts = {(piece.role, sentence.text_of(piece)) for piece in frame.pieces}
            return (
                case.get("sense", frame.roleset) == frame.roleset and texts >= case["has"].items()
            )
        return False
    if "happened" in case:  # The network's own answer, which users get in English alone.
        [example] = engine.job({"text": case["text"]}).examples
        [reading] = engine.read([example])
        chances = {example.sentence.words[f.predicate]: f.happened for f in reading.frames}
        chance = chances.get(case["verb"])
        return chance is not None and (chance >= 0.5) == case["happened"]
    for row in (r for r in extractor.from_texts([case["text"]]) if r["predicate"] == case["verb"]):
        is_low = row["happened"] is not None and row["happened"] < 0.5
        row["negated"] |= is_low and case["expect"].get("negated", False)
        return row.items() >= case["expect"].items()
    return False


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality.cases", description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    extractor = lsgn_srl.Extractor(options.model, threads=1)
    for path in options.files:
        cases = [json.loads(line.text) for line in files.read_lines(path)]
        failed = [case["kind"] for case in cases if not _holds(extractor, case)]
        print(f"{path}: {len(cases) - len(failed)} of {len(cases)} hold; failed: {failed}")


if __name__ == "__main__":
    main()
