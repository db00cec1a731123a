"""Asking questions of saved tables of events, on DuckDB."""
