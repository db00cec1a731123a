"""``nlp.add_pipe("lsgn_srl")``.

Each frame is a span group, ``doc.spans["srl:N"]`` for the predicate at token N. Its spans are the
verb and the arguments, labelled with their roles, and its ``attrs`` hold ``predicate``, ``score``,
``sense``, ``pos``, ``gloss`` and ``happened``, and the spans' ``scores``, ``meanings`` and
``heads``, and the plain columns of `extract`, such as ``who`` and ``stance``.
Span groups are spaCy's own, so ``DocBin`` keeps them.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Optional, Union

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch, raise_error

from lsgn_srl import bundled, structures
from lsgn_srl.api.loading import load
from lsgn_srl.bundled import unpacked_model
from lsgn_srl.extraction.events.event import PLAIN, Row
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.pipeline import resolver_of
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.language.detection import DETECTED, language_of
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import sentence_at, sentence_starts
from lsgn_srl.structures import Frame
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

_PREFIX = "srl:"
_META_KEY = "lsgn_srl_components"
_MODEL_FOLDER = "model"

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class _HeldGroup(SpanGroup):
    """A copy that keeps its document alive. spaCy's own groups refer to it only weakly."""

    def __init__(self, group: SpanGroup) -> None:
        super().__init__(group.doc, name=group.name, attrs=group.attrs, spans=list(group))
        self._held = group.doc


def frames(doc: Doc) -> list[SpanGroup]:
    """Copies of a document's frames, in the order of their predicates."""
    groups = [_HeldGroup(group) for key, group in doc.spans.items() if key.startswith(_PREFIX)]
    if any("predicate" not in group.attrs for group in groups):
        raise SrlError(
            "Doc.from_docs mixes the frames of its documents and drops their attrs; "
            "run the lsgn_srl component again on the merged document"
        )
    return sorted(groups, key=lambda group: group.attrs["predicate"])


def _mark_sentences(doc: Doc) -> None:
    """Where `extract` would end them, among the document's own tokens."""
    text, words = doc.text, [token for token in doc if not token.is_space]
    offsets = [structures.Span(token.idx, token.idx + len(token)) for token in words]
    language = language_of(text) if doc.lang_ == "xx" else doc.lang_
    starts = {0, *(words[index].i for index in sentence_starts(text, offsets, language))}
    for token in doc:
        token.is_sent_start = token.i in starts


def _sentences(doc: Doc) -> list[list[int]]:
    """The indices of each sentence's tokens, without those that are only white space."""
    if not doc.has_annotation("SENT_START"):
        _mark_sentences(doc)
    sentences = [[token.i for token in sentence if not token.is_space] for sentence in doc.sents]
    limits.TOKENS.check(max(map(len, sentences), default=0))
    return sentences


def _attach(doc: Doc, indices: list[int], frame: Frame, row: Row) -> None:
    predicate = indices[frame.predicate]
    doc.spans[f"{_PREFIX}{predicate}"] = SpanGroup(
        doc,
        name=f"{_PREFIX}{predicate}",
        spans=[Span(doc, indices[p.start], indices[p.end - 1] + 1, p.role) for p in frame.pieces],
        attrs={
            "predicate": predicate,
            "score": frame.score,
            "sense": frame.roleset,
            "pos": frame.pos,
            "gloss": frame.gloss,
            "happened": frame.happened,
            "heads": [None if p.head is None else indices[p.head] for p in frame.pieces],
            "meanings": [piece.meaning for piece in frame.pieces],
            "scores": [frame.score if p.score is None else p.score for p in frame.pieces],
            **{name: row.get(name) for name in (*PLAIN, "what", "is_action")},
        },
    )


class SrlComponent:
    """The settings are those of `lsgn_srl.load`."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        archive: Optional[str],
        device: str,
        precision: Optional[str],
        encoder: Optional[str],
        hide_empty: bool,
        only: Union[str, list[str], None] = None,
        backend: Optional[str] = None,
    ) -> None:
        self.name = name
        self._archive = archive if bundled.is_name(archive) else _absolute(archive)
        self._settings: dict[str, Any] = {
            "device": device,
            "precision": precision,
            "encoder": encoder,
            "hide_empty": hide_empty,
            "only": only,
            "backend": backend,
        }
        self._on_error: ErrorHandler = raise_error
        self._engine: Any = None
        # `spacy.load` builds the component before it says where the saved model lies, and the
        # original may be gone by then. A mark in the pipeline's saved meta says to wait.
        marked = nlp.meta.setdefault(_META_KEY, [])
        if name not in marked:
            self._open()
            marked.append(name)

    def _open(self) -> None:
        engine = load(self._archive, **self._settings).engine
        if engine.backend.needs_predicates:
            raise SrlError(
                f"{self._archive}: a spaCy component needs a model that finds its predicates"
            )
        self._engine = engine

    def set_error_handler(self, handler: ErrorHandler) -> None:
        self._on_error = handler

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def to_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> None:
        saved = Path(path, _MODEL_FOLDER)
        with unpacked_model(self._archive) as folder:
            if folder.resolve() != saved.resolve():
                shutil.rmtree(saved, ignore_errors=True)
                shutil.copytree(folder, saved)

    def from_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> "SrlComponent":
        """A pipeline that was saved without its model keeps the one that its config names."""
        if Path(path, _MODEL_FOLDER).exists():
            self._archive = _absolute(Path(path, _MODEL_FOLDER))
            self._open()
        return self

    def __call__(self, doc: Doc) -> Doc:
        self._label([(doc, _sentences(doc))])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """A document that cannot be labelled goes to the error handler, and no other with it."""
        for batch in minibatch(docs, batch_size):
            good = []
            for doc in batch:
                try:
                    good.append((doc, _sentences(doc)))
                except SrlError as error:
                    self._on_error(self.name, self, [doc], error)
            self._label(good)
            yield from (doc for doc, _ in good)

    def _label(self, batch: list[tuple[Doc, list[list[int]]]]) -> None:
        if self._engine is None:
            self._open()
        examples = [
            _examples(doc, sentences, self._engine.splitter.language) for doc, sentences in batch
        ]
        readings = iter(self._engine.read([example for own in examples for example in own]))
        for (doc, sentences), own in zip(batch, examples, strict=True):
            for key in [key for key in doc.spans if key.startswith(_PREFIX)]:
                del doc.spans[key]
            self._attach_all(doc, sentences, own, list(islice(readings, len(own))))

    def _attach_all(
        self, doc: Doc, sentences: list[list[int]], examples: list[Example], readings: list[Reading]
    ) -> None:
        if not examples:
            return
        engine, language = self._engine, examples[0].language or ""
        parsed = {
            index: Parsed(
                one.sentence.with_labels(engine.trusted(found.frames, language), found.names),
                found.tree,
                found.vectors,
            )
            for index, (one, found) in enumerate(zip(examples, readings, strict=True))
        }
        passage = Passage(Document("", "", "", ()), parsed, language, resolver=resolver_of(engine))
        for index, indices in enumerate(sentences):
            events = RowMaker(only=engine.only).by_event(passage, index)
            rows = {event.frame.predicate: row for event, row in events}
            for frame in engine.shown(examples[index], readings[index]).frames:
                _attach(doc, indices, frame, rows.get(frame.predicate, {}))


def _examples(doc: Doc, sentences: list[list[int]], language: str) -> list[Example]:
    text = doc.text
    language = language_of(text) if language == DETECTED else language
    offsets = [structures.Span(token.idx, token.idx + len(token)) for token in doc]
    return [
        Example(sentence_at(text, [offsets[i] for i in own]), language=language, wants_vectors=True)
        for own in sentences
    ]


def _absolute(archive: PathLike | None) -> str:
    return os.path.abspath(str(archive)) if os.path.exists(str(archive)) else str(archive)
