"""AllenNLP's predictor."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
