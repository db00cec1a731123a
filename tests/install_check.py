"""Follow the README in new environments, outside the checkout: `make install-check`.

Each Python named on the command line installs a wheel built from the sdist, and the last commit by
its git URL. The wheel also gets the light install, and must label, extract, find and count
with no hub and an empty cache. None of the environments has allennlp-models.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from examples import blocks, section

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
FRAME = "[ARG0: Lena] [V: sold] [ARG1: the boat]"
# What `allennlp predict` prints of a model that `allennlp train` made; and `find` and `count`.
EXPECTED = {
    False: (FRAME, "[ARG0: Ida] [V: gave"),
    True: (FRAME, "council,decide", "neighbour,repair,engines,1,0"),
}


def steps(light):
    titles = "Install", "Label text", "Train and predict", "From documents to answers"
    install, label, train, documents = (blocks(section(README, title), "sh") for title in titles)
    if light:
        return [install[1], "export HF_HUB_OFFLINE=1 HF_HOME=$PWD/empty\n", label[0], *documents]
    return [install[0], label[0], train[0]]


def check(python, source, light=False):
    script = '"$0" -m venv env; . env/bin/activate\n' + "".join(steps(light))
    script = re.sub(r"(pip install.*) \.\n", r'\1 "$1"\n', script)
    script += "pip freeze | grep -iE '^(allennlp|torch|transformers|spacy)[-a-z]*==' | xargs"
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "requirements-light.txt", folder)
        Path(folder, "fixtures").symlink_to(ROOT / "fixtures")
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script, python, source],
            cwd=folder,
            env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
            capture_output=True,
            text=True,
        )
    passed = done.returncode == 0 and all(text in done.stdout for text in EXPECTED[light])
    detail = done.stdout.splitlines()[-1] if passed else done.stdout[-2000:] + done.stderr[-3000:]
    print("passed" if passed else "FAILED", python, source, detail, flush=True)
    return passed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as dist:
        subprocess.run([sys.executable, "-m", "build", "--quiet", "-o", dist, ROOT], check=True)
        sources = [str(next(Path(dist).glob("*.whl"))), f"git+{ROOT.as_uri()}"]
        cases = [*product(sys.argv[1:], sources), *product(sys.argv[1:], sources[:1], [True])]
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(lambda case: check(*case), cases))
    sys.exit(not all(results))
