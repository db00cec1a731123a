"""Turning a transformer span graph into an export, which runs without torch."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
