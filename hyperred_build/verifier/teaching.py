"""Refitting a verifier to people's verdicts, and measuring what that gains."""

import hashlib
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hyperred_build.verifier.facts import AlignedFact
from hyperred_build.verifier.features import features
from hyperred_build.verifier.fitting import LinearExample, fit
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.linear import Weights, shipped_weights, weigh
from hyperred_build.verifier.reader import last_layer
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Verdict, shipped_layer

FOLDS = 5
_SUREST = 1e-3


class Judged(NamedTuple):
    fact: AlignedFact
    verdict: Verdict
    document: str

    @property
    def is_stated(self) -> bool:
        return self.verdict == "correct"


Learner = Callable[[Sequence[Judged], Sequence[Judged]], list[float]]
"""Learns from the first facts, starting from the shipped weights, and returns its scores of the second."""


class Measures(NamedTuple):
    facts: int
    precision: float | None
    recall: float | None  # of the stated facts, those kept
    f1: float
    log_loss: float


def linear_weights(taught: Sequence[Judged]) -> Weights:
    examples = [LinearExample(features(judged.fact), judged.is_stated, judged.document) for judged in taught]
    return fit(examples, shipped_weights()) if examples else shipped_weights()


def linear_learner(taught: Sequence[Judged], asked: Sequence[Judged]) -> list[float]:
    weights = linear_weights(taught)
    return [weigh(features(judged.fact), weights).score for judged in asked]


def reader_learner(verifier: LearnedVerifier, facts: Sequence[Judged]) -> Learner:
    """Return a learner for any of these facts, each of which is read only once."""
    claims = [claim_of(judged.fact) for judged in facts]
    encodings = dict(zip((judged.fact.fact_id for judged in facts), verifier.encode(claims), strict=True))

    def learner(taught: Sequence[Judged], asked: Sequence[Judged]) -> list[float]:
        layer = shipped_layer()
        if taught:
            examples = [last_layer.Example(claim_of(judged.fact), judged.verdict) for judged in taught]
            layer = layer.taught([encodings[judged.fact.fact_id] for judged in taught], examples)
        return [layer.assess(encodings[judged.fact.fact_id], is_plain=not judged.fact.value).score for judged in asked]

    return learner


def cross_validated(facts: Sequence[Judged], learner: Learner) -> list[float]:
    """Return each fact's score from weights that were refitted without its document."""
    documents = sorted({judged.document for judged in facts}, key=lambda name: hashlib.sha256(name.encode()).digest())
    fold_of = {document: place % FOLDS for place, document in enumerate(documents)}
    scores = []
    for fold in range(FOLDS):
        taught = [judged for judged in facts if fold_of[judged.document] != fold]
        asked = [judged for judged in facts if fold_of[judged.document] == fold]
        scores.append(iter(learner(taught, asked)))
    return [next(scores[fold_of[judged.document]]) for judged in facts]


def measure(facts: Sequence[Judged], scores: Sequence[float], threshold: float) -> Measures:
    scored = list(zip(facts, scores, strict=True))
    stated = sum(judged.is_stated for judged in facts)
    kept = sum(score >= threshold for score in scores)
    right = sum(judged.is_stated and score >= threshold for judged, score in scored)
    likelihoods = [score if judged.is_stated else 1 - score for judged, score in scored]
    return Measures(
        len(facts),
        precision=right / kept if kept else None,
        recall=right / stated if stated else None,
        f1=2 * right / (kept + stated) if kept + stated else 1.0,
        log_loss=-sum(math.log(max(likelihood, _SUREST)) for likelihood in likelihoods) / len(facts),
    )
