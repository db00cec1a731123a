"""Everything that needs a GPU, in one run with no network, written up as one report.

With `--device cpu` it is a small rehearsal, without the CUDA tests and mixed precision.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

import lsgn_srl
from lsgn_srl import formats
from lsgn_srl.structures.example import Example

ROOT = Path(__file__).parents[2]
_SECONDS = 470
# The papers' encoders, over the tiny configs' inputs, which need no pretrained file.
_PAPER_SIZES: dict[str, dict[str, Any]] = {
    "span_graph": {"encoder.hidden_size": 200, "encoder.num_layers": 3, "hidden_dim": 150},
    "tagger": {"encoder.hidden_size": 300, "encoder.num_layers": 8},
}


class CheckLog:
    def __init__(self, path: Path, corpus: str) -> None:
        self._path, self._deadline = path, time.monotonic() + _SECONDS
        self._environment = os.environ | {
            "SRL_TRAIN": corpus,
            "SRL_DEV": corpus,
            "HF_HUB_OFFLINE": "1",
        }
        self.passed = True
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")

    def write(self, text: str) -> None:
        print(text, flush=True)
        with open(self._path, "a", encoding="utf-8") as stream:
            stream.write(text + "\n")

    def run(self, title: str, arguments: Sequence[object], shown_lines: int) -> bool:
        """Run a Python module, and report the end of its output; if it fails, more of it."""
        started, command = time.monotonic(), [sys.executable, "-m", *map(str, arguments)]
        try:
            done = subprocess.run(
                command,
                cwd=ROOT,
                env=self._environment,
                capture_output=True,
                text=True,
                timeout=self._deadline - started,
            )
            passed, output = (
                done.returncode == 0,
                done.stdout + (done.stderr if done.returncode else ""),
            )
        except subprocess.TimeoutExpired:
            passed, output = False, "out of time"
        self.passed &= passed
        verdict = "passed" if passed else "FAILED"
        count = shown_lines if passed else 40
        shown = "".join(f"\n    {line}" for line in output.splitlines()[-count:]) if count else ""
        self.write(f"\n## {title}: {verdict} in {time.monotonic() - started:.0f} s\n{shown}")
        return passed


def _train(report: CheckLog, model: str, device: torch.device, mixed: bool, folder: Path) -> None:
    on_gpu = device.type == "cuda"
    overrides = {
        "trainer.cuda_device": device.index or 0 if on_gpu else -1,
        "trainer.use_amp": mixed,
        "trainer.num_epochs": 2,
        "trainer.optimizer.lr": 0.002,
        "data_loader.batches_per_epoch": 40 if on_gpu else 3,
        "data_loader.batch_sampler": {
            "type": "lsgn_batches",
            "max_tokens": 1500 if on_gpu else 50,
            "by_length": True,
        },
        "dataset_reader.max_instances": 5000,
        "validation_dataset_reader.max_instances": 300 if on_gpu else 10,
        **{f"model.{key}": value for key, value in _PAPER_SIZES[model].items() if on_gpu},
    }
    config = ROOT / "training_configs" / model / "tiny.jsonnet"
    title = f"Training the {model}, {'mixed precision' if mixed else 'float32'}"
    if report.run(
        title, ["allennlp", "train", config, "-s", folder, "-o", json.dumps(overrides)], 0
    ):
        first, last = (json.loads((folder / f"metrics_epoch_{n}.json").read_text()) for n in (0, 1))
        before, after = first["validation_loss"], last["validation_loss"]
        report.write(f"    {title}: validation loss {before:.2f}, then {after:.2f}")
        if not after < before:
            report.passed = False
            report.write("    FAILED: the loss did not fall")


def _compare_fast(report: CheckLog, corpus: str, device: torch.device) -> None:
    """Scores that nearly tie can fall either way, so a few sentences may differ."""
    examples = [Example(sentence) for sentence in islice(formats.read(corpus), 1000)]
    expected = lsgn_srl.load(precision="float32", backend="onnx").engine.label(examples)
    for precision, least in (("float32", 0.99), ("half", 0.95))[
        : 2 if device.type == "cuda" else 1
    ]:
        engine = lsgn_srl.load(device=str(device), precision=precision, backend="torch").engine
        same = sum(one == two for one, two in zip(expected, engine.label(examples), strict=True))
        passed = same >= least * len(examples)
        report.passed &= passed
        report.write(f"\n## fast in {precision}: {'passed' if passed else 'FAILED'}\n")
        report.write(f"    {same} of {len(examples)} sentences get the CPU's frames")


def _time_attention(report: CheckLog, corpus: str, device: torch.device) -> None:
    """With the attention that we choose, and with the one that torch would."""
    examples = [Example(sentence) for sentence in islice(formats.read(corpus), 2000)]
    engine = lsgn_srl.load(device=str(device), precision="half", batch_tokens=2000).engine
    engine.label(examples[:100])
    report.write(f"\n## fast in half precision, on {len(examples)} sentences\n")
    torchs_own = patch("lsgn_srl.plugin.modules.transformer.without_cudnn_attention", nullcontext)
    for title, choice in ("without cuDNN's attention", nullcontext()), ("with it", torchs_own):
        started = time.perf_counter()
        with choice:
            engine.label(examples)
        report.write(f"    {title}: {time.perf_counter() - started:.2f} s")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu.check", description=__doc__)
    parser.add_argument("corpus", type=os.path.abspath)
    parser.add_argument("--device", type=torch.device, default="cuda")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    on_gpu = options.device.type == "cuda"
    if on_gpu and not torch.cuda.is_available():
        parser.error("torch sees no GPU; --device cpu rehearses the check")

    report = CheckLog(options.output, options.corpus)
    name = torch.cuda.get_device_name(options.device) if on_gpu else "a CPU, as a rehearsal"
    report.write(f"# GPU check on {name}, with torch {torch.__version__}")
    with tempfile.TemporaryDirectory() as runs:
        # What is not timed runs side by side, since a GPU's hours are dear.
        with ThreadPoolExecutor(None if on_gpu else 1) as pool:
            tests = ["pytest", "-q", "tests/plugin/models/test_cuda.py"]
            steps = [pool.submit(report.run, "The CUDA tests", tests, 1)]
            for model in _PAPER_SIZES:
                for mixed in (False, True) if on_gpu else (False,):
                    folder = Path(runs, f"{model}{mixed:d}")
                    steps.append(pool.submit(_train, report, model, options.device, mixed, folder))
            _compare_fast(report, options.corpus, options.device)
            for step in steps:
                step.result()
        if on_gpu:
            _time_attention(report, options.corpus, options.device)
        # These sides would need the network, and the peer needs a spaCy model.
        skipped = [
            "accurate",
            "srl_bert",
            *([] if on_gpu and find_spec("en_core_web_sm") else ["srl"]),
        ]
        benchmark = [
            "benchmarks.speed.peers",
            options.corpus,
            "--device",
            options.device,
            "--skip",
            *skipped,
        ]
        benchmark += ["--model", f"span_graph={runs}/span_graph0/model.tar.gz"]
        report.run("The benchmark", [*benchmark, *([] if on_gpu else ["--sentences", 4])], 20)
    return int(not report.passed)


if __name__ == "__main__":
    sys.exit(main())
