"""`lsgn-srl serve`: the labeller behind FastAPI."""

from importlib.util import find_spec

# AllenNLP's --include-package imports every submodule, and FastAPI is only an extra.
if find_spec("fastapi_offline") is None:
    __path__ = []
