"""Laying several windows in each row of the encoder, so that it reads little padding."""

from collections.abc import Sequence
from math import ceil, sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

_ATTENDED_A_PIECE = 400
"""In training on a CPU, attending to so many pieces takes a piece about as long as the rest of the encoder does."""

_FIXED_LENGTH = 128
"""Rows this long fill well, and few sentences are longer."""

_DEVIATIONS = 2.5
"""A fixed shape has room for a batch that is this many standard deviations larger than the mean."""


class Packing(NamedTuple):
    """Where a group's windows lie in the encoder's rows, and how long the list of their pairs of words is."""

    rows: int
    length: int
    starts: list[int]
    """Of each window, in the flattened rows."""
    pairs: int


def tightest(pieces: Sequence[int], words: Sequence[int]) -> Packing:
    """Pack windows of these sizes for the least work. They fit best if the longest come first.

    Longer rows fill better, but every piece pays for attending to its whole row. So several lengths are tried.
    """
    packings, pairs = [], _pairs(words)
    for most in range(max(pieces), 2 * max(pieces) + 1, 4):
        places, filled = _first_fit(pieces, most)
        length = max(filled)
        packings.append(Packing(len(filled), length, _flattened(places, length), pairs))
    return min(packings, key=lambda packing: packing.rows * packing.length * (_ATTENDED_A_PIECE + packing.length))


class FixedPackings:
    """Gives nearly all random batches of some windows one shape, so that one CUDA graph serves them."""

    def __init__(self, pieces: Sequence[int], words: Sequence[int]) -> None:
        self._pieces, self._pairs = _Sum.of(pieces), _Sum.of([count**2 for count in words])

    def pack(self, pieces: Sequence[int], words: Sequence[int], *, longest: int) -> Packing | None:
        """Pack a batch's windows, unless they do not fit. None of them has more than `longest` pieces."""
        length = max(_FIXED_LENGTH, longest)
        rows, pairs = ceil(self._pieces.room(len(pieces)) / length), ceil(self._pairs.room(len(words)))
        places, filled = _first_fit(pieces, length)
        if len(filled) > rows or _pairs(words) > pairs:
            return None
        return Packing(rows, length, _flattened(places, length), pairs)


class _Sum(NamedTuple):
    """The sum of random draws from some numbers."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, numbers: Sequence[int]) -> "_Sum":
        return cls(fmean(numbers), pstdev(numbers))

    def room(self, draws: int) -> float:
        """Return a total that so many draws seldom pass."""
        return draws * self.mean + _DEVIATIONS * self.deviation * sqrt(draws)


def _first_fit(sizes: Sequence[int], most: int) -> tuple[list[tuple[int, int]], list[int]]:
    """Put each run in the first row that has room for it. Return each run's row and column, and each row's fill."""
    filled: list[int] = []
    places = []
    for size in sizes:
        row = next((row for row, used in enumerate(filled) if used + size <= most), len(filled))
        if row == len(filled):
            filled.append(0)
        places.append((row, filled[row]))
        filled[row] += size
    return places, filled


def _flattened(places: list[tuple[int, int]], length: int) -> list[int]:
    return [row * length + column for row, column in places]


def _pairs(words: Sequence[int]) -> int:
    return sum(count**2 for count in words)
