"""One reader for each corpus format. They differ in nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Optional

from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Field, Instance, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from lsgn_srl import formats
from lsgn_srl.formats.corpus import require_words
from lsgn_srl.formats.folders import corpus_files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.language.spelling import normalize
from lsgn_srl.plugin.dataset_readers.annotations import Annotations, Bank
from lsgn_srl.plugin.dataset_readers.casual import with_casual_copies
from lsgn_srl.plugin.dataset_readers.example_field import ExampleField
from lsgn_srl.plugin.dataset_readers.tagger_fields import tagger_instance
from lsgn_srl.plugin.dataset_readers.transformer_indexer import TransformerIndexer
from lsgn_srl.structures import Sentence, pairs, vectors
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.lesson import Lesson
from lsgn_srl.structures.renaming import with_roles_renamed


def _prepared(example: Example) -> Example:
    """A worker makes the lesson, and does not send the long cells that it was made from."""
    taught = (vectors.LAYER, pairs.LAYER)
    layers = {name: cells for name, cells in example.sentence.layers.items() if name not in taught}
    sentence = replace(example.sentence, layers=layers)
    return replace(example, sentence=sentence, lesson=Lesson.of(example.sentence))


@DatasetReader.register("lsgn_corpus")
class CorpusReader(DatasetReader):
    """Reads a file or a folder in whichever format it shows, or a list of them one after another.

    Args:
        per_predicate: One instance a predicate, to train the tagger, instead of one a sentence.
        give_predicates: Hand the gold predicates to a model that would otherwise find its own.
        max_length: Leave out longer sentences. Meant for training data only.
        language: The spaCy language that splits raw text at prediction.
        casual_copies: For this share of the sentences, add a copy as people type in haste: in
            lower case, and without its last punctuation. Meant for training data only.
        encoding: That of the files.
        role_rules: Renames roles, as ``--map-roles`` does: ``{long: ""}`` or ``{OLD: "NEW"}``.
        tagger_fields: Yield these fields for other people's models, one instance a predicate.
            allennlp-models' ``srl`` takes ``tokens``, ``verb_indicator``, ``tags`` and
            ``metadata``, and AllenNLP's ``simple_tagger`` all but the second.
        headline_copies: Like ``casual_copies``, in capitals or without English articles or both.
        format: That of the files, as ``--from`` names it.
        annotations: Files that say more of the sentences, for a span graph's heads. Each has a
            ``type`` and a ``path``. They are read with the corpus, and not at prediction.
        shard_by_file: Give each worker and rank whole files, so that none reads them all. Sentences
            that only the annotations have are then left out.
    """

    format: str | None = None

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        per_predicate: bool = False,
        give_predicates: bool = False,
        max_length: Optional[int] = None,
        language: str = "en",
        casual_copies: float = 0.0,
        encoding: str = UTF_8,
        role_rules: Optional[dict[str, str]] = None,
        tagger_fields: Optional[list[str]] = None,
        headline_copies: float = 0.0,
        format: Optional[str] = None,
        annotations: Optional[list[Annotations]] = None,
        shard_by_file: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        default = {"tokens": SingleIdTokenIndexer()}
        self.token_indexers = default if token_indexers is None else token_indexers
        self.per_predicate = per_predicate or bool(tagger_fields)
        self.give_predicates = give_predicates
        self.max_length = max_length
        self.language = language
        self.casual_copies, self.headline_copies = casual_copies, headline_copies
        self.annotations, self.format = annotations or [], format or self.format
        self.shard_by_file = shard_by_file
        self.encoding, self.role_rules = encoding, role_rules or {}
        self.tagger_fields = tagger_fields

    @classmethod
    def from_params(cls, params: Params, *arguments: Any, **extras: Any) -> Any:
        """In archive format 1, the annotations ``trees`` and ``names`` were settings."""
        for kind in "trees", "names":
            if path := params.params.pop(kind, None):
                others = [
                    a for a in params.params.get("annotations") or () if a.get("type") != kind
                ]
                params["annotations"] = [*others, {"type": kind, "path": path}]
        return super().from_params(params, *arguments, **extras)

    @property
    def has_only_word_pieces(self) -> bool:
        """Whether its instances hold nothing that an export's inputs do not."""
        kinds = [type(indexer) for indexer in self.token_indexers.values()]
        is_plain = type(self).text_to_instance is CorpusReader.text_to_instance
        return is_plain and kinds == [TransformerIndexer]

    def _read(self, file_path: PathLike | list[PathLike]) -> Iterator[Instance]:
        paths = file_path if isinstance(file_path, list) else [file_path]
        banks = [Bank(one, self.encoding, self.language) for one in self.annotations]
        if self.shard_by_file:
            own = self.shard_iterable(file for path in paths for file in corpus_files(path))
            numbered = enumerate(s for file in own for s in self._usable_sentences(file, banks))
        else:
            numbered = self.shard_iterable(enumerate(self._sentences(paths, banks)))
        for number, sentence in numbered:
            views = [sentence]
            if self.per_predicate:
                views = [replace(sentence, frames=(frame,)) for frame in sentence.frames]
            for view in views:
                given = view.predicates if self.give_predicates else None
                example = Example(view, True, given, number=number)
                yield self.text_to_instance(
                    _prepared(example) if self.get_worker_info() else example
                )

    def _sentences(self, paths: Sequence[PathLike], banks: Sequence[Bank]) -> Iterator[Sentence]:
        for path in paths:
            yield from self._usable_sentences(path, banks)
        for bank in banks:
            if not bank.annotations.stands_alone:
                if not bank.matched:
                    fault = f"no sentence has the words of one in {paths[0]}"
                    raise SrlError(f"{bank.annotations.path}: {fault}")
            elif not self.per_predicate:
                for sentence in bank.unmatched():
                    for other in banks:
                        sentence = other.joined(sentence)
                    if len(sentence) <= (self.max_length or len(sentence)):
                        yield sentence

    def _usable_sentences(self, path: PathLike, banks: Sequence[Bank]) -> Iterator[Sentence]:
        found = False
        sentences = require_words(formats.read(path, self.format, encoding=self.encoding))
        sentences = with_roles_renamed(sentences, self.role_rules)
        for bank in banks:
            sentences = map(bank.joined, sentences)
        for sentence in with_casual_copies(sentences, self.casual_copies, self.headline_copies):
            fits = 0 < len(sentence) <= (self.max_length or len(sentence))
            if fits and (sentence.frames or not self.per_predicate):
                found = True
                yield sentence
        if not found:
            raise SrlError(f"{path}: no sentence is left by max_length and per_predicate")

    def text_to_instance(
        self, example: Example | Sequence[Token], verb_label: Sequence[int] = ()
    ) -> Instance:
        """It also takes what allennlp-models' reader does: tokens, and a 1 for the predicate."""
        if not isinstance(example, Example):
            if len(verb_label) != len(example):
                raise SrlError(f"{len(example)} tokens need as many verb labels")
            marked = tuple(index for index, label in enumerate(verb_label) if label)
            example = Example(Sentence(tuple(t.text for t in example)), predicates=marked[:1])
        fields: dict[str, Field] = {"examples": ExampleField(example)}
        if self.token_indexers:
            fields["tokens"] = TextField([Token(normalize(w)) for w in example.sentence.words])
        if self.tagger_fields:
            return tagger_instance(example.sentence, fields["tokens"], self.tagger_fields)
        return Instance(fields)

    def apply_token_indexers(self, instance: Instance) -> None:
        if self.token_indexers:
            instance.fields["tokens"].token_indexers = self.token_indexers

    def batch(self, examples: Sequence[Example], vocab: Vocabulary) -> dict[str, Any]:
        """A model's keyword arguments for these examples, on the CPU."""
        instances = [self.text_to_instance(example) for example in examples]
        for instance in instances:
            self.apply_token_indexers(instance)
            instance.index_fields(vocab)
        return Batch(instances).as_tensor_dict()


@DatasetReader.register("lsgn_conll2005")
class Conll2005Reader(CorpusReader):
    format = "conll2005"


@DatasetReader.register("lsgn_conll2012")
class Conll2012Reader(CorpusReader):
    format = "conll2012"


@DatasetReader.register("lsgn_propbank")
class PropBankReader(CorpusReader):
    format = "propbank"


@DatasetReader.register("lsgn_jsonlines")
class JsonLinesReader(CorpusReader):
    format = "jsonlines"


@DatasetReader.register("lsgn_bio")
class BioReader(CorpusReader):
    format = "bio"
