"""Fitting weights to labelled facts: the linear model's, and those of the reader's last layer."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from hyperred_build.verifier.facts import Reason
from hyperred_build.verifier.features import REASONS, Features
from hyperred_build.verifier.linear import PRESUMPTION, Weights

Vector = NDArray[np.float64]

PENALTY = 2.0
LEAST_GROUPS = 3
"""A feature must occur in this many groups, so that no weight remembers one article."""
LEAST_WEIGHT = 0.08
_STEPS = 150


class LinearExample(NamedTuple):
    features: Features
    stated: bool
    group: str | None  # its article, or None if it was written to teach its every feature
    importance: float = 1.0
    suspects: Collection[Reason] = tuple(REASONS)  # if it is not stated, the reasons of which one holds


def fit(examples: Sequence[LinearExample], start: Weights | None = None, penalty: float = PENALTY) -> Weights:
    """Return the likeliest weights, under a Gaussian prior around `start`, or else around zero."""
    prior = {(reason, name): weight for reason, section in (start or {}).items() for name, weight in section.items()}
    columns = sorted(prior.keys() | _common_features(examples))
    found = likeliest_weights(
        _matrix(examples, columns),
        stated=np.array([example.stated for example in examples]),
        counted=np.array([[_counts(example, reason) for reason in REASONS] for example in examples]),
        centre=np.array([prior.get(column, 0.0) for column in columns]),
        penalty=penalty,
        importance=np.array([example.importance for example in examples]),
        bias=PRESUMPTION,
    )
    fitted: Weights = {reason: {} for reason in REASONS}
    for (reason, name), weight in zip(columns, found.tolist(), strict=True):
        if abs(weight) >= LEAST_WEIGHT:
            fitted[reason][name] = round(weight, 2)
    return fitted


def likeliest_weights(
    matrix: sparse.csr_array,
    *,
    stated: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    centre: Vector,
    penalty: float,
    importance: Vector | float = 1.0,
    bias: float = 0.0,
) -> Vector:
    """Return the weights of a product of logistic regressions, one for each reason, under a Gaussian prior.

    The matrix has a row for each example and reason. `counted`, (examples, reasons), says which take part.
    """

    def loss(weights: Vector) -> tuple[float, Vector]:
        odds = bias + (matrix @ weights).reshape(counted.shape)
        log_score = np.minimum((special.log_expit(odds) * counted).sum(axis=1), -1e-12)
        log_likelihood = np.where(stated, log_score, np.log(-np.expm1(log_score)))
        slope = np.where(stated, 1.0, np.exp(log_score) / np.expm1(log_score))
        gradient = matrix.T @ ((importance * slope)[:, None] * special.expit(-odds) * counted).ravel()
        shift = weights - centre
        return penalty * shift @ shift / 2 - (importance * log_likelihood).sum(), penalty * shift - gradient

    found: Vector = optimize.minimize(loss, centre, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    return found


def _counts(example: LinearExample, reason: Reason) -> bool:
    return reason in example.features and (example.stated or reason in example.suspects)


def _common_features(examples: Sequence[LinearExample]) -> set[tuple[Reason, str]]:
    common = set()
    for reason in REASONS:
        by_group: dict[str | None, set[str]] = {}
        for example in examples:
            by_group.setdefault(example.group, set()).update(example.features.get(reason, ()))
        common |= {(reason, name) for name in by_group.pop(None, ())}
        groups = Counter(name for names in by_group.values() for name in names)
        common |= {(reason, name) for name, count in groups.items() if count >= LEAST_GROUPS}
    return common


def _matrix(examples: Sequence[LinearExample], columns: Sequence[tuple[Reason, str]]) -> sparse.csr_array:
    """Return a row for each example and reason, and a column for each feature."""
    places: dict[Reason, dict[str, int]] = {reason: {} for reason in REASONS}
    for place, (reason, name) in enumerate(columns):
        places[reason][name] = place
    indices: list[int] = []
    ends = [0]
    for example in examples:
        for reason, known in places.items():
            if _counts(example, reason):
                indices += sorted(known[name] for name in example.features[reason] if name in known)
            ends.append(len(indices))
    return sparse.csr_array((np.ones(len(indices)), indices, ends), shape=(len(ends) - 1, len(columns)))
