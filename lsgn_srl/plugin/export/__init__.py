"""From a span graph to an export, which runs without torch."""
