"""The files of an archive that we write ourselves."""

import json
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from allennlp.models.archival import CONFIG_NAME

from lsgn_srl.io import outputs
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import PRONOUNS_NAME
from lsgn_srl.plugin.archives.loading import Loaded
from lsgn_srl.plugin.dataset_readers.transformer_indexer import TransformerIndexer
from lsgn_srl.plugin.modules.hub import ENCODER_FOLDER
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder

# All else in a config concerns one training run, and names paths on the machine that ran it.
_KEPT_KEYS = (
    "dataset_reader",
    "validation_dataset_reader",
    "model",
    "data_loader",
    "validation_data_loader",
    "trainer",
)
# The best level is ten times as slow on weights, for a hundredth of their size.
_COMPRESSION = 1


def write_beside_weights(loaded: Loaded, folder: Path) -> None:
    """The scorer of pronouns, and the config and tokenizer of a transformer in the archive."""
    if loaded.model.pronoun_scorer:
        (folder / PRONOUNS_NAME).write_bytes(loaded.model.pronoun_scorer)
    embedders = [m for m in loaded.model.modules() if isinstance(m, TransformerEmbedder)]
    indexers = [
        i for i in loaded.reader.token_indexers.values() if isinstance(i, TransformerIndexer)
    ]
    for embedder, indexer in zip(embedders, indexers, strict=False):
        if embedder.lies_in_archive:
            target = folder / ENCODER_FOLDER
            indexer.tokenizer.save_pretrained(str(target))
            settings = embedder.transformer.config.to_diff_dict()
            settings.pop("_name_or_path", None)
            (target / CONFIG_NAME).write_text(json.dumps(settings, indent=2) + "\n")


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.isdir() else 0o644
    return member


@contextmanager
def new_archive(
    loaded: Loaded, output: PathLike, *, inputs: Iterable[PathLike] = ()
) -> Iterator[Path]:
    """Yield a folder with all but the weights. It becomes ``output`` if the block finishes."""
    with (
        outputs.replacing(output, inputs=inputs) as scratch,
        outputs.scratch_beside(output) as folder,
    ):
        kept = {key: loaded.config[key] for key in _KEPT_KEYS if key in loaded.config}
        (folder / CONFIG_NAME).write_text(json.dumps(kept, indent=2) + "\n", encoding="utf-8")
        loaded.model.vocab.save_to_files(folder / "vocabulary")
        write_beside_weights(loaded, folder)
        yield folder
        (folder / "vocabulary" / ".lock").unlink(missing_ok=True)
        with tarfile.open(scratch, "w:gz", compresslevel=_COMPRESSION) as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=_anonymous)
