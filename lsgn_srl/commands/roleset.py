"""Print the rolesets of a word, or one roleset, with what each role means.

Example: lsgn-srl roleset sell
"""

import argparse

from lsgn_srl.io.errors import SrlError
from lsgn_srl.language.english.candidates import Candidates
from lsgn_srl.language.english.rolesets import Roleset, inventory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="NAME", nargs="+", help="sell, sold, give up or sell.01")


def _lookup(name: str) -> list[Roleset]:
    if (known := inventory().get(name) or inventory().get(name.lower())) is not None:
        return [known]
    word, *particles = name.lower().split("_")
    options = Candidates().options(word)
    names = (o.roleset for o in options if not particles or list(o.particles) == particles)
    return list(filter(None, map(inventory().get, dict.fromkeys(names))))


def run(options: argparse.Namespace) -> None:
    name = "_".join(" ".join(options.words).split())
    if not (rolesets := _lookup(name)):
        raise SrlError(f"PropBank has no roleset for {name!r}")
    for roleset in rolesets:
        print(f"{roleset.name}: {roleset.gloss}")
        for number, role in sorted(roleset.roles.items()):
            verbnet = f" (VerbNet: {', '.join(role.verbnet)})" if role.verbnet else ""
            print(f"  ARG{number}  {role.meaning}{verbnet}")
