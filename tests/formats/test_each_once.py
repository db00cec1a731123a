"""The file that is named is read, and each sentence once."""

import gzip
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from lsgn_srl import SrlError, formats
from lsgn_srl.io.errors import SrlWarning
from tests.support import CORPORA, EXPORT, GOLD, SPAN_GRAPH

SENTENCES = list(formats.read(GOLD))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plain(path):
    return [(s.words, [(f.predicate, f.arguments) for f in s.frames]) for s in formats.read(path)]


def test_gold_and_predictions_side_by_side(cli):
    Path("x.words").write_text("".join("\n".join(s.words) + "\n\n" for s in SENTENCES))
    formats.write(SENTENCES, "x.props.gz", "props")
    fewer = (replace(s, frames=s.frames[:1]) for s in SENTENCES)
    formats.write(fewer, "x.props", "props")
    found = json.loads(cli("score", "x.props.gz", "x.props", "--json").out)["overall"]
    assert found["precision"] == 1 > found["recall"]


@pytest.mark.filterwarnings("ignore:.*no predicate")
def test_bio_lines_in_any_order():
    formats.write(SENTENCES * 2, "a.bio", "bio")
    lines = Path("a.bio").read_text("utf-8").splitlines(keepends=True)
    Path("b.bio").write_text("".join(random.Random(0).sample(lines, len(lines))), "utf-8")
    assert len(plain("a.bio")) == 14
    assert sorted(plain("b.bio"), key=str) == sorted(plain("a.bio"), key=str)


@pytest.mark.parametrize("line", ["2 Ida sold it ||| B-A0 B-V B-A1", "1 Ida sold it B-A0 B-V B-A1"])
def test_a_bad_bio_line(line):
    Path("a.bio").write_text(f"1 Ida left ||| B-A0 B-V\n{line}\n")
    with pytest.raises(SrlError, match="a.bio:2: "):
        plain("a.bio")


@pytest.mark.parametrize(
    "twin", ["gold_conll.gz", "gold_conll.bak", "gold_conll~", "v4_gold_conll"]
)
def test_a_copy_in_a_folder(twin):
    shutil.copy(GOLD, "a.gold_conll")
    Path(f"a.{twin}").write_bytes((gzip.compress if "gz" in twin else bytes)(GOLD.read_bytes()))
    with pytest.warns(SrlWarning, match="taken for copies"):
        assert plain(".") == plain(GOLD)


def test_an_automatic_twin_and_links():
    Path("sub").mkdir()
    for name in "a.v4_gold_conll", "a.v9_auto_conll":
        shutil.copy(GOLD, Path("sub", name))
    Path("link").symlink_to("sub")
    Path("sub/up").symlink_to("..")
    assert plain(".") == plain(GOLD)


@pytest.mark.filterwarnings("ignore:.*no predicate")
@pytest.mark.parametrize("format", ["conll2005", "conll2012", "propbank", "props", "bio"])
def test_comments(format):
    formats.write(SENTENCES, "a", format)
    lines = Path("a").read_text("utf-8").splitlines(keepends=True)
    Path("b").write_text("".join(["# my note\n", *lines[:3], "# check 2\n", *lines[3:]]), "utf-8")
    assert plain("b") == plain("a")


def test_each_command_that_writes_bio_says_what_it_leaves_out(cli):
    assert "no predicate" in cli("folds", GOLD, "folds", "--to", "bio").err
    command = "label", GOLD, "--gold-predicates", "--model", EXPORT, "--to", "bio"
    assert "no predicate" in cli(*command).err


def test_each_command_tells_of_two_spellings(cli, refusal):
    short = CORPORA / "conll2005_wide.txt"
    for command in ("score", GOLD), ("analyze", GOLD), ("evaluate", SPAN_GRAPH):
        assert "--map-roles" in cli(*command, short).err
    assert "--map-roles" not in cli("analyze", GOLD, short, "--map-roles", "long").err
    assert "--map-roles" in refusal("finetune", short, "run", "--partial", "--model", SPAN_GRAPH)
