"""No command writes over an input, a model's file, or data that it did not write."""

import argparse
import itertools
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lsgn_srl.commands.guard import OUTPUTS
from lsgn_srl.commands.main import parser
from tests.support import EXPORT, GOLD, REQUESTS, TAGGER

[COMMANDS] = (a.choices for a in parser()._actions if isinstance(a, argparse._SubParsersAction))


def free_text(command):
    """The arguments that can be a path."""
    return [a for a in COMMANDS[command]._actions if a.nargs != 0 and not (a.choices or a.type)]


def pairs():
    for command in COMMANDS:
        for output, other in itertools.permutations(free_text(command), 2):
            if output.dest in OUTPUTS and other.dest not in OUTPUTS:
                yield pytest.param(
                    command, output, other, id=f"{command}-{output.dest}-{other.dest}"
                )


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_output_is_known_as_one():
    for command in COMMANDS:
        for action in free_text(command):
            is_written = action.metavar == "OUT" or "-o" in action.option_strings
            if is_written or (action.help or "").startswith("write"):
                assert action.dest in OUTPUTS, (command, action.dest)


@pytest.mark.parametrize(("command", "output", "other"), [*pairs()])
def test_no_argument_of_any_command_is_written_over(refusal, command, output, other):
    Path("mine.csv").write_text("mine")
    Path("link.csv").symlink_to("mine.csv")
    positional, flags = [], []
    for action in COMMANDS[command]._actions:
        value = {output.dest: "./link.csv", other.dest: "mine.csv"}.get(action.dest)
        if value or action.required or not action.option_strings:
            value = value or next(iter(action.choices or ["unused"]))
            (flags if action.option_strings else positional).extend(
                [*action.option_strings[:1], value]
            )
    assert "would replace its own input" in refusal(command, *positional, *flags)
    assert Path("mine.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("predict", "--output-file"),
        ("evaluate", "--output-file"),
        ("evaluate", "--predictions-output-file"),
    ],
)
def test_allennlps_commands(refusal, command, flag):
    given = {"model.tar.gz": TAGGER, "input": REQUESTS, "earlier": GOLD}
    for name, source in given.items():
        shutil.copy(source, name)
    for target in "input", "model.tar.gz":
        assert "would replace" in refusal(command, "model.tar.gz", "input", flag, target)
    assert "no such file" in refusal(command, "model.tar.gz", "inptu", flag, "earlier")
    assert all(Path(name).read_bytes() == source.read_bytes() for name, source in given.items())


def test_a_models_files(cli, refusal):
    shutil.unpack_archive(EXPORT, "model")
    assert "of a model" in refusal("label", REQUESTS, "--model", "model", "-o", "model/config.json")
    Path("run").mkdir()
    shutil.copy(TAGGER, "run/model.tar.gz")
    assert "would replace" in refusal("bundle", "run", TAGGER, "-o", "run/model.tar.gz")
    for _ in range(2):
        cli("label", REQUESTS, "--model", "model", "-o", "model/answers.jsonl")


def query(sql):
    with closing(sqlite3.connect("mine.sqlite")) as database, database:
        return database.execute(sql).fetchall()


def test_a_database_keeps_its_other_tables(cli, refusal):
    Path("a.txt").write_text("Lena sold the boat.")
    query("CREATE TABLE notes AS SELECT 'mine' AS note")
    command = "extract", "a.txt", "--model", EXPORT, "-o", "mine.sqlite"
    for _ in range(2):
        cli(*command)
    Path("a.txt").write_bytes(b"\xff")
    cli(*command, status=1)
    assert query("SELECT note, predicate FROM notes, events") == [("mine", "sold")]

    Path("a.txt").write_text("Lena sold the boat.")
    query("DROP TABLE events")
    query("ALTER TABLE notes RENAME TO events")
    assert "not one of ours" in refusal(*command)
    assert query("SELECT * FROM events") == [("mine",)]


def test_folds_mix_neither_with_others_nor_with_their_corpus(cli, refusal):
    for _ in range(2):
        cli("folds", GOLD, "folds", "--folds", 5)
    assert "another split" in refusal("folds", GOLD, "folds", "--folds", 3)
    Path("corpus").mkdir()
    shutil.copy(GOLD, "corpus")
    assert "within the corpus" in refusal("folds", "corpus", "corpus/folds")


def test_an_empty_token_is_refused(refusal):
    assert "token is empty" in refusal("serve", "--port", 0, "--token", "")
