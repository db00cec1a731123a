"""Parsing one line of JSON, and checking the shape of what it holds."""

import json
from typing import Any

from lsgn_srl import limits
from lsgn_srl.errors import SrlError
from lsgn_srl.structures.spelling import SURROGATE

_NAMES = {str: "string", int: "whole number", dict: "object", list: "list"}


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def load_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text.strip(), parse_constant=_refuse_constant)
    except RecursionError:
        raise SrlError(limits.NESTING.refusal()) from None
    except json.JSONDecodeError as error:
        raise SrlError(
            f"not valid JSON: {error.msg} (column {error.colno}); each line must be one object"
        ) from None
    except ValueError as error:
        raise SrlError(f"not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise SrlError("expected a JSON object, one a line")
    level: list[Any] = [value]
    depth = 0
    while level:
        depth += 1
        limits.NESTING.check(depth)
        items = (item for x in level for item in (x.values() if isinstance(x, dict) else x))
        level = [item for item in items if isinstance(item, dict | list)]
    return value


def dump_line(value: object) -> str:
    """Readable text, but for half a surrogate pair, which UTF-8 cannot hold."""
    text = json.dumps(value, ensure_ascii=False)
    return SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _fits(value: object, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list | tuple) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return (
            isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
        )
    return isinstance(value, shape) and not isinstance(value, bool)


def _describe(shape: Any) -> str:
    if isinstance(shape, list):
        item = _describe(shape[0])
        return "list of " + (item.replace("list", "lists", 1) if item[:4] == "list" else item + "s")
    if isinstance(shape, tuple):
        return f"[{', '.join(map(_describe, shape))}] item"
    return _NAMES.get(shape, "number")


def field(record: dict[str, Any], name: str, shape: Any) -> Any:
    """``record[name]``, if it has the shape: a type, ``[item]`` or ``(first, second, ...)``."""
    if name not in record:
        raise SrlError(f'"{name}" is missing')
    if not _fits(record[name], shape):
        raise SrlError(f'"{name}" must be a {_describe(shape)}')
    return record[name]


def optional_field(record: dict[str, Any], name: str, shape: Any) -> Any:
    return None if record.get(name) is None else field(record, name, shape)
