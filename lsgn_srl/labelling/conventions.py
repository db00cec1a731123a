"""Frames as allennlp-models gives them, from a model that learned the unified PropBank's.

That library asks its tagger about every verb, auxiliary and modal, and about no other word. Its
training data, OntoNotes, mostly gives a light verb roles of its own: in "Omar made a decision",
Omar is the ARG0 of "made". The unified PropBank gives him to "decision" alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsgn_srl.structures import Argument, Frame, Span, roles
from lsgn_srl.structures.sentence import in_reading_order
from lsgn_srl.structures.trees import WordTree, cycle_in
from lsgn_srl.structures.widening import Tree

VERB_TAGS = ("VERB", "AUX")


def light_noun(frame: Frame) -> int | None:
    """The word that names the event, if this frame is a light verb's."""
    return next((a.start for a in frame.arguments if roles.modifier(a.role) == "PRR"), None)


def _numbered(argument: Argument, number: int) -> Argument:
    """The noun's roleset no longer explains the role."""
    prefix = roles.REFERENCE if roles.referred(argument.role) else ""
    return replace(argument, role=f"{prefix}ARG{number}", meaning=None, verbnet=None)


def _light_verbs_arguments(verb: Frame, noun: Frame, tree: Tree | None) -> Iterator[Argument]:
    """The noun's phrase is the ARG1. The noun's arguments outside of that phrase are the verb's."""
    phrase = Span(noun.predicate, noun.predicate + 1)
    if tree is not None:
        phrase = tree.widen(noun.predicate, verb.predicate)
    yield Argument("ARG1", *phrase, noun.score, head=noun.predicate)
    others = [
        argument
        for argument in noun.arguments
        if not argument.span.overlaps(phrase) and not argument.span.covers(verb.predicate)
    ]
    has_agent = any(argument.role == "ARG0" for argument in others)
    for argument in others:
        number = roles.number(argument.role)
        if number is None:
            yield argument
        elif number == 0 or not has_agent and argument.end <= verb.predicate:
            yield _numbered(argument, 0)
        else:
            yield _numbered(argument, 2)


def with_roles_for_light_verbs(
    frames: Sequence[Frame], nouns: Sequence[Frame], words: Sequence[str], parse: WordTree | None
) -> Iterator[Frame]:
    by_word: dict[int, Frame] = {noun.predicate: noun for noun in nouns}
    for frame in frames:
        if (word := light_noun(frame)) is not None:
            # The stretches of a very long sentence can join into a cycle.
            is_sound = parse is not None and not cycle_in(parse.parents)
            tree = Tree(words, parse.parents, parse.relations) if parse and is_sound else None
            arguments = _light_verbs_arguments(frame, by_word.get(word) or Frame(word), tree)
            frame = replace(frame, arguments=in_reading_order(arguments))
        yield frame


def one_for_each_verb(frames: Sequence[Frame], tree: WordTree | None) -> list[Frame]:
    """A verb, an auxiliary or a modal in which the model found no frame gets an empty one."""
    verbs = {word for word, tag in enumerate(tree.tags if tree else ()) if tag in VERB_TAGS}
    verbs |= {
        argument.start
        for frame in frames
        for argument in frame.arguments
        if roles.modifier(argument.role) == "MOD" and argument.end - argument.start == 1
    }
    kept = [frame for frame in frames if frame.pos in (None, "verb") or frame.predicate in verbs]
    for frame in kept:  # Such as "re" in "re-elected", which is no verb of its own.
        verbs -= {frame.predicate, *(word for piece in frame.verb for word in range(*piece.span))}
    empty = [Frame.bare(word, pos="verb") for word in verbs]
    return sorted(kept + empty, key=lambda frame: frame.predicate)


def with_one_word_as_verb(frame: Frame) -> Frame:
    """OntoNotes leaves a particle, such as "up" in "gave up", without a tag."""
    return replace(frame, verb=Frame.bare(frame.predicate).verb)
