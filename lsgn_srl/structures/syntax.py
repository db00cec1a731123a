"""Constituents, from a corpus's parse column or from a bracketed parse."""

from lsgn_srl import limits
from lsgn_srl.errors import SrlError
from lsgn_srl.structures import brackets
from lsgn_srl.structures.sentence import Argument, Sentence, Span

UNPARSED = "XX"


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
