"""`load`, which imports AllenNLP only once it is called."""

from typing import TYPE_CHECKING

from lsgn_srl.files import PathLike

if TYPE_CHECKING:
    from lsgn_srl.predictors.labeller import Labeller


def load(
    archive: PathLike | None = None,
    device: str | int = "cpu",
    *,
    precision: str = "float32",
    encoder: PathLike | None = None,
    language: str | None = None,
    hide_empty: bool = False,
) -> "Labeller":
    """Load a model to label text with. An archive can run code: load only those you trust.

    Args:
        archive: A ``model.tar.gz``, its unpacked folder or a URL; by default the English model.
        device: ``"cpu"``, ``"cuda"`` or ``"cuda:N"``.
        precision: ``"float32"``, on a GPU ``"half"``, or on a CPU ``"int8"``.
        encoder: A folder with the model's transformer, in place of the Hugging Face hub.
        language: The spaCy language that splits text, in place of the archive's.
        hide_empty: Leave out frames that have no argument.
    """
    from lsgn_srl.predictors.labeller import Labeller
    from lsgn_srl.predictors.loading import load_engine

    return Labeller(
        load_engine(
            archive,
            device=device,
            precision=precision,
            encoder=encoder,
            language=language,
            hide_empty=hide_empty,
        )
    )
