"""Tables as people save them. Each row is a document."""
