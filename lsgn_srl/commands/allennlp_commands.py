"""``lsgn-srl train``, ``evaluate`` and ``predict``: AllenNLP's own, with the plugin loaded."""

import argparse
import json
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from allennlp.commands import parse_args
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import import_module_and_submodules

from lsgn_srl.bundled import unpacked_model
from lsgn_srl.commands.guard import OUTPUTS, check_outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.predictors.predictor import SrlPredictor

_EXAMPLES = {
    "train": "lsgn-srl train training_configs/span_graph/ewt.jsonnet -s runs/span_graph",
    "evaluate": "lsgn-srl evaluate runs/span_graph/model.tar.gz ewt/dev.gold_conll",
    "predict": "lsgn-srl predict model.tar.gz requests.jsonl --output-file out.jsonl --silent",
}


def _check_input(options: argparse.Namespace) -> None:
    """AllenNLP would empty the output first, and only then miss its input."""
    given = getattr(options, "input_file", "-")
    has_output = any(getattr(options, name, None) for name in OUTPUTS)
    for path in [given] if os.path.exists(given) else given.split(","):
        if has_output and path != "-" and "://" not in path and not os.path.exists(path):
            raise SrlError(f"{path}: no such file or folder")


def run(arguments: Sequence[str]) -> int:
    logging.basicConfig(format="%(asctime)s - %(levelname)s - %(message)s", level=logging.WARNING)
    logging.getLogger("allennlp").setLevel(
        logging.INFO if arguments[0] == "train" else logging.ERROR
    )
    # AllenNLP's parser takes its arguments from nowhere else.
    own_arguments, sys.argv = sys.argv, ["lsgn-srl", *arguments]
    try:
        _, options = parse_args("lsgn-srl")
    except SystemExit as stop:
        if not stop.code:
            print(f"\nexample:\n    {_EXAMPLES[arguments[0]]}")
        raise
    finally:
        sys.argv = own_arguments
    check_outputs(options)
    _check_input(options)
    for package in options.include_package:
        import_module_and_submodules(package)
    # Distributed workers start afresh, and import only what this list names.
    options.include_package.append("lsgn_srl.plugin.registration")
    with ExitStack() as stack:
        archive = getattr(options, "archive_file", None)
        if archive is not None and "://" not in archive:  # Unpacked here, where it is checked.
            options.archive_file = os.fspath(stack.enter_context(unpacked_model(archive)))
        failures = SrlPredictor.failures
        try:
            result = options.func(options)
        except ConfigurationError as error:
            raise SrlError(error.message) from error
        except RuntimeError as error:
            if "out of memory" in str(error):
                raise SrlError("out of memory; lower the batch sampler's max_tokens") from error
            if not str(error).startswith(("RUNTIME ERROR", "STATIC ERROR")):  # Jsonnet's.
                raise
            raise SrlError(" ".join(str(error).split())) from error
    if arguments[0] == "evaluate":  # AllenNLP only logs them.
        print(json.dumps(result, indent=2))
    if failures := SrlPredictor.failures - failures:
        raise SrlError(f"{failures} request(s) could not be answered, and have an error instead")
    return 0
