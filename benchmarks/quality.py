"""A system's sense accuracy beside the most-frequent-sense baseline, on the predicates it found.

The baseline gives a word its commonest roleset in training, and an unseen word itself with `.01`.
"""

import argparse
from collections import Counter, defaultdict

from lsgn_srl import formats


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.senses", description=__doc__)
    for name in ("train", "gold", "predictions"):
        parser.add_argument(name)
    options = parser.parse_args()

    seen: dict[str, Counter[str | None]] = defaultdict(Counter)
    for sentence in formats.read(options.train):
        for frame in sentence.frames:
            seen[sentence.words[frame.predicate].lower()][frame.roleset] += 1

    total = system = baseline = 0
    pairs = zip(formats.read(options.gold), formats.read(options.predictions), strict=True)
    for gold, predicted in pairs:
        answers = {frame.predicate: frame.roleset for frame in predicted.frames}
        for frame in gold.frames:
            if frame.roleset and answers.get(frame.predicate):
                word = gold.words[frame.predicate].lower()
                commonest = seen[word].most_common(1)[0][0] if word in seen else f"{word}.01"
                total += 1
                system += answers[frame.predicate] == frame.roleset
                baseline += commonest == frame.roleset
    print(f"{total} predicates: system {system / total:.2%}, baseline {baseline / total:.2%}")


if __name__ == "__main__":
    main()
