"""The analyses that look inside a model."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
