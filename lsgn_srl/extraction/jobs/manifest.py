"""What made a folder's parts, so that a rerun can tell whether it is the same job.

Format 1 has no number, and its folders can only be read. Format 2 has its settings as the `repr` of
that release's classes. Format 3 has them as JSON.
"""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from lsgn_srl.bundled import unpacked_model
from lsgn_srl.io import outputs
from lsgn_srl.io.files import PathLike

FORMAT = 3
_CLASS = re.compile(r"<class '[\w.]+'>")


def model_fingerprint(model: PathLike | None) -> str:
    digest = sha256()
    with unpacked_model(model) as folder:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name not in (".lock", "README.md"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _settings_of_format_2(text: str) -> dict[str, Any]:
    """From ``(Task(name=value, ...), precision, backend, language)``, which is never run."""
    whole: Any = ast.parse(_CLASS.sub("None", text), mode="eval").body
    task, *rest = whole.elts
    found = {
        node.arg: ast.literal_eval(node.value)
        for node in ast.walk(task)
        if isinstance(node, ast.keyword) and not isinstance(node.value, ast.Call)
    }
    found |= zip(("precision", "backend", "language"), map(ast.literal_eval, rest), strict=True)
    if "columns" in found:
        found["columns"] = list(found["columns"])
    return json.loads(json.dumps(found))


@dataclass(frozen=True)
class PartsManifest:
    model: str
    #: As the file has them.
    settings: Mapping[str, Any] | str
    #: A digest of each part's documents.
    parts: list[str] = field(default_factory=list)
    #: Whether all of the input could be read.
    whole: bool = False
    format: int = FORMAT

    @classmethod
    def read(cls, path: Path) -> "PartsManifest":
        fields = json.loads(path.read_bytes())
        if "format" not in fields:
            return cls(fields["model"], fields["settings"], format=1)
        return cls(**{name: fields[name] for name in cls.__dataclass_fields__})

    def write(self, path: Path) -> None:
        with outputs.writing(path) as stream:
            json.dump(asdict(self), stream)

    @property
    def plain_settings(self) -> dict[str, Any]:
        if isinstance(self.settings, str):
            return _settings_of_format_2(self.settings)
        return json.loads(json.dumps(self.settings))
