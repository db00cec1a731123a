"""From requests to answers, for every model and backend, without torch."""
