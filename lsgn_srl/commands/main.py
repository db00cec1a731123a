"""The entry point: picks a subcommand, and turns a user's mistake into one line."""

import argparse
import gc
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any

from lsgn_srl.commands.guard import check_outputs
from lsgn_srl.commands.options import warn
from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.labelling.starting import OBJECTS_BETWEEN_COLLECTIONS, keep_torch_from_spacy

# Each is a module here, with a docstring whose last paragraph is an example.
_COMMANDS = (
    "label",
    "extract",
    "find",
    "count",
    "aliases",
    "serve",
    "score",
    "analyze",
    "show",
    "roleset",
    "convert",
    "finetune",
    "teach",
    "export",
    "folds",
    "bundle",
    "prepare-ewt",
    "path",
)
_ALLENNLP_COMMANDS = ("train", "evaluate", "predict")
# What to install when a package is missing. Any other belongs to the whole plugin.
_EXTRAS = {
    **dict.fromkeys(["fastapi", "fastapi_offline", "uvicorn"], "fastapi fastapi-offline uvicorn"),
    "networkx": "networkx",
    "xlsxwriter": "XlsxWriter",
    "ray": "'ray[data]'",
    "pyarrow": "pyarrow",
    "openpyxl": "openpyxl",
}
_PLUGIN_PACKAGES = (
    "allennlp",
    "torch",
    "transformers",
    "safetensors",
    "cached_path",
    "onnx",
    "nltk",
    "scipy",
    "matplotlib",
)


class _Terminated(KeyboardInterrupt):
    """SIGTERM unwinds as Ctrl-C does: scratch files go, and AllenNLP archives its best epoch."""


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _warning_in_one_line() -> Iterator[None]:
    def show(message: Warning | str, category: type[Warning], *details: Any) -> None:
        warn(message) if category is SrlWarning else usual(message, category, *details)

    with warnings.catch_warnings():
        warnings.simplefilter("always", SrlWarning)
        usual, warnings.showwarning = warnings.showwarning, show  # type: ignore[assignment]
        yield


def _what_to_install(error: ModuleNotFoundError) -> str:
    package = (error.name or "").partition(".")[0]
    if package in _EXTRAS:
        return f"this command needs {package}: pip install {_EXTRAS[package]}"
    if package not in _PLUGIN_PACKAGES:
        raise error
    return (
        "this command needs AllenNLP and the whole plugin: "
        "pip install . in a clone, then pip install --no-deps allennlp==2.10.1"
    )


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(prog="lsgn-srl", description="Semantic role labeling.")
    whole.add_argument("--version", action="version", version=f"%(prog)s {version('lsgn-srl')}")
    subparsers = whole.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f"lsgn_srl.commands.{name.replace('-', '_')}")
        description, _, example = (module.__doc__ or "").rpartition("\n\nExample: ")
        subparser = subparsers.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog=f"example:\n    {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    for name in _ALLENNLP_COMMANDS:
        subparsers.add_parser(name, help=f"AllenNLP's own {name}, with this plugin loaded.")
    return whole


def _run(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] in _ALLENNLP_COMMANDS:
        return import_module("lsgn_srl.commands.allennlp_commands").run(arguments)
    options = parser().parse_args(arguments)
    check_outputs(options)
    return options.run(options) or 0


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # A program that gives us arguments owns the process, and its spaCy stays as it is.
    if arguments is None and sys.argv[1:2] in (["label"], ["extract"], ["serve"]):
        keep_torch_from_spacy()
    # Without the newline, Windows would add a second carriage return to each row of a CSV.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with _stopping_cleanly(), _warning_in_one_line():
            status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again as it exits, which would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt as stop:
        return 143 if isinstance(stop, _Terminated) else 130
    except (SrlError, OSError) as error:
        message = str(error)
    except MemoryError:
        message = "out of memory; a cap on address space (ulimit -v) also counts torch's libraries"
    except ModuleNotFoundError as error:
        message = _what_to_install(error)
    warn(message)
    return 1
