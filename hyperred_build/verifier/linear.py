"""The quick verifier: a logistic regression for each reason, and the product of their answers.

A fact is stated only if no reason holds. So a clear "did not win" is not outvoted by a date in the right place, as it
would be in a single sum, and the lowest answer is the reason to give.
"""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path

from hyperred_build.verifier.facts import AlignedFact, Assessment, Reason, Verifier
from hyperred_build.verifier.features import Features, features

WEIGHTS = Path(__file__).with_name("weights.tsv")

PRESUMPTION = 3.0
"""The log odds against a reason before any evidence."""

Weights = dict[Reason, dict[str, float]]
"""For each reason, each feature's weight. A negative one speaks for the reason, and so against the fact."""


@dataclass(frozen=True)
class QuickVerifier(Verifier):
    taught: Weights | None = None  # a folder's own weights, in place of the shipped ones

    def verify(self, facts: Sequence[AlignedFact]) -> Iterator[Assessment]:
        weights = shipped_weights() if self.taught is None else self.taught
        for fact in facts:
            yield Assessment(0.0, Reason.VAGUE) if is_too_vague(fact) else weigh(features(fact), weights)


def weigh(evidence: Features, weights: Weights) -> Assessment:
    odds = {}
    for reason, found in evidence.items():
        odds[reason] = PRESUMPTION + math.fsum(map(weights.get(reason, {}).get, found, repeat(0.0)))
    score = math.prod((1 + math.tanh(log_odds / 2)) / 2 for log_odds in odds.values())
    return Assessment(round(score, 4), min(odds, key=odds.__getitem__))


@cache
def shipped_weights() -> Weights:
    return read_weights(WEIGHTS)


def is_too_vague(fact: AlignedFact) -> bool:
    """Return whether the value, or a plain fact's tail, is a century or a decade, which states no day in it."""
    part = fact.value or fact.tail
    date = part.mention
    return date.kind == "time" and date.value.endswith("X") and date.value != part.value


def read_weights(path: Path) -> Weights:
    """Read lines of a weight and a feature, each under the line that names its reason."""
    weights: Weights = {}
    with path.open(encoding="utf-8", newline="") as file:
        for first, second in csv.reader(file, delimiter="\t"):
            if first == "reason":
                section = weights[Reason(second)] = {}
            else:
                section[second] = float(first)
    return weights


def write_weights(weights: Weights, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        for reason, section in weights.items():
            writer.writerow(["reason", reason])
            writer.writerows(
                (f"{weight:+.2f}", feature) for weight, feature in sorted(zip(section.values(), section, strict=True))
            )
