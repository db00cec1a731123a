"""Rule-labelled sentences that teach `happened` alone, as CoNLL-U.

The open corpus has few implicative verbs and denied reports. These come from two sources: real
sentences that have such a construction, and clauses of the corpus set under a frame, such as "The
mayor denied that ..." or "... did not manage to ...". `language.english.stance` labels them.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from lsgn_srl.formats.ratings import GUESS
from lsgn_srl.io import outputs
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.english import complements
from lsgn_srl.language.english.complements import FAILS, HOLDS, WANTED
from lsgn_srl.language.english.lemmas import lemma_of, readings
from lsgn_srl.language.english.stance import Stances
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Sentence, trees
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.stance import DENIED, HAPPENED, INTENDED, POSSIBLE

#: Words, and the rating of some of them.
Rated = tuple[Sequence[str], Mapping[int, float]]

_RATINGS = {HAPPENED: 1.0, DENIED: -1.0, INTENDED: -0.8, POSSIBLE: GUESS}
_SIGNS = {HOLDS: 1.0, FAILS: -1.0, WANTED: -0.8}
_LONGEST_LINE, _LONGEST_CLAUSE = 16, 12
_CUES = frozenset(
    "not never nobody none nothing neither nor no without instead hardly unable may might perhaps "
    "allegedly reportedly supposedly".split()
)
_SPEAKERS = "He|She|They|The company|Officials|The minister|Her lawyer|Police|The report".split("|")
_IMPERSONAL = {
    "It is not true that": -1.0,
    "It is false that": -1.0,
    "It was never the case that": -1.0,
    "It is true that": 1.0,
    "It is clear that": 1.0,
    "It is possible that": GUESS,
}


def _cue(words: Sequence[str]) -> str | None:
    """The construction that a line may have, with whether it is negated."""
    is_negated = any(word == "not" or word.endswith(("n't", "n’t")) for word in words)
    for word, following in zip(words, words[1:], strict=False):
        for lemma in (lemma for lemma, word_class in readings(word) if word_class == "v"):
            entry = complements.complements_of(lemma)
            if (following == "to" and entry.to[0] in _SIGNS) or FAILS in entry.that[
                0
            ] + entry.gerund[0]:
                return f"{lemma} {is_negated}"
    return next((word for word in words if word in _CUES), None)


def _chosen_lines(lines: Iterable[str], count: int) -> Iterator[str]:
    """No construction may fill more than a small share, or "want to" would fill it all."""
    seen: Counter[str] = Counter()
    for line in lines:
        if len(words := line.lower().split()) <= _LONGEST_LINE and (cue := _cue(words)):
            seen[cue] += 1
            if seen[cue] <= 1 + count // (45 if cue in _CUES else 130):
                yield line


def real_sentences(engine: Engine, lines: Iterable[str], count: int) -> Iterator[Rated]:
    """``engine`` gives the trees."""
    chosen = list(_chosen_lines(lines, count))
    random.Random(0).shuffle(chosen)
    examples = [Example(engine.splitter.sentence(line)) for line in chosen[:count]]
    for example, reading in zip(examples, engine.read(examples), strict=True):
        assert reading.tree is not None
        stances, ratings = Stances(Parsed(example.sentence, reading.tree)), {}
        for verb in (frame.predicate for frame in reading.frames if frame.pos == "verb"):
            claim, clause = stances.of(verb), stances.clause_of(verb)
            is_plain = claim.stance in (HAPPENED, DENIED) or stances.is_hedged(clause)
            is_aim = claim.stance == INTENDED and stances.relations[clause] == "xcomp"
            if claim.is_sure and claim.stance in _RATINGS and (is_plain or is_aim):
                ratings[verb] = _RATINGS[claim.stance]
        if ratings:
            yield example.sentence.words, ratings


def _plain_clauses(treebank: Iterable[Sentence]) -> Iterator[tuple[list[str], int]]:
    """Short statements that start with their subject and have one verb, in the simple past."""
    for sentence in treebank:
        layers = sentence.layers
        tree = trees.tree_of(layers[trees.TAGS], layers[trees.PARENTS], layers[trees.RELATIONS])
        stances, words = Stances(Parsed(sentence, tree)), list(sentence.words)
        for verb in (word for word, tag in enumerate(tree.tags) if tag == "VERB"):
            subjects, claim = stances.dependents(verb, "nsubj"), stances.of(verb)
            is_simple = stances.is_past(verb) and not stances.auxiliaries(verb)
            if not (is_simple and claim.stance == HAPPENED and subjects == [verb - 1]):
                continue
            start, end = verb - 1, verb + 1
            while start and start <= tree.parents[start - 1] < verb:
                start -= 1
            while end < len(words) and tree.tags[end] not in (
                "VERB",
                "AUX",
                "PUNCT",
                "SCONJ",
                "CCONJ",
            ):
                end += 1
            is_whole = end == len(words) or tree.tags[end] in ("PUNCT", "CCONJ")
            is_relative = words[start].lower() in ("who", "which", "that", "what")
            if is_whole and not is_relative and verb + 1 < end <= start + _LONGEST_CLAUSE:
                if tree.tags[start] != "PROPN" and words[start] != "I":
                    words[start] = words[start].lower()
                yield [*words[start:end], "."], verb - start


def _past_forms(lemmas: Iterable[str]) -> dict[str, str]:
    """Of the regular verbs, and "forget"."""
    guesses = (
        (v, form) for v in lemmas for form in (v + "ed", v + "d", v[:-1] + "ied", v + v[-1] + "ed")
    )
    return {verb: form for verb, form in guesses if (verb, "v") in readings(form)} | {
        "forget": "forgot"
    }


def framed_clauses(
    treebank: Iterable[Sentence], frequent: Counter[str], count: int
) -> Iterator[Rated]:
    """A verb is drawn the more often the commoner it is in ``frequent``, and if it reverses."""
    clauses, chance, table = list(_plain_clauses(treebank)), random.Random(0), complements.table()
    past = _past_forms(table)

    def draw(construction: str) -> tuple[list[str], int, float | None]:
        """The verb, affirmed or denied; its own rating; and that of its clause."""
        verbs = [v for v in past if getattr(table[v], construction)[0] in _SIGNS]
        signs = [getattr(table[v], construction) for v in verbs]
        weights = [
            frequent[past[v]] ** 0.5 * (12 if s[0] == FAILS else 4 if s == "+-" else 1) + 1e-9
            for v, s in zip(verbs, signs, strict=True)
        ]
        [(verb, sign)] = chance.choices(list(zip(verbs, signs, strict=True)), weights)
        if chance.random() < 0.55:
            return [past[verb]], 1, _SIGNS[sign[0]]
        negated = chance.choice([["did", "not", verb], ["did", "n't", verb], ["never", past[verb]]])
        return negated, -1, _SIGNS.get(sign[1])

    for _ in range(count if clauses else 0):
        words, verb = chance.choice(clauses)
        base, kind = lemma_of(words[verb].lower(), "v"), chance.random()
        if kind < 0.5:
            frame, own, rating = draw("to")
            words = [*words[:verb], *frame, "to", base, *words[verb + 1 :]]
            ratings = {verb + len(frame) - 1: own, verb + len(frame) + 1: rating}
        elif kind < 0.8:
            (frame, own, rating), speaker = draw("that"), chance.choice(_SPEAKERS).split()
            opening = [*speaker, *frame, "that"]
            words, ratings = opening + words, {len(opening) - 2: own, len(opening) + verb: rating}
        elif kind < 0.9:
            text, rating = chance.choice(list(_IMPERSONAL.items()))
            words, ratings = text.split() + words, {len(text.split()) + verb: rating}
        else:
            ratings = {verb: 1.0}
        known = {word: rating for word, rating in ratings.items() if rating is not None}
        yield [words[0][:1].upper() + words[0][1:], *words[1:]], known


def write_denials(
    engine: Engine, treebank: Iterable[Sentence], lines: Sequence[str], count: int, output: Path
) -> None:
    """About ``count`` sentences, half from each source."""
    frequent = Counter(word for line in islice(lines, 100_000) for word in line.lower().split())
    rated = (
        *real_sentences(engine, lines, count // 2),
        *framed_clauses(treebank, frequent, count // 2),
    )
    with outputs.writing(output) as stream:
        for words, ratings in rated:
            for index, word in enumerate(words):
                note = f"Happened={ratings[index]}|" if index in ratings else ""
                cells = [str(index + 1), word, *[trees.BLANK] * 7, f"{note}Unframed={trees.YES}"]
                stream.write("\t".join(cells) + "\n")
            stream.write("\n")
