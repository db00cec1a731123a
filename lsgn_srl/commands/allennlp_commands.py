"""``lsgn-srl train``, ``evaluate`` and ``predict``: AllenNLP's own, with the plugin loaded."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from unittest import mock

from allennlp.commands import parse_args
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import import_module_and_submodules

from lsgn_srl.errors import SrlError
from lsgn_srl.tars import unpacked

_EXAMPLES = {
    "train": "lsgn-srl train training_configs/span_graph/ewt.jsonnet -s runs/span_graph",
    "evaluate": "lsgn-srl evaluate runs/span_graph/model.tar.gz ewt/dev.gold_conll",
    "predict": "lsgn-srl predict model.tar.gz requests.jsonl --output-file out.jsonl --silent",
}


def run(arguments: Sequence[str]) -> int:
    logging.basicConfig(format="%(asctime)s - %(levelname)s - %(message)s", level=logging.WARNING)
    logging.getLogger("allennlp").setLevel(
        logging.INFO if arguments[0] == "train" else logging.ERROR
    )
    try:
        with mock.patch.object(sys, "argv", ["lsgn-srl", *arguments]):
            _, options = parse_args("lsgn-srl")
    except SystemExit as stop:
        if not stop.code:
            print(f"\nexample:\n    {_EXAMPLES[arguments[0]]}")
        raise
    for package in options.include_package:
        import_module_and_submodules(package)
    # Distributed workers start afresh, and import only what this list names.
    options.include_package.append("lsgn_srl.registration")
    with ExitStack() as stack:
        archive = getattr(options, "archive_file", None)
        if archive is not None and "://" not in archive:  # Unpacked here, where it is checked.
            options.archive_file = os.fspath(stack.enter_context(unpacked(archive)))
        try:
            options.func(options)
        except ConfigurationError as error:
            raise SrlError(error.message) from error
        except RuntimeError as error:
            if not str(error).startswith(("RUNTIME ERROR", "STATIC ERROR")):  # Jsonnet's.
                raise
            raise SrlError(" ".join(str(error).split())) from error
    return 0
