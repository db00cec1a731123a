"""The entry point: picks a subcommand, and turns a user's mistake into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from lsgn_srl.errors import SrlError

# Each is a module here, with a docstring whose last paragraph is an example.
_COMMANDS = (
    "label",
    "score",
    "analyze",
    "show",
    "roleset",
    "convert",
    "finetune",
    "folds",
    "bundle",
    "prepare-ewt",
    "path",
)
_ALLENNLP_COMMANDS = ("train", "evaluate", "predict")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lsgn-srl", description="Semantic role labeling.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('lsgn-srl')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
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
    return parser


def _run(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] in _ALLENNLP_COMMANDS:
        return import_module("lsgn_srl.commands.allennlp_commands").run(arguments)
    options = _parser().parse_args(arguments)
    return options.run(options) or 0


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again as it exits, which would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (SrlError, OSError) as error:
        message = str(error)
    except MemoryError:
        message = "out of memory; a cap on address space (ulimit -v) also counts torch's libraries"
    except ModuleNotFoundError as error:
        if error.name != "allennlp":
            raise
        message = "this command needs AllenNLP: pip install --no-deps allennlp==2.10.1"
    print("lsgn-srl:", *message.splitlines(), file=sys.stderr)
    return 1
