"""What "he", "she", "they" and "it" stand for, by a small scorer over earlier mentions.

The scorer gives each pronoun a probability for each mention before it, for the latest mention of
actors that lie further back, and for none. A pronoun that points to another passes on that one's
probabilities, so that all chains to one actor add up.
Trained weights depend on every detail of the features here.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.extraction.entities.cast import Actor, Cast
from lsgn_srl.language.english.words import THIRD_PERSON
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import roles
from lsgn_srl.structures.mentions import ACTOR_FEATURES, BUCKETS, PAIR_FEATURES, PAIR_VALUES
from lsgn_srl.structures.names import ORGANISATION, PERSON, PLACE

#: How many earlier mentions a pronoun looks at.
REACH = 60
# And at how many actors beyond them.
_FAR_ACTORS = 6
# The scorer takes this many pronouns at a time, which bounds its memory.
_PRONOUNS_A_RUN = 64
# The probability that a name must reach to replace its pronoun.
_SURE = 0.72
_NEGLIGIBLE = 0.01
_KINDS = ("he", "she", "they", "it", "PROPN", "NOUN", "NOUNS")
_DISTANCES = numpy.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 32, 45])
_COUNTS = numpy.array([1, 2, 3, 5, 8, 16])
# Whether he, she, they and it can stand for: no actor; a person, a man, a woman; an organisation,
# a place, another name.
_SUITS = numpy.array(
    [
        [0, 0, 0, 0],
        [1, 1, 0, 0],
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 1],
        [0, 0, 0, 1],
        [0, 0, 0, 1],
    ],
    bool,
)

Numbers = NDArray[numpy.integer[Any]]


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
    features = numpy.stack(numpy.broadcast_arrays(*columns), 2)
    features += PAIR_VALUES * numpy.arange(PAIR_FEATURES)
    return features


def _class_of(actor: Actor | None) -> int:
    """A row of `_SUITS`."""
    if actor is None:
        return 0
    if actor.name.kind == PERSON:
        return {"he": 2, "she": 3}.get(actor.gender or "", 1)
    return {ORGANISATION: 4, PLACE: 5}.get(actor.name.kind or "", 6)


def _actor_inputs(
    actors: Sequence[Actor | None], kinds: Numbers, pronouns: Numbers, near: Numbers
) -> tuple[Numbers, Numbers]:
    """The candidates, with the far actors after the ``near`` ones; and their actor features."""
    numbers: dict[Actor | None, int] = {None: 0}
    actor_of = numpy.array([numbers.setdefault(actor, len(numbers)) for actor in actors])
    classes = numpy.array([*map(_class_of, numbers)])  # (actors,)
    counts, latest = numpy.zeros(len(numbers), numpy.int64), numpy.full(len(numbers), -1)
    candidates = numpy.pad(near, ((0, 0), (0, _FAR_ACTORS)), constant_values=-1)
    features = numpy.zeros((*candidates.shape, ACTOR_FEATURES), numpy.int64)
    for row, (seen, pronoun) in enumerate(pairwise([0, *pronouns.tolist()])):
        numpy.add.at(counts, actor_of[seen:pronoun], 1)
        numpy.maximum.at(latest, actor_of[seen:pronoun], numpy.arange(seen, pronoun))
        suits = _SUITS[classes, kinds[pronoun]] & (counts > 0)  # (actors,)
        by_count = numpy.argsort(-counts * suits, kind="stable")[: suits.sum()]
        far = latest[by_count[latest[by_count] < pronoun - REACH][:_FAR_ACTORS]]
        candidates[row, REACH : REACH + len(far)] = far
        own = actor_of[candidates[row]]  # (candidates,)
        is_latest = suits[own] & (latest[own] == candidates[row])
        rank = (counts[by_count[:3]] > counts[own][:, None]).sum(1)
        features[row, :, 0] = kinds[pronoun] * len(_SUITS) + classes[own]
        features[row, :, 1] = (own > 0) * (numpy.searchsorted(_COUNTS, counts[own]) + 7 * rank + 1)
        features[row, :, 2] = is_latest * (is_latest.cumsum().clip(max=7) + 8 * kinds[pronoun])
        features[row, :, 3] = suits[own] * (min(len(by_count), 7) + 8 * kinds[pronoun])
    features += PAIR_VALUES * numpy.arange(ACTOR_FEATURES)
    return candidates, features


def actors_of(cast: Cast, mentions: Sequence[Mention]) -> list[Actor | None]:
    return [None if m.kind in _KINDS[:4] else cast.actor_at(m.sentence, m.word) for m in mentions]


def scorer_inputs(
    sentences: Mapping[int, Parsed], mentions: list[Mention], actors: Sequence[Actor | None]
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
    table = {name: numpy.array(column, dtype=numpy.int32) for name, column in columns.items()}
    [pronouns] = (table["kind"] < _KINDS.index("PROPN")).nonzero()
    near = (pronouns[:, None] - 1 - numpy.arange(REACH)).clip(min=-1)
    candidates, actor_features = _actor_inputs(actors, table["kind"], pronouns, near)
    features = [
        _features(sentences[m.sentence], m, counts[t]) for m, t in zip(mentions, texts, strict=True)
    ]
    return {
        "vectors": numpy.stack([parsed.vector(word) for parsed, word in places]),
        "features": numpy.array(features, dtype=numpy.int64),
        "pronouns": pronouns,
        "candidates": candidates,
        "pair_features": _pair_features(table, pronouns, candidates),
        "actor_features": actor_features,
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
        self._inputs = [item.name for item in self._session.get_inputs()]

    def _probabilities(self, inputs: Mapping[str, NDArray[Any]]) -> Iterator[tuple[Any, Any]]:
        """Each pronoun's candidates and their probabilities. A run gets only its own mentions."""
        # A scorer from release 0.2 knows nothing of actors, and sees only the near candidates.
        reach = None if "actor_features" in self._inputs else REACH
        for first in range(0, len(inputs["pronouns"]), _PRONOUNS_A_RUN):
            rows = slice(first, first + _PRONOUNS_A_RUN)
            pronouns, candidates = inputs["pronouns"][rows], inputs["candidates"][rows, :reach]
            needed = numpy.union1d(pronouns, candidates[candidates >= 0])
            given = {name: inputs[name][needed] for name in ("vectors", "features")}
            given |= {
                name: inputs[name][rows, :reach] for name in ("pair_features", "actor_features")
            }
            given["pronouns"] = needed.searchsorted(pronouns)
            given["candidates"] = numpy.where(candidates < 0, -1, needed.searchsorted(candidates))
            [found] = self._session.run(None, {name: given[name] for name in self._inputs})
            yield from zip(candidates.tolist(), found, strict=True)

    def resolve(
        self, sentences: Mapping[int, Parsed], rules: Rules, cast: Cast, name: Namer
    ) -> dict[tuple[int, int], tuple[Any, ...]]:
        """What each sure pronoun stands for, by the indices of its sentence and word."""
        mentions = find_mentions(sentences)
        if not any(mention.kind in self.PRONOUNS for mention in mentions[1:]):
            return {}
        inputs, name = scorer_inputs(sentences, mentions, actors_of(cast, mentions)), cache(name)
        beliefs: dict[Mention, dict[Antecedent, float]] = {}
        for number, (candidates, row) in zip(
            inputs["pronouns"].tolist(), self._probabilities(inputs), strict=True
        ):
            pronoun = mentions[number]
            parsed = sentences[pronoun.sentence]
            if rules.is_empty_pronoun(parsed, pronoun.word):
                continue
            own: dict[Antecedent, float] = defaultdict(float)
            fellows, ruled_out = _fellow_arguments(parsed, pronoun.word), 0.0
            for place in (row > _NEGLIGIBLE).nonzero()[0].tolist():
                earlier, chance = mentions[candidates[place]], float(row[place])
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
