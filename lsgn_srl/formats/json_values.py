"""Parsing JSON records, and checking the shape of what they hold."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, dropwhile
from typing import Any

import msgspec

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.language.spelling import SURROGATE

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_KEY = re.compile(r'"(\w+)"\s*:')


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(f"the number {text[:20]} is too large")
    return number


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite)
_ENCODER = msgspec.json.Encoder(enc_hook=str)


@contextmanager
def _parsing(advice: str = "") -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise SrlError(limits.NESTING.refusal()) from None
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if advice else f"line {error.lineno}, column {error.colno}"
        raise SrlError(f"not valid JSON: {error.msg} ({place}){advice}") from None
    except ValueError as error:
        raise SrlError(f"not valid JSON: {error}") from None


def load_value(text: str) -> Any:
    with _parsing():
        value = _DECODER.decode(text)
    return _not_too_deep(value) if isinstance(value, dict | list) else value


def load_object(text: str, *, allow_nan: bool = False) -> dict[str, Any]:
    """One line of JSON lines. Python and pandas write NaN, though JSON has none."""
    with _parsing("; each line must be one object"):
        value = json.loads(text.strip()) if allow_nan else _DECODER.decode(text.strip())
    if not isinstance(value, dict):
        raise SrlError("expected a JSON object, one a line")
    return _not_too_deep(value)


def _spans_lines(first: Line) -> bool:
    """Whether a file that starts so is an array, or an indented object."""
    return first.text.lstrip().startswith("[") or first.text.strip() == "{"


def _whole_file_records(lines: Iterable[Line]) -> Iterator[tuple[Line, dict[str, Any]]]:
    first, *rest = lines
    text = "\n" * (first.number - 1) + "\n".join(line.text for line in (first, *rest))
    line, end = first._replace(number=1, text=""), 0
    while (start := _BETWEEN_RECORDS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line = line._replace(number=line.number + text.count("\n", end, start))
        with line.blamed():
            with _parsing():
                record, end = _DECODER.raw_decode(text, start)
            if not isinstance(record, dict):
                raise SrlError("expected a JSON object")
            _not_too_deep(record)
        yield line, record
        line = line._replace(number=line.number + text.count("\n", start, end))
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise line.error("the array is never closed; is the file cut short?")


def records(lines: Iterable[Line]) -> Iterator[tuple[Line, dict[str, Any]]]:
    """The objects of JSON lines or of a JSON array, each with the line on which it starts."""
    rest = dropwhile(lambda line: not line.text.strip(), lines)
    if (first := next(rest, None)) is None:
        return
    if _spans_lines(first):
        yield from _whole_file_records(chain([first], rest))
        return
    for line in chain([first], rest):
        if line.text.strip():
            with line.blamed():
                record = load_object(line.text)
            yield line, record


def first_record(sample: Sequence[Line]) -> dict[str, Any]:
    """Enough of a file's first record to tell its format: of one that is cut off, just its keys."""
    if not _spans_lines(sample[0]):
        return load_object(sample[0].text)
    text = "\n".join(line.text for line in sample)
    with suppress(ValueError, RecursionError):
        return _DECODER.raw_decode(text, text.index("{"))[0]
    return {key: [] for key in _KEY.findall(text)}


def _not_too_deep(value: Any) -> Any:
    level: list[Any] = [value]
    depth = 0
    while level:
        depth += 1
        limits.NESTING.check(depth)
        items = (item for x in level for item in (x.values() if isinstance(x, dict) else x))
        level = [item for item in items if isinstance(item, dict | list)]
    return value


def dump_line(value: object) -> str:
    """Readable text, but for half a surrogate pair, which UTF-8 cannot hold and msgspec refuses."""
    try:
        return msgspec.json.format(_ENCODER.encode(value), indent=0).decode() + "\n"
    except UnicodeEncodeError:
        text = json.dumps(value, ensure_ascii=False, default=str)
        return SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def field(record: dict[str, Any], name: str, shape: Any) -> Any:
    """``record[name]``, as the type ``shape``, such as ``list[tuple[int, int]]``."""
    if name not in record:
        raise SrlError(f'"{name}" is missing')
    try:
        return msgspec.convert(record[name], shape)
    except msgspec.ValidationError as error:
        raise SrlError(f'"{name}" is wrong: {str(error).replace("$", name)}') from None


def optional_field(record: dict[str, Any], name: str, shape: Any) -> Any:
    return None if record.get(name) is None else field(record, name, shape)
