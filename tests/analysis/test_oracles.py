from itertools import combinations

import pytest
from hypothesis import given

from lsgn_srl.analysis.oracles import ORACLES, transform
from tests.support import flat_spans, spans

# The oracle, the gold spans, the predicted ones, and the result or None for no change.
CASES = [
    ("fix_labels", "A0:0-2", "A1:0-2", "A0:0-2"),
    ("fix_labels", "A0:0-2", "A1:0-3", None),
    ("move_argument", "A0:0-2", "A0:5-6", "A0:0-2"),
    ("move_argument", "AM-TMP:0-2", "AM-TMP:5-6", None),
    ("move_argument", "A0:0-2", "A0:3-4 A0:5-6", None),
    ("move_argument", "A0:0-2", "A1:1-3 A0:5-6", None),
    ("merge_spans", "A1:0-5", "A1:0-2 AM-LOC:2-5", "A1:0-5"),
    ("merge_spans", "A1:0-5", "A1:0-2 A2:3-5", "A1:0-5"),
    ("merge_spans", "A1:0-5", "A1:0-2 A2:4-5", None),
    ("split_spans", "A1:0-2 A2:3-5", "A1:0-5", "A1:0-2 A2:3-5"),
    ("split_spans", "A1:0-2 A2:4-5", "A1:0-5", None),
    ("fix_boundary", "A1:0-3", "A1:2-5", "A1:0-3"),
    ("fix_boundary", "A1:0-3", "A2:2-5", None),
    ("drop_argument", "A0:0-1", "A0:0-1 A1:3-4", "A0:0-1"),
    ("drop_argument", "A0:0-2", "A1:1-4", None),
    ("add_argument", "A0:0-1 A1:3-4", "A0:0-1", "A0:0-1 A1:3-4"),
    ("add_argument", "A0:0-2", "A1:1-4", None),
]


@pytest.mark.parametrize(("oracle", "gold", "predicted", "result"), CASES)
def test_table_4(oracle, gold, predicted, result):
    assert transform(oracle, spans(gold), spans(predicted))[0] == spans(result or predicted)


def f1(gold, predicted):
    return 2 * len(set(gold) & set(predicted)) / len(gold + predicted) if gold + predicted else 1


@given(flat_spans(9), flat_spans(9))
def test_no_oracle_lowers_the_f1_or_creates_an_overlap(gold, predicted):
    for oracle in ORACLES:
        after, _ = transform(oracle, gold, predicted)
        assert f1(gold, after) >= f1(gold, predicted)
        assert not any(a.start < b.end and b.start < a.end for a, b in combinations(after, 2))
        assert transform(oracle, gold, gold) == (gold, [])
        predicted = after
