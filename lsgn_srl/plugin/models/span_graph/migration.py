"""From the flat settings and the weights' names of archive format 1 to those of the parts.

A config may mix the two, as one does that changes a flat setting of a config of ours. The flat
setting wins.
"""

import copy
import re
from typing import Any

Config = dict[str, Any]

# A flat setting that became one of a block's.
_MOVED = {
    "extra_beam_slots": ("beams", "extra_slots"),
    "gold_in_beams": ("beams", "keep_gold"),
    "particles": ("beams", "particles"),
    "least_predicate_probability": ("beams", "least_predicate_probability"),
    "distance_features": ("pairs", "distance"),
    "pair_product": ("pairs", "product"),
    "null_score": ("decoding", "null_score"),
    "bare_verb_discount": ("decoding", "bare_verb_discount"),
    "longest_stretch": ("decoding", "longest_stretch"),
    "cheap_dropout": ("arithmetic", "cheap_dropout"),
    "fixed_scales": ("arithmetic", "fixed_scales"),
}
# One that switched a part on by being above 0: the part's key, its type, and the setting's name.
_PARTS = {
    "proposals_per_word": ("proposer", "rotary", "per_word"),
    "second_pass_spans": ("second_pass", "attention", "spans"),
}
_LOSSES = {"unary_loss_weight": "unary", "syntax_loss_weight": "syntax"}
_HEADS: dict[str, Config] = {
    "head_loss_weight": {"type": "trees", "joint": False},
    "happened_loss_weight": {"type": "happened"},
    "name_loss_weight": {"type": "names"},
    "imitation_loss_weight": {"type": "imitation"},
}
_RENAMED_WEIGHTS = (
    (re.compile(r"(^|\.)scorer\.(?=head_attention\.|width_embedding\.)"), r"\1scorer.features."),
    (
        re.compile(r"(^|\.)scorer\.(?=pair_(predicate|gain|mlp)\.|distance\.|slot_reader\.)"),
        r"\1pairs.",
    ),
)


def _senses(model: Config) -> None:
    """``propbank`` went with or without ``predict_senses``."""
    kind = (model.get("senses") or {}).get("type")
    is_propbank = model.pop("propbank", kind == "propbank")
    is_predicted = model.pop("predict_senses", kind in ("propbank", "learned"))
    if (wanted := "propbank" if is_propbank else "learned" if is_predicted else None) is None:
        if kind in ("propbank", "learned"):
            del model["senses"]
    elif wanted != kind:
        model["senses"] = {"type": wanted}
    if (bonus := model.pop("unseen_roleset_bonus", None)) is not None and is_propbank:
        model["senses"]["unseen_bonus"] = bonus


def _losses(model: Config) -> None:
    for flat, kind in _LOSSES.items():
        if (weight := model.pop(flat, None)) is not None:
            others = [
                one for one in model.get("losses") or [{"type": "pairs"}] if one.get("type") != kind
            ]
            model["losses"] = [*others, {"type": kind, "weight": weight}] if weight else others


def _heads(model: Config) -> None:
    """A head that is null is one that a config takes out of the config that it builds on."""
    heads = model.pop("heads", None) or {}
    for flat, head in _HEADS.items():
        if (weight := model.pop(flat, None)) is not None:
            key = head["type"]
            heads[key] = (heads.get(key) or head) | {"weight": weight} if weight else None
    if (size := model.pop("teacher_dim", None)) and heads.get("imitation"):
        heads["imitation"]["teacher_dim"] = size
    if heads := {key: head for key, head in heads.items() if head is not None}:
        model["heads"] = heads


def in_parts(settings: Config) -> Config:
    """A span graph's settings, without the flat ones."""
    model = copy.deepcopy(settings)
    for flat, (block, name) in _MOVED.items():
        if flat in model:
            model[block] = (model.get(block) or {}) | {name: model.pop(flat)}
    for flat, (key, kind, name) in _PARTS.items():
        if (amount := model.pop(flat, None)) is not None:
            model[key] = {"type": kind, name: amount} if amount else None
    _senses(model)
    _losses(model)
    _heads(model)
    return {key: value for key, value in model.items() if value is not None}


def rename_weights(state: dict[str, Any], prefix: str = "") -> None:
    for key in [key for key in state if key.startswith(prefix + "scorer.")]:
        new = key
        for pattern, replacement in _RENAMED_WEIGHTS:
            new = pattern.sub(replacement, new)
        state[new] = state.pop(key)
