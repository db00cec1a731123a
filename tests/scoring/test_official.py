import importlib.util
import json
import random
import re
import shutil
from pathlib import Path

import numpy
import pytest
import scipy.stats

from lsgn_srl import Argument, Frame, Sentence, SrlError, formats
from lsgn_srl.scoring import Counts, score
from lsgn_srl.scoring.significance import f1_interval, paired_p_value
from tests.support import CORPORA, GOLD, frame, run, sentence

WORDS = "a b c d e f g h"


@pytest.mark.parametrize(
    ("gold", "predicted", "counts"),
    [
        ("A1:1-2 C-A1:4-5", "A1:1-2 C-A1:4-5", (1, 0, 0)),
        ("A1:1-2 C-A1:4-5", "A1:1-2", (0, 1, 1)),
        ("A1:1-2 C-A1:4-5", "A1:1-2 A1:4-5", (0, 2, 1)),
        ("A1:1-2 C-A1:4-5", "C-A1:1-2 C-A1:4-5", (1, 0, 0)),
        ("A1:1-3", "A1:1-2 C-A1:2-3", (0, 1, 1)),
        ("A0:1-2 R-A0:2-3", "R-A0:2-3", (1, 0, 1)),
        ("A0:1-3 R-A0:1-2", "A0:1-3", (1, 0, 1)),
        ("ARG0:1-2", "A0:1-2", (0, 1, 1)),
    ],
)
def test_one_predicate(gold, predicted, counts):
    one, two = ([sentence(WORDS, frame(0, text))] for text in (gold, predicted))
    assert score(one, two).overall == Counts(*counts)


def test_a_spurious_frame_costs_precision():
    right, spurious = frame(1, "A0:0-1 A1:2-3"), frame(5, "A0:4-5 A1:6-7")
    scores = score([sentence(WORDS, right)], [sentence(WORDS, right, spurious)])
    assert (scores.overall.precision, scores.overall.recall) == (0.5, 1)
    assert scores.predicates == Counts(1, 1, 0)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["a b"], "predictions end before gold sentence 2"),
        (["a b", "c d e", "f"], "gold data ends before predicted sentence 3"),
        (["a b", "c d"], "sentence 2 has 2 tokens, but 3"),
        (["a b", "x y z"], "sentence 2 has other words"),
    ],
)
def test_corpora_that_differ_are_refused(predicted, message):
    with pytest.raises(SrlError, match=message):
        score(map(sentence, ["a b", "c d e"]), map(sentence, predicted))


def random_sentence(generator):
    roles = ["A0", "A1", "C-A1", "C-A0", "R-A0", "AM-TMP"]
    frames = []
    for predicate in (index for index in (0, 3) if generator.random() < 0.8):
        places = [(1, generator.choice([2, 3])), (4, generator.choice([5, 6])), (6, 8)]
        found = [Argument(generator.choice(roles), *p) for p in places if generator.random() < 0.7]
        frames.append(Frame.bare(predicate, arguments=tuple(found)))
    return Sentence(tuple(WORDS.split()), tuple(frames))


@pytest.mark.skipif(not shutil.which("perl"), reason="needs Perl")
def test_equal_to_the_perl_script_run_both_ways(tmp_path):
    package = Path(importlib.util.find_spec("allennlp_models").origin).parent
    script = package / "structured_prediction" / "tools" / "srl-eval.pl"
    generator = random.Random(0)
    gold, predicted = ([random_sentence(generator) for _ in range(1500)] for _ in range(2))
    formats.write(gold, tmp_path / "gold", "props")
    formats.write(predicted, tmp_path / "predicted", "props")
    forward, backward = (
        run(["perl", script, *names], cwd=tmp_path).stdout
        for names in (["gold", "predicted"], ["predicted", "gold"])
    )
    scores = score(gold, predicted)
    assert scores.overall.correct > 100
    for role, counts in [("Overall", scores.overall), *scores.labels.items()]:
        row = re.compile(rf"^ *{role} +(\d+) +\d+ +(\d+)", re.M)
        correct, missed = map(int, row.search(forward).groups())
        assert counts == Counts(correct, int(row.search(backward)[2]), missed)
    assert f"{100 * scores.complete:.2f}" == re.search(r"perfect props *: *(\S+)", forward)[1]


def test_the_command_across_formats_and_without_perl(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    report = json.loads(cli("score", GOLD, CORPORA / "gold.props", "--json").out)
    assert report["overall"] == {
        "correct": 20,
        "excess": 0,
        "missed": 0,
        "precision": 1,
        "recall": 1,
        "f1": 1,
    }
    assert report["labels"]["R-ARG0"]["correct"] == 2


def f1(correct, excess, missed, axis=-1):
    return 2 * correct.sum(axis) / (2 * correct + excess + missed).sum(axis)


def test_the_interval_against_scipy():
    table = numpy.random.default_rng(0).integers(4, size=(200, 3))
    expected = scipy.stats.bootstrap(table.T, f1, paired=True, method="percentile", random_state=0)
    found = f1_interval([Counts(*row) for row in table])
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.004)


def test_the_paired_test_against_enumeration():
    both = numpy.random.default_rng(1).integers(5, size=(2, 9, 3))
    gaps = [
        abs(f1(*both[swaps, range(9)].T) - f1(*both[1 - swaps, range(9)].T))
        for swaps in map(numpy.array, numpy.ndindex(*[2] * 9))
    ]
    first, second = ([Counts(*row) for row in table] for table in both)
    exact = numpy.mean(numpy.array(gaps) >= gaps[0] - 1e-12)
    assert paired_p_value(first, second) == pytest.approx(exact, abs=0.03)
    assert paired_p_value(first, second, seed=3) == paired_p_value(first, second, seed=3)
