"""Offsets lead to the words as they were typed, whatever was cleaned away."""

import unicodedata
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl.extraction.documents.markdown import markdown_document
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.extraction.events.pipeline import Section, section_rows
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.io.errors import raise_error
from lsgn_srl.labelling import sections
from lsgn_srl.language.prose import sentences_of
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures.reading import Reading
from tests.support import frame

SPLITTER = Splitter("en")
ENGINE = SimpleNamespace(
    trusted=lambda frames, language: frames, backend=SimpleNamespace(pronoun_scorer=None)
)
WORDS = ["confirmed", "offices", "cafés", "approved", "naïve", "flowers", "한국어", "🐈"]


@st.composite
def typed_words(draw, markdown):
    """A word, how it was typed, and the markup that stands before and after it."""
    typed = word = draw(st.sampled_from(WORDS))
    damages = [
        lambda w: w.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
        lambda w: unicodedata.normalize("NFD", w),
        lambda w: w.replace("r", "r\u00ad").replace("o", "o\u200b"),
        lambda w: w.replace("é", "&eacute;"),
    ]
    for damage in draw(st.lists(st.sampled_from(damages), max_size=3, unique=True)):
        typed = damage(typed)
    if word == "approved" and draw(st.booleans()):
        typed = typed.replace("ap", "ap-" + draw(st.sampled_from(["\n", "\r\n", "\n  "])))
    around = [("", ""), ("", "[12]"), ("<b>", "</b>")]
    around += [("**", "**"), ("[", "](http://a.b/flowers)")] * markdown
    return word, typed, draw(st.sampled_from(around))


@given(st.data(), st.booleans())
def test_source_offsets_give_the_argument_as_typed(data, markdown):
    words = data.draw(st.lists(typed_words(markdown), min_size=1, max_size=8))
    text, places = "A first paragraph.\r\n\r\nOmar", []
    for _, typed, (before, after) in words:
        text += data.draw(st.sampled_from([" ", "  ", "\n", "\r\n", " \r\n  ", "\u00a0"])) + before
        places.append((len(text), len(text) + len(typed)))
        text += typed + after
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))

    whole = markdown_document("a", text) if markdown else plain_document("a", "a", text)
    document = sections._section(whole, list(whole.blocks[1:]))
    [located] = sentences_of(document, SPLITTER)
    reading = Reading((frame(0, f"ARG1:{first + 1}-{last + 2}"),))
    section = Section(document, "en", {1: located})
    [row] = section_rows(ENGINE, RowMaker("arguments"), section, [reading], Tally(raise_error))
    assert row["text"] == " ".join(word for word, _, _ in words[first : last + 1])
    assert (row["source_start"], row["source_end"]) == (places[first][0], places[last][1])
