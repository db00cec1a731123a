"""Whether the network's own `happened` tells a denial from the same sentence without it.

Each JSON line has the `kind` of construction, a `denial`, its `fact`, and the lemma of the `verb`.
"""

import argparse
import json
from collections import Counter

import lsgn_srl
from lsgn_srl.api.labeller import Labeller
from lsgn_srl.io import files


def is_right(labeller: Labeller, case: dict[str, str], side: str) -> bool:
    frames = (frame for sentence in labeller(case[side]) for frame in sentence.frames)
    chance = next((f.happened for f in frames if f.lemma == case["verb"]), None)
    return chance is not None and (chance >= 0.5) == (side == "fact")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.denials", description=__doc__)
    parser.add_argument("cases")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    labeller = lsgn_srl.load(options.model)
    cases = [json.loads(line.text) for line in files.read_lines(options.cases)]
    for side in "denial", "fact":
        wrong = Counter(case["kind"] for case in cases if not is_right(labeller, case, side))
        print(f"{side}: {len(cases) - wrong.total()} of {len(cases)} right; wrong: {dict(wrong)}")


if __name__ == "__main__":
    main()
