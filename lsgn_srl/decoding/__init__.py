"""From scores to spans and tags."""
