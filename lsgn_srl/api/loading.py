"""`load`, which imports a backend only once it is called."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.settings import PROPBANK, Settings

if TYPE_CHECKING:
    from lsgn_srl.api.labeller import Labeller


def load(
    archive: PathLike | None = None,
    device: str | int = "cpu",
    *,
    precision: str | None = None,
    encoder: PathLike | None = None,
    language: str | None = None,
    hide_empty: bool = False,
    only: str | Iterable[str] | None = None,
    backend: str | None = None,
    threads: int | None = None,
    batch_tokens: int | None = None,
    conventions: str = PROPBANK,
) -> "Labeller":
    """Load a model to label text with. An archive can run code: load only those you trust.

    Args:
        archive: ``"fast"`` (the default), ``"accurate"``, ``"multilingual"``, or the path or URL
            of an archive or an export.
        device: ``"cpu"``, ``"cuda"`` or ``"cuda:N"``.
        precision: ``"float32"``, on a GPU ``"half"``, or on a CPU ``"int8"``. The default is an
            export's own, and otherwise float32.
        encoder: A folder with the model's transformer, in place of the Hugging Face hub.
        language: The spaCy language that splits text, in place of the archive's.
        hide_empty: Leave out frames that have no argument.
        only: Keep only ``"verbs"``, ``"nouns"`` or ``"adjectives"``, or a list of those.
        backend: ``"onnx"`` or ``"torch"``; by default the first where it can run the model.
        threads: CPU threads. With torch this holds for the whole process.
        batch_tokens: The size of a batch. Lower it if memory runs out.
        conventions: ``"propbank"``, or ``"ontonotes"`` for frames as allennlp-models gives them.
    """
    from lsgn_srl.api.labeller import Labeller
    from lsgn_srl.api.opening import open_engine

    settings = Settings(
        model=archive,
        device=device,
        precision=precision,
        encoder=encoder,
        language=language,
        hide_empty=hide_empty,
        only=only,
        backend=backend,
        threads=threads,
        batch_tokens=batch_tokens,
        conventions=conventions,
    )
    return Labeller(open_engine(settings))
