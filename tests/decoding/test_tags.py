"""Viterbi and A* against enumeration, with the constraints written out afresh from section 2.2."""

import math
from functools import cache
from itertools import product

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsgn_srl import Sentence, SrlError
from lsgn_srl.decoding.astar import astar
from lsgn_srl.decoding.constraints import CONSTRAINTS, Constraint
from lsgn_srl.decoding.tags import TagDecoder
from lsgn_srl.decoding.viterbi import tag_names, viterbi
from lsgn_srl.structures.syntax import tree_layers
from tests.support import spans

ROLES = ["A0", "C-A0", "R-A0", "A1"]
TAGS = tag_names(ROLES)
SENTENCE = Sentence(tuple("abcd"), layers=tree_layers("(S (NP (D a) (N b)) (VP (V c) (N d)))", 4))
PHRASES = {(0, 2), (2, 4), (0, 4)}
NAMES = ["bio", *CONSTRAINTS]


def violations(path):
    found, broken = [], 0
    for index, tag in enumerate(TAGS[number] for number in path):
        if tag[0] == "I" and found and found[-1][0] == tag[2:] and found[-1][2] == index:
            found[-1][2] += 1
        elif tag != "O":
            broken += tag[0] == "I"
            found.append([tag[2:], index, index + 1])
    roles = [role for role, _, _ in found]
    return [
        broken,
        sum(max(0, roles.count(core) - 1) for core in ("A0", "A1")),
        sum(role == "C-A0" and "A0" not in roles[:i] for i, role in enumerate(roles)),
        sum(role == "R-A0" and "A0" not in roles for role in roles),
        sum(end - start > 1 and (start, end) not in PHRASES for _, start, end in found),
    ]


@cache
def every_path():
    paths = list(product(range(len(TAGS)), repeat=4))
    return numpy.array(paths), numpy.array([violations(path) for path in paths])


def totals(scores, penalties):
    paths, counts = every_path()
    costs = counts @ numpy.minimum(penalties, 1e9)
    return (scores[range(4), paths].sum(1) - costs).reshape([len(TAGS)] * 4)


def random_scores(seed, length=4, tags=TAGS):
    return numpy.log(numpy.random.default_rng(seed).dirichlet([0.4] * len(tags), size=length))


@given(st.integers(0, 10**6))
def test_viterbi(seed):
    scores = random_scores(seed)
    table = totals(scores, [math.inf, 0, 0, 0, 0])
    assert table[tuple(viterbi(scores))] == pytest.approx(table.max())


@pytest.mark.parametrize("bio_penalty", [0, 0.7, math.inf])
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6))
def test_astar_under_every_mix_of_constraints(bio_penalty, seed):
    scores = random_scores(seed)
    for penalties in product([0, 1.3, math.inf], repeat=4):
        kinds = zip(CONSTRAINTS.values(), penalties, strict=True)
        constraints = [(kind(SENTENCE, 2), penalty) for kind, penalty in kinds if penalty]
        tags, exact = astar(scores, ROLES, constraints, bio_penalty=bio_penalty)
        table = totals(scores, [bio_penalty, *penalties])
        assert exact and table[tuple(tags)] == pytest.approx(table.max())


@pytest.mark.parametrize("noise", [0, 0.01])
def test_300_tokens_of_flat_scores(noise):
    roles = [f"{prefix}A{number}" for prefix in ("", "C-", "R-") for number in range(6)]
    scores = numpy.random.default_rng(0).normal(-4, noise, (300, len(tag_names(roles))))
    sentence = Sentence(("a",) * 300)
    decoder = TagDecoder(roles, method="astar", constraints=dict.fromkeys(NAMES, "hard"))
    frame = decoder(scores, sentence, 0)
    assert frame.approximate == bool(noise)
    assert not any(kind(sentence, 0).count(frame.pieces) for kind in CONSTRAINTS.values())


@given(st.integers(0, 10**6))
def test_at_the_bound_the_tags_are_valid_and_marked(seed):
    constraints = [(kind(SENTENCE, 2), math.inf) for kind in CONSTRAINTS.values()]
    tags, exact = astar(random_scores(seed), ROLES, constraints, max_agenda=2)
    assert not exact and not any(violations(tags))


class OneWord(Constraint):
    def close(self, role, span):
        return int(span.end - span.start > 1)


def test_a_constraint_of_ones_own():
    scores = numpy.log([[0.1, 0.8, 0.1], [0.3, 0.1, 0.6]])
    sentence = Sentence(("a", "b"))
    own = TagDecoder(["A0"], method="astar", constraints={f"{__name__}.OneWord": "hard"})
    assert TagDecoder(["A0"])(scores, sentence, 0).arguments == spans("A0:0-2")
    assert own(scores, sentence, 0).arguments == spans("A0:0-1")


@pytest.mark.parametrize("method", ["greedy", "viterbi", "astar"])
def test_the_predicate_is_anchored_as_the_verb(method):
    scores, sentence = numpy.log([[0.05, 0.04, 0.01, 0.85, 0.05]]), Sentence(("a",))
    for anchor, pieces in ((True, "V:0-1"), (False, "A0:0-1")):
        decoder = TagDecoder(["V", "A0"], method=method, anchor_verb=anchor)
        assert decoder(scores, sentence, 0).pieces == spans(pieces)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "beam"}, "unknown decoding"),
        ({"constraints": {"syntax": 1}}, "need the decoding astar"),
        ({"method": "astar", "constraints": {"sintax": 1}}, "is no constraint"),
        ({"method": "astar", "constraints": {"syntax": -1}}, "a number from 0 up"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(SrlError, match=message):
        TagDecoder(ROLES, **options)
