"""The span graph's inputs and its decoder, the same for every backend."""
