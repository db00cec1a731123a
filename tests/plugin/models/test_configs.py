"""Every shipped config trains, saves, loads and predicts, at a tiny size."""

import pytest
from allennlp.predictors import Predictor

from lsgn_srl import formats
from tests import tiny
from tests.support import CONFIGS, CORPORA, GOLD, without_scores

NAMES = sorted(f"{path.parent.name}/{path.stem}" for path in CONFIGS.glob("*/*.jsonnet"))
NAMES.remove("pronouns/english")  # It has a test of its own.
DATA = {"lsgn_conll2005": CORPORA / "conll2005_layers", "lsgn_conll2012": CORPORA / "conll2012_v12"}


@pytest.mark.parametrize("name", NAMES)
def test_config(name, encoder, tmp_path):
    size = 300 if name.startswith("span_graph") or name.endswith("ewt") else 100
    vectors = tiny.write_vectors(tmp_path / "vectors.txt", size)
    files = {"SRL_VECTORS": vectors, "SRL_HEAD_VECTORS": vectors, **tiny.write_elmo(tmp_path)}
    config = tiny.shrink(tiny.read_config(name, **files), encoder)
    data = str(DATA.get(config["dataset_reader"]["type"], GOLD))
    config.update(train_data_path=data, validation_data_path=data)
    archive = tiny.train(config, tmp_path / "run")
    vectors.unlink()

    predictor = Predictor.from_path(archive, import_plugins=False)
    requests = [{"tokens": s.words, "predicates": s.predicates} for s in formats.read(GOLD)]
    if not predictor._model.needs_predicates:
        requests += [{"tokens": request["tokens"]} for request in requests[:3]]
    answers = predictor.predict_batch_json(requests)
    assert [verb["index"] for verb in answers[1]["verbs"]] == [2, 3]
    # Neither padding nor batch mates change an answer.
    assert without_scores(answers) == without_scores(list(map(predictor.predict_json, requests)))
