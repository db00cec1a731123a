"""The files that make an archive an export. They hold data only.

An export is a whole, compact archive with two additions: a manifest, and an ONNX graph for each
precision. The graphs hold no weights, but point into the archive's ``weights.safetensors``.
An int8 export whose weights use all eight bits also has a tiny graph that tests the CPU's products.

Each format adds settings that have defaults, inputs that a graph is given only if it has them, and
outputs that the decoder takes where it finds them. Format 4 lists the heads' columns, where earlier
ones had a flag for trees and one for names.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lsgn_srl.decoding.span_graph.inputs import GraphSettings
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.word_pieces import PieceSettings
from lsgn_srl.structures import own_columns
from lsgn_srl.structures.columns import Column

EXPORT_FORMAT = 4
MANIFEST_NAME = "export.json"
TOKENIZER_NAME = "encoder/tokenizer.json"
#: It answers whether this CPU overflows when it multiplies unsigned bytes by signed ones.
PROBE_NAME = "overflows.onnx"
#: Any span graph's archive can have this graph, with its weights.
PRONOUNS_NAME = "pronouns.onnx"


def read_pronoun_scorer(folder: Path) -> bytes | None:
    return (folder / PRONOUNS_NAME).read_bytes() if (folder / PRONOUNS_NAME).exists() else None


def reader_config(config: dict[str, Any]) -> dict[str, Any]:
    """Of an archive's readers, the one that labelling follows."""
    return config.get("validation_dataset_reader") or config["dataset_reader"]


def graph_name(precision: str) -> str:
    return f"{precision}.onnx"


@dataclass(frozen=True)
class Manifest:
    #: Those that have a graph. The first is the default.
    precisions: list[str]
    language: str
    pieces: PieceSettings
    graph: GraphSettings

    def write(self, folder: Path) -> None:
        fields = {"format": EXPORT_FORMAT, **asdict(self)}
        (folder / MANIFEST_NAME).write_text(json.dumps(fields) + "\n", encoding="utf-8")


def _graph(fields: dict[str, Any]) -> GraphSettings:
    if "columns" in fields:
        columns = [Column(**one | {"labels": tuple(one["labels"])}) for one in fields["columns"]]
    else:
        columns = (
            [own_columns.PARENTS, own_columns.RELATIONS, own_columns.TAGS]
            if fields.pop("trees", False)
            else []
        )
        columns += [own_columns.NAMES] if fields.pop("names", False) else []
    fields["columns"] = tuple(columns)
    return GraphSettings(**fields)


def read_manifest(folder: Path, shown: str) -> Manifest | None:
    """``None`` for an archive that is no export."""
    if not (folder / MANIFEST_NAME).exists():
        return None
    try:
        fields = json.loads((folder / MANIFEST_NAME).read_bytes())
        if (version := fields["format"]) <= EXPORT_FORMAT:
            pieces, graph = PieceSettings(**fields["pieces"]), _graph(fields["graph"])
            return Manifest(fields["precisions"], fields["language"], pieces, graph)
    except (ValueError, LookupError, TypeError) as error:
        raise SrlError(f"{shown}: its {MANIFEST_NAME} is damaged ({error})") from None
    raise SrlError(
        f"{shown}: the export has format {version}, "
        f"and this lsgn_srl reads up to {EXPORT_FORMAT}; upgrade it"
    )
