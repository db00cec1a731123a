import re
import signal
import subprocess
import sys

import pytest

from lsgn_srl import formats
from tests.support import CORPORA, GOLD, LSGN_SRL, run


def test_every_subcommand_has_an_example(cli, capsys):
    def help_of(*arguments):
        with pytest.raises(SystemExit):
            cli(*arguments, "--help")
        return capsys.readouterr().out

    names = re.findall(r"^    ([a-z-]+)\s", help_of(), re.M)
    assert {"label", "prepare-ewt", "train"} <= set(names)
    for name in names:
        assert re.search(rf"example:\n.*lsgn-srl {name}\b", help_of(name))


def test_the_core_works_without_torch_and_allennlp(tmp_path):
    program = (
        "import sys; sys.modules.update(torch=None, allennlp=None, spacy=None)\n"
        "from lsgn_srl.commands.main import main\n"
        "gold = sys.argv[1]\n"
        "assert main(['score', gold, gold]) == main(['analyze', gold, gold]) == 0\n"
        "assert main(['show', gold]) == main(['convert', gold, '-', '--to', 'bio']) == 0\n"
    )
    assert "1 Lena sold the boat . |||" in run([sys.executable, "-c", program, GOLD]).stdout


def test_convert_to_a_gzip_file(cli, tmp_path):
    cli("convert", GOLD, tmp_path / "new" / "out.gz", "--to", "jsonlines")
    assert list(formats.read(tmp_path / "new")) == list(formats.read(CORPORA / "lsgn.jsonlines"))


def test_a_convert_that_fails_midway_leaves_the_old_output(refusal, tmp_path):
    (tmp_path / "in").write_bytes(GOLD.read_bytes() * 50 + b"d 0 0 a NN * go go.01 (V*\n")
    (tmp_path / "out").write_text("old")
    assert "never closed" in refusal("convert", tmp_path / "in", tmp_path / "out", "--to", "json")
    assert (tmp_path / "out").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    "command",
    ["convert in link --to bio", "convert . in --to bio", "show in --html in"]
    + ["analyze in in --html link"],
)
def test_an_output_never_replaces_its_input(refusal, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_bytes(GOLD.read_bytes())
    (tmp_path / "link").symlink_to("in")
    assert "would replace its own input" in refusal(*command.split())
    assert (tmp_path / "in").read_bytes() == GOLD.read_bytes()


@pytest.mark.parametrize("command", [["show"], ["convert", "--to", "json"]])
@pytest.mark.parametrize("status", [141, 130], ids=["closed pipe", "Ctrl-C"])
def test_quiet_endings(command, status, tmp_path):
    (tmp_path / "in").write_bytes(GOLD.read_bytes() * 2000)
    arguments = [*LSGN_SRL, *command, tmp_path / "in", *["-"] * ("convert" in command)]
    with subprocess.Popen(
        arguments,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if status == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)


def test_running_out_of_memory_is_one_line(refusal, monkeypatch):
    monkeypatch.setattr("lsgn_srl.commands.path.run", lambda options: bytearray(2**62))
    assert "out of memory" in refusal("path", "configs")
