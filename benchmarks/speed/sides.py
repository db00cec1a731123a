"""The systems that are timed. Each takes sentences, and returns the number of frames it found.

allennlp-models' networks are untrained: its POS rule picks the predicates and its Viterbi search
does the same work on any scores, so weights do not change its time.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from importlib.util import find_spec

import torch
from allennlp.data import Vocabulary
from allennlp.modules import Embedding, Seq2SeqEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from more_itertools import chunked

import lsgn_srl
from lsgn_srl import formats
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io.errors import SrlError
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import bio

Words = Sequence[Sequence[str]]
Side = Callable[[Words], int]

_ENCODERS = {"lstm": "lsgn_alternating_highway_lstm", "alternating_lstm": "alternating_lstm"}
_SPACY_MODEL = "en_core_web_sm"
_BERT = "google-bert/bert-base-uncased"
TRAINING_SIDES = tuple(_ENCODERS)
PEERS = ("srl", "srl_bert")
_TRAINING_BATCH = 80


def _paper_lstm(name: str) -> Seq2SeqEncoder:
    return Seq2SeqEncoder.by_name(name)(200, 300, 8, recurrent_dropout_probability=0.1)


def _requests(sentences: Words) -> list[dict[str, str]]:
    return [{"sentence": " ".join(map(normalize, words))} for words in sentences]


def training_batches(corpus: Words, size: int) -> list[Words]:
    """``size`` sentences as training draws them: batches cut from the whole corpus by length."""
    ordered = sorted(corpus, key=len)
    ordered = [words for words in ordered for _ in range(math.ceil(size / len(corpus)))]
    sizes = [len(batch) for batch in chunked(range(size), _TRAINING_BATCH)]
    middles = [(2 * index + 1) * len(ordered) // (2 * len(sizes)) for index in range(len(sizes))]
    starts = [
        max(0, min(m - n // 2, len(ordered) - n)) for m, n in zip(middles, sizes, strict=True)
    ]
    return [ordered[start : start + n] for start, n in zip(starts, sizes, strict=True)]


def _training(name: str, device: str) -> Side:
    encoder = _paper_lstm(name).to(device)

    def side(sentences: Words) -> int:
        for batch in chunked(sentences, _TRAINING_BATCH):
            lengths = torch.tensor([len(words) for words in batch])
            mask = (torch.arange(int(lengths.max())) < lengths[:, None]).to(device)
            encoder(torch.randn(*mask.shape, 200, device=device), mask).sum().backward()
        return 0

    return side


def _ours(model: str, options: argparse.Namespace) -> Side:
    engine = lsgn_srl.load(model, options.device, threads=options.threads).engine

    def side(sentences: Words) -> int:
        answered = engine.run(map(engine.job, _requests(sentences)))
        return sum(dump_line(job.answer(found)).count('"verb":') for job, found in answered)

    return side


def _theirs(name: str, options: argparse.Namespace, corpus: Words) -> Side:
    if find_spec(_SPACY_MODEL) is None:  # AllenNLP would download it, unasked.
        raise SrlError(f"{name} needs spaCy's {_SPACY_MODEL}; install it first")
    from allennlp_models import structured_prediction as stock

    vocab = Vocabulary(tokens_to_add={"tokens": sorted({w for words in corpus for w in words})})
    tags = {
        t for s in formats.read(options.corpus) for f in s.frames for t in bio.to_tags(f, len(s))
    }
    vocab.add_tokens_to_namespace(sorted(tags), "labels")
    if name == "srl_bert":
        reader = stock.dataset_readers.SrlReader(bert_model_name=_BERT)
        model = stock.models.SrlBert(vocab, _BERT)
    else:
        reader = stock.dataset_readers.SrlReader()
        embedder = BasicTextFieldEmbedder({"tokens": Embedding(100, vocab=vocab)})
        model = stock.models.SemanticRoleLabeler(
            vocab, embedder, _paper_lstm("alternating_lstm"), 100
        )
    predictor = stock.predictors.SemanticRoleLabelerPredictor(model.to(options.device), reader)

    def side(sentences: Words) -> int:
        batches = chunked(_requests(sentences), options.batch_size)
        return sum(
            len(a["verbs"]) for batch in batches for a in predictor.predict_batch_json(batch)
        )

    return side


def build(name: str, options: argparse.Namespace, corpus: Words) -> Side:
    if name in _ENCODERS:
        return _training(_ENCODERS[name], options.device)
    if name in PEERS:
        return _theirs(name, options, corpus)
    return _ours(options.models[name], options)
