"""Follow the README in new environments, outside the checkout: `make install-check`.

Each Python named on the command line installs a wheel built from the sdist, and the last commit by
its git URL. None of the environments has allennlp-models.
"""

import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from examples import blocks, section

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
EXPECTED = ("[ARG0: Lena] [V: sold] [ARG1: the boat]", "[SELLER: Omar] [V: sold]")


def check(python, source):
    steps = [
        blocks(section(README, title), "sh")[0] for title in ("Install", "Label text", "Train")
    ]
    script = '"$0" -m venv env; . env/bin/activate\n' + "".join(steps)
    script = script.replace("pip install .\n", 'pip install "$1"\n')
    script += "pip freeze | grep -iE '^(allennlp|torch|transformers|spacy)[-a-z]*==' | xargs"
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script, python, source],
            cwd=folder,
            env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
            capture_output=True,
            text=True,
        )
    passed = done.returncode == 0 and all(text in done.stdout for text in EXPECTED)
    detail = done.stdout.splitlines()[-1] if passed else done.stdout[-2000:] + done.stderr[-3000:]
    print("passed" if passed else "FAILED", python, source, detail, flush=True)
    return passed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as dist:
        subprocess.run([sys.executable, "-m", "build", "--quiet", "-o", dist, ROOT], check=True)
        sources = [str(next(Path(dist).glob("*.whl"))), f"git+{ROOT.as_uri()}"]
        results = [check(*pair) for pair in product(sys.argv[1:], sources)]
    sys.exit(not all(results))
