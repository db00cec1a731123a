"""Loading a Hugging Face model or tokenizer, by name or from a folder."""

from typing import Any

from lsgn_srl.errors import SrlError


def from_pretrained(kind: Any, name: str, **settings: Any) -> Any:
    try:
        return kind.from_pretrained(name, **settings)
    except (OSError, ValueError) as error:
        raise SrlError(
            f"cannot load the encoder {name!r}: check the name and connect to huggingface.co once, "
            "or give a folder with a copy of it (--encoder FOLDER, or encoder= in Python)"
        ) from error
