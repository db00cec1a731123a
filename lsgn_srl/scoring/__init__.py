"""The official metric of the CoNLL-2005 shared task, end to end."""

from lsgn_srl.scoring.official import Counts, Scores, score

__all__ = ["Counts", "Scores", "score"]
