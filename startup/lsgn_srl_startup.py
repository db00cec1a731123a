"""Has lsgn_srl imported as soon as AllenNLP is. Until then it imports nothing.

AllenNLP cannot be imported on a current transformers without `lsgn_srl.plugin.compat`, and its
command fails before it looks for plugins. Python runs this at its start, through the .pth file of
the same name.
"""

import sys


class _Watch:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "allennlp":
            return None
        from importlib import import_module
        from importlib.util import find_spec

        sys.meta_path.remove(self)
        if find_spec("lsgn_srl") is not None:
            import_module("lsgn_srl")  # It sets its own hook, which the search below then meets.
        return find_spec(name)


sys.meta_path.insert(0, _Watch())
