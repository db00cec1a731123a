"""The ratings that `prepare-ewt` mends, on trees that are written out here."""

import pytest

from lsgn_srl.formats.ratings import mended, unframed_verbs
from tests.extraction.entities.test_short_forms import parsed

PAID = "paid/VERB/0/root"


@pytest.mark.parametrize(
    ("tree", "rating"),
    [
        ("Omar/PROPN/4/nsubj did/AUX/4/aux not/PART/4/advmod pay/VERB/0/root", -1),
        (f"Omar/PROPN/3/nsubj never/ADV/3/advmod {PAID}", -1),
        (f"Nobody/NOUN/2/nsubj {PAID}", -1),
        (f"No/DET/2/det tenant/NOUN/3/nsubj {PAID}", -1),
        (f"Omar/PROPN/4/nsubj not/PART/4/advmod only/ADV/4/advmod {PAID}", 0.2),
        ("Omar/PROPN/3/nsubj might/AUX/3/aux pay/VERB/0/root", -0.4),
        (f"Omar/PROPN/3/nsubj allegedly/ADV/3/advmod {PAID}", -0.4),
        (f"Omar/PROPN/2/nsubj {PAID}", 0.2),
    ],
)
def test_a_denial_did_not_happen_and_a_guess_is_unsure(tree, rating):
    item = parsed(tree)
    verb = len(item.words) - 1
    assert mended(item.words, item.tree, {verb: 0.2}) == {verb: rating}


def test_verbs_that_have_no_frame():
    assert unframed_verbs(["NNP", "VBD", "CC", "VBD"], [1]) == [3]
