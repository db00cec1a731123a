"""The F1 of a model's names, as exact spans with their kinds, against a file of BIO tags."""

import argparse

import lsgn_srl
from lsgn_srl.formats.names import read_names
from lsgn_srl.io import files
from lsgn_srl.structures.example import Example


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality.names", description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    gold = list(read_names(options.gold, files.UTF_8))
    answers = lsgn_srl.load(options.model).engine.label([Example(sentence) for sentence in gold])
    wanted, found = (
        {(number, name) for number, sentence in enumerate(side) for name in sentence.names or ()}
        for side in (gold, answers)
    )
    right = len(wanted & found)
    rates = f"P {right / max(1, len(found)):.1%}, R {right / len(wanted):.1%}"
    print(f"{len(wanted)} names: {rates}, F1 {2 * right / (len(wanted) + len(found)):.1%}")


if __name__ == "__main__":
    main()
