"""Registers the spaCy component. Every spaCy pipeline imports this, so it imports no more."""

from typing import Any, Optional, Union

from spacy.language import Language

_SETTINGS = dict.fromkeys(["archive", "precision", "encoder", "only", "backend"])


@Language.factory(
    "lsgn_srl",
    assigns=["doc.spans"],
    default_config={**_SETTINGS, "device": "cpu", "hide_empty": False},
)
def make(
    nlp: Language,
    name: str,
    archive: Optional[str],
    device: str,
    precision: Optional[str],
    encoder: Optional[str],
    hide_empty: bool,
    only: Union[str, list[str], None] = None,
    backend: Optional[str] = None,
) -> Any:
    from lsgn_srl.integrations.spacy import SrlComponent

    return SrlComponent(nlp, name, archive, device, precision, encoder, hide_empty, only, backend)
