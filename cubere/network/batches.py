"""From tokenised sentences to padded or packed tensors on a device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from cubere.data import Fact
from cubere.network.packing import FixedPackings, Packing, tightest

Integers = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]

PADDING = -100
"""The label that cross-entropy ignores."""

LENGTH_STEP = 16
"""Fixed shapes are padded to multiples of this, so that a few CUDA graphs cover all batches."""

_CELLS_A_PIECE = 64
"""So many cells of a table take about as much memory in training as a piece does in BERT-base."""

CPU_PIECES_AT_ONCE = 1024
"""Each group costs a pass over all the weights, and sentences of like length have little padding to save."""


class Window(NamedTuple):
    """A sentence, or a part of a very long one, as the encoder reads it. Spans count from its first word."""

    sentence: int
    offset: int
    pieces: Integers
    first_pieces: Integers
    facts: tuple[Fact, ...]
    tokens: tuple[str, ...]

    @property
    def words(self) -> int:
        """The number of words."""
        return len(self.first_pieces)


@dataclass(frozen=True)
class SentenceGroup:
    """Windows of like length that pass through the model together, and the shape that they are padded to."""

    windows: Sequence[Window]
    rows: int
    pieces: int
    words: int
    facts: int
    packing: Packing | None = None
    """If the encoder reads several windows in a row. The layers above it still have a row for each."""

    def packed(self) -> Self:
        """Return the same windows, packed as tightly as pays."""
        return replace(self, packing=tightest(*sizes_of(self.windows)))

    @cached_property
    def lengths(self) -> Integers:
        """The number of words in each row."""
        return self._counts([window.first_pieces for window in self.windows])

    def by_word(self, values: Integers) -> Integers:
        """Lay out a value for each word of the windows, in order, as (rows, words)."""
        table = np.zeros((self.rows, self.words), np.int64)
        table[np.arange(self.words) < self.lengths[:, None]] = values
        return table

    def inputs(self) -> Arrays:
        """Return what the encoder reads, and the number of words in each row."""
        first_pieces = self.by_word(np.concatenate([window.first_pieces for window in self.windows]))
        return (self._packed(self.packing) if self.packing else self._padded()) | {
            "first_pieces": first_pieces,
            "lengths": self.lengths,
        }

    def _padded(self) -> Arrays:
        rows = [window.pieces for window in self.windows]
        attended = np.arange(self.pieces) < self._counts(rows)[:, None]
        pieces = np.zeros((self.rows, self.pieces), np.int64)
        pieces[attended] = np.concatenate(rows)
        attended[:, 0] = True  # a row of padding must attend to something
        return {"pieces": pieces, "attended": attended}

    def _packed(self, packing: Packing) -> Arrays:
        """Return the rows of pieces, each piece's window and position there, and where each window starts in them all.

        Padding counts as one more window, so that it attends to itself.
        """
        sizes = self._counts([window.pieces for window in self.windows])
        shape, starts = (packing.rows, packing.length), np.array(packing.starts)
        pieces, positions, owners = np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, -1)
        places = ranges(starts, sizes)
        pieces.put(places, np.concatenate([window.pieces for window in self.windows]))
        positions.put(places, places - starts.repeat(sizes))
        owners.put(places, np.arange(self.rows).repeat(sizes))
        return {"pieces": pieces, "positions": positions, "owners": owners, "starts": starts}

    def _counts(self, rows: list[Integers]) -> Integers:
        counts = np.zeros(self.rows, np.int64)
        counts[: len(rows)] = list(map(len, rows))
        return counts


def groups(
    windows: Iterable[Window],
    *,
    budget: int,
    fixed_shapes: bool = False,
    cost: Callable[[Window, int], int] | None = None,
) -> Iterator[SentenceGroup]:
    """Sort windows by length and cut them into groups of at most `budget` pieces, padding included.

    `cost` says how many pieces a window counts for when padded to a length. Each row counts as its group's dearest.
    """
    ordered = sorted(windows, key=lambda window: len(window.pieces), reverse=True)
    start = 0
    while start < len(ordered):
        length = round_up(len(ordered[start].pieces)) if fixed_shapes else len(ordered[start].pieces)
        members, dearest = ordered[start : start + max(1, budget // length)], length
        if cost:
            so_far = list(accumulate((cost(window, length) for window in members), max))
            fitting = max(1, sum(rows * row_cost <= budget for rows, row_cost in enumerate(so_far, start=1)))
            members, dearest = members[:fitting], so_far[fitting - 1]
        facts = max(len(window.facts) for window in members) or 1
        if fixed_shapes:
            yield SentenceGroup(members, max(1, min(len(ordered), budget // dearest)), length, length, round_up(facts))
        else:
            words = max(len(window.first_pieces) for window in members)
            yield SentenceGroup(members, len(members), length, words, facts)
        start += len(members)


def packed_whole(windows: Sequence[Window], packings: FixedPackings, *, budget: int) -> SentenceGroup | None:
    """Return a batch as one packed group of a fixed shape, if it fits that, and that saves padding within `budget`."""
    ordered = sorted(windows, key=lambda window: len(window.pieces), reverse=True)
    length, facts = round_up(len(ordered[0].pieces)), round_up(max(len(window.facts) for window in ordered) or 1)
    packing = packings.pack(*sizes_of(ordered), longest=length)
    if not packing:
        return None
    pieces = packing.rows * packing.length
    if pieces >= len(ordered) * length or max(pieces, packing.pairs // _CELLS_A_PIECE) > budget:
        return None
    return SentenceGroup(ordered, len(ordered), length, length, facts, packing)


def sizes_of(windows: Sequence[Window]) -> tuple[list[int], list[int]]:
    """Return each window's number of pieces, and its number of words."""
    return [len(window.pieces) for window in windows], [window.words for window in windows]


def table_cost(length: int) -> int:
    """Return the cost of a row that has a table of its pairs of words: its pieces, or its cells if they weigh more."""
    return max(length, length**2 // _CELLS_A_PIECE)


def to_device(arrays: Arrays, device: torch.device) -> Batch:
    """Copy arrays to a device. To a GPU they go from pinned memory, so the host prepares the next ones meanwhile."""
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    if device.type == "cuda":
        return {name: tensor.pin_memory().to(device, non_blocking=True) for name, tensor in tensors.items()}
    return {name: tensor.to(device) for name, tensor in tensors.items()}


def pick(vectors: Tensor, places: Tensor) -> Tensor:
    """Select some of each row's vectors: (rows, n, width) and (rows, m) to (rows, m, width)."""
    return vectors.gather(1, places[..., None].expand(-1, -1, vectors.shape[-1]))


def ranges(starts: Integers, sizes: Integers) -> Integers:
    """Return many ranges end to end: starts (5, 0) and sizes (2, 3) give (5, 6, 0, 1, 2)."""
    numbers: Integers = np.arange(sizes.sum()) + (starts - sizes.cumsum() + sizes).repeat(sizes)
    return numbers


def round_up(count: int) -> int:
    """Return the next size that a fixed shape may have."""
    return count + -count % LENGTH_STEP
