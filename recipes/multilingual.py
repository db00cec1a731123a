"""Make `multilingual`: the released weights, less their scorer of `happened`.

That scorer learned from English ratings alone, and gave plain denials as facts.
"""

import argparse
import json
import shutil
from collections.abc import Sequence

from safetensors.numpy import load_file, save_file

from lsgn_srl.io import outputs
from recipes.steps import add_folders, released


def main(arguments: Sequence[str] | None = None) -> None:
    parser = add_folders(argparse.ArgumentParser(description=__doc__), "0d5282e")
    options = parser.parse_args(arguments)
    start, model = released("multilingual", options), options.work / "model"
    if not model.exists():
        with outputs.scratch_beside(model) as scratch:
            copy = scratch / "model"
            shutil.copytree(start, copy, ignore=shutil.ignore_patterns("README.md"))
            config = json.loads((copy / "config.json").read_text())
            del config["model"]["happened_loss_weight"]
            (copy / "config.json").write_text(json.dumps(config, indent=2) + "\n")
            weights = load_file(copy / "weights.safetensors")
            kept = {key: w for key, w in weights.items() if not key.startswith("happened.")}
            save_file(kept, copy / "weights.safetensors")
            copy.rename(model)
    print(f"{model} is the model")


if __name__ == "__main__":
    main()
