"""Options that several commands share, and how commands complain."""

import argparse
import io
import sys
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from lsgn_srl import formats
from lsgn_srl.formats.corpus import READABLE
from lsgn_srl.io.files import UTF_8
from lsgn_srl.io.safe_text import visible
from lsgn_srl.labelling.settings import BACKENDS, PRECISIONS, Settings
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.renaming import SPELLINGS
from lsgn_srl.structures.syntax import PREDICATE_KINDS


def warn(message: object) -> None:
    print("lsgn-srl:", visible(str(message)), file=sys.stderr)


def whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return name


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, default=UTF_8, help="the input's, such as cp1252 or utf-16"
    )


def add_bom(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bom", action="store_true", help="mark a CSV as UTF-8, which Excel needs")


def add_columns(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        metavar="NAME,...",
        help="only these, in this order; `plain` stands for those that a reader needs",
    )


def add_from(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source_format",
        choices=READABLE,
        help="the input's format (default: told from each file's first lines)",
    )
    add_encoding(parser)


def read_corpus(path: str, options: argparse.Namespace) -> Iterator[Sentence]:
    """A corpus, by the options of `add_from`."""
    return formats.read(path, options.source_format, encoding=options.encoding)


def _role_pair(text: str) -> tuple[str, str]:
    old, equals, new = text.partition("=")
    if not (old and new if equals else old in SPELLINGS):
        raise argparse.ArgumentTypeError(
            f"expected {', '.join(SPELLINGS)} or OLD=NEW, not {text!r}"
        )
    return old, new


def add_role_mapping(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--map-roles",
        metavar="RULE",
        type=_role_pair,
        action="append",
        default=[],
        help="rename roles: long (A0 to ARG0), short (ARG0 to A0) or OLD=NEW; can be repeated",
    )


def add_encoder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder", metavar="FOLDER", help="a copy of the model's transformer, for use offline"
    )


def add_model(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--model", metavar="MODEL", help=meaning)
    parser.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    add_encoder(parser)


def add_labelling(parser: argparse.ArgumentParser, default: str = "fast") -> None:
    """The options of every command that labels text."""
    add_model(parser, f"fast, accurate, multilingual, an archive or an export (default: {default})")
    add = parser.add_argument
    add("--backend", choices=BACKENDS, help="default: onnx where it can run the model")
    add("--precision", choices=PRECISIONS, help="default: an export's own, otherwise float32")
    add("--threads", type=positive, help="CPU threads (default: one a core)")
    add("--batch-tokens", metavar="N", type=positive, help="lower it if memory runs out")
    add("--language", help="the text's, such as de (default: the model's, or detected)")


def add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", choices=PREDICATE_KINDS, action="append", help="keep these predicates; repeatable"
    )


def add_workers(parser: argparse.ArgumentParser, *, with_ray: bool = True) -> None:
    add = parser.add_argument
    meaning = "run N models at once, each in a process (default: as the cores and the input need)"
    add("--workers", metavar="N", type=positive, help=meaning)
    if with_ray:
        add("--ray", metavar="ADDRESS", nargs="?", const="auto", help="use a running Ray cluster")


def settings_of(options: argparse.Namespace, **changes: Any) -> Settings:
    """From the options that are named like its fields."""
    names = [field.name for field in fields(Settings) if hasattr(options, field.name)]
    return Settings(**{name: getattr(options, name) for name in names} | changes)
