from itertools import product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl.decoding.spanning_tree import best_tree


def is_tree(parents):
    def reaches_the_root(word):
        for _ in parents:
            word = parents[word] if word >= 0 else word
        return word < 0

    return parents.count(-1) == 1 and all(map(reaches_the_root, range(len(parents))))


@given(st.integers(1, 5), st.integers(0, 10**6))
def test_it_is_the_best_of_all_trees_with_one_root(length, seed):
    scores = numpy.random.default_rng(seed).normal(size=(length, length))

    def total(parents):
        return sum(scores[word, word if p < 0 else p] for word, p in enumerate(parents))

    found = best_tree(scores)
    every = filter(is_tree, product(range(-1, length), repeat=length))
    assert is_tree(found) and total(found) == pytest.approx(max(map(total, every)))
