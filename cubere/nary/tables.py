"""A comparison as the supplement's tables, in Markdown. Needs no torch."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cubere.console import spread, table
from cubere.nary.data import Split
from cubere.nary.scoring import Figures, Ranking, RankingScores, average_precision

_SHUFFLES = 200
_RESAMPLES = 1000
_MARKS = {"**": 0.01, "*": 0.15}
_LEGEND = (
    "Cells are means over the seeds, with their deviations. The best model of a column is **bold** if it beats every"
    " other at p ≤ 0.01, and *italic* at p ≤ 0.15, in a two-sided paired bootstrap over test tuples and seeds."
)


def main_table(test: Split, models: Mapping[str, Sequence[Ranking]]) -> str:
    """Return table 3 or 6, given each model's ranking with each seed, below two rankings that need no training."""
    rng, tuples = np.random.default_rng(0), len(test.labels)
    shuffles = [dict.fromkeys(test.relations, rng.random(tuples)) for _ in range(_SHUFFLES)]
    untrained: dict[str, Sequence[Ranking]] = {
        "random": shuffles,
        "mention distance": [dict.fromkeys(test.relations, nearness(test))],
    }
    whole = np.ones((1, tuples), np.int32)
    rows = []
    for name, runs in untrained.items():
        means = _figures(test, runs, whole)[0].mean(0)
        rows.append([name, *(f"{mean:.3f}" for mean in means)])
    figures = [_figures(test, runs, whole)[0] for runs in models.values()]
    cells = [[spread(column, digits=3) for column in by_seed.T.tolist()] for by_seed in figures]
    if len(models) > 1:
        winners = np.argmax([by_seed.mean(0) for by_seed in figures], 0)
        for column, (winner, p) in enumerate(zip(winners, p_values(test, models, winners), strict=True)):
            mark = next((mark for mark, most in _MARKS.items() if p <= most), "")
            cells[winner][column] = f"{mark}{cells[winner][column]}{mark}"
    rows += ([name, *row] for name, row in zip(models, cells, strict=True))
    body = table([["Ranking", *test.relations, "average", "weighted"], *rows], markdown=True)
    return f"Tables 3 and 6: average precision on test\n\n{body}\n\n{_LEGEND}"


def ablation_table(variants: Mapping[str, Sequence[RankingScores]]) -> str:
    """Return table 7, given each variant's scores with each seed."""
    rows = []
    for name, runs in variants.items():
        by_seed = []
        for run in runs:
            precisions = [relation["average_precision"] for relation in run["by_relation"].values()]
            by_seed.append([*precisions, run["average"], run["weighted"]])
        rows.append([name, *(spread(column, digits=3) for column in zip(*by_seed, strict=True))])
    body = table([["Losses", *runs[0]["by_relation"], "average", "weighted"], *rows], markdown=True)
    return f"Table 7: the lower-arity model's average precision on dev, with K = 20 unless said\n\n{body}"


def nearness(split: Split) -> list[float]:
    """Score each tuple by the shortest stretch of text that has a token of each of its entities."""
    scores = dict.fromkeys(split.labels, -math.inf)
    for example in split.examples:
        choices = product(*(entity.indices for entity in example.entities))
        stretch = min(max(tokens) - min(tokens) for tokens in choices)
        scores[example.ids] = max(scores[example.ids], -stretch)
    return list(scores.values())


def p_values(test: Split, models: Mapping[str, Sequence[Ranking]], winners: NDArray[np.intp]) -> Figures:
    """Return for each column the greatest p of its winner against another model.

    A resample draws as many tuples of each label as test has, the same for all models, and each model's seeds.
    """
    rng, labels = np.random.default_rng(0), np.array([*test.labels.values()])
    counts = np.zeros((_RESAMPLES, len(labels)), np.int32)
    for label in np.unique(labels):
        size = int((labels == label).sum())
        counts[:, labels == label] = rng.multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    means = []
    for runs in models.values():
        seeds = rng.integers(len(runs), size=(_RESAMPLES, len(runs), 1))
        means.append(np.take_along_axis(_figures(test, runs, counts), seeds, 1).mean(1))
    resampled = np.array(means)  # [models, resamples, columns]
    caught_up = (resampled >= np.take_along_axis(resampled, winners[None, None], 0)).mean(1)
    caught_up[winners, np.arange(len(winners))] = 0
    return np.asarray(np.minimum(2 * caught_up.max(0), 1))


def _figures(test: Split, runs: Sequence[Ranking], counts: NDArray[np.int32]) -> Figures:
    """Return [samples, runs, columns], where a sample has each tuple as often as its `counts` say."""
    labels = np.array([*test.labels.values()])
    is_positive = {relation: labels == relation for relation in test.relations}
    equal_scores = np.zeros(len(labels))
    by_run = [
        [average_precision(positives, run.get(name, equal_scores), counts) for name, positives in is_positive.items()]
        for run in runs
    ]
    precisions = np.moveaxis(np.array(by_run), -1, 0)
    weighted = np.average(precisions, -1, [positives.sum() for positives in is_positive.values()])
    return np.dstack([precisions, precisions.mean(-1), weighted])
