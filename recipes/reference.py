"""Write the manual's reference from the code: python -m recipes.reference > docs/reference.md"""

import argparse
import inspect
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from lsgn_srl.commands.main import parser
from lsgn_srl.io import limits

_PUBLIC = """lsgn_srl:load lsgn_srl.api.labeller:Labeller lsgn_srl:Extractor lsgn_srl:find
lsgn_srl:count lsgn_srl:Sentence lsgn_srl:Frame lsgn_srl:Argument lsgn_srl:Span
lsgn_srl.formats:read lsgn_srl.formats:write lsgn_srl.scoring:score
lsgn_srl.decoding.constraints:Constraint lsgn_srl.spacy_component:frames
lsgn_srl.parts:Head lsgn_srl.parts:Column lsgn_srl.parts:PairScorer lsgn_srl.parts:Loss
lsgn_srl.parts:SpanFeatures lsgn_srl.parts:Annotations""".split()
_METHODS = {
    "Labeller": "__call__ label_tokens stream raw_scores",
    "Extractor": "__call__ from_texts from_files",
    "Sentence": "text_of",
    "Constraint": "open close finish count",
    "Head": "forward",
    "Column": "label pointer probability",
    "PairScorer": "forward",
    "Loss": "forward",
    "SpanFeatures": "forward",
    "Annotations": "read",
}
# What AllenNLP passes in, or what is set by the library alone.
_NOT_SETTINGS = {"self", "vocab", "kwargs", "serialization_dir", "engine"}
# What a span graph hands to its parts.
_SIZES = set(
    """attended_dim context_dim dropout gold_predicates hidden_dim max_span_width mlp_depth
    num_roles sense_dim slot_roles span_dim width_dim""".split()
)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _flag(action: argparse.Action) -> str:
    choices = "{" + ",".join(map(str, action.choices)) + "}" if action.choices else None
    value = action.metavar or choices or action.dest.upper()
    value = f"[{value}]" if action.nargs == "?" else value
    words = [", ".join(action.option_strings), "" if action.nargs == 0 else str(value)]
    return f"| `{_cell(' '.join(words))}` | {_cell((action.help or '').replace('%%', '%'))} |"


def _commands() -> Iterator[str]:
    yield "## Commands\n"
    [subparsers] = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, command in subparsers.choices.items():
        if command.description:
            yield f"### lsgn-srl {name}\n\n{command.description}\n"
            yield "| Argument | Meaning |\n|---|---|"
            yield from (_flag(action) for action in command._actions if action.dest != "help")
            yield ""
    yield "`train`, `evaluate` and `predict` take AllenNLP's arguments.\n"


def _entry(name: str, thing: Any) -> str:
    """Without annotations, whose spelling differs between versions of Python."""
    signature = inspect.signature(thing)
    is_part = ".span_graph." in thing.__module__ and not thing.__module__.endswith(".model")
    kept = (
        p
        for p in signature.parameters.values()
        if p.name not in _NOT_SETTINGS
        and not (is_part and p.name in _SIZES and (p.default is p.empty or p.name != "hidden_dim"))
    )
    listed = ", ".join(str(p.replace(annotation=p.empty)) for p in kept)
    listed = re.sub(r"<(?!factory)[^>]*>", "...", listed)
    own = vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__
    text = inspect.cleandoc(own or "").replace("``", "`")
    text = "" if text.startswith(f"{name.rpartition('.')[2]}(") else text
    text = re.sub(r"(?m)^    (?=\S)", "- ", text).replace("        ", "  ").replace("Args:\n", "")
    call = textwrap.fill(f"{name}({listed})", 100, subsequent_indent="    ", break_long_words=False)
    return f"```\n{call}\n```\n\n{text}".strip() + "\n"


def _python() -> Iterator[str]:
    yield "## Python\n"
    for module, name in (entry.split(":") for entry in _PUBLIC):
        thing = getattr(import_module(module), name)
        yield f"### {name}\n"
        yield _entry(name if name == "Labeller" else f"{module}.{name}", thing)
        for method in _METHODS.get(name, "").split():
            yield _entry(f"{name}.{method}", getattr(thing, method))


def _registered() -> Iterator[str]:
    from allennlp.common import Registrable

    yield "## Registered names\n"
    found = sorted(
        (base.__name__, name, kind)
        for base, group in Registrable._registry.items()
        for name, (kind, _) in group.items()
        if kind.__module__.startswith("lsgn_srl")
    )
    for base, name, kind in found:
        if base == "DatasetReader" and "__init__" not in vars(kind) and name != "lsgn_mentions":
            yield f"### {name} ({base})\n\nIt has the settings of `lsgn_corpus`.\n"
        else:
            yield f"### {name} ({base})\n\n{_entry(name, kind)}"
    from lsgn_srl.plugin.models.span_graph import options

    blocks = {
        "beams": options.Beams,
        "decoding": options.GraphDecoding,
        "arithmetic": options.Arithmetic,
    }
    for name, kind in blocks.items():
        yield f"### {name} (a block of lsgn_span_graph)\n\n{_entry(name, kind)}"


def _limits() -> Iterator[str]:
    yield "## Limits\n\n| Environment variable | Default | Bounds |\n|---|--:|---|"
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            yield f"| `{limit.variable}` | {limit.default:,} | {limit.unit} |"


def page() -> str:
    opening = "# Reference\n\n`python -m recipes.reference` makes this page from the code.\n"
    return "\n".join([opening, *_commands(), *_python(), *_registered(), *_limits()]) + "\n"


if __name__ == "__main__":
    print(page(), end="")
