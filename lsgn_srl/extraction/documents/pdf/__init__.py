"""PDF files: placed lines, less those that are no prose, joined into paragraphs."""
