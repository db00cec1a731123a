"""How far an F1 can be trusted. Sentences are the units that are resampled."""

from collections.abc import Callable, Iterator, Sequence

import numpy
from numpy.typing import NDArray

from lsgn_srl.scoring.official import Counts

RESAMPLES = 2_000
_RESAMPLES_A_BATCH = 100

Table = NDArray[numpy.float64]  # (..., 3): correct, excess and missed


def _table(sentences: Sequence[Counts]) -> Table:
    return numpy.array([(c.correct, c.excess, c.missed) for c in sentences], dtype=numpy.float64)


def f1_of(totals: Table) -> NDArray[numpy.float64]:
    return 2 * totals[..., 0] / numpy.maximum(1, totals.sum(-1) + totals[..., 0])


def _draws(choices: int, sentences: int, seed: int) -> Iterator[NDArray[numpy.int64]]:
    generator = numpy.random.default_rng(seed)
    for _ in range(RESAMPLES // _RESAMPLES_A_BATCH):
        yield generator.integers(choices, size=(_RESAMPLES_A_BATCH, sentences))


def bootstrap_interval(
    table: Table, figure: Callable[[Table], NDArray[numpy.float64]], *, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile interval of a figure that is computed from the sums of a table's rows."""
    figures = [figure(table[draw].sum(1)) for draw in _draws(len(table), len(table), seed)]
    low, high = numpy.percentile(numpy.concatenate(figures), [2.5, 97.5])
    return float(low), float(high)


def f1_interval(sentences: Sequence[Counts], *, seed: int = 0) -> tuple[float, float]:
    return bootstrap_interval(_table(sentences), f1_of, seed=seed)


def paired_p_value(first: Sequence[Counts], second: Sequence[Counts], *, seed: int = 0) -> float:
    """Two-sided approximate randomisation: the systems swap each sentence on a coin toss."""
    one, two = _table(first), _table(second)
    observed = abs(f1_of(one.sum(0)) - f1_of(two.sum(0)))
    as_large = 0
    for swaps in _draws(2, len(one), seed):
        moved = swaps @ (two - one)
        gaps = abs(f1_of(one.sum(0) + moved) - f1_of(two.sum(0) - moved))
        as_large += int((gaps >= observed - 1e-12).sum())
    return (as_large + 1) / (RESAMPLES + 1)
