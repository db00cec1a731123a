"""From frames and claims that are written out here to rows, with no model."""

from dataclasses import replace

import pytest

import lsgn_srl
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io.errors import SrlWarning
from lsgn_srl.structures.stance import Claim
from tests.extraction.entities.test_short_forms import parsed
from tests.support import EXPORT_2, ROOT, frame

TREE = "Ida/PROPN/2/nsubj accused/VERB/0/root Omar/PROPN/2/obj of/SCONJ/5/mark lying/VERB/2/advcl"


def row_of(arguments, claim, **settings):
    lying = replace(frame(4, arguments), pos="verb", lemma="lie", claim=claim, happened=0.1)
    rows = RowMaker(**settings)(Passage.alone(parsed(TREE, lying), "en"))
    return rows[0] if rows else None


@pytest.mark.parametrize(
    ("arguments", "doer", "score", "who"),
    [
        ("ARG0:2-3", 2, 0.9, "Omar"),
        ("", 2, 0.9, "Omar"),
        ("", 2, 0.4, None),
        ("ARG0:0-1", 2, 0.9, None),
        ("ARG0:0-1", None, 0.9, None),
    ],
    ids=["both agree", "the claim alone", "it is unsure", "they disagree", "it says nobody"],
)
def test_a_wrong_doer_is_worse_than_none(arguments, doer, score, who):
    assert row_of(arguments, Claim("possible", doer, 0, doer_score=score))["who"] == who


@pytest.mark.parametrize(
    "clause",
    [
        "to/PART/4/mark lose/VERB/2/xcomp it/PRON/4/obj",
        "to/PART/5/mark be/AUX/5/cop late/ADJ/2/xcomp",
    ],
    ids=["a verb", "a copula"],
)
def test_the_subject_of_seem_is_the_doer_and_its_clause_is_not(clause):
    words = f"Tom/PROPN/2/nsubj seems/VERB/0/root {clause}"
    seems = replace(frame(1, "ARG1:0-1 C-ARG1:2-5"), pos="verb", claim=Claim("possible", 0, None))
    tom, rest = seems.arguments
    head = 3 if "lose" in clause else 4
    seems = replace(seems, arguments=(replace(tom, head=0), replace(rest, head=head)))
    [row] = RowMaker()(Passage.alone(parsed(words, seems, frame(head)), "en"))
    assert (row["who"], row["who_start"], row["who_end"], row["whom"]) == ("Tom", 0, 3, None)


@pytest.mark.parametrize(("source", "shown"), [(5, "Ida"), (None, None)])
def test_within_a_sentence_the_claim_alone_gives_the_source(source, shown):
    """So a model that has learned to leave it empty is not overruled."""
    words = '"/PUNCT/3/punct Omar/PROPN/3/nsubj left/VERB/7/ccomp ,/PUNCT/3/punct "/PUNCT/3/punct'
    words += " Ida/PROPN/7/nsubj said/VERB/0/root"
    left = replace(frame(2, "ARG0:1-2"), pos="verb", claim=Claim("happened", 1, source))
    said = replace(frame(6, "ARG1:1-3 ARG0:5-6"), pos="verb", claim=Claim("happened", 5, None))
    said = replace(said, lemma="say", sense="01")
    row, _ = RowMaker()(Passage.alone(parsed(words, left, said), "en"))
    assert row["according_to"] == shown


@pytest.mark.parametrize("part", ["stance_score", "doer_score", "source_score"])
def test_the_score_is_the_least_of_all_that_a_row_claims(part):
    claim = Claim("possible", 2, 0, **{part: 0.6})
    row = row_of("ARG0:2-3", claim)
    assert (row["score"], row["stance"], row["according_to"]) == (0.6, "possible", "Ida")
    assert row_of("ARG0:2-3", claim, min_score=0.7) is None


def test_a_model_without_claims_says_so_once(cli):
    assert cli("extract", ROOT / "fixtures/demo.txt", "--model", EXPORT_2).err.count("claims") == 1
    assert "claims" not in cli("extract", ROOT / "fixtures/demo.txt").err
    with pytest.warns(SrlWarning, match="has not learned claims"):
        [row] = lsgn_srl.Extractor(EXPORT_2).from_texts(["Lena sold the boat."])
    assert (row["stance"], row["according_to"]) == ("happened", None)
