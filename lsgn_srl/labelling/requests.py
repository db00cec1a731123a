"""Checking a request, and turning it into examples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy

from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import field, load_object, optional_field
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import tree_layers

_INPUTS = ("sentence", "tokens", "text")


class Job(NamedTuple):
    """What one request asks for, or why it cannot be answered."""

    examples: Sequence[Example] = ()
    is_text: bool = False
    id: Any = None
    line: int | None = None
    error: str | None = None
    #: The file, where the input is a folder.
    source: str | None = None

    def answer(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        answer = {} if self.id is None else {"id": self.id}
        if self.error is not None:
            return answer | {"error": self.error} | ({"line": self.line} if self.line else {})
        if self.is_text:
            return answer | {"sentences": [to_answer(sentence) for sentence in sentences]}
        return answer | to_answer(sentences[0])


class LineRequest(dict[str, Any]):
    """A request that knows its line, and whether the line could be read."""

    def __init__(self, line: Line) -> None:
        self.line, self.fault = line.number, line.fault
        try:
            super().__init__({} if line.fault else load_object(line.text))
        except SrlError as error:
            self.fault = str(error)


def _plain(value: Any) -> Any:
    """Programs pass NumPy's arrays and numbers, and ranges, where JSON has lists."""
    if isinstance(value, list | tuple | range):
        return [item.item() if isinstance(item, numpy.generic) else item for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _examples(request: dict[str, Any], splitter: Splitter) -> list[Example]:
    named = [name for name in _INPUTS if name in request]
    if len(named) != 1:
        found = ", ".join(f'"{key}"' for key in named or list(request)[:5]) or "nothing"
        raise SrlError(
            f'a request has one of "sentence", "tokens" and "text", but this has {found}'
        )
    request = request | {k: _plain(request[k]) for k in ("tokens", "predicates") if k in request}
    predicates = optional_field(request, "predicates", list[int])
    parse = optional_field(request, "parse", str)
    if "text" in request:
        if predicates is not None or parse is not None:
            raise SrlError('"predicates" and "parse" go with "sentence" or "tokens", not "text"')
        return list(splitter.examples(field(request, "text", str)))
    if "tokens" in request:
        sentence = Sentence(tuple(field(request, "tokens", list[str])))
    else:
        text = field(request, "sentence", str)
        limits.TOKENS.check(len(text.split()))  # Splitting a huge one would take seconds.
        sentence = splitter.sentence(text)
    if parse is not None:
        try:
            sentence = replace(sentence, layers=tree_layers(parse, len(sentence)))
        except SrlError as error:
            raise SrlError(f'"parse": {error}') from None
    for index in predicates or ():
        if not 0 <= index < len(sentence):
            raise SrlError(
                f'"predicates": {index} is not the index of one of {len(sentence)} tokens'
            )
    return [
        Example(sentence, predicates=None if predicates is None else tuple(sorted({*predicates})))
    ]


def make_job(request: object, splitter: Splitter, *, needs_predicates: bool) -> Job:
    if not isinstance(request, dict):
        return Job(error="a request is a JSON object")
    job = Job(is_text="text" in request, id=request.get("id"))
    if isinstance(request, LineRequest):
        job = job._replace(line=request.line, error=request.fault)
    if job.error is not None:
        return job
    try:
        return checked(job._replace(examples=_examples(request, splitter)), needs_predicates)
    except SrlError as error:
        return job._replace(error=str(error))


def checked(job: Job, needs_predicates: bool) -> Job:
    """The job, or an error in its place if the model cannot take one of its sentences."""
    for example in job.examples:
        if len(example) > limits.TOKENS.value:
            return job._replace(examples=(), error=limits.TOKENS.refusal())
        if needs_predicates and example.predicates is None and len(example):
            missing = '"predicates" is missing, and this model does not find its own'
            return job._replace(examples=(), error=missing)
    return job
