"""A split, decomposed into two sparse matrices: entities by unary relations, and pairs by binary relations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations

import numpy as np

from cubere.nary.data import ARITY, Split, TupleEntity
from cubere.nary.paths import ShortestPaths
from cubere.nary.sparse import Integers, Matrix, Ragged, number_of
from cubere.nary.vocabulary import UNKNOWN

SLOT_PAIRS = tuple(permutations(range(ARITY), 2))


@dataclass(frozen=True)
class Facts:
    split: Split
    unary: Matrix
    binary: Matrix
    labels: Integers  # of entity_id tuple: its relation's number, or -1
    texts: Ragged  # the words of entity_id paragraph
    text_of: Integers  # for entity_id textual unary relation, its paragraph...
    positions: Ragged  # ...and the entity's positions there
    paths: Ragged  # the words of entity_id textual binary relation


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
                context = number_of(contexts, (paragraph, entity.indices))
                unary.add((number_of(entities, entity.id), known_unary + context))
            for source, target in permutations(mentioned, 2):
                path = tuple(numbers.get(word, UNKNOWN) for word in search(source.indices).to(target.indices))
                pair = number_of(pairs, (source.id, target.id))
                binary.add((pair, known_binary + number_of(paths, path or (UNKNOWN,))))

    entity_rows = [[entities[entity_id] for entity_id in ids] for ids in split.labels]
    pair_rows = [[pairs[ids[first], ids[second]] for first, second in SLOT_PAIRS] for ids in split.labels]
    labels = split.numbered_labels(relations if with_labels else ())
    for facts, rows_of_tuples in ((unary, entity_rows), (binary, pair_rows)):
        for label, rows in zip(labels, rows_of_tuples, strict=True):
            facts.update((row, label * len(rows) + part) for part, row in enumerate(rows) if label >= 0)
    return Facts(
        split=split,
        unary=Matrix(unary, of_tuples=entity_rows),
        binary=Matrix(binary, of_tuples=pair_rows),
        labels=np.array(labels, np.int64),
        texts=Ragged([numbers.get(node.label.lower(), UNKNOWN) for node in nodes] for nodes in split.paragraphs),
        text_of=np.array([paragraph for paragraph, _ in contexts], np.int64),
        positions=Ragged(indices for _, indices in contexts),
        paths=Ragged(paths),
    )


def _by_paragraph(split: Split) -> Iterable[tuple[int, list[list[TupleEntity]]]]:
    grouped: list[list[list[TupleEntity]]] = [[] for _ in split.paragraphs]
    for example in split.examples:
        grouped[example.paragraph].append(example.entities)
    return enumerate(grouped)
