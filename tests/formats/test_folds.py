from collections import Counter

import pytest

from lsgn_srl import formats
from tests.support import CORPORA, GOLD


def test_each_genre_is_dealt_evenly_and_no_sentence_is_on_both_sides(cli, tmp_path):
    cli("folds", GOLD, tmp_path, "--folds", 2)
    every, held_out = Counter(s.words for s in formats.read(GOLD)), Counter()
    for fold in tmp_path.iterdir():
        train, dev = (list(formats.read(fold / f"{name}.conll2012")) for name in ("train", "dev"))
        assert Counter(s.words for s in train + dev) == every
        assert Counter(s.genre for s in dev) == {"nw": 2, "wb": 2}
        held_out.update(s.words for s in dev)
    assert held_out == every


def test_too_many_folds(refusal, tmp_path):
    assert "cannot make 9 folds of 8 sentences" in refusal("folds", GOLD, tmp_path, "--folds", 9)


@pytest.mark.parametrize("name", ["conll2005_layers", "conll2005_wide.txt"])
def test_the_folds_of_conll2005_suit_its_reader(name, cli, tmp_path):
    cli("folds", CORPORA / name, tmp_path, "--folds", 2)
    parts = (
        formats.read(tmp_path / f"1/{split}.conll2005", "conll2005") for split in ("train", "dev")
    )
    assert {s.words for part in parts for s in part} == {
        s.words for s in formats.read(CORPORA / name)
    }
