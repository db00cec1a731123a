"""Replace an unpacked archive's weights by their mean with those of its earlier stage."""

import argparse
from pathlib import Path

import torch


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.average", description=__doc__)
    parser.add_argument("earlier", type=Path)
    parser.add_argument("later", type=Path)
    options = parser.parse_args()
    earlier, later = (torch.load(f / "weights.th") for f in (options.earlier, options.later))
    for name, weights in later.items():
        if weights.is_floating_point():
            later[name] = (weights + earlier[name]) / 2
    torch.save(later, options.later / "weights.th")


if __name__ == "__main__":
    main()
