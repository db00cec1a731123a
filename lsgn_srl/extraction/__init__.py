"""Documents in, rows of events out."""
