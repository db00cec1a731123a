import json
import math
from dataclasses import replace

import pytest

from lsgn_srl import formats
from lsgn_srl.analysis.drawing.model_tables import report_tables
from lsgn_srl.structures.syntax import tree_layers
from tests.support import CORPORA, DETECTOR, ENSEMBLE, GOLD, PIPELINE, SPAN_GRAPH, TAGGER, frame


@pytest.fixture
def predicted(tmp_path):
    """The gold data with a wrong label, a split noun phrase and a repeated core role."""
    corpus = list(formats.read(GOLD))
    corpus[0] = replace(corpus[0], frames=(frame(1, "ARG1:0-1 ARG1:2-4"),))
    split = frame(6, "ARG1:0-2 ARGM-LOC:2-6 ARG2:7-8")
    corpus[6] = replace(corpus[6], frames=(corpus[6].frames[0], split))
    formats.write(corpus, tmp_path / "mine.jsonl", "json")
    return tmp_path / "mine.jsonl"


def counts(group):
    return group["correct"], group["excess"], group["missed"]


def test_known_errors(cli, predicted):
    report = json.loads(cli("analyze", GOLD, predicted, GOLD, "--json").out)
    mine, perfect = report["systems"].values()
    assert mine["overall"] == json.loads(cli("score", GOLD, predicted, "--json").out)["overall"]
    assert counts(mine["overall"]) == (18, 3, 2)
    fixes = {name: step["fixes"] for name, step in mine["oracles"].items() if step["fixes"]}
    assert fixes == {"fix_labels": 1, "merge_spans": 1}
    assert sum(step["error_share"] for step in mine["oracles"].values()) == pytest.approx(1)
    assert mine["confusion"] == {"ARG0": {"ARG1": 1}}
    assert mine["attachments"] == {"PP": 1}
    assert mine["violations"] == {"unique_core_roles": 1, "continuation": 0, "reference": 0}
    assert counts(mine["distances"]["3-6"]) == (1, 1, 0)
    assert counts(mine["predicate_classes"]["noun"]) == (2, 0, 0)
    assert counts(mine["genres"]["nw"]) == (9, 1, 1)
    assert mine["examples"]["fix_labels"][0]["gold"]["words"][0] == "Lena"
    assert report["paired_tests"][0]["f1_difference"] == pytest.approx(1 - 36 / 41)
    assert perfect["f1_interval"] == [1, 1] and not any(perfect["examples"].values())
    assert report["gold"]["constituent_agreement"] == 1


def test_an_empty_group_has_no_f1_and_no_point(cli):
    report = json.loads(cli("analyze", GOLD, GOLD, "--json").out)
    [table] = (table for table in report_tables(report) if "distance" in table.title.lower())
    [points] = table.plot.series.values()
    assert table.rows[-1][:2] == ["7+", "0"] and "0" not in table.rows[-1][2]
    assert math.isnan(points["7+"]) and points["0"] == 100


def test_missing_input_is_explained(cli, predicted):
    out = cli("analyze", CORPORA / "gold.props", predicted).out
    assert "Attachments: left out, as the gold data has no parse trees." in out
    assert "Lena sold the boat" in out


def test_beams(cli):
    out = cli("analyze", GOLD, "--model", SPAN_GRAPH, "--beams", "Lena sold the boat.", "--json")
    model = json.loads(out.out)["model"]
    recall = list(model["beam_recall"]["arguments"].values())
    assert recall == sorted(recall) and recall[0] < 0.5 < recall[-1]
    assert model["pos_rules"]["verb"]["recall"] == pytest.approx(9 / 10)
    assert model["beams"]["predicates"][0]["text"] == "sold"


@pytest.mark.parametrize("archive", [TAGGER, ENSEMBLE, PIPELINE])
def test_tag_statistics(cli, archive, tmp_path):
    corpus = list(formats.read(GOLD))
    corpus[0] = replace(corpus[0], layers=tree_layers("(S Lena sold the boat .)", 5))
    formats.write(corpus, tmp_path / "gold", "propbank")
    report = json.loads(cli("analyze", tmp_path / "gold", "--model", archive, "--json").out)
    assert report["gold"]["constituent_agreement"] == pytest.approx(20 / 21)
    model = report["model"]
    assert model["tags"]["token_accuracy"] > 0.95 and 0 < model["tags"]["entropy"] < 0.5
    # A high penalty forbids "the boat", which is no constituent of the flat tree.
    assert model["syntax_penalties"]["100"] < model["syntax_penalties"]["0"]


def test_learning_curves(cli, tmp_path):
    for epoch, f1 in enumerate([0.25, 0.5]):
        metrics = {"epoch": epoch, "validation_f1-measure-overall": f1}
        (tmp_path / f"metrics_epoch_{epoch}.json").write_text(json.dumps(metrics))
    report = json.loads(cli("analyze", GOLD, "--runs", tmp_path, "--json").out)
    assert report["learning_curves"] == {tmp_path.name: {"1": 0.25, "2": 0.5}}


@pytest.mark.parametrize(
    ("archive", "text"),
    [(SPAN_GRAPH, "Beam recall"), (TAGGER, "Tags before decoding"), (DETECTOR, "no BIO tags")],
)
def test_model_tables_in_the_terminal_and_the_page(cli, archive, text, tmp_path):
    assert text in cli("analyze", GOLD, "--model", archive).out
    cli("analyze", GOLD, "--model", archive, "--html", tmp_path / "page.html")
    assert text in (tmp_path / "page.html").read_text(encoding="utf-8")
