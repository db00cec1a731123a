"""Corpus files, read into `Sentence` and written from it."""

from lsgn_srl.formats.corpus import FORMATS, read, write

__all__ = ["FORMATS", "read", "write"]
