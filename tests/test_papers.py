"""A rehearsal of every table and figure, on the fixtures in the layouts of the real corpora."""

import gzip
import json
import os
import re
import shutil

import pytest

from lsgn_srl import formats
from lsgn_srl.commands.main import main as lsgn_srl
from lsgn_srl.structures.syntax import constituents
from recipes import work
from recipes.papers import findings
from recipes.papers.command import RESULTS, main
from recipes.papers.inputs import with_trees
from tests import tiny
from tests.support import CORPORA, GOLD, ROOT, own_logging, sentence

LAYERS_2005 = CORPORA / "conll2005_layers"
SECTIONS = {"train": "train.02", "devel": "devel.24", "test.wsj": "test.wsj"}
SECTIONS |= {"test.brown": "test.brown"}


def bracketed(one):
    """The sentence's tree as the treebank writes it, or a flat one."""
    if not constituents(one):
        return "( (S " + " ".join(f"(XX {word})" for word in one.words) + ") )"
    cells = zip(one.layers["parse"], one.layers["pos"], one.words, strict=True)
    return "\n".join(cell.replace("*", f" ({tag} {word})") for cell, tag, word in cells)


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    top = tmp_path_factory.mktemp("ldc")
    for split, stem in SECTIONS.items():
        for source in LAYERS_2005.glob("*/*"):
            layer = source.parent.name
            (folder := top / "conll05st-release" / split / layer).mkdir(parents=True)
            (folder / f"{stem}.{layer}.gz").write_bytes(gzip.compress(source.read_bytes()))
    splits = ["train", "development", "test"]
    for release, own in ("conll-2012/v4", splits), ("v12", [*splits, "conll-2012-test"]):
        for split in own:
            target = top / release / f"data/{split}/data/english/annotations"
            shutil.copytree(CORPORA / "conll2012_v12", target)
    (top / "ewt").mkdir()
    for split in "train", "dev":
        shutil.copy(GOLD, top / f"ewt/{split}.gold_conll")
    sentences = [*formats.read(LAYERS_2005), *formats.read(CORPORA / "conll2012_v12")]
    (top / "trees.mrg").write_text("\n".join(map(bracketed, sentences)))
    narrow, wide = (tiny.write_vectors(top / f"{size}.txt", size) for size in (100, 300))
    elmo_options, elmo_weights = tiny.write_elmo(top).values()
    return {
        "--corpus": top,
        "--glove-100": narrow,
        **dict.fromkeys(["--glove-300", "--glove-heads", "--vectors"], wide),
        "--elmo-options": elmo_options,
        "--elmo-weights": elmo_weights,
        **dict.fromkeys(["--gold-trees", "--parses"], top / "trees.mrg"),
        "--work": tmp_path_factory.mktemp("papers"),
        "--overrides": json.dumps({"model.encoder.hidden_size": 6}),
        "--device": "cpu",
    }


@pytest.fixture
def commands(monkeypatch):
    """The commands that the recipe ran. They run in this process."""
    ran = []

    def run(command, env, **_):
        ran.append(command[3])
        with monkeypatch.context() as own, own_logging():
            for name, value in env.items() - os.environ.items():
                own.setenv(name, value)
            own.setattr("sys.stdout", work.sys.stderr)
            assert lsgn_srl(command[3:]) == 0

    monkeypatch.setattr(work.subprocess, "run", run)
    return ran


@pytest.fixture
def papers(options, commands, capsys):
    def run(name, changes=None, status=0):
        given = {flag: value for flag, value in (options | (changes or {})).items() if value}
        capsys.readouterr()
        found = main([name, "--rehearse", *(str(x) for pair in given.items() for x in pair)])
        out, err = capsys.readouterr()
        assert found == status, err
        return out, err

    return run


@pytest.mark.parametrize("name", RESULTS)
def test_every_name_is_rehearsed_and_resumes(name, papers, options, commands):
    out, err = papers(name)
    assert "Further rows" not in err and out.startswith("## ")
    assert "<table>" in (options["--work"] / f"rehearsal/{name}.html").read_text()
    if "figure" not in name:
        published = [x for row in RESULTS[name].rows for x in row.published if x is not None]
        assert set(published) <= {float(x) for x in re.findall(r"\((-?[\d.]+)\)", out)}
    commands.clear()
    assert papers(name) == (out, "") and not commands
    assert f"`{name}`" in (ROOT / "docs/papers.md").read_text()


def test_the_gold_row_is_perfect_and_the_sizes_are_counted(papers):
    assert "| Gold | conll2005 | dev | 100.0 (100.0) |" in papers("2018-table-3")[0]
    assert "| conll2012 | train | 0.0 (2.8) | 0.0 (75.0) |" in papers("2018-table-4")[0]


def test_all_faults_are_told_before_anything_trains(papers, options, commands, tmp_path):
    shutil.copytree(options["--corpus"] / "conll05st-release", tmp_path / "corpus")
    shutil.rmtree(tmp_path / "corpus/train/words")
    changes = {"--corpus": tmp_path / "corpus", "--work": tmp_path / "work", "--gold-trees": None}
    changes |= {"--glove-100": options["--glove-300"], "--glove-heads": tmp_path / "none"}
    corpus, *files = papers("2018-table-3", changes, status=1)[1].splitlines()
    assert "train.02.props.gz" in corpus and "LDC99T42" in corpus
    trees, heads, narrow = files
    assert trees.startswith("--gold-trees: it was not given") and "wsj/24" in trees
    assert "does not exist" in heads and "luheng/lsgn" in heads
    assert "has 300 numbers a word, and 100 are needed" in narrow
    assert not commands


def test_rows_of_a_corpus_that_was_not_given_are_named(papers, options):
    only_2005 = {"--corpus": options["--corpus"] / "conll05st-release", "--parses": None}
    out, err = papers("2017-table-8", only_2005)
    assert "--parses" in err and "LDC2013T19" in err and len(out.split("| Ensemble")) == 3
    assert "LDC2013T19" in papers("2017-table-2", only_2005, status=1)[1]


def test_the_treebanks_traces_and_functions_are_dropped(tmp_path):
    tree = "( (S (NP-SBJ-1 (NNS Owls))\n (VP (VBP hunt) (NP (-NONE- *-1)))) )"
    (tmp_path / "wsj.mrg").write_text(tree)
    [parsed] = with_trees([sentence("Owls hunt")], tmp_path)
    assert constituents(parsed) == {(0, 1): "NP", (1, 2): "VP", (0, 2): "S"}
    with pytest.raises(Exception, match="has no tree with the words"):
        with_trees([sentence("Owls sleep")], tmp_path)


@pytest.mark.parametrize(
    "expected, low, high, verdict",
    [
        (findings.MORE, 0.1, 2, "Holds"),
        (findings.MORE, -0.1, 2, "Undecided"),
        (findings.MORE, -2, -0.1, "Does not hold"),
        (findings.LESS, -2, -0.1, "Holds"),
        (findings.SAME, -0.9, 0.9, "Holds"),
        (findings.SAME, 0.5, 1.5, "Undecided"),
        (findings.SAME, 1.1, 1.5, "Does not hold"),
    ],
)
def test_verdicts(expected, low, high, verdict):
    assert findings.verdict(expected, low, high) == verdict
