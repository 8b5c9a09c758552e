"""Ragged lists and sparse matrices, from which a batch is gathered without a loop. Needs no torch."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Key = TypeVar("Key", bound=Hashable)


class Ragged:
    """Lists of numbers, of different lengths, that can be gathered without a loop."""

    def __init__(self, lists: Iterable[Sequence[int]]) -> None:
        lists = list(lists)
        self.lengths = np.array([len(numbers) for numbers in lists], np.int64)
        self._starts = self.lengths.cumsum() - self.lengths
        self._values = np.fromiter(chain.from_iterable(lists), np.int64)

    def flat(self, chosen: Integers) -> Integers:
        """Return the chosen lists, end to end."""
        lengths = self.lengths[chosen]
        shifts = self._starts[chosen] - (lengths.cumsum() - lengths)
        return cast(Integers, self._values[np.arange(lengths.sum()) + shifts.repeat(lengths)])

    def padded(self, chosen: Integers) -> tuple[Integers, Integers]:
        """Return the chosen lists, each filled up with its last number, and their lengths."""
        lengths = self.lengths[chosen]
        places = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        return self._values[self._starts[chosen, None] + places], lengths


class Matrix:
    """Which relations (columns) were observed with which entities, pairs or tuples (rows). Known ones come first."""

    def __init__(self, facts: Iterable[tuple[int, int]], *, of_tuples: Sequence[Sequence[int]]) -> None:
        self.of_tuples = np.array(of_tuples, np.int64)  # [tuples, parts]: what each tuple is made of
        self.rows, self.columns = np.array(sorted(facts), np.int64).T
        self.height, self.width = int(self.rows.max()) + 1, int(self.columns.max()) + 1
        self._keys = self.rows * self.width + self.columns
        self._counts = np.bincount(self.rows)
        self._starts = self._counts.cumsum() - self._counts

    def has(self, rows: Integers, columns: Integers) -> NDArray[np.bool_]:
        observed, _ = self._find(rows, columns)
        return observed

    def sample(self, rows: Integers, queries: Integers | None, rng: np.random.Generator) -> Integers:
        """Return two different columns of each row, or its only one twice. A query is left out unless it is alone."""
        counts, starts = self._counts[rows], self._starts[rows]
        skipped = starts + counts
        if queries is not None:
            observed, places = self._find(rows, queries)
            left_out = observed & (counts > 1)
            counts, skipped = counts - left_out, np.where(left_out, places, skipped)
        first = rng.integers(counts)
        second = (first + 1 + rng.integers(np.maximum(counts - 1, 1))) % counts
        places = starts[..., None] + np.stack([first, second], axis=-1)
        return cast(Integers, self.columns[places + (places >= skipped[..., None])])

    def _find(self, rows: Integers, columns: Integers) -> tuple[NDArray[np.bool_], Integers]:
        """Return whether each fact was observed, and if so its place among the facts."""
        keys = rows * self.width + columns
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return self._keys[places] == keys, places


def number_of(numbered: dict[Key, int], key: Key) -> int:
    """Return a key's number, which for a new key is the next."""
    return numbered.setdefault(key, len(numbered))


def in_chunks(numbers: Integers, size: int) -> list[Integers]:
    return np.split(numbers, range(size, len(numbers), size))
