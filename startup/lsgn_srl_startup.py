"""Has lsgn_srl imported along with AllenNLP. Until then it imports nothing.

AllenNLP cannot be imported on a current transformers without `lsgn_srl.plugin.compat`, and its
command fails before it looks for plugins. Python runs this at its start, through the .pth file of
the same name.
"""

import sys


class _Watch:
    """Looking for AllenNLP imports nothing. Running its package does."""

    def __init__(self) -> None:
        self._is_searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "allennlp" or self._is_searching:
            return None
        from importlib.util import find_spec

        self._is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self._is_searching = False
        if spec is not None and find_spec("lsgn_srl") is not None:
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader:
    def __init__(self, loader: object) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def create_module(self, spec: object) -> None:
        """This comes before AllenNLP imports transformers, which reads our switches."""
        __import__("lsgn_srl")

    def exec_module(self, module: object) -> None:
        self._loader.exec_module(module)
        __import__("lsgn_srl.plugin.registration")


sys.meta_path.insert(0, _Watch())
