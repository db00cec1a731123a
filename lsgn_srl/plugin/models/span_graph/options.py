"""The blocks of a span graph's config that hold settings and no weights."""

from allennlp.common import FromParams
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.tensors import Forced, GraphInputs, ScoredSpans
from lsgn_srl.plugin.modules.beam import Beam, prune, trim
from lsgn_srl.plugin.modules.cheap_dropout import use_cheap_dropout
from lsgn_srl.plugin.modules.int8 import track_input_ranges


class Beams(FromParams):
    """What the two beams hold. The defaults are the paper's.

    Args:
        extra_slots: Added to every beam, for the sake of short sentences.
        keep_gold: In training, keep gold predicates and spans whatever their scores.
        particles: Also find the rest of the verb, such as "up" in "gave up", as V or C-V.
        least_predicate_probability: At prediction, spend no work on a word that is less likely
            than this to be a predicate. It needs the loss `unary`.
    """

    def __init__(
        self,
        extra_slots: int = 0,
        keep_gold: bool = False,
        particles: bool = False,
        least_predicate_probability: float = 0.0,
    ) -> None:
        self.extra_slots, self.keep_gold, self.particles = extra_slots, keep_gold, particles
        self.least_predicate_probability = least_predicate_probability

    def predicates(self, scores: Tensor, inputs: GraphInputs, forced: Forced | None) -> Beam:
        kept = forced.predicates if forced else None
        beam = prune(scores, inputs.may_be_predicate, inputs.predicate_room, kept)
        least = inputs.least_predicate
        return beam if least is None else trim(beam, beam.scores.sigmoid() > least)

    def arguments(self, spans: ScoredSpans, inputs: GraphInputs, forced: Forced | None) -> Beam:
        kept = forced.spans(spans.ends) if forced else None
        return prune(spans.scores[:, :, 0], spans.mask, inputs.argument_room, kept)


class GraphDecoding(FromParams):
    """What acts only at prediction. The defaults are the paper's.

    Args:
        null_score: What a role must score to be kept. Higher favours precision.
        bare_verb_discount: Taken off `null_score` for the ARG0 and the ARG1 of a main verb that
            would get no argument at all. It needs the head `trees`.
        longest_stretch: Above 0, label a sentence of more words in overlapping stretches of this
            many, so that time and memory grow with its length and not with its square.
    """

    def __init__(
        self, null_score: float = 0.0, bare_verb_discount: float = 0.0, longest_stretch: int = 0
    ) -> None:
        self.null_score, self.bare_verb_discount = null_score, bare_verb_discount
        self.longest_stretch = longest_stretch


class Arithmetic(FromParams):
    """Cheaper ways to compute the same model.

    Args:
        cheap_dropout: On a CPU, draw dropout's masks from random bytes, which is faster.
        fixed_scales: Learn the range of each large layer's input, for a faster int8 export.
    """

    def __init__(self, cheap_dropout: bool = False, fixed_scales: bool = False) -> None:
        self.cheap_dropout, self.fixed_scales = cheap_dropout, fixed_scales

    def apply(self, model: nn.Module) -> None:
        if self.fixed_scales:
            track_input_ranges(model)
        if self.cheap_dropout:
            use_cheap_dropout(model)
