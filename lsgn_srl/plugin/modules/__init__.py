"""Encoders, embedders and scorers."""
