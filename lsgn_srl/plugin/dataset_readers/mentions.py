"""The training data of `lsgn_pronouns`."""

from collections.abc import Iterator
from pathlib import Path

import numpy
from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import TensorField


@DatasetReader.register("lsgn_mentions")
class MentionReader(DatasetReader):
    """Reads a folder with one ``.npz`` file a document, as ``recipes/pronouns.py`` writes them."""

    def _read(self, file_path: str) -> Iterator[Instance]:
        for path in sorted(Path(file_path).glob("*.npz")):
            with numpy.load(path) as arrays:
                yield Instance({name: TensorField(array) for name, array in arrays.items()})
