"""Batching, schedules and metrics for AllenNLP's trainer."""
