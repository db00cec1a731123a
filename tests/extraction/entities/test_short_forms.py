"""From trees that are written out here to short forms, with no model."""

from dataclasses import replace

import numpy
import pytest

from lsgn_srl import Frame, Span
from lsgn_srl.extraction.entities import pronouns
from lsgn_srl.extraction.entities.short_forms import ShortForms
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.language.by_code import rules_for
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import sentence_at
from lsgn_srl.structures.sentence import Name, spaced_offsets
from lsgn_srl.structures.trees import WordTree
from tests.support import frame


def parsed(text, *frames):
    """Each word is WORD/TAG/PARENT/RELATION, with parents counted from 1."""
    words, tags, parents, relations = map(
        list, zip(*(w.split("/") for w in text.split()), strict=True)
    )
    sentence = replace(sentence_at(" ".join(words), spaced_offsets(words)), frames=frames)
    tree = WordTree([int(parent) - 1 for parent in parents], relations, tags)
    return Parsed(sentence, tree, numpy.zeros((len(words), 2), "float32"))


def shorts(*sentences, speaker=None, aliases=None, resolver=None, language="en"):
    """That of each whole sentence."""
    known = dict(enumerate(s if isinstance(s, Parsed) else parsed(s) for s in sentences))
    forms = ShortForms(known, rules_for(language), speaker, aliases, resolver)
    return [forms.of(index, Span(0, len(item.words))).short for index, item in known.items()]


ADA = "Ada/PROPN/2/flat Okafor/PROPN/0/root"
BARE, MS = "Okafor/PROPN/0/root", "Ms/PROPN/2/compound Okafor/PROPN/0/root"


@pytest.mark.parametrize(
    ("tree", "short"),
    [
        ("by/ADP/3/case this/DET/3/det Congress/PROPN/0/root", "Congress"),
        (
            "The/DET/4/det new/ADJ/4/amod Transport/NOUN/4/compound minister/NOUN/0/root",
            "Transport minister",
        ),
        ("UN/PROPN/2/compound Troops/NOUN/0/root", "UN troops"),
        ("minister/NOUN/3/compound Ada/PROPN/3/flat Okafor/PROPN/0/root", "Ada Okafor"),
        ("Bank/PROPN/0/root of/ADP/3/case England/PROPN/1/nmod", "Bank of England"),
        ("Lena/PROPN/0/root and/CCONJ/4/cc her/PRON/4/nmod crew/NOUN/1/conj", "Lena; crew"),
        ("to/PART/2/mark raising/VERB/0/root taxes/NOUN/2/obj", "raise"),
        ("She/PRON/0/root", "she"),
    ],
)
def test_one_argument(tree, short):
    assert shorts(tree) == [short]


def test_a_clause_takes_its_frames_lemma_and_lets_is_we():
    assert shorts(parsed("gave/VERB/0/root up/ADP/1/dep", Frame(0, lemma="give_up"))) == ["give_up"]
    lets = parsed("Let/VERB/0/root 's/PRON/1/obj go/VERB/1/xcomp")
    assert ShortForms({0: lets}, rules_for("en")).of(0, Span(1, 2)).short == "we"


def test_a_name_grows_unless_two_people_share_it():
    assert shorts(BARE, MS, "Ada/PROPN/0/root", ADA) == ["Ada Okafor"] * 4
    assert shorts(BARE, ADA, ADA.replace("Ada", "Chidi"))[0] == "Okafor"
    assert shorts(MS, MS.replace("Ms", "Mr"), ADA) == ["Ada Okafor", "Mr Okafor", "Ada Okafor"]
    assert (
        shorts("Africa/PROPN/0/root", "South/PROPN/2/compound Africa/PROPN/0/root")[0] == "Africa"
    )
    assert shorts(BARE, ADA, aliases={"ada okafor": "the mayor"}) == ["the mayor"] * 2


def test_the_speaker_is_i_outside_quotations_and_in_english_only():
    quoted = '"/PUNCT/2/punct I/PRON/0/root "/PUNCT/2/punct'
    assert shorts("I/PRON/0/root", "me/PRON/0/root", quoted, speaker="Ida") == ["Ida", "Ida", "I"]
    assert shorts("me/PRON/0/root", speaker="Ida", language="es") == ["me"]


def test_chains_to_one_name_add_up_and_an_unsure_pronoun_stays():
    class Scorer:
        """By pronoun, the probabilities of its earlier mentions, the nearest first."""

        def run(self, _, inputs):
            found = numpy.zeros(inputs["candidates"].shape)
            found[:, :4] = [[0.1, 0.5, 0, 0], [0, 0.1, 0.9, 0], [0.4, 0.2, 0, 0.3]]
            return [found]

    resolver = pronouns.PronounResolver.__new__(pronouns.PronounResolver)
    resolver._session, resolver._inputs = Scorer(), ["candidates"]
    found = shorts(ADA, "Ida/PROPN/0/root", *["she/PRON/0/root"] * 3, resolver=resolver)
    # The last has 0.4 * 0.9 + 0.2 * 0.5 + 0.3 for the name.
    assert found[2:] == ["she", "Ada Okafor", "Ada Okafor"]


@pytest.mark.parametrize(
    ("tree", "role"),
    [
        ("It/PRON/3/nsubj has/AUX/3/aux opened/VERB/0/root", "ARG1"),
        ("It/PRON/3/nsubj was/AUX/3/aux opening/VERB/0/root", "ARG1"),
        ("It/PRON/3/nsubj was/AUX/3/aux opened/VERB/0/root", None),
        ("doors/NOUN/0/root just/ADV/3/advmod opened/VERB/1/acl", None),
    ],
)
def test_arg1_is_the_subject_of_an_active_verb(tree, role):
    item = parsed(tree, replace(frame(2, "ARG1:0-1"), lemma="open", sense="01", pos="verb"))
    [row] = RowMaker()(Passage.alone(item, "en"))
    assert row["subject_role"] == role


def test_a_common_word_after_a_persons_name_is_no_surname():
    called = parsed("Ada/PROPN/0/root dear/PROPN/1/flat")
    named = replace(called.sentence, names=(Name(0, 2, "person"),))
    assert shorts(Parsed(named, called.tree), "Ada/PROPN/0/root") == ["Ada", "Ada"]
