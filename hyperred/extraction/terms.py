"""Facts, and how those of one head, relation and tail make statements: two terms of office are two."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hyperred.extraction.graph import Label
from hyperred_build.pipeline.terms import Slot, term_numbers
from hyperred_build.records.rows import MentionRow


class Fact(NamedTuple):
    head: MentionRow
    relation: Label
    tail: MentionRow
    qualifier: Label
    value: MentionRow
    confidence: float


def statements(facts: Iterable[Fact]) -> list[list[Fact]]:
    """Return one sentence's facts grouped by statement, in the order of their words."""
    by_triplet = defaultdict(list)
    for fact in sorted(facts, key=_place):
        by_triplet[fact.head.value, fact.relation.name, fact.tail.value].append(fact)
    by_term = defaultdict(list)
    for triplet, its_facts in by_triplet.items():
        for fact, term in zip(its_facts, term_numbers(list(map(_slot, its_facts))), strict=True):
            by_term[triplet, term].append(fact)
    return sorted(by_term.values(), key=lambda term: (term[0].tail.start, _place(term[0])))


def _slot(fact: Fact) -> Slot:
    value = fact.value
    date = value.value if value.kind == "time" else None
    return Slot(fact.qualifier.name, fact.qualifier.bound, value.start, value.stop, date, value.period)


def _place(fact: Fact) -> tuple[int, str]:
    return fact.value.start, fact.qualifier.name
