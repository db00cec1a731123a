"""What makes a process of our own start sooner. A program that imports us is left as it is."""

import sys
from importlib import import_module

#: At Python's default, the collector walks the millions of objects of torch and spaCy again and
#: again while they are imported.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def keep_torch_from_spacy() -> None:
    """spaCy imports torch if it can, which takes most of our start. We use only its tokenizers."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("thinc.api")
        finally:
            del sys.modules["torch"]
