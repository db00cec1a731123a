"""Turns off what our libraries would send out. Each reads its switch as it is imported.

`lsgn_srl` imports this before all else. A value that the user has set stands.
"""

import os
import sys

SWITCHES = {
    # ONNX Runtime uploads telemetry, and queues it in the home folder.
    "ORT_DISABLE_TELEMETRY": "1",
    # The hub's client reports once a day, even if it is asked for local files only.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # transformers can ask the hub to convert an encoder, in a public pull request.
    "DISABLE_SAFETENSORS_CONVERSION": "1",
    # When it trains on a GPU, transformers would fetch native code from the hub and run it.
    "USE_HUB_KERNELS": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Under `uv run`, Ray packs the whole working folder and sends it to the cluster.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}

# Where a library that was imported before us has kept what it read.
_KEPT_IN = {
    "HF_HUB_DISABLE_TELEMETRY": "huggingface_hub.constants",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "ray._private.ray_constants",
}

for _name in SWITCHES.keys() - os.environ.keys():
    os.environ[_name] = SWITCHES[_name]
    if _module := sys.modules.get(_KEPT_IN.get(_name, "")):
        setattr(_module, _name, SWITCHES[_name] == "1")
