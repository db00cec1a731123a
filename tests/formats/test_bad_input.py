import gzip
import re
import shutil

import pytest

from lsgn_srl import SrlError, formats
from lsgn_srl.structures.syntax import constituents
from tests.support import CORPORA, GOLD

TEXT = GOLD.read_text(encoding="utf-8")


def error_of(path, format=None):
    with pytest.raises(SrlError) as caught:
        list(formats.read(path, format))
    return str(caught.value)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("a - (A0*\nb go (V*)\n", 1, "never closed"),
        ("a - *\nb go (V*))\n", 2, "not open"),
        ("a - *\nb go\nc - *\n", 2, "is a column missing"),
        ("a - *\nb go (V*)\nc go *\n", 1, "2 predicate rows but 1 argument columns"),
        ("d 0 0 [WORD] NN * - -\nd 0 1 [WORD] NN * - -\n", 1, "filled in from the treebank"),
        ("d 0 0 a NN * - -\nd 0 2 b NN * - -\n", 2, "expected the token index 1"),
        ("0 a ||| B-V\n0 a b ||| B-V\n", 2, "2 words but 1 tags"),
        ("0 a ||| B-V\n0 a b ||| B-V ARG0\n", 2, "not a BIO tag"),
        ("5 a b ||| B-V O\n", 1, "outside the 2 words"),
        ('{"sentences": [["a"]], "srl": [[[0, 0, 4, "A0"]]]}', 1, "outside the 1 words"),
        ('{"words": ["a"], "verbs": []}\n{"words": ["a"]', 2, "not valid JSON"),
        ('{"words": "a", "verbs": []}', 1, '"words" is wrong: Expected `array`, got `str`'),
        ('[{"words": ["a"], "verbs": []},\n7]', 2, "expected a JSON object"),
        ('[\n{"words": ["a"], "verbs": []}', 2, "never closed"),
        ('[\n {\n  "words": ["a"],\n  "verbs": [', 2, "not valid JSON"),
        ("0 a ||| B-V\n0\u00a0a\u00a0|||\u00a0B-V\n", 2, "no-break spaces"),
        ("This is plain text.", 1, "cannot tell the format"),
        ("a go " + "(A0" * 300 + "*", 1, "LSGN_SRL_MAX_NESTING"),
        ("a -\n" * 2001, 1, "LSGN_SRL_MAX_TOKENS"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_has_the_file_the_line_and_the_cause(content, line, cause, tmp_path):
    (tmp_path / "data").write_text(content)
    error = error_of(tmp_path / "data")
    assert error.startswith(f"{tmp_path / 'data'}:{line}: ") and cause in error


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 21), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding(encoding, line, tmp_path):
    (tmp_path / "data").write_bytes(TEXT.encode(encoding))
    assert f"data:{line}: not UTF-8" in error_of(tmp_path / "data")


def test_a_truncated_gzip_file(tmp_path):
    (tmp_path / "data.gz").write_bytes(gzip.compress(GOLD.read_bytes())[:-40])
    assert "data.gz: Compressed file ended" in error_of(tmp_path / "data.gz")


def test_a_path_without_sentences(tmp_path):
    assert "any file under this folder; looked for conll2012" in error_of(tmp_path, "conll2012")
    assert "No such file" in error_of(tmp_path / "empty")
    (tmp_path / "empty").write_text("\n\n")
    assert "no sentence in this file" in error_of(tmp_path / "empty")


def test_a_layer_file_one_line_short(tmp_path):
    words = shutil.copytree(CORPORA / "conll2005_layers", tmp_path / "x") / "words/devel.24.words"
    words.write_bytes(words.read_bytes().replace(b"mice\n", b""))
    assert re.search(r"24\.props:7: .* 7 rows, but 6 at .*24\.words:7", error_of(tmp_path))


def test_a_parse_column_that_is_no_tree(tmp_path):
    (tmp_path / "data").write_text(TEXT.replace("(TOP(S(NP*)", "(TOP(S(NP*", 1), encoding="utf-8")
    broken, whole = next(formats.read(tmp_path / "data")), next(formats.read(GOLD))
    assert broken.frames == whole.frames
    assert constituents(broken) is None and constituents(whole)[2, 4] == "NP"


def test_limits_are_settings(monkeypatch):
    monkeypatch.setenv("LSGN_SRL_MAX_TOKENS", "5")
    assert ":7: more than 5 tokens" in error_of(GOLD)
    monkeypatch.setenv("LSGN_SRL_MAX_LINE_BYTES", "10")
    assert ":1: more than 10 bytes" in error_of(GOLD)
