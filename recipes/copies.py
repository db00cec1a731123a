"""Changed copies of gold sentences, for two things that the corpus shows too seldom.

One kind has modifiers at its front, taken from other sentences. The other has a rare verb in the
place of a common one. Their meaning can be odd, but their roles follow from their form.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lsgn_srl import formats
from lsgn_srl.formats.ratings import unframed_verbs
from lsgn_srl.language.english.lemmas import lemma_of, readings
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.structures import Argument, Frame, Sentence, roles
from lsgn_srl.structures.sentence import in_reading_order
from lsgn_srl.structures.syntax import predicate_class

_LONGEST_SENTENCE, _LONGEST_MODIFIER = 22, 5
# The words that each kind of modifier can open with. A manner can also be one adverb.
_OPENINGS = {
    "ARGM-TMP": "at in on during after before by last next every yesterday today tomorrow".split(),
    "ARGM-LOC": "at in on near inside outside throughout across".split(),
    "ARGM-MNR": "with without".split(),
}
_FRONTS = [
    *[("ARGM-TMP", "ARGM-LOC"), ("ARGM-LOC", "ARGM-TMP"), ("ARGM-MNR",)] * 2,
    *[("ARGM-TMP", "ARGM-MNR"), ("ARGM-MNR", "ARGM-LOC"), ("ARGM-LOC",), ("ARGM-TMP",)],
]
# A verb with fewer frames is rare. One that the corpus has without its frame gets more copies.
_RARE, _UNFRAMED_WEIGHT = 3, 8
_ENDINGS = {"VB": "", "VBP": "", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing"}


def _plain(sentence: Sentence) -> Sentence:
    """With each frame's word class in the frame, since a copy has no tags."""
    frames = tuple(replace(f, pos=predicate_class(sentence, f)) for f in sentence.frames)
    return Sentence(sentence.words, frames)


def _modifiers(corpus: Sequence[Sentence]) -> dict[str, list[list[str]]]:
    found = defaultdict(set)
    for sentence in corpus:
        for piece in (a for frame in sentence.frames for a in frame.arguments):
            words = sentence.words[piece.start : piece.end]
            is_adverb = piece.role == "ARGM-MNR" and len(words) == 1 and words[0].endswith("ly")
            opens_well = words[0] in _OPENINGS.get(piece.role, ()) and words[-1] != words[0]
            is_simple = all(map(str.isalnum, words)) and len(words) <= _LONGEST_MODIFIER
            has_predicate = any(map(piece.span.covers, sentence.predicates))
            if (is_adverb or opens_well) and is_simple and not has_predicate:
                found[piece.role].add(words)
    return {role: [*map(list, sorted(phrases))] for role, phrases in found.items()}


def _main_frame(sentence: Sentence) -> Frame | None:
    """The one frame whose doer opens the sentence."""
    opening = [f for f in sentence.frames if any(a.start == 0 for a in f.arguments)]
    if len(opening) != 1 or sentence.words[-1] != "." or opening[0].arguments[0].role != "ARG0":
        return None
    return opening[0] if predicate_class(sentence, opening[0]) == "verb" else None


def _shifted(frame: Frame, shift: int) -> Frame:
    def moved(pieces: Sequence[Argument]) -> tuple[Argument, ...]:
        return tuple(Argument(p.role, p.start + shift, p.end + shift) for p in pieces)

    pieces = {"arguments": moved(frame.arguments), "verb": moved(frame.verb)}
    return replace(frame, predicate=frame.predicate + shift, **pieces)


def fronted(corpus: Sequence[Sentence], count: int, chance: random.Random) -> Iterator[Sentence]:
    modifiers = _modifiers(corpus)
    hosts = [(s, main) for s in corpus if (main := _main_frame(s))]
    for sentence, main in chance.choices(hosts, k=count) if hosts else ():
        kinds = chance.choice(_FRONTS)
        if any(a.role in kinds for a in main.arguments) or not modifiers.keys() >= {*kinds}:
            continue
        front: list[str] = []
        added = []
        for role in kinds:
            front += [","] * (bool(front) and chance.random() < 0.25)
            phrase = chance.choice(modifiers[role])
            added.append(Argument(role, len(front), len(front) + len(phrase)))
            front += phrase
        front += [","] * (chance.random() < 0.75)
        first, *rest = sentence.words
        keeps_capital = first == "I" or sentence.layers["pos"][0].startswith("NNP")
        words = front[0].capitalize(), *front[1:], first if keeps_capital else first.lower(), *rest
        frames = []
        for frame in _plain(sentence).frames:
            own = added if frame.predicate == main.predicate else []
            moved = _shifted(frame, len(front))
            frames.append(replace(moved, arguments=in_reading_order([*own, *moved.arguments])))
        yield Sentence(words, tuple(frames))


def _inflected(lemma: str, ending: str) -> str | None:
    """The regular form, if the table of lemmas knows it."""
    stems = lemma, lemma[:-1], lemma + lemma[-1], lemma + "e", lemma[:-1] + "i", lemma[:-1] + "ie"
    forms = (stem + ending for stem in stems) if ending else [lemma]
    return next(
        (form for form in forms if form != lemma or not ending if (lemma, "v") in readings(form)),
        None,
    )


def _is_transitive(sentence: Sentence, frame: Frame) -> bool:
    """With a doer, and a noun phrase for its only other numbered role."""
    tags, verb = sentence.layers["pos"], frame.predicate
    numbered = {a.role: a for a in frame.arguments if roles.number(a.role) is not None}
    if numbered.keys() != {"ARG0", "ARG1"} or tags[verb] not in _ENDINGS or frame.lemma == "have":
        return False
    patient = tags[numbered["ARG1"].start : numbered["ARG1"].end]
    is_noun = patient[0][:2] in ("DT", "PR", "NN", "JJ") and not any(t[0] == "V" for t in patient)
    return is_noun and frame.verb == Frame.bare(verb).verb and sentence.words[verb].islower()


def _rare_verbs(framed: Mapping[str | None, int]) -> Iterator[str]:
    """The rare lemmas whose first roleset has both ARG0 and ARG1."""
    for lemma in sorted({name.partition(".")[0] for name in inventory()}):
        own = (a for a in inventory().aliases(lemma) if a.word_class == "v" and not a.particles)
        known = inventory().get(min((alias.roleset for alias in own), default=None))
        if known and {0, 1} <= known.roles.keys() and framed.get(lemma, 0) < _RARE:
            yield lemma


def with_rare_verbs(
    corpus: Sequence[Sentence],
    weights: Mapping[str, int],
    count: int,
    chance: random.Random,
) -> Iterator[Sentence]:
    """``weights`` has that of each rare lemma."""
    hosts = [(s, frame) for s in corpus for frame in s.frames if _is_transitive(s, frame)]
    for lemma in chance.choices([*weights], [*weights.values()], k=count if hosts else 0):
        sentence, host = chance.choice(hosts)
        verb = host.predicate
        if form := _inflected(lemma, _ENDINGS[sentence.layers["pos"][verb]]):
            frames = _plain(sentence).frames  # The verb's sense is not known, and is not taught.
            yield Sentence(
                (*sentence.words[:verb], form, *sentence.words[verb + 1 :]),
                tuple(
                    replace(f, lemma=None, sense=None) if f.predicate == verb else f for f in frames
                ),
            )


def write_copies(corpus: Sequence[Sentence], count: int, output: Path) -> None:
    """Up to ``count`` copies, a third of them with modifiers at the front."""
    skipped = [unframed_verbs(s.layers["pos"], s.predicates) for s in corpus]
    unframed = Counter(
        lemma_of(s.words[verb].lower(), "v")
        for s, verbs in zip(corpus, skipped, strict=True)
        for verb in verbs
    )
    whole = [
        s
        for s, verbs in zip(corpus, skipped, strict=True)
        if not verbs and len(s) <= _LONGEST_SENTENCE
    ]
    framed = Counter(f.lemma for s in corpus for f in s.frames if predicate_class(s, f) == "verb")
    weights = {v: 1 + _UNFRAMED_WEIGHT * min(3, unframed[v]) for v in _rare_verbs(framed)}
    chance = random.Random(0)
    copies = [
        *fronted(whole, count // 3, chance),
        *with_rare_verbs(whole, weights, 2 * count // 3, chance),
    ]
    chance.shuffle(copies)
    formats.write(copies, output, "json")
