"""The papers' models: which config trains each, and which are bundled from others."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lsgn_srl import bundled
from recipes.papers.inputs import CONLL_2005, EWT, Splits
from recipes.work import Work

FOLDS = 5
_MEMBERS = tuple(f"fold_{number}" for number in range(1, FOLDS + 1))
_BUNDLES = {
    "ensemble": _MEMBERS,
    "pipeline": ("detector", "tagger"),
    "ensemble_pipeline": ("detector", *_MEMBERS),
}
_ON_EWT = {"span_graph": "ewt_paper", "span_graph_semi_markov": "ewt_semi_markov"}


def trainings(model: str) -> tuple[str, ...]:
    """The models that must be trained for this one."""
    return _BUNDLES.get(model, (model,))


def config_of(corpus: str, model: str) -> str:
    data = corpus if corpus in (CONLL_2005, EWT) else "conll2012"
    if model.startswith("span_graph"):
        name = _ON_EWT[model] if corpus == EWT else model.replace("span_graph", data)
        return f"span_graph/{name}"
    if model.startswith("ablation"):
        return f"tagger/{model}"
    return f"detector/{data}" if model == "detector" else f"tagger/{data}"


def variables_of(corpus: str, model: str) -> Iterator[tuple[str, str]]:
    """Each environment variable that a model's config reads, with the input that fills it."""
    if corpus == EWT:
        yield "SRL_VECTORS", "vectors"
    elif not model.startswith("span_graph"):
        yield "SRL_VECTORS", "glove_100"
    else:
        yield from {"SRL_VECTORS": "glove_300", "SRL_HEAD_VECTORS": "glove_heads"}.items()
    if model.endswith("elmo"):
        yield from {"SRL_ELMO_OPTIONS": "elmo_options", "SRL_ELMO_WEIGHTS": "elmo_weights"}.items()


class Models:
    """Makes each archive when it is first asked for."""

    def __init__(
        self,
        work: Work,
        corpora: Mapping[str, Splits],
        inputs: Mapping[str, Path],
        device: str,
        overrides: Mapping[str, Any],
    ) -> None:
        self._work, self._corpora, self._inputs, self._device = work, corpora, inputs, device
        self._overrides = overrides

    def splits(self, corpus: str, model: str) -> tuple[Path, Path]:
        """What a model trains and validates on. An ensemble's member has its own fold."""
        splits = self._corpora[corpus]
        if model not in _MEMBERS:
            return splits["train"], splits["dev"]
        kind = "conll2005" if corpus == CONLL_2005 else "conll2012"

        def write_folds(last: Path) -> None:
            self._work.run(
                "folds", splits["train"], last.parents[1], "--folds", FOLDS, "--to", kind
            )

        folds = self._work.made(f"{corpus}/folds/{FOLDS}/dev.{kind}", write_folds).parents[1]
        own = folds / model.removeprefix("fold_")
        return own / f"train.{kind}", own / f"dev.{kind}"

    def archive(self, corpus: str, model: str) -> Path:
        if model in _BUNDLES:
            parts = [self.archive(corpus, part) for part in _BUNDLES[model]]
            return self._work.packed(f"{corpus}/{model}", "bundle", *parts)
        config = config_of(corpus, model)
        _, _, gpu = self._device.partition(":")
        device = -1 if self._device == "cpu" else int(gpu or 0)
        overrides = {"trainer.cuda_device": device, **self._overrides}
        if config.startswith("tagger"):  # The authors chose the best epoch without decoding.
            overrides["model.decoding.method"] = "greedy"
        variables = {name: self._inputs[given] for name, given in variables_of(corpus, model)}
        variables["SRL_TRAIN"], variables["SRL_DEV"] = self.splits(corpus, model)
        path = bundled.CONFIGS / f"{config}.jsonnet"
        return self._work.train(f"{corpus}/{model}", path, overrides, **variables)
