"""Facts, and how those of one head, relation and tail make statements: two terms of office are two."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hyperred.extraction.graph import GraphLabel
from hyperred.extraction.rows import Prediction
from hyperred_build.pipeline.terms import Slot, term_numbers
from hyperred_build.records.rows import MentionRow


class ResolvedFact(NamedTuple):
    head: MentionRow
    relation: GraphLabel
    tail: MentionRow
    qualifier: GraphLabel
    value: MentionRow
    prediction: Prediction

    @property
    def triplet(self) -> tuple[str, str, str]:
        return self.head.value, self.relation.name, self.tail.value


class PlainFact(NamedTuple):
    head: MentionRow
    relation: GraphLabel
    tail: MentionRow
    prediction: Prediction

    @property
    def triplet(self) -> tuple[str, str, str]:
        return self.head.value, self.relation.name, self.tail.value


AnyFact = ResolvedFact | PlainFact


def statements(facts: Sequence[AnyFact]) -> list[Sequence[AnyFact]]:
    """Return one sentence's facts grouped by statement, in the order of their words."""
    by_triplet = defaultdict(list)
    for fact in sorted((fact for fact in facts if isinstance(fact, ResolvedFact)), key=_place):
        by_triplet[fact.triplet].append(fact)
    by_term = defaultdict(list)
    for triplet, its_facts in by_triplet.items():
        for fact, term in zip(its_facts, term_numbers(list(map(_slot, its_facts))), strict=True):
            by_term[triplet, term].append(fact)
    terms: list[Sequence[AnyFact]] = [[fact] for fact in facts if isinstance(fact, PlainFact)]
    terms += sorted(by_term.values(), key=lambda term: _place(term[0]))
    return sorted(terms, key=lambda term: term[0].tail.start)


def _slot(fact: ResolvedFact) -> Slot:
    value = fact.value
    date = value.value if value.kind == "time" else None
    return Slot(fact.qualifier.name, fact.qualifier.bound, value.start, value.stop, date, value.period)


def _place(fact: ResolvedFact) -> tuple[int, str]:
    return fact.value.start, fact.qualifier.name
