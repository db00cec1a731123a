"""What "he", "she", "they" and "it" stand for, by a small scorer over earlier mentions.

The scorer gives each pronoun a probability for each mention before it, and for none. A pronoun
that points to another passes on that one's probabilities, so that all chains to one name add up.
Trained weights depend on every detail of the features here.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, cast

import numpy
from numpy.typing import NDArray

from lsgn_srl.language.english.words import THIRD_PERSON
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import roles
from lsgn_srl.structures.mentions import BUCKETS, PAIR_FEATURES, PAIR_VALUES
from lsgn_srl.structures.names import PERSON

#: How many earlier mentions a pronoun looks at.
REACH = 60
# The probability that a name must reach to replace its pronoun.
_SURE = 0.72
_NEGLIGIBLE = 0.01
_KINDS = ("he", "she", "they", "it", "PROPN", "NOUN", "NOUNS")
_DISTANCES = numpy.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 32, 45])

Numbers = NDArray[numpy.int64]


class Antecedent(NamedTuple):
    #: A short form and its kind, or several for "Rosa and Ivan".
    parts: tuple[Any, ...]
    #: The pronoun that the noun or its name calls for.
    gender: str | None

    def suits(self, pronoun: str) -> bool:
        kind = self.parts[0].kind
        if pronoun == "they":
            return kind != PERSON or len(self.parts) > 1
        if pronoun == "it":
            return kind != PERSON and self.gender is None
        return kind in (PERSON, None) and self.gender in (pronoun, None)


#: From a sentence's index, a noun's, and whether the pronoun is plural.
Namer = Callable[[int, int, bool], Antecedent]


class Mention(NamedTuple):
    sentence: int
    word: int
    #: One of `_KINDS`.
    kind: str


def find_mentions(sentences: Mapping[int, Parsed]) -> list[Mention]:
    found = []
    for index, parsed in sentences.items():
        for word, text in enumerate(parsed.lower):
            if text in THIRD_PERSON:
                found.append(Mention(index, word, THIRD_PERSON[text]))
            elif parsed.heads_a_noun(word):
                is_plural = parsed.tags[word] == "NOUN" and text.endswith("s")
                found.append(Mention(index, word, "NOUNS" if is_plural else parsed.tags[word]))
    return found


def _features(parsed: Parsed, mention: Mention, count: int) -> list[int]:
    word, kind = mention.word, mention.kind
    text = parsed.words[word].lower()
    openers = parsed.dependents(word, "det", "compound", "flat")
    names = (
        f"word {text}",
        f"ending {kind} {text[-2:]}",
        f"opener {parsed.words[openers[0]].lower() if openers else ''}",
        f"relation {kind} {parsed.relations[word]}",
        f"and {bool(parsed.dependents(word, 'conj'))} {parsed.words[word].istitle()}",
        f"count {kind} {min(count.bit_length(), 6)}",
    )
    return [zlib.crc32(name.encode(errors="replace")) % BUCKETS for name in names]


def _nearer(marked: NDArray[numpy.bool_]) -> Numbers:
    """For each marked candidate, its rank among those from 1; for others 0."""
    return marked.cumsum(1).clip(max=8) * marked


def _pair_features(table: Mapping[str, Numbers], pronouns: Numbers, candidates: Numbers) -> Numbers:
    """``table`` has one number a mention. Shape: (pronouns, `REACH`, `PAIR_FEATURES`)"""
    own = {name: column[pronouns][:, None] for name, column in table.items()}
    other = {name: column[candidates] for name, column in table.items()}
    same_sentence = own["sentence"] == other["sentence"]
    # How often each word is followed closely by each kind of pronoun, which hints at its gender.
    follows = numpy.zeros((table["text"].max() + 1, 4), dtype=numpy.int64)
    numpy.add.at(follows, (other["text"][:, :4], own["kind"]), 1)
    agreeing, total = follows[other["text"], own["kind"]], follows.sum(1)[other["text"]]
    columns = (
        numpy.searchsorted(_DISTANCES, pronouns[:, None] - candidates),
        numpy.searchsorted(_DISTANCES, own["sentence"] - other["sentence"], side="right"),
        own["kind"] * len(_KINDS) + other["kind"],
        own["quoted"] * 2 + other["quoted"] + 4 * same_sentence,
        same_sentence
        * (1 + (own["parent"] == other["parent"]) + 2 * (own["parent"] == other["word"])),
        _nearer(other["subject"] > 0),
        _nearer(other["kind"] == own["kind"]),
        _nearer(other["kind"] == _KINDS.index("PROPN")),
        (other["kind"] == own["kind"]).cumsum(1).clip(max=5)
        + 6 * (own["subject"] + 2 * other["subject"]),
        4 * agreeing // total.clip(min=1) + 5 * numpy.searchsorted([1, 3, 8], total),
    )
    return numpy.stack(numpy.broadcast_arrays(*columns), 2) + PAIR_VALUES * numpy.arange(
        PAIR_FEATURES
    )


def scorer_inputs(
    sentences: Mapping[int, Parsed], mentions: list[Mention]
) -> dict[str, NDArray[Any]]:
    """The arguments of the model `lsgn_pronouns`. Candidates are nearest first, padded with -1."""
    places = [(sentences[mention.sentence], mention.word) for mention in mentions]
    texts = [parsed.words[word].lower() for parsed, word in places]
    counts = Counter(texts)
    numbers = {text: number for number, text in enumerate(counts)}
    columns = {
        "sentence": [mention.sentence for mention in mentions],
        "word": [mention.word for mention in mentions],
        "kind": [_KINDS.index(mention.kind) for mention in mentions],
        "text": [numbers[text] for text in texts],
        "parent": [parsed.parents[word] for parsed, word in places],
        "subject": [parsed.relations[word] == "nsubj" for parsed, word in places],
        "quoted": [parsed.quotation(word) is not None for parsed, word in places],
    }
    table = {name: numpy.array(column, dtype=numpy.int64) for name, column in columns.items()}
    [pronouns] = (table["kind"] < _KINDS.index("PROPN")).nonzero()
    candidates = (pronouns[:, None] - 1 - numpy.arange(REACH)).clip(min=-1)
    features = [
        _features(sentences[m.sentence], m, counts[t]) for m, t in zip(mentions, texts, strict=True)
    ]
    return {
        "vectors": numpy.stack([cast(Any, parsed.vectors)[word] for parsed, word in places]),
        "features": numpy.array(features, dtype=numpy.int64),
        "pronouns": pronouns,
        "candidates": candidates,
        "pair_features": _pair_features(table, pronouns, candidates),
    }


def _of_one_kind(named: Mapping[Mention, Any]) -> dict[Mention, Any]:
    """A name that is mostly "she" is not also "he", and so on."""
    uses = Counter((entity, mention.kind) for mention, entity in named.items())
    return {
        mention: entity
        for mention, entity in named.items()
        if uses[entity, mention.kind] == max(uses[entity, kind] for kind in _KINDS)
    }


def _fellow_arguments(parsed: Parsed, pronoun: int) -> set[int | None]:
    """In "bakers keep them fresh", "them" cannot be the bakers: that would be "themselves"."""
    if parsed.lower[pronoun] not in ("him", "her", "them", "it"):
        return set()
    heads = (
        [a.head for a in frame.arguments if roles.is_core(a.role)]
        for frame in parsed.sentence.frames
        if frame.pos == "verb"
    )
    return {head for own in heads if pronoun in own for head in own}


class PronounResolver:
    """``graph`` is the scorer as ONNX, which was trained on the vectors of one model."""

    PRONOUNS = _KINDS[:4]

    def __init__(self, graph: bytes) -> None:
        from lsgn_srl.labelling.onnx import open_session  # Slow to import.

        self._session = open_session(graph, threads=1)

    def resolve(
        self, sentences: Mapping[int, Parsed], rules: Rules, name: Namer
    ) -> dict[tuple[int, int], tuple[Any, ...]]:
        """What each sure pronoun stands for, by the indices of its sentence and word."""
        mentions = find_mentions(sentences)
        if not any(mention.kind in self.PRONOUNS for mention in mentions[1:]):
            return {}
        inputs, name = scorer_inputs(sentences, mentions), cache(name)
        [probabilities] = self._session.run(None, inputs)  # (pronouns, REACH)
        beliefs: dict[Mention, dict[Antecedent, float]] = {}
        for number, row in zip(inputs["pronouns"].tolist(), probabilities, strict=True):
            pronoun = mentions[number]
            parsed = sentences[pronoun.sentence]
            if rules.is_empty_pronoun(parsed, pronoun.word):
                continue
            own: dict[Antecedent, float] = defaultdict(float)
            fellows, ruled_out = _fellow_arguments(parsed, pronoun.word), 0.0
            for distance in (row > _NEGLIGIBLE).nonzero()[0].tolist():
                earlier, chance = mentions[number - 1 - distance], float(row[distance])
                if earlier.kind in self.PRONOUNS:
                    passed_on = beliefs.get(earlier, {})
                else:
                    passed_on = {name(earlier.sentence, earlier.word, pronoun.kind == "they"): 1.0}
                is_fellow = earlier.sentence == pronoun.sentence and earlier.word in fellows
                for antecedent, share in passed_on.items():
                    if is_fellow or not antecedent.suits(pronoun.kind):
                        ruled_out += share * chance
                    elif share * chance > _NEGLIGIBLE / 10:
                        own[antecedent] += share * chance
            left = max(1 - ruled_out, _NEGLIGIBLE)
            beliefs[pronoun] = {antecedent: belief / left for antecedent, belief in own.items()}
        sure = {
            pronoun: antecedent.parts
            for pronoun, found in beliefs.items()
            for antecedent, belief in found.items()
            if belief > _SURE
        }
        return {mention[:2]: parts for mention, parts in _of_one_kind(sure).items()}
