"""Batching, schedules and metrics for AllenNLP's trainer."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
