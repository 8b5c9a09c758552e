"""Each sentence's counts, from which come both the scores and their bootstrap intervals."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubere.data import CATEGORIES
from cubere.scoring.matching import MatchRule, SentenceFacts

Row = tuple[str, str | None]
"""A field of the scores, with a label if that field has a score for each."""

FIGURES = ("precision", "recall", "f1")
RESAMPLES = 2000
_PERCENTILES = (2.5, 97.5)
_FACT, _TRIPLET = ("fact", None), ("triplet", None)
_CORRECT, _PREDICTED, _GOLD = range(3)
_COUNTED_AS = ((_CORRECT, _PREDICTED, _GOLD), (_PREDICTED,), (_GOLD,))  # the three lists of an `Outcome`


class Tally:
    """What one set of predictions got right and wrong, in each sentence and for each row of the scores."""

    def __init__(self, cases: Iterable[SentenceFacts], match: MatchRule) -> None:
        self._rows: dict[Row, int] = {_FACT: 0, _TRIPLET: 1}
        ordered = sorted(cases, key=lambda case: case.sentence.tokens)  # so that a file's order changes no interval
        marks = [(number, cell) for number, case in enumerate(ordered) for cell in self._cells_of(case, match)]
        self._sentences, self._cells = np.array(marks, dtype=np.intp).reshape(-1, 2).T.copy()
        self._size = len(ordered)
        self._counts = self._weighted(np.ones(self._size))

    def scores(self) -> dict[str, Any]:
        """Return each row's figures and counts."""

        def score(row: Row) -> dict[str, float]:
            counts = map(int, self._counts[self._rows[row]])
            return _named(self._figures(row)) | dict(zip(("correct", "predicted", "gold"), counts, strict=True))

        return self._nested(self._rows, score)

    def intervals(self) -> dict[str, Any]:
        """Return the 95% interval of each figure, laid out as the scores are."""
        return self._nested(self._rows, lambda row: _intervals(self._resampled[row]))

    def minus(self, other: "Tally") -> dict[str, Any]:
        """Return the differences from other predictions on the same gold, for the rows that both have."""
        rows = [row for row in self._rows if row in other._rows]
        differences = self._nested(rows, lambda row: _named(self._figures(row) - other._figures(row)))
        intervals = self._nested(rows, lambda row: _intervals(self._resampled[row] - other._resampled[row]))
        return differences | {"intervals": intervals}

    def _cells_of(self, case: SentenceFacts, match: MatchRule) -> Iterable[int]:
        for claims, counts in zip(match.judge(case), _COUNTED_AS, strict=True):
            for claim in claims:
                category = ("by_category", CATEGORIES.get(claim.qualifier, "Other") if claim.qualifier else "Plain")
                for row in (
                    _FACT,
                    category,
                    ("by_relation", claim.relation),
                    ("by_qualifier", claim.qualifier or "no qualifier"),
                ):
                    yield from (self._cell(row, count) for count in counts)
        for claims, counts in zip(match.judge(case.triplets), _COUNTED_AS, strict=True):
            for _ in claims:
                yield from (self._cell(_TRIPLET, count) for count in counts)

    def _cell(self, row: Row, count: int) -> int:
        """Return where one of a row's three counts lies among all counts. A new row gets the next number."""
        return 3 * self._rows.setdefault(row, len(self._rows)) + count

    def _weighted(self, weights: NDArray[Any]) -> NDArray[Any]:
        """Return [rows, 3] counts, with each sentence taken so many times."""
        return np.bincount(self._cells, weights[self._sentences], minlength=3 * len(self._rows)).reshape(-1, 3)

    def _figures(self, row: Row) -> NDArray[Any]:
        shares = _shares(self._counts[self._rows[row]])
        return np.where(np.isnan(shares), 0, shares)

    @cached_property
    def _resampled(self) -> dict[Row, NDArray[Any]]:
        """Each row's [resamples, 3] figures. Tallies of one gold draw the same sentences, which pairs them."""
        rng = np.random.default_rng(0)
        draws = (rng.integers(self._size or 1, size=self._size) for _ in range(RESAMPLES))
        counts = np.stack([self._weighted(np.bincount(draw, minlength=self._size)) for draw in draws], axis=1)
        # A figure that has no facts in the whole is 0 by convention, and so in every resample.
        figures = np.where(np.isnan(_shares(self._counts))[:, None], 0, _shares(counts))
        return dict(zip(self._rows, figures, strict=True))

    def _nested(self, rows: Iterable[Row], describe: Callable[[Row], object]) -> dict[str, Any]:
        """Put labels under their fields, the commonest in the gold first."""
        nested: dict[str, Any] = {
            "fact": None,
            "triplet": None,
            "by_category": {},
            "by_relation": {},
            "by_qualifier": {},
        }
        for field, label in sorted(rows, key=lambda row: (-self._counts[self._rows[row], _GOLD], row[1] or "")):
            if label is None:
                nested[field] = describe((field, label))
            else:
                nested[field][label] = describe((field, label))
        return nested


def _shares(counts: NDArray[Any]) -> NDArray[Any]:
    """Turn counts in the last axis into precision, recall and F1, which are NaN where there is nothing to count."""
    correct, predicted, gold = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        return np.stack([correct / predicted, correct / gold, 2 * correct / (predicted + gold)], axis=-1)


def _named(figures: NDArray[Any]) -> dict[str, float]:
    return dict(zip(FIGURES, figures.tolist(), strict=True))


def _intervals(resampled: NDArray[Any]) -> dict[str, list[float]]:
    """Return each figure's interval, leaving out the resamples that drew none of a rare label's facts."""
    return dict(zip(FIGURES, np.nanpercentile(resampled, _PERCENTILES, axis=0).T.tolist(), strict=True))
