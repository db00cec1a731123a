"""How much further training changed a model's answers on other text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from lsgn_srl import bundled
from lsgn_srl.labelling.corrections import changed_share
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.plugin.archives.loading import Loaded
from lsgn_srl.plugin.backend import TorchBackend
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

_TEXT = Path(bundled.__file__).with_name("other_text.txt")
_A_LOT = 0.1
_OTHER_ANSWERS: dict[str, Callable[[Sentence], list[Any]]] = {
    "names": lambda s: [*(s.names or ())],
    "stances": lambda s: [(f.predicate, f.stance) for f in s.frames if f.claim],
    "doers": lambda s: [(f.predicate, f.doer) for f in s.frames if f.doer is not None],
    "sources": lambda s: [(f.predicate, f.source) for f in s.frames if f.source is not None],
}


def engine_of(loaded: Loaded) -> Engine:
    return Engine(TorchBackend(loaded.model, loaded.reader), Settings())


def other_text() -> tuple[list[Sentence], list[Sentence]]:
    """Invented English sentences of many kinds: some to practise on, and others to measure on."""
    sentences = list(map(Splitter("en").sentence, _TEXT.read_text(encoding="utf-8").splitlines()))
    return [s for index, s in enumerate(sentences) if index % 3], sentences[::3]


def report_drift(before: Sequence[Sentence], engine: Engine, report: Callable[[str], None]) -> None:
    after = engine.label([*map(Example, before)])
    share = changed_share(before, after)
    report(f"on {len(before)} other sentences, {share:.1%} of the arguments changed")
    shares = [
        f"{changed_share(before, after, items):.1%} of the {name}"
        for name, items in _OTHER_ANSWERS.items()
        if any(map(items, before))
    ]
    if shares:
        report(f"so did {', '.join(shares)}")
    if share > _A_LOT:
        report(
            "warning: that is a lot. Check the new model on text of your own; and if your file "
            "has only some of its sentences' frames, it needs --partial"
        )
