"""Pack all that `gpu_check` needs, for a host that has torch and transformers and no network.

Run it on Linux of the host's architecture. It writes pieces of one tar file, and `run.sh`.
"""

import argparse
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
_PIECE_BYTES = 55 * 2**20
# The host's own copies must stay, since they fit its torch and its transformers.
_ON_THE_HOST = (
    "torch torchvision transformers tokenizers huggingface_hub hf_xet safetensors numpy scipy "
    "scikit_learn pillow"
).split()
_UNUSED = "duckdb matplotlib onnx openpyxl pyarrow simplemma xlsxwriter".split()
# These would bring the packages above, in other versions.
_WITHOUT_DEPENDENCIES = ["allennlp==2.10.1", "fairscale"]
_SOURCES = ("benchmarks", "fixtures", "tests", "training_configs", "pyproject.toml")
_SCRIPT = """\
#!/bin/sh
# Unpacks the kit beside this script, and runs the check: sh run.sh [DEVICE]
set -eu
cd "$(dirname "$0")"
cat kit.tar.* | tar x
cd kit
export PYTHONPATH="$PWD/site"
${PYTHON:-python3} -m pip install -q --no-index --no-deps --upgrade --target site wheels/*.whl
echo 'import os, site; site.addsitedir(os.path.dirname(__file__))' > site/sitecustomize.py
${PYTHON:-python3} -m benchmarks.gpu.check corpus --device "${1:-cuda}" -o ../gpu-check.md
"""


def _name(text: str) -> str:
    return text.lower().replace("-", "_")


def _pip(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], check=True)


def _fetch_wheels(folder: Path, python: str) -> None:
    wanted = ["pytest", "hypothesis"]
    for need in map(Requirement, requires("lsgn-srl") or ()):
        applies = need.marker is None or need.marker.evaluate(
            {"python_version": python, "extra": ""}
        )
        if applies and _name(need.name) not in (*_ON_THE_HOST, *_UNUSED, *_WITHOUT_DEPENDENCIES):
            wanted.append(f"{need.name}{need.specifier}")
    _pip("download", "-d", folder, "--python-version", python, "--only-binary", ":all:", *wanted)
    _pip("wheel", "-w", folder, "--no-deps", ROOT, *_WITHOUT_DEPENDENCIES)
    for wheel in folder.iterdir():
        if _name(wheel.name.partition("-")[0]) in _ON_THE_HOST:
            wheel.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu.kit", description=__doc__)
    parser.add_argument("corpus", type=Path, help="one file")
    parser.add_argument("output", type=Path, help="a folder")
    parser.add_argument("--python", default="3.12", help="the host's version")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    for old in options.output.glob("kit.tar.*"):
        old.unlink()
    with tempfile.TemporaryDirectory() as scratch:
        _fetch_wheels(Path(scratch, "wheels"), options.python)
        with tarfile.open(Path(scratch, "kit.tar"), "w") as kit:
            kit.add(Path(scratch, "wheels"), "kit/wheels")
            kit.add(options.corpus, "kit/corpus")
            for name in _SOURCES:
                kit.add(ROOT / name, f"kit/{name}")
        with open(Path(scratch, "kit.tar"), "rb") as whole:
            for number, piece in enumerate(iter(lambda: whole.read(_PIECE_BYTES), b"")):
                (options.output / f"kit.tar.{number:02}").write_bytes(piece)
    shutil.rmtree(ROOT / "build", ignore_errors=True)
    (options.output / "run.sh").write_text(_SCRIPT)
    print(*sorted(options.output.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
