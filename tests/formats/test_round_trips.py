import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl import Sentence, SrlError, formats
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.structures import bio
from tests.formats.test_layouts import FILES, LAYOUTS
from tests.support import CORPORA, frame, sentence, sentences


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch") / "corpus"


def held(corpus, format):
    """What the format can hold: props has no words, and bio no sentence without a frame."""
    return [
        (len(s) if format == "props" else s.words, f.predicate, f.pieces)
        for s in corpus
        for f in s.frames
    ] + [len(s) for s in corpus if format != "bio"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_format_keeps_all_that_it_read(name, path):
    corpus = list(formats.read(CORPORA / name))
    formats.write(corpus, path, LAYOUTS[name])
    assert list(formats.read(path)) == corpus


@pytest.mark.parametrize("format", formats.FORMATS)
@given(corpus=st.lists(sentences(), max_size=3))
def test_random_frames_round_trip(format, path, corpus):
    corpus = [sentence("It rains", frame(1)), *corpus]
    formats.write(corpus, path, format)
    assert held(list(formats.read(path)), format) == held(corpus, format)


@pytest.mark.parametrize("format", ["json", "jsonlines"])
@given(corpus=st.lists(sentences(st.text()), min_size=1, max_size=2))
def test_json_holds_any_word(format, path, corpus):
    formats.write(corpus, path, format)
    assert held(list(formats.read(path)), format) == held(corpus, format)


@pytest.mark.parametrize("format", ["conll2005", "conll2012", "propbank", "bio"])
def test_a_word_with_a_space_is_refused_by_columns(format, path):
    with pytest.raises(SrlError, match="'New York' cannot be one column"):
        formats.write([Sentence(("New York", "sleeps"), (frame(1),))], path, format)


DAMAGE = [
    b"",
    b"\n",
    b" ",
    b"(",
    b")",
    b"*",
    b"-",
    b"9",
    b"-1",
    b'"',
    b"[",
    b"null",
    b"\xff",
    b"\0",
]


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_a_damaged_file_gives_our_error_or_a_result(name, path, data):
    content = (CORPORA / name).read_bytes()
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 12))
        content = content[:at] + data.draw(st.sampled_from(DAMAGE)) + content[at + cut :]
    path.write_bytes(content)
    try:
        assert all(to_answer(s)["words"] == list(s.words) for s in formats.read(path))
    except SrlError as error:
        assert str(error).startswith(f"{path}:")


@given(sentences())
def test_tags_and_arguments_agree(sentence):
    for verb in to_answer(sentence)["verbs"]:
        tagged = [(p.role, p.start, p.end) for p in bio.from_tags(verb["tags"]) if p.role != "V"]
        assert tagged == [(a["role"], a["start"], a["end"]) for a in verb["arguments"]]
