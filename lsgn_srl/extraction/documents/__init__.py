"""Users' files as documents, with one reader for each kind."""
