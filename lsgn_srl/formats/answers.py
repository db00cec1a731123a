"""The ``json`` format: our predictions, a superset of allennlp-models', which is read too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from lsgn_srl.formats import shapes
from lsgn_srl.formats.json_values import dump_line, field, optional_field, records
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Argument, Frame, Sentence, Span, bio, pairs, roles, trees, vectors
from lsgn_srl.structures.names import KINDS
from lsgn_srl.structures.sentence import Name, spaced_offsets, split_roleset
from lsgn_srl.structures.stance import STANCES, Claim

OnError = Callable[[SrlError], None] | None
# What `lsgn-srl teach` adds to an answer.
_TAUGHT_LAYERS = (vectors.LAYER, pairs.LAYER, trees.TAGS, trees.PARENTS, trees.RELATIONS)


def describe(words: Sequence[str], tagged: Iterable[Argument]) -> str:
    parts = list(words)
    for piece in tagged:
        parts[piece.start] = f"[{piece.role}: {parts[piece.start]}"
        parts[piece.end - 1] += "]"
    return " ".join(parts)


def _argument(sentence: Sentence, offsets: Sequence[Span], argument: Argument) -> shapes.Argument:
    fields: shapes.Argument = {
        "role": argument.role,
        "text": sentence.text_of(argument),
        "start": argument.start,
        "end": argument.end,
        "char_start": offsets[argument.start].start,
        "char_end": offsets[argument.end - 1].end,
    }
    if argument.score is not None:
        fields["score"] = round(argument.score, 4)
    if argument.head is not None:
        fields["head"] = argument.head
    if argument.meaning is not None:
        fields["meaning"] = argument.meaning
    if argument.verbnet is not None:
        fields["verbnet"] = argument.verbnet
    return fields


def _frame(sentence: Sentence, offsets: Sequence[Span], frame: Frame) -> dict[str, Any]:
    fields: dict[str, Any] = {"verb": sentence.words[frame.predicate], "index": frame.predicate}
    if frame.score is not None:
        fields["score"] = round(frame.score, 4)
    if roleset := frame.roleset:
        fields["sense"] = roleset
    if frame.pos:
        if frame.lemma is not None:
            fields["lemma"] = frame.lemma
        fields["pos"] = frame.pos
        if frame.gloss is not None:
            fields["gloss"] = frame.gloss
    if frame.happened is not None:
        fields["happened"] = round(frame.happened, 4)
    if claim := frame.claim:
        fields["stance"] = claim.stance
        if claim.doer is not None:
            fields["doer"] = claim.doer
        if claim.source is not None:
            fields["source"] = claim.source
    if frame.approximate:
        fields["approximate"] = True
    tags, tagged = bio.tags_and_pieces(frame, len(sentence.words))
    fields["description"], fields["tags"] = describe(sentence.words, tagged), tags
    fields["arguments"] = [_argument(sentence, offsets, one) for one in frame.arguments]
    return fields


def to_answer(sentence: Sentence) -> dict[str, Any]:
    """A `shapes.Sentence`, without the fields that are not known."""
    offsets = sentence.offsets or spaced_offsets(sentence.words)
    answer = {} if sentence.id is None else {"id": sentence.id}
    answer["words"], answer["offsets"] = list(sentence.words), [*map(list, offsets)]
    answer["verbs"] = [_frame(sentence, offsets, frame) for frame in sentence.frames]
    if sentence.names is not None:
        answer["names"] = [name._asdict() for name in sentence.names]
    if sentence.columns:
        answer["columns"] = {name: list(cells) for name, cells in sentence.columns.items()}
    return answer


def _read_claim(record: dict[str, Any], length: int) -> Claim | None:
    if "stance" not in record:
        return None
    stance = optional_field(record, "stance", str)
    if stance not in (*STANCES, None):
        raise SrlError(f'"stance" is one of {", ".join(STANCES)}, not {stance!r}')
    doer, source = (optional_field(record, name, int) for name in ("doer", "source"))
    if not all(word is None or 0 <= word < length for word in (doer, source)):
        raise SrlError(f'"doer" and "source" must be indices of the {length} words')
    return Claim(stance, doer, source)


def _read_frame(record: dict[str, Any], words: Sequence[str]) -> Frame:
    tags = optional_field(record, "tags", list[str])
    if tags is not None and len(tags) != len(words):
        raise SrlError(f'{len(words)} "words" but {len(tags)} "tags"')
    pieces = bio.from_tags(tags or ())
    # The description shows that the tags are the model's, so the arguments are what was edited.
    are_tags_stale = tags is not None and record.get("description") == describe(words, pieces)
    if "arguments" in record or tags is None:
        pieces = [piece for piece in pieces if roles.is_verb(piece.role)] + [
            Argument(
                field(item, "role", str),
                field(item, "start", int),
                field(item, "end", int),
                optional_field(item, "score", float),
                optional_field(item, "meaning", str),
                optional_field(item, "verbnet", str),
                optional_field(item, "head", int),
            )
            for item in field(record, "arguments", list[dict])
        ]
    predicate = optional_field(record, "index", int)
    if predicate is None:
        predicate = next((piece.start for piece in pieces if piece.role == roles.VERB), None)
    if predicate is None:
        raise SrlError('a frame has neither an "index" nor a V tag')
    if not any(piece.role == roles.VERB for piece in pieces):
        pieces += Frame.bare(predicate).verb
    roleset = optional_field(record, "sense", str)
    frame = Frame.from_pieces(
        predicate,
        pieces,
        score=optional_field(record, "score", float),
        pos=optional_field(record, "pos", str),
        gloss=optional_field(record, "gloss", str),
        happened=optional_field(record, "happened", float),
        claim=_read_claim(record, len(words)),
        **(split_roleset(roleset) if roleset else {}),
    )
    if tags is not None and "arguments" in record and not are_tags_stale:
        _check_agreement(frame, tags)
    return frame


def _check_agreement(frame: Frame, tags: Sequence[str]) -> None:
    """Tags cannot nest, so they may lack an argument that overlaps another span."""
    tagged = bio.from_tags(tags)
    unlisted = [p for p in tagged if not roles.is_verb(p.role) and p not in frame.arguments]
    untagged = [a for a in frame.arguments if not any(a.span.overlaps(p.span) for p in tagged)]
    for piece in unlisted + untagged:
        raise SrlError(
            f'"tags" and "arguments" disagree on {piece.role} at token {piece.start}; '
            "correct one, or remove it"
        )


def _read_names(record: dict[str, Any], length: int) -> tuple[Name, ...] | None:
    if (items := optional_field(record, "names", list[dict])) is None:
        return None
    found = tuple(
        Name(field(item, "start", int), field(item, "end", int), field(item, "kind", str))
        for item in items
    )
    if not all(0 <= start < end <= length and kind in KINDS for start, end, kind in found):
        raise SrlError(f'"names" must lie within the words, and be of a kind in {", ".join(KINDS)}')
    return found


def _read_sentence(record: dict[str, Any], origin: str) -> Sentence:
    words = field(record, "words", list[str])
    limits.TOKENS.check(len(words))
    offsets = optional_field(record, "offsets", list[tuple[int, int]])
    layers = {name: optional_field(record, name, list[str]) for name in _TAUGHT_LAYERS}
    columns = optional_field(record, "columns", dict[str, list]) or {}
    for name, column in ("offsets", offsets), *layers.items(), *columns.items():
        if column is not None and len(column) != len(words):
            raise SrlError(f'{len(words)} "words" but {len(column)} "{name}"')
    frames = (_read_frame(item, words) for item in field(record, "verbs", list[dict]))
    return Sentence(
        tuple(words),
        tuple(sorted(frames, key=lambda frame: frame.predicate)),
        layers={name: tuple(cells) for name, cells in layers.items() if cells is not None},
        offsets=None if offsets is None else tuple(Span(*offset) for offset in offsets),
        id=record.get("id"),
        origin=origin,
        names=_read_names(record, len(words)),
        columns=columns,
    )


def read(lines: Iterable[Line], on_error: OnError = None) -> Iterator[Sentence]:
    """An answer that is an error is raised, unless ``on_error`` takes it.

    ``allennlp evaluate`` writes a batch a line, and its sentences are put back in their order.
    """
    evaluated: list[tuple[int, Sentence]] = []
    for line, record in records(lines):
        if "error" in record:
            error = line.error(f"this request was not answered: {record['error']}")
            if on_error is None:
                raise error
            on_error(error)
            continue
        with line.blamed():
            if "answer" in record:
                numbers = (
                    field(one, "number", int) for one in field(record, "examples", list[dict])
                )
                batch = (
                    _read_sentence(one, line.place) for one in field(record, "answer", list[dict])
                )
                evaluated += zip(numbers, batch, strict=False)
                continue
            members = optional_field(record, "sentences", list[dict])
            items = [record] if members is None else members
            sentences = [_read_sentence(item, line.place) for item in items]
        yield from sentences
    yield from (sentence for _, sentence in sorted(evaluated, key=lambda entry: entry[0]))


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return (dump_line(to_answer(sentence)) for sentence in sentences)
