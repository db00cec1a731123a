"""The corrections in rows of events: a table that a person edited, or the page's file.

The page's rows have only their corrected cells, each with the offset of its words.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from lsgn_srl.extraction.corrections.cells import Cells, as_cells, key, places, word_at
from lsgn_srl.extraction.corrections.plain_cells import PlainCells
from lsgn_srl.extraction.corrections.role_cells import with_arguments, with_edited_roles
from lsgn_srl.extraction.corrections.saved import placed_records
from lsgn_srl.extraction.events.participants import Event
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.pipeline import resolver_of
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.corrections import Corrected
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Frame, Sentence, roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.stance import Claim

_MOST_FAULTS = 10

Placed = list[tuple[str, Cells]]
Made = Sequence[tuple[Event, Cells]]


def _first_word(sentence: Sentence, row: Cells, made: Made, turn: int) -> int:
    """Where a row's predicate starts. ``turn`` counts the earlier rows that have its action."""
    if not (predicate := row.get("predicate")):
        alike = [own for _, own in made if key(own["action"]) == key(row["action"])]
        if turn < len(alike):
            return word_at(sentence, alike[turn], "predicate") or 0
        predicate = row["action"]
    start = word_at(sentence, row, "predicate")
    if start is not None and key(predicate).startswith(key(sentence.words[start])):
        return start
    if not (found := places(sentence, predicate.split()[0])):
        raise SrlError(f"the predicate {predicate!r} is not in the sentence")
    return found[0].start


def _given(
    parsed: Parsed,
    made: Made,
    rows: Sequence[Cells],
    start: int,
    on_stranger: Callable[[str], None],
) -> dict[int, Frame | None]:
    """The right frames for the words that one event's rows are about."""
    sentence, row = parsed.sentence, rows[0]
    own = [
        (event, cells) for event, cells in made if word_at(sentence, cells, "predicate") == start
    ]
    event = own[0][0] if own else None
    index = event.frame.predicate if event else start
    # The row of "made a decision" has the noun's roles, and the light verb's claim.
    old = parsed.frames.get(index, Frame.bare(index))
    links = (a.start for a in old.arguments if roles.modifier(a.role) == "LVB")
    light = next(filter(None, map(parsed.frames.get, links)), None)
    stated = replace(old, claim=light.claim, happened=light.happened) if light else old
    if event is None and stated.claim is None and any(f.claim for f in sentence.frames):
        stated = replace(stated, claim=Claim("happened"))
    is_removed = row.get("removed", "").lower() == "true"
    frame = None if is_removed else with_edited_roles(sentence, stated, [c for _, c in own], rows)
    if frame is None:
        return {index: None}
    if "role" not in row:
        plain = PlainCells(parsed, event, own[0][1] if own else {}, row, on_stranger)
        frame = plain.applied_to(frame)
    if (moved := word_at(sentence, row, "action")) not in (None, index, start):
        assert moved is not None
        verb = Frame.bare(moved).verb
        others = (a for a in with_arguments(frame, set(), verb).arguments if a not in verb)
        return {index: None, moved: Frame(moved, tuple(others), verb, claim=frame.claim)}
    if light is None:
        return {index: frame}
    return {
        index: replace(frame, claim=old.claim, happened=old.happened),
        light.predicate: replace(light, claim=frame.claim, happened=frame.happened),
    }


def _as_the_rows_show(sentence: Sentence, made: Made) -> Sentence:
    """The sentence without the doers that its rows leave out as doubtful.

    To fill one in is then a correction, and learning another cell makes the model no surer of one.
    """
    hidden = {event.frame.predicate for event, cells in made if cells.get("who") == ""}
    frames = (
        replace(frame, claim=frame.claim._replace(doer=None))
        if frame.claim and frame.predicate in hidden
        else frame
        for frame in sentence.frames
    )
    return sentence.with_labels(tuple(frames), sentence.names)


def _rows_by_sentence(path: PathLike, encoding: str) -> dict[str, list[tuple[int, Placed]]]:
    """Each event's rows, after the number of its sentence's earlier events with its action."""
    events: dict[tuple[object, ...], tuple[int, Placed]] = {}
    turns: dict[tuple[object, ...], int] = defaultdict(int)
    for place, record in placed_records(path, encoding):
        row = as_cells(record)
        if not (row.get("sentence") and (row.get("predicate") or row.get("action"))):
            raise SrlError(f"{place}: a row needs its sentence, and its predicate or its action")
        names = "sentence", "id", "sentence_index", "predicate_start", "predicate"
        identity = tuple(map(row.get, names))
        if "role" not in row:  # Only a table of arguments has several rows for one event.
            identity += (row.get("action"),)
            turns[identity] += 1
        turn = turns.get(identity, 1) - 1
        events.setdefault((*identity, turn), (turn, []))[1].append((place, row))
    by_sentence = defaultdict(list)
    for turn, placed in events.values():
        by_sentence[placed[0][1]["sentence"]].append((turn, placed))
    return by_sentence


def from_table(
    engine: Engine, path: PathLike, encoding: str, warn: Callable[[str], None] = lambda _: None
) -> list[Corrected]:
    """A row that is gone says nothing, since tables get filtered. An emptied one is no event."""
    by_sentence = _rows_by_sentence(path, encoding)
    first_rows = [events[0][1][0][1] for events in by_sentence.values()]
    splitters = [engine.splitter.for_language(row.get("language")) for row in first_rows]
    examples = [
        Example(splitter.sentence(text), wants_vectors=True)
        for splitter, text in zip(splitters, by_sentence, strict=True)
    ]
    maker = RowMaker("arguments" if first_rows and "role" in first_rows[0] else "events")
    found, faults, strangers = [], [], list[str]()
    for example, reading, events, splitter in zip(
        examples, engine.read(examples), by_sentence.values(), splitters, strict=True
    ):
        parsed = Parsed(engine.shown(example, reading), reading.tree, reading.vectors)
        passage = Passage.alone(parsed, splitter.language, resolver_of(engine))
        made = [(event, as_cells(row)) for event, row in maker.by_event(passage, 0)]
        sentence = _as_the_rows_show(parsed.sentence, made)
        parsed, item = Parsed(sentence, reading.tree), Corrected(sentence, {})
        for turn, placed in events:
            (place, *_), rows = zip(*placed, strict=True)
            try:
                start = _first_word(sentence, rows[0], made, turn)
                unknown: list[str] = []
                given = _given(parsed, made, rows, start, unknown.append)
            except SrlError as error:
                faults.append(f"{place}: {error}")
                continue
            strangers += (f"{place}: {name} is {rows[0][name]!r}" for name in unknown)
            # A sentence can occur twice in a table, and be corrected once.
            holds = item.holds_in(sentence.frames)
            item.given.update({i: frame for i, frame in given.items() if holds.get(i, True)})
        found.append(item)
    if faults:
        raise SrlError(" | ".join(faults[:_MOST_FAULTS]))
    if strangers:
        warn(
            f"{len(strangers)} cell(s) are not learned, such as {strangers[0]}; a model learns "
            "which words of a sentence are meant, and not what to call them"
        )
    return found
