"""`score`, `convert` and `show` on other people's files."""

import json

import pytest

from lsgn_srl import formats
from lsgn_srl.structures.renaming import renamed
from tests.support import CORPORA, GOLD, frame, sentence, write_json_lines


def test_two_spellings_of_roles_get_a_hint_and_a_mapping(cli):
    short = CORPORA / "conll2005_wide.txt"
    assert "--map-roles" in cli("score", short, GOLD).err
    mapped = cli("score", short, GOLD, "--map-roles", "long", "--json")
    assert json.loads(mapped.out)["overall"]["f1"] == 1 and not mapped.err


@pytest.mark.parametrize(
    ("role", "rules", "expected"),
    [
        ("C-AM-TMP", {"long": ""}, "C-ARGM-TMP"),
        ("R-ARG0", {"short": ""}, "R-A0"),
        ("AGENT", {"long": ""}, "AGENT"),
        ("C-SELLER", {"SELLER": "ARG0"}, "C-ARG0"),
    ],
)
def test_renaming(role, rules, expected):
    assert renamed(role, rules) == expected


def test_convert_counts_what_is_lost(cli):
    lines = cli("convert", GOLD, "-", "--to", "bio").err.splitlines()
    assert "1 sentence(s) were left out for having no predicate" in lines[0]
    assert "1 sentence(s) lost spans" in lines[1]
    assert not cli("convert", GOLD, "-", "--to", "json").err


def test_show_goes_on_past_an_error(cli, tmp_path):
    answers = [{"error": "bad\x1b[2J"}, {"words": ["Rain"], "verbs": []}]
    outcome = cli("show", write_json_lines(tmp_path / "in", answers))
    assert "Rain" in outcome.out and r"in:1: this request was not answered: bad\x1b" in outcome.err


def test_show_compares_two_predictions(cli, tmp_path):
    for name in "A0", "A1":
        formats.write([sentence("Rain fell", frame(1, f"{name}:0-1"))], tmp_path / name, "json")
    out = cli("show", tmp_path / "A0", "--against", tmp_path / "A1", "--errors").out
    assert "first   [✗ differs A0: Rain]" in out and "second  [✗ differs A1: Rain]" in out


def test_unsafe_characters_are_spelled_out(cli, tmp_path):
    odd = sentence("\ud83d \u202eevil fell", frame(2, "A\x1b0:0-2"))
    path, page = tmp_path / "in", tmp_path / "page"
    formats.write([odd], path, "json")
    shown = [cli("score", path, path).out, cli("show", path).out]
    for command in ["show", path], ["analyze", path, path]:
        cli(*command, "--html", page)
        shown.append(page.read_text())
    assert not any(set("\x1b\u202e\ud83d") & set(text) for text in shown)
    assert r"\ud83d \u202eevil" in shown[1] and r"\ud83d \u202eevil" in shown[2]


@pytest.mark.parametrize("format", ["conll2005", "conll2012", "propbank", "bio"])
def test_half_a_surrogate_pair_cannot_be_a_column(refusal, format, tmp_path):
    formats.write([sentence("\ud83d fell", frame(1))], tmp_path / "in", "json")
    assert "json and jsonlines can hold it" in refusal(
        "convert", tmp_path / "in", "-", "--to", format
    )
