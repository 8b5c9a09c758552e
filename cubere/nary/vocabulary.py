"""The words that get a vector of their own, and their GloVe vectors. Needs no torch."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cubere.errors import CubeREError
from cubere.nary.data import Split

UNKNOWN = 0
ENTITY = 1  # only among the baselines' lemmas
_FEWEST_USES = 6
_FEWEST_PARAGRAPHS = 3
"""A rarer word is mostly a name, by which a model would learn its training tuples by heart."""

Vectors = Mapping[str, NDArray[np.float32]]


def count_words(splits: Iterable[Split]) -> Counter[str]:
    """Count the paragraphs that have each word, lemma and arc label."""
    counts: Counter[str] = Counter()
    for split in splits:
        for nodes in split.paragraphs:
            words = {word.lower() for node in nodes for word in (node.label, node.lemma)}
            counts.update(words | {arc.label for node in nodes for arc in node.arcs})
    return counts


def choose_words(train: Split, pretrained: Iterable[str] = ()) -> list[str]:
    common = {word for word, count in count_words([train]).items() if count >= _FEWEST_PARAGRAPHS}
    return ["<unknown>", *sorted(common.union(pretrained))]


def choose_lemmas(train: Split) -> list[str]:
    counts = Counter(node.lemma.lower() for nodes in train.paragraphs for node in nodes)
    return ["<unknown>", "<entity>", *sorted(lemma for lemma, count in counts.items() if count >= _FEWEST_USES)]


def choose_arcs(train: Split) -> list[str]:
    return ["<unknown>", *sorted({arc.label for nodes in train.paragraphs for node in nodes for arc in node.arcs})]


def read_glove(path: Path, wanted: Collection[str]) -> Vectors:
    """Read the wanted words from a text file that has a word and its numbers on each line."""
    vectors: dict[str, NDArray[np.float32]] = {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line in file:
                parts = line.split(maxsplit=1)
                if len(parts) < 2:
                    continue
                word, numbers = parts
                # The large GloVe files have a few words with spaces, such as ". . ." and "at name@domain.com".
                if word in wanted and word not in vectors and _is_number(numbers.split(maxsplit=1)[0]):
                    vectors[word] = np.array(numbers.split(), np.float32)
    except ValueError as error:
        raise CubeREError(f"{path} is not a GloVe text file in UTF-8: {error}") from None
    if not vectors:
        raise CubeREError(f"{path} has a vector for no word of the data. Each line is a word and its numbers")
    sizes = sorted({len(vector) for vector in vectors.values()})
    if len(sizes) > 1:
        raise CubeREError(f"{path} mixes vectors of {sizes[0]} and of {sizes[-1]} numbers")
    return vectors


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
