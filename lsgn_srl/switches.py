"""Turns off what our libraries would send out. Each reads its switch as it is imported.

`lsgn_srl` imports this before all else. A value that the user has set stands.
"""

import os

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

for _name, _value in SWITCHES.items():
    os.environ.setdefault(_name, _value)
