"""Facts, and how those of one head, relation and tail make statements: two terms of office are two."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hyperred.extraction.graph import Label
from hyperred_build.records.rows import MentionRow


class Fact(NamedTuple):
    head: MentionRow
    relation: Label
    tail: MentionRow
    qualifier: Label
    value: MentionRow
    confidence: float


def statements(facts: Iterable[Fact]) -> list[list[Fact]]:
    """Group one sentence's facts, in the order of their words."""
    by_triplet = defaultdict(list)
    for fact in facts:
        by_triplet[fact.head.value, fact.relation.name, fact.tail.value].append(fact)
    grouped = [sorted(term, key=_place) for listed in by_triplet.values() for term in _terms(listed)]
    return sorted(grouped, key=lambda term: (term[0].tail.start, _place(term[0])))


def _terms(facts: Sequence[Fact]) -> list[list[Fact]]:
    """Periods come first. Another date joins the nearest that lacks its like, and any other value the nearest."""
    terms = _periods(fact for fact in facts if fact.qualifier.bound)
    dates = [fact for fact in facts if not fact.qualifier.bound and fact.value.kind == "time"]
    for fact in sorted(dates, key=_place):
        _join(fact, [term for term in terms if all(other.qualifier != fact.qualifier for other in term)], terms)
    for fact in sorted((fact for fact in facts if not fact.qualifier.bound and fact not in dates), key=_place):
        _join(fact, terms, terms)
    return terms


def _periods(facts: Iterable[Fact]) -> list[list[Fact]]:
    """In the order of time, an end joins the start before it if they are one range, or are both in none."""
    periods: list[list[Fact]] = []
    for fact in sorted(facts, key=lambda fact: (_year(fact), _place(fact))):
        last = periods[-1][-1] if periods else fact
        if (last.qualifier.bound, fact.qualifier.bound) == ("start", "end") and last.value.period == fact.value.period:
            periods[-1].append(fact)
        else:
            periods.append([fact])
    return periods


def _join(fact: Fact, open_to_it: Sequence[list[Fact]], terms: list[list[Fact]]) -> None:
    def distance(term: list[Fact]) -> tuple[int, bool]:
        """Of two terms that are as near, as in "A in 1950 and B in 1960", one that lacks this qualifier is nearer."""
        dates = [other.value for other in term if other.value.kind == "time"]
        gaps = (max(date.start - fact.value.stop, fact.value.start - date.stop) for date in dates)
        return min(gaps, default=0), any(other.qualifier == fact.qualifier for other in term)

    if open_to_it:
        min(open_to_it, key=distance).append(fact)
    else:
        terms.append([fact])


def _year(fact: Fact) -> int:
    return int(re.split(r"(?<=.)-", fact.value.value)[0].replace("X", "0")) if fact.value.kind == "time" else 0


def _place(fact: Fact) -> tuple[int, str]:
    return fact.value.start, fact.qualifier.name
