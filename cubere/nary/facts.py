"""A split, decomposed into two sparse matrices: entities by unary relations, and pairs by binary relations."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, permutations
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from cubere.nary.data import ARITY, Entity, Split
from cubere.nary.paths import ShortestPaths
from cubere.nary.vocabulary import UNKNOWN

Integers = NDArray[np.int64]
Key = TypeVar("Key", bound=Hashable)

SLOT_PAIRS = tuple(permutations(range(ARITY), 2))


class Ragged:
    """Lists of numbers, of different lengths, that can be gathered without a loop."""

    def __init__(self, lists: Iterable[Sequence[int]]) -> None:
        lists = list(lists)
        self.lengths = np.array([len(each) for each in lists], np.int64)
        self._starts = self.lengths.cumsum() - self.lengths
        self._values = np.fromiter(chain.from_iterable(lists), np.int64)

    def padded(self, chosen: Integers) -> tuple[Integers, Integers]:
        """Return the chosen lists, each filled up with its last number, and their lengths."""
        lengths = self.lengths[chosen]
        places = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        return self._values[self._starts[chosen, None] + places], lengths


class Matrix:
    """Which relations (columns) were observed with which entities or pairs (rows). Known relations come first."""

    def __init__(self, facts: Iterable[tuple[int, int]], *, of_tuples: Sequence[Sequence[int]]) -> None:
        self.of_tuples = np.array(of_tuples, np.int64)  # [tuples, parts]: the rows that each tuple decomposes into
        self.rows, self.columns = np.array(sorted(facts), np.int64).T
        self.height, self.width = int(self.rows.max()) + 1, int(self.columns.max()) + 1
        self._keys = self.rows * self.width + self.columns
        self._counts = np.bincount(self.rows)
        self._starts = self._counts.cumsum() - self._counts

    def find(self, rows: Integers, columns: Integers) -> tuple[NDArray[np.bool_], Integers]:
        """Return whether each fact was observed, and if so its place among the facts."""
        keys = rows * self.width + columns
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return self._keys[places] == keys, places

    def sample(self, rows: Integers, queries: Integers | None, random: np.random.Generator) -> Integers:
        """Return two different columns of each row, or its only one twice. A query is left out unless it is alone."""
        counts, starts = self._counts[rows], self._starts[rows]
        skipped = starts + counts
        if queries is not None:
            observed, places = self.find(rows, queries)
            left_out = observed & (counts > 1)
            counts, skipped = counts - left_out, np.where(left_out, places, skipped)
        first = random.integers(counts)
        second = (first + 1 + random.integers(np.maximum(counts - 1, 1))) % counts
        places = starts[..., None] + np.stack([first, second], axis=-1)
        return cast(Integers, self.columns[places + (places >= skipped[..., None])])


@dataclass(frozen=True)
class Facts:
    unary: Matrix
    binary: Matrix
    labels: Integers  # of each tuple: its relation's number, or -1
    texts: Ragged  # the words of each paragraph
    text_of: Integers  # for each textual unary relation, its paragraph...
    positions: Ragged  # ...and the entity's positions there
    paths: Ragged  # the words of each textual binary relation


def decompose(split: Split, words: Sequence[str], relations: Sequence[str], *, with_labels: bool) -> Facts:
    """Turn examples into facts of lower arity. Only training may have `with_labels`, which adds the known facts."""
    numbers = {word: number for number, word in enumerate(words)}
    known_unary, known_binary = len(relations) * ARITY, len(relations) * len(SLOT_PAIRS)
    entities: dict[str, int] = {}
    pairs: dict[tuple[str, str], int] = {}
    contexts: dict[tuple[int, tuple[int, ...]], int] = {}
    paths: dict[tuple[int, ...], int] = {}
    unary, binary = set(), set()

    for paragraph, examples in _by_paragraph(split):
        search = cache(partial(ShortestPaths, split.paragraphs[paragraph]))
        for mentioned in examples:
            for entity in mentioned:
                unary.add((_number(entities, entity.id), known_unary + _number(contexts, (paragraph, entity.indices))))
            for source, target in permutations(mentioned, 2):
                path = tuple(numbers.get(word, UNKNOWN) for word in search(source.indices).to(target.indices))
                binary.add((_number(pairs, (source.id, target.id)), known_binary + _number(paths, path or (UNKNOWN,))))

    entity_rows = [[entities[each] for each in ids] for ids in split.labels]
    pair_rows = [[pairs[ids[first], ids[second]] for first, second in SLOT_PAIRS] for ids in split.labels]
    labels = [relations.index(label) if with_labels and label in relations else -1 for label in split.labels.values()]
    for facts, rows_of_tuples in ((unary, entity_rows), (binary, pair_rows)):
        for label, rows in zip(labels, rows_of_tuples, strict=True):
            facts.update((row, label * len(rows) + part) for part, row in enumerate(rows) if label >= 0)
    return Facts(
        unary=Matrix(unary, of_tuples=entity_rows),
        binary=Matrix(binary, of_tuples=pair_rows),
        labels=np.array(labels, np.int64),
        texts=Ragged([numbers.get(node.label.lower(), UNKNOWN) for node in nodes] for nodes in split.paragraphs),
        text_of=np.array([paragraph for paragraph, _ in contexts], np.int64),
        positions=Ragged(indices for _, indices in contexts),
        paths=Ragged(paths),
    )


def _by_paragraph(split: Split) -> Iterable[tuple[int, list[list[Entity]]]]:
    grouped: list[list[list[Entity]]] = [[] for _ in split.paragraphs]
    for example in split.examples:
        grouped[example.paragraph].append(example.entities)
    return enumerate(grouped)


def _number(numbered: dict[Key, int], key: Key) -> int:
    return numbered.setdefault(key, len(numbered))
