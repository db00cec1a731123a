"""A roleset as hashed features, which rare rolesets share with common ones.

Trained weights depend on every detail here, and on the tables: a change needs a new format.
"""

import re
import zlib
from functools import cache

from lsgn_srl.language.english.candidates import Option
from lsgn_srl.language.english.rolesets import CLASSES, Role, Roleset, inventory
from lsgn_srl.structures import roles

#: Features are hashed to 1 ... BUCKETS - 1, and 0 pads.
BUCKETS = 8192
#: A roleset has a slot of features for each of ARG0 to ARG6, and one for the verb's particle.
SLOTS = 8
ROLESET_FEATURES, SLOT_FEATURES = 20, 8
#: The subsets of verb, noun and adjective.
CLASS_SETS = 2 ** len(CLASSES)
_PLACES = 5
#: The number of values of `evidence`.
EVIDENCE_CODES = CLASS_SETS * 2 * _PLACES

_WORD = re.compile(r"[a-z]{3,}")
_STOP_WORDS = frozenset(["the", "and", "for", "with", "that", "from", "not"])


def slot_of(role: str) -> int | None:
    return SLOTS - 1 if role == roles.PARTICLE else roles.number(role)


@cache
def class_set(classes: str) -> int:
    return sum(1 << bit for bit, letter in enumerate(CLASSES) if letter in classes)


def evidence(option: Option) -> int:
    """How a word leads to a roleset, as one number."""
    kind = 2 * class_set(option.classes) + option.is_namesake
    return kind * _PLACES + min(option.listed, _PLACES - 1)


def evidence_parts() -> list[list[int]]:
    """For each code, its two halves as rows of one table of `EVIDENCE_CODES` rows."""
    return [[code // _PLACES, 2 * CLASS_SETS + code % _PLACES] for code in range(EVIDENCE_CODES)]


def _words(text: str, prefix: str) -> list[str]:
    return [prefix + word[:6] for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS]


def _of_roleset(name: str, roleset: Roleset | None) -> list[str]:
    lemma, _, sense = name.rpartition(".")
    found = [f"sense:{sense}", *(f"particle:{word}" for word in lemma.split("_")[1:])]
    if roleset is None:
        return ["unknown", *found]
    found.append("roles:" + "".join(map(str, sorted(roleset.roles))))
    found += [f"{number}:{role.function}" for number, role in roleset.roles.items()]
    for verbnet_class in roleset.verbnet_classes[:2]:
        levels = re.findall(r"\d+", verbnet_class)
        found += ["class:" + ".".join(levels[:depth]) for depth in (1, 2)]
    found += _words(roleset.gloss, "gloss:")[:6]
    return found + [word for role in roleset.roles.values() for word in _words(role.meaning, "")]


def _of_role(number: int, role: Role | None) -> list[str]:
    if role is None:
        return ["absent"]
    found = [f"function:{role.function}", f"slot{number}:{role.function}"]
    return found + [f"verbnet:{name}" for name in role.verbnet[:2]] + _words(role.meaning, "role:")


def _hashed(features: list[str], size: int) -> list[int]:
    kept = list(dict.fromkeys(features))[:size]
    buckets = [1 + zlib.crc32(name.encode()) % (BUCKETS - 1) for name in kept]
    return buckets + [0] * (size - len(kept))


@cache
def _slot(number: int, role: Role | None) -> list[int]:
    """Many rolesets have the same role."""
    return _hashed(_of_role(number, role), SLOT_FEATURES)


_UNKNOWN_SLOT = _hashed(["unknown role"], SLOT_FEATURES)
_PARTICLE_SLOTS = [_hashed([name], SLOT_FEATURES) for name in ("no particle", "particle")]


def roleset_features(name: str) -> list[int]:
    """The roleset's own features, then each slot's.

    Shape: (ROLESET_FEATURES + SLOTS * SLOT_FEATURES,)
    """
    roleset = inventory().get(name)
    row = _hashed(_of_roleset(name, roleset), ROLESET_FEATURES)
    for number in range(SLOTS - 1):
        row += _UNKNOWN_SLOT if roleset is None else _slot(number, roleset.roles.get(number))
    return row + _PARTICLE_SLOTS["_" in name]
