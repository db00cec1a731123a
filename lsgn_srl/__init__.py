"""Semantic role labeling for AllenNLP."""

from lsgn_srl import switches  # noqa: F401

# isort: split

from importlib import import_module

from wrapt import register_post_import_hook

from lsgn_srl.api.extractor import Extractor
from lsgn_srl.api.loading import load
from lsgn_srl.extraction.queries.counting import count
from lsgn_srl.extraction.queries.finding import find
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import Argument, Frame, Sentence, Span

__all__ = [
    "Argument",
    "Extractor",
    "Frame",
    "Sentence",
    "Span",
    "SrlError",
    "count",
    "find",
    "load",
]

# AllenNLP takes seconds to import and the core does not need it. So the plugin registers itself
# when something else imports AllenNLP, or now if something already has.
register_post_import_hook(lambda _: import_module("lsgn_srl.plugin.registration"), "allennlp")
