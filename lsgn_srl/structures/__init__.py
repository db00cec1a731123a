"""The types that pass between all parts of the library."""

from lsgn_srl.structures.sentence import Argument, Frame, Sentence, Span

__all__ = ["Argument", "Frame", "Sentence", "Span"]
