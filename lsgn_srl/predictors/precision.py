"""Trading precision for speed at prediction."""

import warnings

import torch

from lsgn_srl.errors import SrlError
from lsgn_srl.predictors.engine import Engine

# Smaller layers gain nothing from int8, and include those whose outputs are the scores.
_SMALLEST_QUANTIZED = 100_000


def set_precision(engine: Engine, precision: str) -> None:
    on_gpu = engine.model.device.type == "cuda"
    if precision == "half":
        if not on_gpu:
            raise SrlError("half runs on a GPU only; on the CPU use int8")
        engine.half_precision = True
    elif precision == "int8":
        if on_gpu:
            raise SrlError("int8 runs on the CPU only; on a GPU use half")
        _quantize(engine.model)
    elif precision != "float32":
        raise SrlError(f"unknown precision {precision!r}; choose from float32, half, int8")


def _quantize(model: torch.nn.Module) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch has deprecated this, but has no successor built in.
        from torch.ao import quantization

        settings = {
            name: quantization.per_channel_dynamic_qconfig
            for name, module in model.named_modules()
            if type(module) is torch.nn.Linear and module.weight.numel() >= _SMALLEST_QUANTIZED
        }
        quantization.quantize_dynamic(model, settings, inplace=True)
