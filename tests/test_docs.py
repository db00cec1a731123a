"""Blocks marked `sh` or `python` run as written. Comments in Python are its expected output."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.examples import blocks, section
from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}


@pytest.mark.parametrize("code", [code for t in TEXTS.values() for code in blocks(t, "python")])
def test_python_examples(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.M)


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if blocks(text, "sh")])
def test_shell_examples(name, tmp_path):
    text = TEXTS[name].replace(section(TEXTS[name], "Install"), "")  # See install_check.py.
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(blocks(text, "sh"))
    out = run(["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=os.environ | path).stdout
    if name == "README.md":
        assert "[ARG0: Lena] [V: sold] [ARG1: the boat]" in out
        assert "[SELLER: Omar] [V: sold]" in out
        assert "[SELLER: Ida] [V: sold] [ARG1: the farm]" in out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", TEXTS[page.name]):
        assert (page.parent / target).exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [title.lower().replace(" ", "-") for title in titles]
