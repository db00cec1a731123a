"""HTML: the text that a reader of the page sees, and of that the main part."""
