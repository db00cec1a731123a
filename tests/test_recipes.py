"""Each shipped model's recipe on the fixtures, from today's weights in place of the released."""

import json
import os
import shutil

import pytest

import lsgn_srl
from lsgn_srl import bundled
from recipes import accurate, fast, multilingual, steps
from tests.support import CLAIMS, EXPORT_2, GOLD, NAMES, TREES, write_json_lines

TEXT = "Omar sold the boat. He did not pay."


class Killed(Exception):
    pass


@pytest.fixture
def rehearsal(cli, tmp_path, monkeypatch):
    """The arguments, and a list of the commands that were run. They run in this process."""
    work, commands = tmp_path / "work", []
    (work / "ewt").mkdir(parents=True)
    for split in "train", "dev":
        shutil.copy(GOLD, work / f"ewt/{split}.gold_conll")
        shutil.copy(TREES, work / f"ewt/{split}.conllu")
    lines = ["Ida failed to pay the bill.", "Omar denied that he sold the boat.", "Lena left."]
    (tmp_path / "text").write_text("\n".join(lines))
    sentences = ["Omar sold the boat .".split(), "He did not pay .".split()]
    document = {"sentences": sentences, "clusters": [[[0, 1], [5, 6]]]}
    chains = write_json_lines(tmp_path / "chains", [document] * 2)

    def run(command, env, **_):
        commands.append(command[3])
        if commands.count("export") == 1 and commands[-1] == "export":
            raise Killed
        with monkeypatch.context() as own:
            for name, value in env.items() - os.environ.items():
                own.setenv(name, value)
            cli(*command[3:])

    monkeypatch.setattr(steps.subprocess, "run", run)
    article = {"text": TEXT, "mentions": [[0, 4, ["Omar"]], [20, 22, ["Omar"]]]}
    articles = write_json_lines(tmp_path / "articles", [article])
    options = [work, "--names", NAMES, NAMES, "--claims", CLAIMS, CLAIMS]
    options += ["--coreference", chains, chains, "--actors", articles, articles]
    # Today's models stand in for the released ones, and an export has no head for imitation.
    overrides = {"data_loader.batch_sampler.max_tokens": 50}
    overrides["model.initializer.regexes.0.0"] = "^(?!imitation)"
    options += ["--overrides", json.dumps(overrides)]
    options += ["--release", bundled.ENGLISH.parent, "--threads", 1, "--rehearse"]
    return [*map(str, options)], commands


@pytest.mark.parametrize("recipe", [fast, accurate], ids=["fast", "accurate"])
def test_a_recipe_that_is_killed_goes_on_to_a_whole_model(recipe, rehearsal, tmp_path):
    arguments, commands = rehearsal
    arguments += ["--text", str(tmp_path / "text")] if recipe is fast else []
    with pytest.raises(Killed):
        recipe.main(arguments)
    recipe.main(arguments)
    assert commands.count("train") == 2  # The model once, and its scorer of pronouns once.
    model = tmp_path / "work/model"
    sold, paid = lsgn_srl.Extractor(model, only="verbs").from_texts([TEXT])
    assert (sold["ARG0"], paid["stance"]) == ("Omar", "denied")
    assert lsgn_srl.load(model)(TEXT)[0].names is not None
    assert (model / "pronouns.onnx").exists()
    assert str(tmp_path) not in (model / "config.json").read_text()


def test_multilingual_loses_its_scorer_of_happened_and_nothing_else(cli, tmp_path):
    (tmp_path / "release").mkdir()
    cli("bundle", EXPORT_2, "--compact", "-o", tmp_path / "start.tar.gz")
    shutil.unpack_archive(tmp_path / "start.tar.gz", tmp_path / "release/multilingual")
    multilingual.main([str(tmp_path / "work"), "--release", str(tmp_path / "release")])
    before, after = (
        lsgn_srl.load(tmp_path / folder)(TEXT)[0].frames
        for folder in ("release/multilingual", "work/model")
    )
    assert before == after and before[0].happened > 0.5 and after[0].happened is None
