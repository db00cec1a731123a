"""How often a head that was widened is the gold span, on sentences that have both."""

import argparse

from lsgn_srl import formats
from lsgn_srl.language.spelling import normalize
from lsgn_srl.scoring import score


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.widening", description=__doc__
    )
    parser.add_argument("gold", help="a corpus of spans")
    parser.add_argument("heads", help="some of its sentences, with roles on heads")
    options = parser.parse_args()
    gold = {tuple(map(normalize, s.words)): s for s in formats.read(options.gold)}
    pairs = [(gold.get(tuple(map(normalize, s.words))), s) for s in formats.read(options.heads)]
    pairs = [(one, two) for one, two in pairs if one]
    counts = score((one for one, _ in pairs), (two for _, two in pairs)).overall
    widened = counts.correct + counts.excess
    print(f"{len(pairs)} sentences: {counts.correct} of {widened} exact, {counts.precision:.1%}")


if __name__ == "__main__":
    main()
