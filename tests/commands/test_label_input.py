"""What `label` makes of its input, and that it loses nothing."""

import gzip
import json
import os
import resource
import select
import subprocess
import time

import pytest

from tests.support import CORPORA, EXPORT, GOLD, LSGN_SRL, REQUESTS, ROOT, json_lines

READ_ONLY = ROOT / "fixtures" / "read_only"
LABEL = [*LSGN_SRL, "label", "--model", str(EXPORT)]


@pytest.fixture
def label(cli, tmp_path):
    def run(content, *options, status=0, name="input"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        outcome = cli("label", tmp_path / name, "--model", EXPORT, *options, status=status)
        return json_lines(outcome.out), outcome.err

    return run


@pytest.mark.parametrize("rest", ["", "\n\nRain fell.\n"])
@pytest.mark.parametrize(
    "first",
    [
        "Dec 12 2020 Lena sold the boat to her neighbour.",
        "* * *",
        "Hi -",
        "{Draft} Lena left.",
        "-",
    ],
)
def test_prose_that_starts_like_something_else(label, first, rest):
    answers, _ = label(first + rest)
    words = [word for answer in answers for word in answer["words"]]
    assert "".join(words) == "".join((first + rest).split())


@pytest.mark.parametrize(
    "content",
    [
        "  Lena\t   NNP\t -\t S-A0\n  sold\t   VBD\t sold\t S-V\n  it\t   PRP\t -\t S-A1\n",
        "Lena NNP B-NP\nsold VBD B-VP\n. . O\n",
    ],
)
def test_unknown_columns_are_refused(label, content):
    assert "--from" in label(content, status=1)[1]
    assert label(content, "--from", "text")[0]


def test_plain_conllu_and_saved_answers_are_corpora(label):
    rows = (READ_ONLY / "up2.conllup").read_text().splitlines()[1:]
    plain = "".join("\t".join(row.split("\t")[:10]) + "\n" for row in rows)
    for content in (
        plain,
        (READ_ONLY / "answers.json").read_text(),
        (CORPORA / "answers.jsonl").read_text(),
    ):
        assert label(content)[0][0]["words"] == ["Lena", "sold", "the", "boat", "."]


def test_a_document_joins_its_lines_and_counts_from_its_start(label):
    text = "A title\r\n\r\nLena sold the boat that she had bought from her old\r\n"
    text += "neighbour. Rain fell.\r\n"
    answers, advice = label(text, "--from", "document")
    assert [len(answer["words"]) for answer in answers] == [2, 13, 3] and not advice
    assert all([text[a:b] for a, b in found["offsets"]] == found["words"] for found in answers)
    answers, advice = label(text)
    assert len(answers) == 4 and advice.count("--from document") == 1


def test_a_table_is_pointed_to_extract(label):
    assert "extract" in label((ROOT / "fixtures" / "reviews.csv").read_text())[1]


def test_a_folder_of_text(cli):
    folder = ROOT / "fixtures" / "documents"
    answers = json_lines(cli("label", folder, "--model", EXPORT).out)
    assert {answer["id"] for answer in answers} == {str(path) for path in folder.iterdir()}


def test_a_sentence_over_the_limit_costs_only_itself(label, monkeypatch):
    monkeypatch.setenv("LSGN_SRL_MAX_TOKENS", "4")
    answers, _ = label("Rain fell. Lena sold the boat. Ida left.", status=1)
    assert ["error" in answer for answer in answers] == [False, True, False]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_gets_one_message(label, encoding):
    content = ("The café closed.\n" * 3).encode(encoding)
    [message] = label(content, status=1)[1].splitlines()
    assert "--encoding" in message
    assert label(content, "--encoding", encoding)[0][2]["words"][1] == "café"


def test_only(label, refusal):
    text = "Their rejection of plan # 2 is final ."
    for options, verbs in (
        (["nouns"], ["rejection"]),
        (["verbs", "--only", "nouns"], ["rejection", "is"]),
    ):
        [answer], _ = label(text, "--only", *options)
        assert [verb["verb"] for verb in answer["verbs"]] == verbs
    old = EXPORT.parents[1] / "format_1" / "span_graph.tar.gz"
    assert "tells verbs from nouns" in refusal("label", REQUESTS, "--model", old, "--only", "verbs")


def test_a_number_too_large_for_json(label):
    [answer], _ = label('{"id": 1e999, "sentence": "Rain fell."}', status=1)
    assert "too large" in answer["error"]


def test_a_line_without_end_is_given_up(label):
    answers, message = label(gzip.compress(b"a" * 120_000_000, 1), name="in.gz", status=1)
    assert "in.gz:1: the line does not end" in message


def test_a_coprocess_gets_each_answer_before_it_asks_again():
    with subprocess.Popen(
        LABEL, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for number in range(3):
            process.stdin.write(b'{"id": %d, "sentence": "Rain fell."}\n' % number)
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["id"] == number


def test_a_run_that_answers_nothing_keeps_the_old_output(label, tmp_path):
    (tmp_path / "out").write_text("good")
    assert "left as it was" in label('{"a": 1}\n{"b": 2}', "-o", tmp_path / "out", status=1)[1]
    assert (tmp_path / "out").read_text() == "good"


def test_an_output_keeps_its_mode_and_is_no_folder(cli, refusal, tmp_path):
    (tmp_path / "out").touch(0o600)
    cli("convert", GOLD, tmp_path / "out", "--to", "bio")
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600
    assert "is a folder" in refusal("convert", GOLD, f"{tmp_path}/new/", "--to", "bio")
    assert f"{tmp_path}/out/x: cannot write" in refusal(
        "convert", GOLD, tmp_path / "out/x", "--to", "bio"
    )
    assert os.listdir(tmp_path) == ["out"]


def test_redirected_streams(tmp_path):
    path = tmp_path / "d.txt"
    path.write_text("Rain fell.\n")
    with open(path) as source:
        done = subprocess.run([*LABEL, "-o", path], stdin=source, capture_output=True)
    assert b"its own input" in done.stderr
    with open(path, "a") as log:
        subprocess.run([*LSGN_SRL, "convert", GOLD, "/dev/stdout", "--to", "bio"], stdout=log)
    assert path.read_text().startswith("Rain fell.\n1 Lena")


def test_a_full_disk_names_the_output(tmp_path):
    done = subprocess.run(
        [*LSGN_SRL, "convert", GOLD, "out", "--to", "json"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.stderr == b"lsgn-srl: out: cannot write: File too large\n" and not os.listdir(
        tmp_path
    )


def test_sigterm_leaves_nothing_behind(tmp_path):
    command = [*LSGN_SRL, "convert", "-", tmp_path / "out", "--to", "bio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while not list(tmp_path.glob("*/out")):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 143 and not os.listdir(tmp_path)
