"""A random table of today's events, and filters worked out in plain pandas."""

import random
import unicodedata

import pandas

from lsgn_srl.extraction.events.event import COLUMNS
from lsgn_srl.extraction.events.writers import TableWriter
from lsgn_srl.structures.stance import STANCES

ODD_COLUMN = 'it\'s "50%"; <i>'
ACTORS = ["Congress", "congress", "José", "Jose", "O’Neil", "O'Neil", "Lena; crew", "Lena"]
ACTORS += ["<b>x</b>", "100%", "a_b", "Smith, Jones", "x'); DROP TABLE saved; --", None]
VALUES = {
    **dict.fromkeys(["who", "whom", "whom_else", "according_to"], ACTORS),
    "action": ["cut", "reduce", "lower", "protect", "be"],
    "stance": [*STANCES, None],
    "party": ["red", "Blue", None],
    ODD_COLUMN: ["%", "_", '"'],
}


def random_events(count):
    chance = random.Random(0)
    for number in range(count):
        row = {column: chance.choice(values) for column, values in VALUES.items()}
        event = (
            dict.fromkeys(COLUMNS["events"])
            | row
            | {"event_id": f"e{number}", "id": f"speech {number // 9}", "page": 1 + number % 9}
            | {"sentence": f"🐈 Ida <i>cut</i> tax {number}", "ARG0": "Ida", "ARG1": "tax"}
            | {"predicate": "cut", "predicate_start": 9, "predicate_end": 12}
            | {
                "subject_role": "ARG0",
                "lemma": row["action"],
                "pos": chance.choice(["verb", "noun"]),
            }
            | {"date": chance.choice(["1989-12-31", "1990-01-01", "2004-06-15", None])}
        )
        is_verb = event["pos"] == "verb" and event["action"] != "be"
        yield event | {"is_action": is_verb and event["who"] is not None}


def written(events, path):
    kept = dict.fromkeys(["party", ODD_COLUMN, "date"], str)
    TableWriter(COLUMNS["events"] | kept, path.suffix[1:]).write(events, path)
    return path


def random_filter(chance):
    """Its column, its operator and its values."""
    column = chance.choice([*VALUES, "actor"])
    known = [value or "" for value in VALUES.get(column, ACTORS)]
    values = [
        chance.choice([str, str.upper])(v) for v in chance.sample(known, chance.randint(1, 3))
    ]
    operator = chance.choice(["=", "=", "!=", "~"])
    return column, operator, [values[0][:3].strip()] if operator == "~" else values


def as_text(column, operator, values):
    escaped = values if operator == "~" else [value.replace(",", "\\,") for value in values]
    return column + operator + ",".join(escaped)


def _fold(cell):
    letters = unicodedata.normalize("NFD", cell.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def by_pandas(events, filters, actions_only=False):
    table = pandas.DataFrame(events).fillna("")
    if actions_only:
        table = table[(table.pos == "verb") & (table.who != "") & (table.action != "be")]
    for column, operator, values in filters:
        wanted = set(map(_fold, values))

        def holds(cell, operator=operator, wanted=wanted):
            if operator == "~":
                return any(text in _fold(cell) for text in wanted)
            return bool(wanted & {_fold(cell), *_fold(cell).split("; ")})

        cells = table[["who", "whom", "whom_else"] if column == "actor" else [column]]
        table = table[cells.map(holds).any(axis=1) != (operator == "!=")]
    return list(table.event_id)
