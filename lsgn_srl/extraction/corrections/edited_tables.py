"""The corrections in a table that `extract` wrote and a person edited."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from lsgn_srl.extraction.corrections.saved import placed_records
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.event import CIRCUMSTANCES, NUMBERED
from lsgn_srl.extraction.events.participants import column_of
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.corrections import Corrected, restated, with_claim
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.english.clauses import full_modal
from lsgn_srl.language.english.meanings import MODIFIERS
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Argument, Frame, Sentence, Span
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.sentence import in_reading_order, split_roleset
from lsgn_srl.structures.stance import HAPPENED, STANCES
from lsgn_srl.structures.trees import WordTree

# "Purpose" has two tags, and the newer comes last.
_ROLES = {name: f"ARGM-{tag}" for tag, name in MODIFIERS.items()}
_OTHER = re.compile(rf"(?i)(?:^|;) *({'|'.join(_ROLES)}|ARG\w+(?:-\w+)?) *: *")
_NUMBER = re.compile(r"[$€£]?(\d+(?:\.\d+)?)(%?)")
_TRUTHS = {"yes": "1", "true": "1", "no": "0", "false": "0"}
_MOST_FAULTS = 10

Cells = Mapping[str, str]


def _key(text: str) -> str:
    """A spreadsheet changes spaces, capitals and quotation marks as one types."""
    return "".join(map(normalize, text.split())).lower()


def _value(text: str) -> str | Decimal:
    """It also saves "5%" as 0.05, and "$1,000" as 1000."""
    if number := _NUMBER.fullmatch(_key(text).replace(",", "")):
        return Decimal(number[1]) / (100 if number[2] else 1)
    return _key(text)


def _find(sentence: Sentence, text: str, near: int, spelling: Any = str) -> Span | None:
    """Where a text's words lie, apart from the word ``near``. Of several places, the nearest."""
    wanted, keys, places = _key(text), [_key(spelling(word)) for word in sentence.words], []
    for start in range(len(keys)):
        end, joined = start, ""
        while end < len(keys) and joined != wanted and wanted.startswith(joined + keys[end]):
            end, joined = end + 1, joined + keys[end]
        if joined == wanted and start < end and not start <= near < end:
            places.append(Span(start, end))
    return min(places, key=lambda span: max(span.start - near, near + 1 - span.end), default=None)


def _texts(rows: Sequence[Cells]) -> dict[str, str]:
    """One frame's rows, of either kind, as a text for each column that the table has."""
    texts: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if "role" in row:
            texts[column_of(row["role"].strip())].append(row.get("text", ""))
            continue
        for name in (*NUMBERED, *CIRCUMSTANCES, "modal"):
            texts[name].append(row.get(name.lower(), ""))
        unnamed, *others = _OTHER.split(row.get("other", ""))
        if unnamed:
            raise SrlError(f"other is {unnamed!r}, which starts with no role such as 'negation:'")
        for name, text in zip(others[::2], others[1::2], strict=True):
            texts[name.lower() if name.lower() in _ROLES else name.upper()].append(text)
    return {
        name: text for name, found in texts.items() if (text := SEPARATOR.join(filter(None, found)))
    }


def _as_cells(row: Mapping[str, Any]) -> dict[str, str]:
    return {
        name.lower(): "" if value is None else str(value).strip() for name, value in row.items()
    }


def _has_column(row: Cells, name: str) -> bool:
    is_own = name in (*NUMBERED, *CIRCUMSTANCES, "modal")
    return "role" in row or (name.lower() if is_own else "other") in row


def _arguments(sentence: Sentence, predicate: int, name: str, text: str) -> Iterator[Argument]:
    spelling = full_modal if name == "modal" else str
    whole = _find(sentence, text, predicate, spelling) or _find(sentence, text, predicate)
    spans = [whole] if whole else [_find(sentence, part, predicate) for part in text.split(";")]
    for number, span in enumerate(spans):
        if span is None:
            raise SrlError(
                f"{name} is {text!r}, but the sentence has no such words beside the predicate"
            )
        is_continued = number and name in NUMBERED
        yield Argument(f"C-{name}" if is_continued else _ROLES.get(name, name), *span)


def _edited_chance(own: Cells, row: Cells) -> float | None:
    """By ``happened`` if that was changed, or else by ``stance``."""
    cell, stance = row.get("happened", "").lower(), row.get("stance", "").lower()
    if cell:
        number = _TRUTHS.get(cell, cell).replace(",", ".")
        if not re.fullmatch(r"0?\.\d+|0|1(\.0*)?|\d(\.\d+)?e-\d+", number):
            raise SrlError(f"happened is a number from 0 to 1, not {cell!r}")
        if not own.get("happened") or (float(number) >= 0.5) != (float(own["happened"]) >= 0.5):
            return float(number)
    if stance and stance not in STANCES:
        raise SrlError(f"stance is one of {', '.join(STANCES)}, not {stance!r}")
    return float(stance == HAPPENED) if stance and stance != own.get("stance") else None


def _edited(
    sentence: Sentence, old: Frame, own: Sequence[Cells], rows: Sequence[Cells]
) -> Frame | None:
    """Only the cells that differ from the model's own change the frame: rows are not frames."""
    before, after, row = _texts(own), _texts(rows), rows[0]
    names = (name for name in {*before, *after} if _has_column(row, name))
    changed = {n for n in names if _value(before.get(n, "")) != _value(after.get(n, ""))}
    if changed and not after:
        return None
    new = [
        a
        for n in sorted(changed & {*after})
        for a in _arguments(sentence, old.predicate, n, after[n])
    ]
    kept = (a for a in old.arguments if column_of(a.role) not in changed)
    arguments = in_reading_order(
        [*new, *(a for a in kept if not any(a.span.overlaps(b.span) for b in new))]
    )
    sense = split_roleset(row["roleset"].lower()) if row.get("roleset") else {}
    sense = {} if row.get("roleset", "").lower() == (old.roleset or "").lower() else sense
    chance = _edited_chance(own[0] if own else {}, row)
    happened = old.happened if chance is None else chance
    edited = replace(old, arguments=arguments, happened=happened, **sense)
    stance = row.get("stance", "").lower()
    is_restated = bool(own) and stance != own[0].get("stance")
    return with_claim(edited, old, restated(old, stance if is_restated else None, chance))


def _given(
    sentence: Sentence, tree: WordTree | None, rows: Sequence[Cells], rules: str
) -> tuple[int, Frame | None]:
    row, offsets = rows[0], sentence.offsets or ()
    maker = RowMaker("arguments" if "role" in row else "events")
    own = [_as_cells(made) for made in maker(Passage.alone(Parsed(sentence, tree), rules))]
    own = [made for made in own if _key(made["predicate"]) == _key(row["predicate"])]
    start = row.get("predicate_start", "").removesuffix(".0")
    near = next((i for i, offset in enumerate(offsets) if str(offset.start) == start), -1)
    if near < 0 or not _key(row["predicate"]).startswith(_key(sentence.words[near])):
        if (found := _find(sentence, (row["predicate"].split() or [""])[0], -1)) is None:
            raise SrlError(f"the predicate {row['predicate']!r} is not in the sentence")
        near = found.start
    own = [made for made in own if made["predicate_start"] == str(offsets[near].start)]
    # The row of "made a decision" is the noun's frame.
    frames = [f for f in sentence.frames if f.predicate >= near] if own else []
    frames = [f for f in frames if (f.roleset or "") == own[0]["roleset"]]
    frames += [f for f in sentence.frames if f.predicate == near] + [Frame.bare(near)]
    return frames[0].predicate, _edited(sentence, frames[0], own, rows)


def from_table(engine: Engine, path: PathLike, encoding: str) -> list[Corrected]:
    """A row that is gone says nothing, since tables get filtered. An emptied one is no event."""
    by_sentence: dict[str, dict[tuple[str, ...], list[tuple[str, Cells]]]] = defaultdict(dict)
    for place, record in placed_records(path, encoding):
        row = _as_cells(record)
        if not (row.get("sentence") and row.get("predicate")):
            raise SrlError(f"{place}: a row needs its sentence and its predicate")
        key = (
            row.get("id", ""),
            row.get("sentence_index", ""),
            row.get("predicate_start", ""),
            row["predicate"],
        )
        by_sentence[row["sentence"]].setdefault(key, []).append((place, row))

    languages = [
        next(iter(frames.values()))[0][1].get("language") for frames in by_sentence.values()
    ]
    splitters = [engine.splitter.for_language(language) for language in languages]
    examples = [Example(s.sentence(text)) for s, text in zip(splitters, by_sentence, strict=True)]
    found, faults = [], []
    for example, reading, frames, splitter in zip(
        examples, engine.read(examples), by_sentence.values(), splitters, strict=True
    ):
        sentence = engine.shown(example, reading)
        item = Corrected(sentence, {})
        for placed in frames.values():
            try:
                index, frame = _given(
                    sentence, reading.tree, [row for _, row in placed], splitter.language
                )
            except SrlError as error:
                faults.append(f"{placed[0][0]}: {error}")
                continue
            # A sentence can occur twice in a table, and be corrected once.
            if item.holds_in(sentence.frames).get(index, True):
                item.given[index] = frame
        found.append(item)
    if faults:
        raise SrlError(" | ".join(faults[:_MOST_FAULTS]))
    return found
