"""Linear layers that multiply in 8 bits, for the torch backend on a CPU."""

import warnings

import torch
from torch import Tensor, nn

from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.modules.int8 import is_worth_int8


class _Int8Linear(nn.Module):
    """torch gives a whole batch one scale, which a few large tokens make too coarse for the rest.

    So each row is scaled to a largest value of 1 first, and scaled back afterwards.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()
        linear.register_parameter("bias", None)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Deprecated in torch, with no successor built in.
            from torch.ao import quantization

            settings = {nn.Linear: quantization.per_channel_dynamic_qconfig}
            self.product = quantization.quantize_dynamic(nn.Sequential(linear), settings)[0]

    def forward(self, inputs: Tensor) -> Tensor:
        largest = torch.maximum(inputs.amax(-1, keepdim=True), -inputs.amin(-1, keepdim=True))
        scale = largest.clamp_(min=1e-6)
        outputs = self.product(inputs * scale.reciprocal())
        return torch.addcmul(self.bias, outputs, scale, out=outputs)


def quantize(model: nn.Module) -> None:
    engines = torch.backends.quantized
    if engines.engine == "none" and "qnnpack" in engines.supported_engines:  # On Apple silicon.
        engines.engine = "qnnpack"
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Linear and is_worth_int8(child):
                try:
                    setattr(parent, name, _Int8Linear(child))
                except (ImportError, AttributeError, NotImplementedError):
                    raise SrlError(
                        f"torch {torch.__version__} has no int8 layers; "
                        "use lsgn-srl export --precision int8, or --precision float32"
                    ) from None
