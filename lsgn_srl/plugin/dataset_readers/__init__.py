"""Corpora as AllenNLP instances."""
