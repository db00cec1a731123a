"""``nlp.add_pipe("lsgn_srl")``: the public names of `lsgn_srl.integrations.spacy`."""

from lsgn_srl.integrations.spacy import SrlComponent, frames

__all__ = ["SrlComponent", "frames"]
