"""From labelled documents to events, tables and counts."""
