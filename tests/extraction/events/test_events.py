"""From frames that are written out here to rows, with no model."""

from dataclasses import replace

import pytest

from lsgn_srl import Frame
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import Splitter
from tests.support import frame, spans

SPLITTER = Splitter("en")


def rows(text, *frames, **settings):
    sentence = replace(SPLITTER.sentence(text), frames=frames)
    return RowMaker(**settings)(Passage.alone(Parsed(sentence), "en"))


def test_the_columns_and_their_order():
    gave = Frame.from_pieces(
        2, spans("ARG0:0-1 ARGM-MOD:1-2 V:2-3 ARG1:3-4 C-V:4-5 ARGM-TMP:5-6 ARGM-DIR:6-7")
    )
    [row] = rows("Lena may give it up today here", gave, frame(6))
    assert " ".join(row).startswith(
        "id sentence_index sentence predicate lemma roleset pos negated modal score "
        "ARG0 ARG1 ARG2 ARG3 ARG4 time location manner cause purpose "
    )
    cells = [row[name] for name in ("predicate", "modal", "ARG1", "ARG2", "time", "other")]
    assert cells == ["give up", "may", "it", None, "today", "direction: here"]


def test_continuations_are_joined_and_offsets_index_the_sentence():
    said = frame(4, "A1:0-2 A0:3-4 C-A1:6-8")
    assert rows("The café, Omar said, closed early.", said)[0]["ARG1"] == "The café closed early"
    _, row = rows("The café, Omar said, closed early.", said, rows="arguments")
    assert row["sentence"][row["start"] : row["end"]] == row["text"] == "Omar"


@pytest.mark.parametrize("clause", ["ARG0:0-2 R-ARG0:3-4", "R-ARG0:3-4", "ARG0:3-4"])
def test_a_relative_pronoun_gives_way(clause):
    found = rows("The man, who left, won.", frame(4, clause), frame(6, "ARG0:0-6"))
    assert (found[0]["ARG0"], found[0]["other"]) == ("The man", None)


def test_a_question_word_stays():
    assert (
        rows("Ida asked who left", frame(1, "ARG1:2-4"), frame(3, "ARG0:2-3"))[1]["ARG0"] == "who"
    )


def test_a_light_verb_and_its_noun_are_one_event():
    noun = replace(frame(4, "ARG0:0-1 ARGM-LVB:2-3"), lemma="decide", sense="01", pos="noun")
    [row] = rows(
        "Lena never made a decision.", frame(2, "ARGM-NEG:1-2 ARGM-PRR:4-5"), noun, only=("verb",)
    )
    cells = [row[name] for name in ("predicate", "roleset", "ARG0", "negated")]
    assert cells == ["made a decision", "decide.01", "Lena", True]


@pytest.mark.parametrize(
    ("text", "arguments", "negated"),
    [
        ("Neither party signed", "ARG0:0-2", True),
        ("Nobody else signed", "ARG0:0-2", True),
        ("No one signed", "ARG0:0-2", True),
        ("Nora Noble signed", "ARG0:0-2", False),
        ("Ida never signed", "ARG0:0-1 ARGM-NEG:1-2", True),
        ("not only signed", "ARGM-NEG:0-1", False),
    ],
)
def test_negation(text, arguments, negated):
    assert rows(text, frame(2, arguments))[0]["negated"] is negated


def test_an_event_scores_as_its_weakest_argument():
    scored = tuple(
        replace(a, score=s) for a, s in zip(spans("A0:0-1 A1:2-3"), (0.9, 0.6), strict=True)
    )
    sold = Frame.bare(1, arguments=scored)
    assert [row["score"] for row in rows("Lena sold it", sold, min_score=0.6)] == [0.6]
    assert not rows("Lena sold it", sold, min_score=0.7)
    assert [r["text"] for r in rows("Lena sold it", sold, min_score=0.7, rows="arguments")] == [
        "Lena"
    ]


def test_commas_do_not_pile_up_between_pieces():
    [row] = rows("The café, Omar said, closed early.", frame(4, "A1:0-3 A0:3-4 C-A1:5-8"))
    assert row["ARG1"] == "The café closed early"


@pytest.mark.parametrize(
    ("text", "modal"),
    [("Ida won't pay", "will"), ("Ida can’t pay", "can"), ("We'll now pay", "will")],
)
def test_contracted_modals(text, modal):
    assert rows(text, frame(3, "ARG0:0-1 ARGM-MOD:1-2"))[0]["modal"] == modal


@pytest.mark.parametrize(
    ("text", "frames", "negated"),
    [
        ("We never, ever stay", [frame(4, "A0:0-1 AM-TMP:1-4")], [True]),
        ("No country helps more than ours", [frame(2, "A0:0-2 AM-EXT:3-6")], [False]),
        ("No fewer than six left", [frame(4, "A0:0-4")], [False]),
        ("It was signed by no one", [frame(2, "A1:0-1 A0:3-6")], [True]),
        ("It was signed by no fewer than six", [frame(2, "A1:0-1 A0:3-8")], [False]),
        ("Nor has Ida paid", [frame(3, "A0:2-3")], [True]),
        ("Neither oars nor boats that sank", [frame(5, "A1:3-4 R-A1:4-5")], [False]),
        ("Ida found no boats", [frame(1, "A0:0-1 A1:2-4")], [True]),
        ("Ida said nobody came", [frame(1, "A0:0-1 A1:2-4"), frame(3, "A1:2-3")], [False, True]),
        (
            "No one who joined lost",
            [frame(3, "A0:0-2 R-A0:2-3"), frame(4, "A0:0-4")],
            [False, True],
        ),
    ],
)
def test_whose_negation_it_is(text, frames, negated):
    assert [row["negated"] for row in rows(text, *frames)] == negated
