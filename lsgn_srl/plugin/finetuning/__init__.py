"""Training a model further, on a user's corpus or corrections."""
