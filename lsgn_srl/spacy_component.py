"""``nlp.add_pipe("lsgn_srl")``: the public names of `lsgn_srl.integrations.spacy`."""

from lsgn_srl.integrations.spacy import PREFIX, SrlComponent, frames

__all__ = ["PREFIX", "SrlComponent", "frames"]
