"""`lsgn-srl serve`: the labeller behind FastAPI."""

from importlib.util import find_spec

# AllenNLP's --include-package imports every submodule, and FastAPI is only an extra.
if not (find_spec("fastapi") and find_spec("fastapi_offline")):
    __path__ = []
