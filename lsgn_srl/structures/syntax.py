"""Constituents, from a corpus's parse column or from a bracketed parse."""

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import brackets
from lsgn_srl.structures.sentence import Argument, Frame, Sentence, Span

UNPARSED = "XX"
WORD_CLASSES = ("verb", "noun", "adjective", "other")
#: What ``only`` takes.
PREDICATE_KINDS = ("verbs", "nouns", "adjectives")
_PENN = {"VB": "verb", "MD": "verb", "NN": "noun", "JJ": "adjective"}
_UNIVERSAL = {"VERB": "verb", "AUX": "verb", "NOUN": "noun", "PROPN": "noun", "ADJ": "adjective"}


def class_of_tag(tag: str) -> str:
    """From the Penn Treebank's tags or the universal ones."""
    return _UNIVERSAL.get(tag) or _PENN.get(tag[:2], "other")


def word_class(sentence: Sentence, index: int) -> str:
    return class_of_tag(sentence.layers["pos"][index] if "pos" in sentence.layers else "")


def predicate_class(sentence: Sentence, frame: Frame) -> str | None:
    """The frame's own ``pos``, or else what its tag says; ``None`` if there is neither."""
    tags = sentence.layers.get("pos")
    if frame.pos or tags is None or tags[frame.predicate] in (UNPARSED, "-", "_"):
        return frame.pos
    return word_class(sentence, frame.predicate)


def constituents(sentence: Sentence) -> dict[Span, str] | None:
    """The category of each constituent, or ``None`` if the sentence has no usable tree.

    Of several phrases over one span the innermost names it. Each token is a constituent too,
    named by its part of speech unless it is a phrase by itself.
    """
    tags = sentence.layers.get("pos", ("-",) * len(sentence))
    try:
        phrases = brackets.from_cells(sentence.layers.get("parse", ()))
    except SrlError:
        return None
    if not phrases or all(tag == UNPARSED for tag in tags):
        return None
    words = {Span(index, index + 1): tag for index, tag in enumerate(tags)}
    return words | {phrase.span: phrase.role for phrase in phrases}


def tree_layers(parse: str, length: int) -> dict[str, tuple[str, ...]]:
    """The ``pos`` and ``parse`` layers of ``(S (NP (NNS Owls)) (VP (VBP hunt)))``."""
    from nltk import Tree  # Slow to import, and only requests that carry a parse need it.

    try:
        tree = Tree.fromstring(parse)
    except ValueError as error:
        raise SrlError(f"not a bracketed tree: {str(error).splitlines()[0]}") from None
    tags: list[str] = []
    phrases: list[Argument] = []

    def visit(node: Tree | str, depth: int) -> None:
        limits.NESTING.check(depth)
        if isinstance(node, str):
            tags.append("-")
        elif len(node) == 1 and isinstance(node[0], str):
            if node.label() != "-NONE-":  # The treebank's traces are not tokens.
                tags.append(node.label())
        else:
            start, slot = len(tags), len(phrases)
            for child in node:
                visit(child, depth + 1)
            if len(tags) > start:
                phrases.insert(slot, Argument(node.label() or "TOP", start, len(tags)))

    visit(tree, 1)
    if len(tags) != length:
        raise SrlError(f"the tree has {len(tags)} words and the sentence {length}")
    return {"pos": tuple(tags), "parse": tuple(brackets.to_cells(phrases, length))}
