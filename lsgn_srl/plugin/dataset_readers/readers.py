"""One reader for each corpus format. They differ in nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Optional

from allennlp.data import Batch, DatasetReader, Field, Instance, Token, TokenIndexer, Vocabulary
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from lsgn_srl import formats
from lsgn_srl.formats.corpus import require_words
from lsgn_srl.formats.treebank import NameBank, Treebank
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.language.spelling import normalize
from lsgn_srl.plugin.dataset_readers.casual import with_casual_copies
from lsgn_srl.plugin.dataset_readers.example_field import ExampleField
from lsgn_srl.plugin.dataset_readers.tagger_fields import tagger_instance
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.lesson import Lesson
from lsgn_srl.structures.renaming import with_roles_renamed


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
        trees: A CoNLL-U file or folder, whose trees and ratings go to the sentences that have the
            same words. Meant for training data only.
        format: That of the files, as ``--from`` names it.
        names: A file of BIO tags for names. They go to the sentences that have the same words, and
            its other sentences teach names alone. Meant for training data only.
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
        trees: Optional[str] = None,
        format: Optional[str] = None,
        names: Optional[str] = None,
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
        self.trees, self.names, self.format = trees, names, format or self.format
        self.encoding, self.role_rules = encoding, role_rules or {}
        self.tagger_fields = tagger_fields

    def _read(self, file_path: PathLike | list[PathLike]) -> Iterator[Instance]:
        paths = file_path if isinstance(file_path, list) else [file_path]
        for number, sentence in self.shard_iterable(enumerate(self._sentences(paths))):
            views = [sentence]
            if self.per_predicate:
                views = [replace(sentence, frames=(frame,)) for frame in sentence.frames]
            for view in views:
                given = view.predicates if self.give_predicates else None
                lesson = Lesson.of(view) if self.get_worker_info() else None
                example = Example(view, True, given, number=number, lesson=lesson)
                yield self.text_to_instance(example)

    def _sentences(self, paths: Sequence[PathLike]) -> Iterator[Sentence]:
        treebank = Treebank(self.trees, self.encoding) if self.trees else None
        names = NameBank(self.names, self.encoding) if self.names else None
        for path in paths:
            yield from self._usable_sentences(path, [bank for bank in (treebank, names) if bank])
        if names and not self.per_predicate:
            yield from (s for s in names.unmatched() if len(s) <= (self.max_length or len(s)))
        if treebank and not treebank.matches:
            raise SrlError(f"{self.trees}: no sentence has the words of one in {paths[0]}")

    def _usable_sentences(
        self, path: PathLike, banks: Sequence[Treebank | NameBank]
    ) -> Iterator[Sentence]:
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

    def text_to_instance(self, example: Example) -> Instance:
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
