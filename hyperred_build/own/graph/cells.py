"""Dates and numbers in the cells of a user's graph, as people type them and as spreadsheets save them."""

import calendar
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from hyperred_build.english.units import CURRENCIES, ONE
from hyperred_build.mentions.amounts import find_amounts, is_unit
from hyperred_build.mentions.dates import find_dates
from hyperred_build.records.values import precision_of_time, quantity_value, time_value
from hyperred_build.wikimedia.wikidata.entities import Value, wikibase_time

ANY_UNIT = "any"
"""The unit of a bare number in a cell. The sentence may write it with whichever it has."""

_ZONE = r"(?:[A-Z]{1,5}|[+-]\d\d?(?::?\d\d){0,2}|\[?[A-Z][a-z]+/[\w/+-]+]?)"  # UTC, +00, +05:30, Europe/Paris
_TIME_OF_DAY = re.compile(
    rf"(?:[Tt]|,? |,? at )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?i: ?(?:[ap]m|z|utc))?(?: ?{_ZONE}){{0,2}}$"
    r"|(?<=\d{4}-\d\d-\d\d)(?:Z|[+-]\d\d:\d\d)$"
)
_WIKIBASE = re.compile(r"(?P<time>[+-]?\d{1,16}-\d\d-\d\dT[\d:]{8}Z)/(?P<precision>\d\d?)(?:/J)?")
_YEAR_AND_TWO_DIGITS = re.compile(r"(\d{4})([-/–])(\d\d)")
_WEEKDAY = re.compile(r"^(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? ", re.IGNORECASE)
_NORMALISED = re.compile(r"-?\d\d[\dX]X")
_YEAR_FIRST = re.compile(r"([+-]?\d{4})(?:-(\d\d)|/(0\d)|([-/.])(\d\d?)\4(\d\d?))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_MONTH_AND_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/](\d{4})")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SHORT_YEAR = re.compile(rf"\d\d?[- ]{_MONTH}[- ]\d\d|{_MONTH}-\d\d|\d\d?-{_MONTH}", re.IGNORECASE)
_FIGURE = re.compile(r"\d(?:[\d.,'’ ]{0,60}\d)?|[.,]\d{1,60}")
_WHOLE = re.compile(r"[1-9]\d{0,2}(?:\D\d\d\d?)*\D\d{3}|\d*")  # grouped by thousands or lakhs, or not at all
_IN_BRACKETS = re.compile(r"\((?![12]\d{3}\))([^()+-]+)\)")  # how a spreadsheet saves a negative amount, and no year
_EXPONENT = re.compile(r"[eE][+-]?\d\d?")
_CURRENCY_ORDER = {currency.id: index for index, currency in enumerate(CURRENCIES)}
_LONGEST = 80


class Unclear(ValueError):
    """A cell cannot be read, or can be read in two ways. The message says why, and what to do."""


@dataclass(frozen=True)
class Notation:
    date_order: str | None = None
    decimal_mark: str | None = None  # None where a file may come from either kind of country

    def read(self, cell: str) -> Value | None:
        """Return the date or the number that a cell is, if any. A bare year is a number here."""
        if len(cell) > _LONGEST or not any(map(str.isdigit, cell)):
            return None
        date = self._date(cell)
        return time(date) if date else self._amount(cell.replace("\N{MINUS SIGN}", "-"))

    def _date(self, cell: str) -> str | None:
        if found := _WIKIBASE.fullmatch(cell):
            value = wikibase_time(found["time"], float(found["precision"]), "")
            if isinstance(value, str):
                raise Unclear(f"the date {cell!r} is vaguer than a century, or too remote. Leave it out")
            return value[1]
        text = _WEEKDAY.sub("", _TIME_OF_DAY.sub("", cell))
        if _NORMALISED.fullmatch(text):
            return text
        if found := _YEAR_FIRST.fullmatch(text):
            month, day = int(found[2] or found[3] or found[5]), int(found[6] or 0)
            return None if month > 12 and not day else _checked(cell, int(found[1]), month, day)  # a season: 2019-20
        if found := _MONTH_AND_YEAR.fullmatch(text):
            return time_value(int(found[2]), int(found[1]))
        found = _YEAR_LAST.fullmatch(text)
        if _SHORT_YEAR.fullmatch(text) or (found and len(found[4]) == 2):
            raise Unclear(f"the date {cell!r} does not say its century. Write the year in full, as in 2020-04-03")
        if found:
            return self._day_and_month(cell, int(found[1]), int(found[3]), int(found[4]))
        worded = re.sub(_MONTH + "[a-z]*", lambda month: month[0].title(), text, flags=re.IGNORECASE)
        worded = re.sub(r"(?<=\d)\.? ?[-/ ](?=[A-Z])|(?<=[a-z])[-/](?=\d)", " ", worded)
        whole = [date.value for date in find_dates(worded)[0] if (date.start, date.stop) == (0, len(worded))]
        return whole[0] if whole and not text.isdigit() else None

    def _day_and_month(self, cell: str, first: int, second: int, year: int) -> str:
        if not self.date_order and first != second and 0 < min(first, second) <= max(first, second) <= 12:
            one, other = (f"{day} {calendar.month_name[month]}" for day, month in ((first, second), (second, first)))
            raise Unclear(
                f"the date {cell!r} is ambiguous: it may be {one} or {other}. "
                f"Write it as {time_value(year, second, first)} or {time_value(year, first, second)}, "
                "or add --date-order day-first or --date-order month-first"
            )
        is_day_first = self.date_order == "day-first" if self.date_order else second <= 12
        return _checked(cell, year, *((second, first) if is_day_first else (first, second)))

    def _amount(self, cell: str) -> Value | None:
        negative = _IN_BRACKETS.fullmatch(cell)
        if negative:
            cell = f"-{negative[1]}"
        figure = _FIGURE.search(cell)
        if not figure:
            return None
        before, after = cell[: figure.start()], cell[figure.end() :]
        sign = -1 if "-" in (before[:1], before[-1:]) else 1
        before = before.strip("+-")
        is_bare = not before and (not after or _EXPONENT.fullmatch(after))
        if not (is_bare or _measured(before, "7", after)):  # before an ambiguous figure can stop the build
            return None
        number = self._number(figure[0])
        if not number:
            return None
        if is_bare:
            return "quantity", quantity_value(sign * Decimal(number + after)), None, None, ANY_UNIT
        measured = _measured(before, number, after)
        return measured and ("quantity", quantity_value(sign * measured[0]), None, None, measured[1])

    def _number(self, figure: str) -> str | None:
        readings = _readings(figure)
        if len(set(readings.values())) > 1 and not self.decimal_mark:
            raise Unclear(
                f"the number {figure!r} is ambiguous in a file with semicolons or decimal commas: it may be "
                f"{readings['point']} or {readings['comma']}. Add --decimal-mark point or --decimal-mark comma"
            )
        return readings.get(self.decimal_mark or "") or next(iter(readings.values()), None)


def time(value: str) -> Value:
    return "time", value, precision_of_time(value), None, None


def month_or_season(cell: str) -> Literal["month", "season", "month or season"] | None:
    """Return what a cell such as "2011-05", "2019-20" or "2011-12" can be."""
    found = _YEAR_AND_TWO_DIGITS.fullmatch(cell)
    if not found:
        return None
    is_month = found[2] != "–" and 1 <= int(found[3]) <= 12
    if (int(found[1]) + 1) % 100 == int(found[3]):
        return "month or season" if is_month else "season"
    return "month" if is_month else None


def decimal_mark_of(number: str) -> str | None:
    """Return the only decimal mark with which a cell can be read: "comma" for "1.240,50", and None for "1.240"."""
    figure = _FIGURE.search(number)
    readings = _readings(figure[0]) if figure else {}
    return next(iter(readings)) if len(readings) == 1 else None


def _readings(figure: str) -> dict[str, str]:
    """Return the figure's value under each decimal mark that it allows."""
    readings = {}
    for name, mark in (("point", "."), ("comma", ",")):
        whole, has_mark, fraction = figure.partition(mark)
        if _WHOLE.fullmatch(whole) and (fraction.isdecimal() or not has_mark):
            readings[name] = (re.sub(r"\D", "", whole) or "0") + (f".{fraction}" if has_mark else "")
    return readings


def _checked(cell: str, year: int, month: int, day: int) -> str:
    if month > 12 or (month and day > calendar.monthrange(2000, month)[1]):
        raise Unclear(f"{cell!r} is no day of the calendar. Write it as year, month and day, as in 2020-04-03")
    return time_value(year, month, day)


def _measured(before: str, number: str, after: str) -> tuple[Decimal, str] | None:
    """Read "$5 million" or "12 km" as a sentence's tagger would, if the cell holds nothing else."""
    text = f"{before}{number}{after}"
    for amount in find_amounts(text):
        sign, unit = text[: amount.start].strip(), text[amount.stop :].strip()
        if amount.role == "ordinal" or not _is_all(sign, unit, amount.units):
            break
        units = sorted(amount.units, key=lambda unit: (unit == ONE, _CURRENCY_ORDER.get(unit, 0)))
        return Decimal(amount.value), units[0] if units else ANY_UNIT
    return None


def _is_all(sign: str, unit: str, units: tuple[str, ...]) -> bool:
    return not (sign or unit) or (bool(units) and all(is_unit(word) for word in (sign, unit) if word))
