"""Average precision, and files of predictions. Needs no torch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from cubere.data import read_lines
from cubere.errors import CubeREError
from cubere.nary.data import NO_RELATION, Ids

Figures = NDArray[np.float64]
Ranking = Mapping[str, ArrayLike]
"""Each relation's score of each tuple."""


class RelationScore(TypedDict):
    average_precision: float
    positives: int


class RankingScores(TypedDict):
    by_relation: dict[str, RelationScore]
    average: float
    weighted: float


class TuplePrediction(msgspec.Struct, kw_only=True):
    """A line that `cubere nary predict` writes."""

    entities: Ids
    mentions: list[str] = []
    scores: dict[str, float]  # by relation


def average_precision(is_positive: NDArray[np.bool_], scores: ArrayLike, counts: NDArray[np.int32]) -> Figures:
    """Return the mean, over the positives, of the precision among all that score at least as high.

    There is a result for each row of `counts` [samples, tuples], which says how often a sample has each tuple.
    """
    negated = -np.asarray(scores)
    order = np.argsort(negated)
    positives = order[is_positive[order]]

    def at_least_as_high(ranked: NDArray[np.intp]) -> NDArray[np.int64]:
        """Return [samples, positives]: how many of the ranked tuples score at least as high as each positive."""
        last = np.searchsorted(negated[ranked], negated[positives], "right") - 1
        return np.asarray(counts[:, ranked].cumsum(1)[:, last])

    precisions = at_least_as_high(positives) / np.maximum(at_least_as_high(order), 1)
    return np.asarray(np.average(precisions, axis=1, weights=counts[:, positives]))


def score(labels: Sequence[str], scores: Ranking) -> RankingScores | None:
    """Rank all tuples for each relation that has a positive, or return None if none has.

    A relation without scores ranks all tuples alike, and so does not drop out of the means.
    """
    by_relation: dict[str, RelationScore] = {}
    once = np.ones((1, len(labels)), np.int32)
    for relation in sorted(set(labels) - {NO_RELATION}):
        is_positive = np.asarray(labels) == relation
        (precision,) = average_precision(is_positive, scores.get(relation, once[0]), once)
        by_relation[relation] = RelationScore(average_precision=float(precision), positives=int(is_positive.sum()))
    if not by_relation:
        return None
    precisions = [figures["average_precision"] for figures in by_relation.values()]
    weighted = np.average(precisions, weights=[figures["positives"] for figures in by_relation.values()])
    return RankingScores(by_relation=by_relation, average=float(np.mean(precisions)), weighted=float(weighted))


def score_file(path: Path, gold: Mapping[Ids, str]) -> RankingScores | None:
    """Score a file of predictions, which must have every gold tuple and no other."""
    lines = read_lines(path, msgspec.json.Decoder(TuplePrediction).decode)
    predicted = {line.entities: line.scores for _, line in lines}
    different = predicted.keys() ^ gold.keys()
    if different:
        raise CubeREError(
            f"{path} and the gold file differ in {len(different):,} tuples, such as {', '.join(min(different))}"
        )
    relations = set().union(*predicted.values())
    scores = {relation: [predicted[ids].get(relation, -np.inf) for ids in gold] for relation in relations}
    return score(list(gold.values()), scores)
