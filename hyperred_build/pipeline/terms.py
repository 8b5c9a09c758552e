"""Pairing the qualifiers of one head, relation and tail in a sentence into terms: two terms of office are two.

A build's alignment and extraction both use this. Only the build knows which of the graph's statements a value is of.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_YEAR = re.compile(r"-?\d+")


class Slot(NamedTuple):
    """A qualifier, with the words for its value."""

    qualifier: str
    bound: str | None  # "start" or "end", if the qualifier gives that of a period
    start: int  # in tokens
    stop: int
    date: str | None  # normalised, if the value is one
    period: int | None  # the first token of the range of which the date is one end
    is_misfit: bool = False  # it is worded as a birth, a death or the other end of a period
    statements: Sequence[str] = ("",)  # those that it may be of, the likeliest first


def term_numbers(slots: Sequence[Slot]) -> list[int]:
    """Return the term of each slot. Terms count from 1, in the order of their words."""
    terms = _periods([slot for slot in slots if slot.bound])
    for slot in sorted((slot for slot in slots if not slot.bound), key=lambda slot: (not slot.date, _place(slot))):
        open_terms = [term for term in terms if _may_join(slot, term)]
        if open_terms:
            min(open_terms, key=lambda term: _distance(slot, term)).append(slot)
        else:
            terms.append([slot])
    terms.sort(key=lambda term: (min(slot.start for slot in term), _place(term[0])))
    numbers = {id(slot): number for number, term in enumerate(terms, start=1) for slot in term}
    return [numbers[id(slot)] for slot in slots]


def _periods(bounds: Sequence[Slot]) -> list[list[Slot]]:
    """Return the starts and ends in the order of time, each end with the start before it if it closes that."""

    def first_year(slot: Slot) -> int:
        in_its_range = [other for other in bounds if slot.period is not None and other.period == slot.period]
        return min(map(_year, in_its_range or [slot]))

    periods: list[list[Slot]] = []
    for slot in sorted(bounds, key=lambda slot: (slot.is_misfit, first_year(slot), _place(slot))):
        if periods and _closes(slot, periods[-1][-1]):
            periods[-1].append(slot)
        else:
            periods.append([slot])
    return periods


def _closes(end: Slot, start: Slot) -> bool:
    """Return whether the two are one range, or are in none and share a statement."""
    if (start.bound, end.bound) != ("start", "end") or end.is_misfit or start.period != end.period:
        return False
    return end.period is not None or _share_a_statement(start, end)


def _may_join(slot: Slot, term: Sequence[Slot]) -> bool:
    """Return whether a term is of the slot's statement. It has room for one date a qualifier: a prize has one year."""
    if slot.date and _has_qualifier(term, slot.qualifier):
        return False
    if term[0].bound:
        return any(other.bound and not other.is_misfit and _share_a_statement(slot, other) for other in term)
    return slot.statements[0] == term[0].statements[0]


def _distance(slot: Slot, term: Sequence[Slot]) -> tuple[int, bool, int]:
    """Return how far a term's dates are. In "A in 1950 and B in 1960", the one that lacks B's qualifier is nearer."""
    gaps = [max(other.start - slot.stop, slot.start - other.stop) for other in term if other.date or other.bound]
    return min(gaps, default=0), _has_qualifier(term, slot.qualifier), term[0].start


def _has_qualifier(term: Sequence[Slot], qualifier: str) -> bool:
    return any(slot.qualifier == qualifier for slot in term)


def _share_a_statement(one: Slot, other: Slot) -> bool:
    return not set(one.statements).isdisjoint(other.statements)


def _year(slot: Slot) -> int:
    digits = _YEAR.match((slot.date or "").replace("X", "0"))
    return int(digits[0]) if digits else 0


def _place(slot: Slot) -> tuple[int, int, str]:
    return slot.start, slot.stop, slot.qualifier
