"""From raw text to the words and sentences that a model sees."""
