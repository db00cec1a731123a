import json
import os
import subprocess

import pytest

from lsgn_srl import formats
from tests.support import (
    ARCHIVES,
    GOLD,
    LSGN_SRL,
    PIPELINE,
    REQUESTS,
    SPAN_GRAPH,
    TAGGER,
    json_lines,
    without_scores,
    write_json_lines,
)

ANSWERS = without_scores(json_lines((ARCHIVES / "span_graph.jsonl").read_text(encoding="utf-8")))
LINES = REQUESTS.read_bytes().splitlines()


@pytest.fixture(params=["label", "predict"])
def answers(request, cli, tmp_path):
    """Both routes from a file of requests to its answers."""

    def answer(content, failing=False):
        source, output = tmp_path / "Requêtes.JSONL", tmp_path / "out"
        source.write_bytes(content)
        if request.param == "label":
            cli("label", source, "--model", SPAN_GRAPH, "-o", output, status=int(failing))
        else:
            options = "--output-file", output, "--batch-size", 3
            cli("predict", SPAN_GRAPH, source, *options, status=int(failing))
        return without_scores(json_lines(output.read_text(encoding="utf-8")))

    return answer


def test_a_file_from_windows(answers):
    assert answers(b"\xef\xbb\xbf" + b"\r\n \r\n".join(LINES)) == ANSWERS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"sentence": "cut', "not valid JSON"),
        (b'["a"]', "expected a JSON object"),
        ('{"sentence": "café"}'.encode("cp1252"), "not UTF-8"),
        (b'{"id": ' + b"[" * 100_000, "LSGN_SRL_MAX_NESTING"),
        (b'{"text": "' + b"a" * 3_000_000 + b'"}', "LSGN_SRL_MAX_LINE_BYTES"),
        (b'{"sentence": "' + b"a " * 100_000 + b'"}', "LSGN_SRL_MAX_TOKENS"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_bad_line_gets_an_error_and_the_rest_their_answers(answers, line, cause):
    found = answers(b"\n".join([LINES[0], b"", line, *LINES[1:]]), failing=True)
    error = found.pop(1)
    assert error["line"] == 3 and cause in error["error"]
    assert found == ANSWERS


def test_a_json_array_is_not_taken_for_plain_text(cli, tmp_path):
    (tmp_path / "input").write_text('[{"sentence": "Rain fell."}]')
    assert "one a line" in cli("label", tmp_path / "input", "--model", SPAN_GRAPH, status=1).err


def test_plain_text(cli, tmp_path):
    (tmp_path / "text").write_text("Rain fell\n\nLena sold the boat. What a view!\n")
    for options, lengths in ([], [2, 5, 4]), (["--from", "sentences"], [2, 9]):
        out = cli("label", tmp_path / "text", "--model", SPAN_GRAPH, *options).out
        assert [len(answer["words"]) for answer in json_lines(out)] == lengths


@pytest.mark.parametrize("format", formats.FORMATS)
def test_other_output_formats(cli, format, tmp_path):
    cli("label", REQUESTS, "--model", PIPELINE, "--to", format, "-o", tmp_path / "out")
    [frame] = next(formats.read(tmp_path / "out")).frames
    assert [argument.role for argument in frame.arguments] == ["ARG0", "ARG1"]


def test_hiding_empty_frames(cli):
    for options, verbs in ([], ["has", "fallen"]), (["--hide-empty"], ["fallen"]):
        answer = json_lines(cli("label", GOLD, "--model", PIPELINE, *options).out)[-1]
        assert [verb["verb"] for verb in answer["verbs"]] == verbs


@pytest.mark.parametrize("model", [TAGGER, PIPELINE])
def test_decoding_changes_without_retraining(cli, model, tmp_path):
    parse = "(S Lena (VP sold the) boat .)"
    request = {"sentence": "Lena sold the boat.", "predicates": [1], "parse": parse}
    path = write_json_lines(tmp_path / "in.jsonl", [request])

    def texts(*options):
        [verb] = json.loads(cli("label", path, "--model", model, *options).out)["verbs"]
        return [argument["text"] for argument in verb["arguments"]]

    assert "the boat" in texts("--decoding", "greedy")
    assert "the boat" in texts("--constraint", "syntax=0.01")
    assert "the boat" not in texts("--constraint", "syntax")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--device", "gpu"], "unknown device"),
        (["--device", "cuda:99"], "no device cuda:99"),
        (["--precision", "half"], "on the CPU use int8"),
        (["--language", "english"], "cannot load the language"),
        (["--constraint", "syntax"], "only the constraint unique_core_roles"),
        (["--gold-predicates"], "needs a corpus"),
    ],
)
def test_bad_options(refusal, options, message):
    assert message in refusal("label", REQUESTS, "--model", SPAN_GRAPH, *options)


def test_without_a_network_or_a_cache_one_line_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [*LSGN_SRL, "label", REQUESTS, "--model", "accurate"]
    done = subprocess.run(command, env=offline, capture_output=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and b"--encoder FOLDER" in line
