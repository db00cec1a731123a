"""A random table of today's events, with filters and counts worked out in plain pandas."""

import random
import unicodedata

import pandas

from lsgn_srl.extraction.events.event import COLUMNS
from lsgn_srl.extraction.events.writers import TableWriter
from lsgn_srl.structures.stance import STANCES

ODD_COLUMN = 'it\'s "50%"; <i>'
ACTORS = ["Congress", "congress", "José", "Jose", "O’Neil", "O'Neil", "Lena; crew", "Lena"]
ACTORS += ["Crew; José; Lena", "Ｚ", "🐈"]
ACTORS += ["<b>x</b>", "100%", "a_b", "Smith, Jones", "x'); DROP TABLE saved; --", None]
VALUES = {
    **dict.fromkeys(["who", "whom", "whom_else", "according_to"], ACTORS),
    "action": ["cut", "reduce", "lower", "protect", "be"],
    "stance": [*STANCES, None],
    "what": ["cut tax", "cut tax; cut waste", None],
    "party": ["red", "Red", "Blue", "Blue; red", None],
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
            | {"who_start": 2, "who_end": 5, "whom_start": 17, "whom_end": 20}
            | chance.choice(
                [{}, {"money": 10.0 * number, "currency": chance.choice(["USD", "EUR"])}]
            )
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
    column = chance.choice([*VALUES, "actor", "object"])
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

        several = {"actor": ["who", "whom", "whom_else"], "object": ["whom", "whom_else"]}
        cells = table[several.get(column, [column])]
        table = table[cells.map(holds).any(axis=1) != (operator == "!=")]
    return list(table.event_id)


NAMING = ["who", "whom", "whom_else", "according_to"]


def renamed(events, aliases):
    """Each alias has an old name, a new one, and whether it renames actors or actions."""

    def cell(text, kind):
        names = {_fold(alias): name for alias, name, renames in aliases if renames == kind}
        parts = (names.get(_fold(part), part) for part in text.split("; "))
        return "; ".join(dict.fromkeys(parts))

    kinds = dict.fromkeys(NAMING, "actors") | {"action": "actions"}
    return [
        e | {name: e[name] and cell(e[name], kind) for name, kind in kinds.items()} for e in events
    ]


def _one_row_a_value(table, columns):
    for column in columns:
        parts = table[column].map(lambda cell: sorted(set(_fold(cell).split("; "))))
        table = table.assign(**{column: parts}).explode(column)
    return table


def counts_by_pandas(events, filters, actions_only, by, of):
    """The manual's definition: each row's values, count, not_happened and per_thousand."""
    table = pandas.DataFrame(events).fillna("")
    table["date:decade"] = table.date.map(lambda date: date and date[:3] + "0")
    usual = {}
    for column in [*by, *of]:
        uses = table[NAMING if column in NAMING else [column]].stack().str.split("; ").explode()
        ranked = sorted(uses.value_counts().items(), key=lambda pair: (-pair[1], pair[0]))
        usual[column] = {_fold(text): text for text, _ in reversed(ranked)}
    of_documents = [one for one in filters if one[0] in ("party", ODD_COLUMN)]
    whole, chosen = (
        _one_row_a_value(table[table.event_id.isin(by_pandas(events, *rule))], columns)
        for rule, columns in (((of_documents,), by), ((filters, actions_only), [*by, *of]))
    )
    sizes, lines = whole.groupby(by).size().to_dict(), []
    for keys, rows in chosen.groupby([*by, *of]):
        count = int(rows.stance.isin(["happened", ""]).sum())
        names = [usual[column][key] for column, key in zip([*by, *of], keys, strict=True)]
        lines.append([*names, count, len(rows) - count, 1000 * count / sizes[keys[: len(by)]]])

    def order(line):
        names = [(not name, name) for name in line[:-3]]
        return names[: len(by)], -line[-3], -line[-2], names[len(by) :]

    return sorted(lines, key=order)
