"""All that AllenNLP sees. Only this package imports torch, AllenNLP or transformers."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
