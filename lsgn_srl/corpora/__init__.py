"""Building and splitting corpora."""
