"""Micro precision, recall and F1 over sets of facts (the paper's section 4.1). Needs no torch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NotRequired, TypedDict, TypeVar, cast

from cubere.data import Fact, Sentence
from cubere.errors import CubeREError
from cubere.scoring.matching import MATCHES, WordedAnswer, cases
from cubere.scoring.tallies import Tally

S = TypeVar("S", bound=Sentence)

_AS_GOOD = 0.01


class Score(TypedDict):
    """Three shares from 0 to 1, and the counts behind them."""

    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int


class Scores(TypedDict):
    """Scores of whole facts, of their triplets (table 4), and of whole facts by label and category (figure 4)."""

    fact: Score
    triplet: Score
    by_category: dict[str, Score]
    by_relation: dict[str, Score]
    by_qualifier: dict[str, Score]
    intervals: NotRequired[dict[str, Any]]
    """The fields above again, with the two ends of a 95% interval in place of each share."""


def score(
    predicted: Iterable[Sentence | WordedAnswer],
    gold: Iterable[Sentence],
    *,
    match: str = "spans",
    intervals: bool = False,
) -> Scores:
    """Score predictions. Sentences are matched by their tokens, so their order and repeats change nothing."""
    if match not in MATCHES:
        raise CubeREError(f"the match must be one of {', '.join(MATCHES)}")
    tally = Tally(cases(predicted, gold), MATCHES[match])
    scores = tally.scores()
    if intervals:
        scores["intervals"] = tally.intervals()
    return cast(Scores, scores)


def score_found(found: Sequence[Iterable[Fact]], gold: Sequence[Sentence], *, intervals: bool = False) -> Scores:
    """Score the facts found in each gold sentence."""
    predicted = (Sentence(sentence.tokens, tuple(facts)) for sentence, facts in zip(gold, found, strict=True))
    return score(predicted, gold, intervals=intervals)


def at_least(found: Sequence[Mapping[Fact, float]], threshold: float) -> list[dict[Fact, float]]:
    """Keep each sentence's facts whose confidence reaches the threshold."""
    return [{fact: confidence for fact, confidence in facts.items() if confidence >= threshold} for facts in found]


def best_threshold(found: Sequence[Mapping[Fact, float]], gold: Sequence[Sentence], usual: float) -> float:
    """Return the threshold that is nearest to the usual one, among those whose fact F1 is about the best.

    F1 is flat at its top, where a few hundred sentences would choose by noise.
    """
    f1 = {step / 20: score_found(at_least(found, step / 20), gold)["fact"]["f1"] for step in range(1, 20)}
    good = [threshold for threshold in f1 if f1[threshold] >= max(f1.values()) - _AS_GOOD]
    return min(good, key=lambda threshold: abs(threshold - usual))


def one_label_per_cell(sentence: S) -> S:
    """Keep the last relation of each pair and the last qualifier of each triple, as the paper's gold did."""
    relations = {(fact.head, fact.tail): fact.relation for fact in sentence.facts}
    last = {fact.spans: fact for fact in sentence.facts}
    facts = (fact._replace(relation=relations[fact.head, fact.tail]) for fact in last.values())
    return replace(sentence, facts=tuple(facts), entries=())
