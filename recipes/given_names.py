"""Build the table of given names that call for "he" or for "she", from Faker's lists.

A name is left out unless nearly all of the languages that list it agree.
"""

import argparse
import pkgutil
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from lsgn_srl.language.english.words import GIVEN_NAMES_NAME
from recipes.tables import write_table

_LISTS = {"first_names_male": "he", "first_names_female": "she"}
_AGREEING = 0.85
_LATIN_NAME = re.compile("[A-ZÀ-Þ][a-zß-ž]{2,}")


def rows() -> Iterator[str]:
    people = import_module("faker.providers.person")
    pronouns: dict[str, Counter[str]] = defaultdict(Counter)
    for locale in pkgutil.iter_modules(people.__path__):
        provider = import_module(f"{people.__name__}.{locale.name}").Provider
        for attribute, pronoun in _LISTS.items():
            for name in filter(_LATIN_NAME.fullmatch, vars(provider).get(attribute, ())):
                pronouns[name][pronoun] += 1
    for name, counts in sorted(pronouns.items()):
        [(pronoun, count)] = counts.most_common(1)
        if count >= _AGREEING * counts.total():
            yield f"{name}\t{pronoun}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m recipes.given_names", description=__doc__)
    parser.add_argument("output", type=Path, help="a folder")
    print(write_table(parser.parse_args().output / GIVEN_NAMES_NAME, rows()))
