"""``nlp.add_pipe("lsgn_srl")``.

Each frame is a span group, ``doc.spans["srl:N"]`` for the predicate at token N. Its spans are the
verb and the arguments, labelled with their roles, and its ``attrs`` hold ``predicate``, ``score``,
``sense`` and the spans' ``scores``. Span groups are spaCy's own, so ``DocBin`` keeps them.
"""

from collections.abc import Iterable, Iterator
from typing import Optional

from spacy.language import Language
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from lsgn_srl import limits
from lsgn_srl.errors import SrlError
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example

PREFIX = "srl:"


class _HeldGroup(SpanGroup):
    """A copy that keeps its document alive. spaCy's own groups refer to it only weakly."""

    def __init__(self, group: SpanGroup) -> None:
        super().__init__(group.doc, name=group.name, attrs=group.attrs, spans=list(group))
        self._held = group.doc


def frames(doc: Doc) -> list[SpanGroup]:
    """Copies of a document's frames, in the order of their predicates."""
    groups = (_HeldGroup(group) for key, group in doc.spans.items() if key.startswith(PREFIX))
    return sorted(groups, key=lambda group: group.attrs["predicate"])


def _sentences(doc: Doc) -> list[list[int]]:
    """The indices of each sentence's tokens, without those that are only white space."""
    if not doc.has_annotation("SENT_START"):
        Sentencizer()(doc)
    return [[token.i for token in sentence if not token.is_space] for sentence in doc.sents]


def _attach(doc: Doc, indices: list[int], frame: Frame) -> None:
    predicate = indices[frame.predicate]
    doc.spans[f"{PREFIX}{predicate}"] = SpanGroup(
        doc,
        name=f"{PREFIX}{predicate}",
        spans=[Span(doc, indices[p.start], indices[p.end - 1] + 1, p.role) for p in frame.pieces],
        attrs={
            "predicate": predicate,
            "score": frame.score,
            "sense": frame.roleset,
            "scores": [frame.score if p.score is None else p.score for p in frame.pieces],
        },
    )


@Language.factory(
    "lsgn_srl",
    assigns=["doc.spans"],
    default_config={
        "archive": None,
        "device": "cpu",
        "precision": "float32",
        "encoder": None,
        "hide_empty": False,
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
        precision: str,
        encoder: Optional[str],
        hide_empty: bool,
    ) -> None:
        # spaCy imports this module for every pipeline, so AllenNLP waits until it is needed.
        from lsgn_srl.predictors.loading import load_engine

        self.name = name
        self._engine = load_engine(
            archive, device=device, precision=precision, encoder=encoder, hide_empty=hide_empty
        )
        if self._engine.model.needs_predicates:
            raise SrlError(f"{archive}: a spaCy component needs a model that finds its predicates")

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            places = [(doc, indices) for doc in batch for indices in _sentences(doc)]
            limits.TOKENS.check(max((len(indices) for _, indices in places), default=0))
            examples = [Example(Sentence(tuple(d[i].text for i in ids))) for d, ids in places]
            for doc in batch:
                for group in frames(doc):
                    del doc.spans[group.name]
            for (doc, indices), sentence in zip(places, self._engine.label(examples), strict=True):
                for frame in sentence.frames:
                    _attach(doc, indices, frame)
            yield from batch
