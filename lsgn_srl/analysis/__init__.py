"""The analyses of both papers, for any system's predictions."""
