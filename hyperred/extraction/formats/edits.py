"""Which statements QuickStatements can add to Wikidata without repeating or spoiling one that is there.

A line either creates a statement, or adds qualifiers to the last one with its tail. It cannot address another, and the
tool takes a value at another precision or rounding for a further value.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hyperred.extraction.formats.statements import Record
from hyperred_build.engine.errors import Skip
from hyperred_build.records.values import is_fiscal, without_period
from hyperred_build.records.vocabulary import END_TIME, START_TIME

_POINT_IN_TIME = "P585"


class Edit(NamedTuple):
    statement: Record  # a row of `sql/extract/edits.sql`
    is_new: bool  # or it completes the graph's only statement with that tail
    qualifiers: list[Record]  # those that the graph lacks


class _DateBounds(NamedTuple):
    """The bounds of a date of any precision, as year, month and day."""

    first: tuple[int, ...]
    last: tuple[int, ...]


class _Period(NamedTuple):
    start: _DateBounds | None
    end: _DateBounds | None


def precedence(statement: Record) -> tuple[object, ...]:
    """Return a key that puts first the statement to keep where two clash.

    One that completes a statement leads, since a new term would put that statement out of reach for good. Then come the
    fullest, the most precise, one with a source, and the surest.
    """
    qualifiers = statement["qualifiers"]
    precision = sum(len(without_period(date["value"]).rstrip("X")) for date in qualifiers if date["kind"] == "time")
    return not _unclear(statement), -len(qualifiers), -precision, not statement["url"], -statement["confidence"]


def edit_for(statement: Record, earlier: Sequence[Edit]) -> Edit:
    """Return the edit that adds what the graph lacks, given the others of this head and relation, or raise Skip."""
    if statement["known"] == "yes":
        raise Skip("the graph has it")
    if not (statement["known"] and statement["is_head_read"]):
        raise Skip("cannot tell whether the graph has it")
    if statement["is_partly_read"]:
        raise Skip("the graph has it as deprecated, or with a qualifier that was not read")
    edit = _completion(statement) if _unclear(statement) else Edit(statement, True, statement["qualifiers"])
    tail = statement["tail"]
    for other in earlier:
        is_same_tail = all(tail[field] == other.statement["tail"][field] for field in ("id", "name"))
        if (is_same_tail or tail["kind"] != "item") and not _are_apart(statement, other.statement):
            raise Skip("another line may be the same statement")
        if is_same_tail and not (edit.is_new and other.is_new):
            raise Skip("another line completes a statement with that tail")  # and, run again, would reach this one
    return edit


def _unclear(statement: Record) -> list[Record]:
    """Return the graph's statements that no date tells from this one."""
    return [rival for rival in statement["rivals"] if not _are_apart(statement, rival)]


def _completion(statement: Record) -> Edit:
    if sum(rival["is_like_tail"] for rival in statement["rivals"]) > 1:
        raise Skip("the graph has several statements with that tail")
    held, *others = _unclear(statement)
    if others or not held["is_like_tail"] or "other" in held["outcomes"]:
        raise Skip("the graph has another value")
    # The tool matches a date by its very spelling, which the build does not keep: a year may be stored as 1 January.
    if not held["is_exact_tail"] or statement["tail"]["kind"] == "time":
        raise Skip("the graph may write its tail otherwise")
    outcomes = list(zip(statement["qualifiers"], held["outcomes"], strict=True))
    shared = [qualifier for qualifier, outcome in outcomes if outcome == "same"]
    missing = [qualifier for qualifier, outcome in outcomes if outcome == "absent"]
    are_both_dated = _has_date(statement["qualifiers"]) and _has_date(held["qualifiers"])
    is_same_term = _has_date(shared) if are_both_dated else shared or not held["qualifiers"]
    completed = _period([*held["qualifiers"], *missing])
    if not is_same_term or _is_before(completed.end, completed.start):
        raise Skip("the graph's statement may be another term")
    if _has_date(held["qualifiers"]):  # a point in time would only repeat its start or its end
        missing = [qualifier for qualifier in missing if qualifier["id"] != _POINT_IN_TIME]
    if not missing:
        raise Skip("the graph has it")
    if statement["is_partly_read"] is None:
        raise Skip("build the folder again, to rule out a deprecated statement with that tail")
    return Edit(statement, False, missing)


def _has_date(qualifiers: Sequence[Record]) -> bool:
    return any(qualifier["kind"] == "time" for qualifier in qualifiers)


def _are_apart(one: Record, other: Record) -> bool:
    """Tell whether the dates of two statements show them to be two terms, or two occasions."""
    first, second = _period(one["qualifiers"]), _period(other["qualifiers"])
    return _precedes(first, second) or _precedes(second, first)


def _precedes(first: _Period, second: _Period) -> bool:
    """A term may begin in the year that the last one ends, if both reach beyond that year."""
    if not (first.end and second.start) or _is_before(second.start, first.end):
        return False
    reach_beyond = _is_before(first.start, second.start) and (not second.end or _is_before(first.end, second.end))
    return _is_before(first.end, second.start) or reach_beyond


def _is_before(one: _DateBounds | None, other: _DateBounds | None) -> bool:
    return bool(one and other and one.last < other.first)


def _period(qualifiers: Sequence[Record]) -> _Period:
    """A point in time counts as its whole year, since a prize is announced on one day and given on another."""
    starts, ends = [], []
    for qualifier in qualifiers:
        if qualifier["kind"] != "time":
            continue
        date = _date(qualifier["value"])
        if qualifier["id"] == _POINT_IN_TIME:
            date = _DateBounds(date.first[:1], (date.last[0], 99))
        if qualifier["id"] in (START_TIME, _POINT_IN_TIME):
            starts.append(date)
        if qualifier["id"] in (END_TIME, _POINT_IN_TIME):
            ends.append(date)
    return _Period(min(starts, default=None), max(ends, default=None))


def _date(value: str) -> _DateBounds:
    """Return a time's bounds. A quarter or a half has its year's, and a fiscal year may reach into either neighbour."""
    year, *month_and_day = without_period(value).removeprefix("-").split("-")
    if is_fiscal(value):
        return _DateBounds((int(year) - 1,), (int(year) + 1, 99))
    sign = -1 if value.startswith("-") else 1
    first, last = sorted(sign * int(year.replace("X", digit)) for digit in "09")
    return _DateBounds((first, *map(int, month_and_day)), (last, *map(int, month_and_day), 99))
