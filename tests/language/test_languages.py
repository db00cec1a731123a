"""Text in other languages, on its way to a model and back."""

import sys
from dataclasses import replace

import pytest

from lsgn_srl import SrlError
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.language.blocks import plain_blocks
from lsgn_srl.language.detection import DETECTED, foreign_language, language_of
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import Splitter
from tests.support import frame

SPLITTER = Splitter(DETECTED)


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("Elle dit qu'il a vendu le bateau.|Nous sommes partis.", "qu'"),
        ("Er kauft z. B. Boote und Netze.|Danach fährt er nach Hause.", "Boote"),
        ("警方逮捕了两名男子。|他们没有支付账单。", "警方"),
        ("باعت لينا القارب إلى جارها.|ثم غادرت المدينة.", "القارب"),
    ],
)
def test_words_and_sentences_follow_the_detected_language(marked, word):
    text = marked.replace("|", " ")
    found = SPLITTER.sentences(text)
    assert [sentence.typed_text for sentence in found] == marked.split("|")
    assert word in found[0].words
    assert all(text[a:b] == w for s in found for (a, b), w in zip(s.offsets, s.words, strict=True))


def test_a_missing_word_finder_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pythainlp.tokenize", None)
    with pytest.raises(SrlError, match="pip install pythainlp"):
        Splitter("th", is_detected=True)


@pytest.mark.parametrize(
    "text", ["Great pizza!", "MAYOR BLOCKS HARBOUR PLAN", "Omar Haddad, Lagos, 2019"]
)
def test_short_english_is_not_taken_for_foreign(text):
    assert foreign_language(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org/verkoop/boten/tweedehands/zeilboot",
        "<kundendienst.verwaltung@example.org>",
    ],
)
def test_an_address_is_in_no_language(text):
    assert foreign_language(text) is None
    assert language_of(text, likely="fr") == "fr"


def test_an_address_hides_nothing_of_a_text_without_spaces():
    assert foreign_language("警方逮捕了两名男子https://example.org/他们没有支付账单") == "zh"


def test_a_warning_names_the_widespread_language_where_few_words_cannot_tell():
    """The identifier alone takes it for Aragonese."""
    assert foreign_language("La población era de doscientos habitantes.") == "es"


def test_no_english_word_list_applies():
    """In Portuguese, "no" is "in the"."""
    sold = replace(frame(2, "ARG2:0-2"), pos="verb")
    sentence = replace(Splitter("pt").sentence("No porto venderam barcos"), frames=(sold,))
    [row] = RowMaker()(Passage.alone(Parsed(sentence), "pt"))
    assert (row["negated"], row["lemma"], row["roleset"]) == (False, "vender", None)


def test_a_long_paragraph_without_spaces_is_cut_at_its_full_stops():
    text = "他们来了。" * 9_000
    assert [text[start:end] for _, start, end, _ in plain_blocks(text)] == [text[:20_000]] * 2 + [
        text[:5_000]
    ]


def test_a_paragraph_of_several_stretches_is_split_as_a_short_one():
    parts = ["Dr. Okafor sold the boat.", 'She said "No."', "It cost 3.5 million!"]
    expected = [*parts * 1000, "And " * 15_000 + "so on.", *parts]
    found = Splitter("en").sentences(" ".join(expected))
    assert [sentence.typed_text for sentence in found] == expected
