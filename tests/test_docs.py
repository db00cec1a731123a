"""Blocks marked `sh` or `python` run as written. Comments in Python are its expected output."""

import csv
import importlib.util
import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from lsgn_srl.commands.main import parser
from recipes import reference
from tests.examples import blocks, section
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
PARTS = "Change a part of the span graph"


def _first_table(text):
    lines = re.search(r"(^\|.*\n)+", text, re.M)[0].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """An empty folder but for the fixtures, with this environment's commands at hand."""
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("code", [code for t in TEXTS.values() for code in blocks(t, "python")])
def test_python_examples(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.M)


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if blocks(text, "sh")])
def test_shell_examples(name, tmp_path):
    text = TEXTS[name].replace(section(TEXTS[name], "Install"), "")  # See install_check.py.
    script = "".join(blocks(text.replace(section(text, PARTS), ""), "sh"))
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)} if name == "plugin.md" else {}
    out = run(["bash", "-eo", "pipefail", "-c", script], env=os.environ | offline).stdout
    if name == "plugin.md":
        assert (
            json.loads((tmp_path / "runs/mine/metrics.json").read_text())["training_accuracy"] == 1
        )
        assert '"label": "bad"' in out
        assert "[V: sold]" in out and "ARG0" not in out and script.count("\n") < 40
    if name == "README.md":
        assert "[ARG0: Lena] [V: sold] [ARG1: the boat]" in out
        assert "[ARG0: Ida] [V: gave" in out and "council,decide,on Monday" in out
        assert "[SELLER: Ida] [V: sold] [ARG1: the farm]" in out
        header, _, *rows = _first_table(section(text, "From documents to answers"))
        with open("events.csv", encoding="utf-8", newline="") as events:
            found = [[event[name] for name in header] for event in csv.DictReader(events)]
        assert rows and found[: len(rows)] == rows
    if name == "server.md":
        assert "[ARG0: Lena] [V: sold]" in out and "Lena sold the boat.,sold,sell,sell.01" in out


@pytest.mark.parametrize("row", _first_table(TEXTS["README.md"])[2:-1], ids=lambda row: row[0])
def test_each_line_of_the_readmes_first_table_runs(row):
    run(["bash", "-ec", row[1].strip("`")], env=os.environ | {"PYTHONPATH": str(ROOT)})


def test_a_project_with_its_own_parts_trains_and_labels_in_the_light_install(tmp_path):
    [script] = blocks(section(TEXTS["plugin.md"], PARTS), "sh")
    assert (
        '"best_validation_accuracy-alive": 1.0'
        in run(["bash", "-eo", "pipefail", "-c", script]).stdout
    )
    assert (tmp_path / "my_parts.py").read_text().count("\n") < 60
    (tmp_path / "my_parts.py").unlink()
    light = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'allennlp', 'transformers']))\n"
        "import json, lsgn_srl\n"
        "print(json.dumps(lsgn_srl.load('parts.tar.gz')('Lena sold the boat.').to_json()))"
    )
    [answer] = json.loads(run([sys.executable, "-c", light]).stdout)["sentences"]
    assert answer["columns"] == {"alive": ["yes", "no", "no", "no", "no"]}
    assert answer["verbs"][0]["description"] == "[ARG0: Lena] [V: sold] [ARG1: the boat] ."


def test_commands_that_need_outside_data_name_what_exists():
    cards = [path.read_text("utf-8") for path in ROOT.glob("lsgn_srl/**/README.md")]
    text = "\n".join([*(t for name, t in TEXTS.items() if name != "reference.md"), *cards])
    modules = re.findall(r"python -m\s+([\w.]+)", text)
    assert modules and all(importlib.util.find_spec(name) for name in modules)
    for command in re.findall(r"(?m)^lsgn-srl (?!train|evaluate|predict)([^|>\\\n]*)$", text):
        parser().parse_args(shlex.split(command))


def test_the_reference_is_that_of_the_code():
    assert TEXTS["reference.md"] == reference.page(), "python -m recipes.reference makes it"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", TEXTS[page.name]):
        assert (page.parent / target).exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]
