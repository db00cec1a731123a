"""Rule-labelled claims for verbs such as "fail to" and "manage to", which real text has too few of.

Short clauses of the treebank are set under such a verb, affirmed or denied. What the verb then says
of the clause is as Karttunen (1971) describes it.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import outputs
from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Sentence, trees
from lsgn_srl.structures.sentence import spaced_offsets
from lsgn_srl.structures.stance import DENIED, HAPPENED


class Implicative(NamedTuple):
    base: str
    past: str
    #: The stance of its clause where it is affirmed, and where it is denied, if that is sure.
    affirmed: str | None
    denied: str | None


_VERBS = (
    *[Implicative("fail", "failed", DENIED, HAPPENED)] * 3,
    *[Implicative("manage", "managed", HAPPENED, DENIED)] * 2,
    *[Implicative("forget", "forgot", DENIED, HAPPENED)] * 2,
    Implicative("neglect", "neglected", DENIED, HAPPENED),
    Implicative("omit", "omitted", DENIED, HAPPENED),
    Implicative("hesitate", "hesitated", None, HAPPENED),
    Implicative("remember", "remembered", HAPPENED, DENIED),
    Implicative("bother", "bothered", HAPPENED, DENIED),
    Implicative("dare", "dared", HAPPENED, DENIED),
    Implicative("happen", "happened", HAPPENED, DENIED),
    Implicative("get", "got", HAPPENED, DENIED),
    Implicative("venture", "ventured", HAPPENED, DENIED),
    Implicative("deign", "deigned", HAPPENED, DENIED),
    Implicative("proceed", "proceeded", HAPPENED, DENIED),
    Implicative("care", "cared", None, DENIED),
    Implicative("refuse", "refused", DENIED, None),
    Implicative("decline", "declined", DENIED, None),
)
_LONGEST_CLAUSE = 14
_ENDS_A_CLAUSE = ("VERB", "AUX", "PUNCT", "SCONJ", "CCONJ")


def _plain_clauses(treebank: Iterable[Sentence]) -> Iterator[tuple[list[str], int]]:
    """Short statements that start with their subject, and the place of their one past verb."""
    for sentence in treebank:
        layers = sentence.layers
        tree = trees.tree_of(layers[trees.TAGS], layers[trees.PARENTS], layers[trees.RELATIONS])
        parsed = Parsed(sentence, tree)
        for verb in (word for word, tag in enumerate(tree.tags) if tag == "VERB"):
            form = parsed.lower[verb]
            is_past = lemma_of(form, "v") != form and not form.endswith(("s", "ing"))
            is_bare = not parsed.dependents(verb, "aux", "ccomp", "xcomp")
            if not (is_past and is_bare and parsed.dependents(verb, "nsubj") == [verb - 1]):
                continue
            start, end, words = parsed.phrase(verb - 1).start, verb + 1, list(sentence.words)
            while end < len(words) and tree.tags[end] not in _ENDS_A_CLAUSE:
                end += 1
            is_whole = end == len(words) or tree.tags[end] in ("PUNCT", "CCONJ")
            is_odd = {"who", "which", "that", "what", "no", "none", "nobody", "nothing", "neither"}
            is_short = verb + 1 < end <= start + _LONGEST_CLAUSE
            if is_whole and is_short and is_odd.isdisjoint(parsed.lower[start:end]):
                words[start] = words[start][0].upper() + words[start][1:]
                yield [*words[start:end], "."], verb - start


def _framed(words: list[str], verb: int, chance: random.Random) -> dict[str, Any]:
    base, past, affirmed, denied = chance.choice(_VERBS)
    is_affirmed = denied is None or (affirmed is not None and chance.random() < 0.5)
    negated = chance.choice([["did", "not", base], ["did", "n't", base], ["never", past]])
    frame = [past] if is_affirmed else negated
    framed = [*words[:verb], *frame, "to", lemma_of(words[verb].lower(), "v"), *words[verb + 1 :]]
    offsets, own = spaced_offsets(framed), verb + len(frame) - 1
    stances = {
        own: HAPPENED if is_affirmed else DENIED,
        own + 2: affirmed if is_affirmed else denied,
    }
    claims = [{"predicate": offsets[w], "stance": s, "source": None} for w, s in stances.items()]
    claims[1]["doer"] = offsets[verb - 1]
    return {"text": " ".join(framed), "claims": claims}


def write_implicatives(treebank: Iterable[Sentence], count: int, output: Path) -> None:
    clauses, chance = list(_plain_clauses(treebank)), random.Random(0)
    with outputs.writing(output) as stream:
        for _ in range(count if clauses else 0):
            stream.write(dump_line(_framed(*chance.choice(clauses), chance)))
