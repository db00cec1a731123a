"""Giving a saved table today's columns and types, as it is opened.

A table of an earlier release lacks the plain columns, and so does a row that a person has added.
"""

from collections.abc import Iterator, Mapping, Sequence

from lsgn_srl.extraction.events.event import COLUMNS, LATER, NUMBERED, PLAIN, Columns
from lsgn_srl.extraction.events.parties import NO_ACTIONS, PARTIES
from lsgn_srl.extraction.events.writers import quoted
from lsgn_srl.extraction.queries.sources import literal
from lsgn_srl.language.english.clauses import has_no_agent
from lsgn_srl.language.english.rolesets import inventory

# As spreadsheets write them in their languages.
_TRUE = """true 1 1.0 yes wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda
igaz истина"""
_FALSE = """false 0 0.0 no falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis
ложь"""
_SQL_TYPES = {str: "VARCHAR", float: "DOUBLE", int: "BIGINT", bool: "BOOLEAN"}
_INTENDING, _ALLOWING = "will shall must should", "may might can could would"


def _listed(words: str | Sequence[str]) -> str:
    return f"({', '.join(map(literal, words.split() if isinstance(words, str) else words))})"


def _select(cells: Mapping[str, str], source: str) -> str:
    listed = ", ".join(f"{sql} AS {quoted(name)}" for name, sql in cells.items())
    return f"SELECT {listed} FROM {source}"


def _typed(name: str, kind: type) -> str:
    text = f"nullif({quoted(name)}::VARCHAR, '')"
    if kind is str:
        return f"nullif(trim(lower({text}), ' .'), '')" if name.lower() == "stance" else text
    word = f"lower(trim({text}))"
    truth = f"WHEN {word} IN {_listed(_TRUE)} THEN true WHEN {word} IN {_listed(_FALSE)} THEN false"
    if kind is bool:
        fault = f"error({literal(f'the column {name} is true or false, not ')} || {text})"
        return f"CASE {truth} WHEN {word} != '' THEN {fault} END"
    number = f"TRY_CAST({text} AS DOUBLE)"
    fault = f"error({literal(f'the column {name} has numbers, not ')} || {text})"
    other = f"(CASE {truth} WHEN {word} != '' THEN {fault} END)::INT"
    return f"coalesce({number}, {other})::{_SQL_TYPES[kind]}"


class _Older:
    """The plain columns as SQL, from the others."""

    def __init__(self, cells: Mapping[str, str]) -> None:
        self._cells = cells

    def _cell(self, name: str, kind: str = "VARCHAR") -> str:
        return quoted(name) if name in self._cells else f"NULL::{kind}"

    def _argument(self, role: str) -> str:
        """Where a model gave no short form, an argument counts as it was typed."""
        return f"coalesce({self._cell(f'{role}_short')}, {self._cell(role)})"

    def _subject(self) -> str:
        agent = f"CASE WHEN {self._argument('ARG0')} NOT NULL THEN 'ARG0'"
        if "subject_role" in self._cells:
            return f"coalesce(subject_role, {agent} END, '')"
        # The first release says only which rolesets have no agent.
        agentless = _listed([name for name in inventory() if has_no_agent(name)])
        return f"{agent} WHEN {self._cell('roleset')} IN {agentless} THEN 'ARG1' ELSE '' END"

    def _parties(self) -> dict[str, str]:
        """`parties` in SQL: the subject's argument, and the first two others that are filled."""
        subject = self._subject()
        choices = " ".join(f"WHEN '{role}' THEN {self._argument(role)}" for role in NUMBERED)
        others = ", ".join(
            f"if({subject} = '{r}', NULL, {self._argument(r)})" for r in NUMBERED[1:]
        )
        filled = f"[cell FOR cell IN [{others}] IF cell NOT NULL]"
        found = f"CASE {subject} {choices} END", f"{filled}[1]", f"{filled}[2]"
        return dict(zip(PARTIES, found, strict=True))

    def derived(self) -> dict[str, str]:
        cell, modal = self._cell, f"lower({self._cell('modal')})"
        stance = f"""CASE WHEN {cell("negated", "BOOLEAN")} THEN 'denied'
            WHEN {cell("happened", "DOUBLE")} >= 0.5 THEN 'happened'
            WHEN {modal} IN {_listed(_INTENDING)} THEN 'intended'
            WHEN {modal} IN {_listed(_ALLOWING)} THEN 'possible'
            WHEN {cell("happened", "DOUBLE")} < 0.5 THEN 'possible' END"""
        place = ", ".join(map(cell, ("id", "sentence_index", "predicate_start", "sentence")))
        return {
            **self._parties(),
            "action": f"coalesce({cell('lemma')}, lower({cell('predicate')}))",
            "stance": stance,
            "event_id": f"'e' || left(md5(concat_ws(chr(31), {place})), 18)",
        }


def kind_of_table(names: Sequence[str]) -> str | None:
    lower = {name.lower() for name in names}
    if lower >= {"predicate", "role", "text"} and "arg0" not in lower:
        return "arguments"
    if lower >= {"predicate", "arg0", "arg1"} or lower >= {"who", "action", "whom", "stance"}:
        return "events"
    return None


def _typed_cells(names: Sequence[str], columns: Columns) -> dict[str, str]:
    """In a table of an earlier release, a column with a plain column's name is the user's."""
    ours = {name.lower(): name for name in columns}
    present = set(names)
    if {*map(str.lower, names)} >= {"who", "action", "whom", "stance"}:
        present = {*map(str.lower, names)}
    is_todays = present & {"event_id", "according_to", "whom_else"} or present >= {"who", "whom"}
    has_later = (
        bool(present & {"is_action", "who_start"}) or "event_id" not in present and is_todays
    )
    cells = {}
    for name in names:
        own = ours.get(name.lower())
        if own is None:
            cells[name] = quoted(name)
        elif (not is_todays and own in (*PLAIN, "kind")) or (own in LATER and not has_later):
            cells[f"kept_{name}"] = quoted(name)
        else:
            cells[own] = _typed(name, columns[own])
    return cells


def _plain_cells(cells: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    derived = _Older(cells).derived()
    for name, kind in PLAIN.items():
        own = quoted(name)
        if name == "stance" and {name, "happened"} <= cells.keys():
            # Earlier releases left it empty for an event that the model doubted.
            own = f"coalesce(stance, if(happened < 0.5, {derived[name]}, NULL))"
        if name not in cells:
            yield name, derived.get(name, f"NULL::{_SQL_TYPES[kind]}")
        elif name in derived and "action" in cells:  # A row without an action is a person's.
            yield name, f'if("action" IS NULL, coalesce({own}, {derived[name]}), {own})'
        else:
            yield name, own


def _later_cells(cells: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Where ``is_action`` was not saved, it is that of `parties.is_action`."""
    pos, roleset = (quoted(name) if name in cells else "NULL" for name in ("pos", "roleset"))
    is_listed = f"""list_has_any(["action", {roleset}::VARCHAR], {NO_ACTIONS})"""
    derived = f"coalesce({pos}, 'verb') = 'verb' AND who NOT NULL AND NOT {is_listed}"
    for name, kind in LATER.items():
        own = quoted(name) if name in cells else f"NULL::{_SQL_TYPES[kind]}"
        yield name, f"coalesce({own}, {derived})" if name == "is_action" else own


def completed(source: str, names: Sequence[str], kind: str) -> str:
    """A query for the source's rows: the released columns, the plain ones, and the user's."""
    columns = COLUMNS[kind]
    cells = _typed_cells(names, columns)
    typed = _select(cells, source)
    if kind == "arguments":
        return typed
    released = {
        name: quoted(name) for name in columns if name in cells and name not in PLAIN | LATER
    }
    rest = {name: quoted(name) for name in cells if name in LATER or name not in columns}
    plain = _select(released | dict(_plain_cells(cells)) | rest, f"({typed})")
    ours = {name: quoted(name) for name in (*released, *PLAIN)} | dict(_later_cells(cells))
    return _select(
        ours | {name: sql for name, sql in rest.items() if name not in LATER}, f"({plain})"
    )
