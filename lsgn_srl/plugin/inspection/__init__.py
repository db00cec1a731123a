"""The analyses that look inside a model."""
