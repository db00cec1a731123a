"""Building the two tables, from PropBank's frame files and from LemmInflect's word lists."""

import argparse
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.tars import unpacked
from lsgn_srl.language.english.lemmas import LEMMAS_NAME
from lsgn_srl.language.english.rolesets import CLASSES, ROLESETS_NAME

_UNIVERSAL_TAGS = {"v": "VERB", "n": "NOUN", "j": "ADJ"}
# PropBank lists few British spellings.
_AMERICAN = ((r"is(e|ation)$", r"iz\1"), (r"yse$", "yze"), (r"our$", "or"), (r"tre$", "ter"))


def _text(element: ElementTree.Element, attribute: str) -> str:
    return " ".join(element.get(attribute, "").split())


def _roleset_row(roleset: ElementTree.Element) -> str:
    aliases = (
        f"{'_'.join((alias.text or '').lower().split())}/{alias.get('pos')}"
        for alias in roleset.iterfind("aliases/alias")
        if alias.get("pos") in CLASSES
    )
    roles = []
    for role in roleset.iterfind("roles/role"):
        if _text(role, "n").isdecimal():
            thematic = (_text(link, "vntheta").lower() for link in role.iterfind("vnrole"))
            verbnet = list(dict.fromkeys(filter(None, thematic)))
            roles.append(
                [int(_text(role, "n")), _text(role, "descr"), _text(role, "f").lower(), verbnet]
            )
    # 13.1-1 is a subclass of 13.1.
    classes = (_text(link, "vncls").partition("-")[0] for link in roleset.iter("vnrole"))
    details = [_text(roleset, "name"), list(dict.fromkeys(filter(None, classes))), roles]
    cells = [" ".join(dict.fromkeys(aliases)), json.dumps(details, separators=(",", ":"))]
    return "\t".join([_text(roleset, "id"), *cells])


def roleset_rows(source: PathLike) -> list[str]:
    """From a tar file or a folder that holds the frame files of PropBank 3.1."""
    rows: list[str] = []
    with unpacked(source) as folder:
        for path in sorted(folder.rglob("*.xml")):
            try:
                rows += map(_roleset_row, ElementTree.parse(path).iter("roleset"))
            except ElementTree.ParseError as error:
                raise SrlError(f"{source}: {path.name}: {error}") from None
    if not rows:
        raise SrlError(f"{source}: no .xml frame file with a roleset")
    return rows


def _lemma_rows(alias_lemmas: set[tuple[str, str]]) -> Iterator[str]:
    """LemmInflect's list of forms, and the forms that it makes for the aliases that it lacks."""
    import lemminflect
    from lemminflect.core.Lemmatizer import Lemmatizer

    table: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for word in {*Lemmatizer()._getLemmaDict(), *Lemmatizer()._getOverridesDict()}:
        if word.islower() and " " not in word:
            found = lemminflect.getAllLemmas(word)
            for word_class, tag in _UNIVERSAL_TAGS.items():
                table[word] += [(lemma, word_class) for lemma in found.get(tag, ())]
    for lemma, word_class in sorted(alias_lemmas):
        tag = _UNIVERSAL_TAGS[word_class]
        forms = lemminflect.getAllInflections(lemma, tag)
        if not forms and word_class != "j":
            forms = lemminflect.getAllInflectionsOOV(lemma, tag)
        for word in {lemma}.union(*forms.values()):
            table[word].append((lemma, word_class))
    for word, known in sorted(table.items()):
        respelled = [
            (re.sub(british, american, lemma), word_class)
            for lemma, word_class in known
            for british, american in _AMERICAN
        ]
        every = dict.fromkeys(known + [pair for pair in respelled if pair in alias_lemmas])
        if every and " " not in word:
            cells = (c if lemma == word else f"{c}:{lemma}" for lemma, c in every)
            yield f"{word}\t{' '.join(cells)}"


def write_table(path: Path, rows: Iterable[str]) -> Path:
    with outputs.replacing(path) as scratch:
        scratch.write_bytes(gzip.compress("".join(f"{row}\n" for row in rows).encode(), mtime=0))
    return path


def build_tables(source: PathLike, output: PathLike) -> list[Path]:
    rows = roleset_rows(source)
    aliases = (alias.rpartition("/") for row in rows for alias in row.split("\t")[1].split())
    alias_lemmas = {(words.partition("_")[0], word_class) for words, _, word_class in aliases}
    return [
        write_table(Path(output, ROLESETS_NAME), rows),
        write_table(Path(output, LEMMAS_NAME), _lemma_rows(alias_lemmas)),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a tar file or a folder of PropBank 3.1's frame files")
    parser.add_argument("output", help="a folder")
    print(*build_tables(**vars(parser.parse_args())), sep="\n")
