"""Imports every module that registers a name with AllenNLP."""

from importlib import import_module

from lsgn_srl.plugin import compat

compat.apply()

for _module in (
    "modules.alternating_lstm",
    "modules.characters",
    "modules.elmo",
    "modules.highway_bilstm",
    "modules.transformer",
    "modules.word_vectors",
    "dataset_readers.character_indexer",
    "dataset_readers.readers",
    "dataset_readers.transformer_indexer",
    "dataset_readers.mentions",
    "models.pronouns",
    "training.batch_sampler",
    "training.data_loader",
    "training.staircase",
    "models.bio_tagger",
    "models.ensemble",
    "models.pipeline",
    "models.predicate_detector",
    "models.span_graph",
    "predictors.predictor",
    "borrowed",
):
    import_module(f"lsgn_srl.plugin.{_module}")
