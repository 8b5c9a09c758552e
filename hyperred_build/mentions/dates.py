"""Dates, and ranges and lists of dates in which one borrows from another. Quarters and the like are in `periods.py`."""

import calendar
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import cast

from hyperred_build.english.rules import pattern
from hyperred_build.mentions.amounts import DOSE_AFTER
from hyperred_build.mentions.numbers import ORDINAL_WORD, read_number
from hyperred_build.mentions.periods import find_periods
from hyperred_build.records.documents import Mention, Role
from hyperred_build.records.values import century_value, decade_value, period_value, time_value

_MONTHS = "January February March April May June July August September October November December".split()
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, start=1)}
_MONTH = rf"(?:(?:{'|'.join(_MONTHS)})\b|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?(?=\s\d))"
_WHOLE = r"\b(?![.,:]\d{1,3}\b|%)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_DAY_IN_WORDS = rf"(?:(?:twenty|thirty)[\s-])?{ORDINAL_WORD}"
_ERA = r"(?:\s?(?:BCE?|CE|AD)\b|\s[BA]\.\s?[CD]\.(?:E\.)?)"
_YEAR = rf"(?:(?:AD|A\.D\.)\s\d{{1,4}}{_WHOLE}|\d{{1,4}}{_ERA}|(?!0)(?:[12]\d{{3}}|\d{{3}}){_WHOLE})"
_DURATION = r"\d{3}\s(?:years|months|weeks|days)\b|\d{3,4}(?:\syears\s(?:ago|old)|-year)\b"
_OTHER_STYLE = r"\s[\[(](?:[ON]\.?\s?S\.?|(?:Old|New) Style)[:,]?\s[^])]{1,30}[])]"
# Spares most words a trial of every form.
_OPENING_IN_WORDS = r"[efnst][a-z-]{4,21}+(?:(?<=century)|\scentury|\s(?:[a-z]{3,7}\s){0,2}of\s[JFMASOND])"
_DATE = re.compile(
    rf"""\b(?=[\dJFMASOND]|{_OPENING_IN_WORDS})(?<![$£€¥₹])(?<!\d[.,:])(?:
        (?P<iso>\d{{4}}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))\b
      | (?P<century>[1-9]\d?(?:st|nd|rd|th)|(?:twenty-)?{ORDINAL_WORD})[\s-][Cc]entury{_ERA}?
      | (?P<decade>\d{{2,3}}0)'?s\b
      | (?: (?P<day>{_DAY}|{_DAY_IN_WORDS}(?=\s(?:day|of)\s))(?:(?:\s[Dd]ay)?\sof)?\s(?P<month>{_MONTH})
          | (?P<month_first>{_MONTH})(?:\s(?:the\s)?(?P<day_second>{_DAY}){_WHOLE})?
        )
        (?:,?{_OTHER_STYLE})?
        (?:(?:,\s?|\sof\s|\s)(?P<year>{_YEAR})(?:{_OTHER_STYLE})?)?
      | (?!{_DURATION})(?P<year_alone>{_YEAR})
    )""",
    re.VERBOSE,
)
_DASH = r"\s?[-–—−]\s?"
_RANGE = re.compile(rf"{_DASH}|,?\s(?:to|until|till|through)\s")
# "from 1990 until his death in 1999"
_LONG_RANGE = re.compile(
    r",?\s(?:up\s)?(?:to|until|till|through)\s(?:the\s|(?:[^\s\d,;]{1,20}\s){1,7}(?:in|on|of)\s(?:the\s)?)?"
    r"(?:(?:early|late|mid|about|c\.)[\s-])?"
)
_ONE_YEAR_AFTER = re.compile(r"\s(?:[A-Z][\w.]{0,20}\s){0,4}(?:season|campaign|(?:academic|school|tax) year)")
_ONE_YEAR_BEFORE = re.compile(r"\b(?:academic(?: year)?|season)\s?$")
_LIST = re.compile(r",\s|,?\s(?:and|or)\s")
_YEAR_ENDED = re.compile(r"\byears?\s(?:that\s)?end(?:ed|ing)\s(?:on\s)?$", re.IGNORECASE)
_BALANCE_DAY = re.compile(r"\b(?:end(?:ed|ing)|as\s(?:of|at))\s$", re.IGNORECASE)
_PAIR = re.compile(rf"{_RANGE.pattern}|\s(?:and|or)\s|/")
_NUMBER_BEFORE = re.compile(rf"\b(?<!\d[.,])(?P<written>(?P<number>\d\d?)(?:st|nd|rd|th)?)(?:{_PAIR.pattern})$")
_SHORT_YEAR_AFTER = re.compile(rf"(?:{_DASH}|/|\s(?:to|until)\s(?=\d\d[.,;)]))(\d\d?){_WHOLE}")
_DAY_AND_YEAR_AFTER = re.compile(rf"(?:{_PAIR.pattern})((?P<day>{_DAY}),?\s(?P<year>{_YEAR}))")
_CUE = re.compile(
    r"\b(?:(?P<start>from|since|between|(?:beginning|starting) (?:in|on))|(?P<end>until|till|through)"
    r"|(?P<life>(?:born|died)(?: in| on)?|[bd]\.)) (?:c\. |about |the |early |late )*$",
    re.IGNORECASE,
)


@dataclass
class _WrittenDate:
    start: int
    stop: int
    year: int = 0
    month: int = 0
    day: int = 0
    era: str = ""  # a decade or a century
    part: str = ""  # a quarter or a half, as "Q1" or "H2"
    is_fiscal: bool = False
    ends_fiscal_year: bool = False  # as in "the year ended June 30, 2019"
    role: Role | None = None
    period: int | None = None  # where its range starts


def find_dates(text: str, life_span: Container[int] = ()) -> tuple[list[Mention], list[tuple[int, int]]]:
    """Return a sentence's dates, and the spans whose numbers cannot be quantities.

    A bare year can be either. Dates that begin in `life_span` are those of a birth and a death.
    """
    dates = list(_with_short_ends(text, _written_dates(text)))
    for date in dates:
        date.role = "life" if date.start in life_span else _cued_role(text, date)
    for first, second in reversed(list(pairwise(dates))):
        if _PAIR.fullmatch(text, first.stop, second.start):
            _borrow(first, second)
            if first.role == "life":
                second.role = "life"
    _mark_ranges(text, dates)
    for first, second in pairwise(dates):
        _continue_list(text, first, second)
    mentions = [
        Mention(date.start, date.stop, "time", value, "pattern", date.role, period=date.period)
        for date in dates
        for value in _values(text, date)
    ]
    bare_years = {date.start for date in dates if not date.role and text[date.start : date.stop] == str(date.year)}
    return mentions, [(date.start, date.stop) for date in dates if date.start not in bare_years]


def _written_dates(text: str) -> list[_WrittenDate]:
    """Return the periods, and the dates outside them, in order."""
    periods = [
        _WrittenDate(period.start, period.stop, period.year, part=period.part, is_fiscal=period.is_fiscal)
        for period in find_periods(text)
    ]
    in_periods = {offset for period in periods for offset in range(period.start, period.stop)}
    dates = []
    for match in _DATE.finditer(text):
        if match.start() in in_periods or (match["year_alone"] and _is_another_number(text, match)):
            continue
        date = _read(match)
        # A year that ends in January or February is as often named for the one before.
        if date.day and date.month > 2:
            date.ends_fiscal_year = _follows(_YEAR_ENDED, text, date.start)
        dates.append(date)
        # "June 2019 Q2" is a month, with no period that takes its year.
        periods = [period for period in periods if not date.start < period.start < date.stop]
    return sorted(periods + dates, key=lambda date: date.start)


def _follows(wording: re.Pattern[str], text: str, position: int) -> bool:
    """Tell whether a pattern that ends in `$` matches just before a position."""
    return bool(wording.search(text, max(0, position - 20), position))


def _is_another_number(text: str, year: re.Match[str]) -> bool:
    """Tell whether what looks like a year is none: "Suite 2010", "at 2015 Harbour Road", "2000 mg"."""
    if _follows(pattern("before_a_reference_number"), text, year.start()) or DOSE_AFTER.match(text, year.end()):
        return True
    is_before_a_street = pattern("after_a_house_number").match(text, year.end())
    return bool(is_before_a_street) and not _follows(pattern("before_a_year"), text, year.start())


def _continue_list(text: str, first: _WrittenDate, second: _WrittenDate) -> None:
    """Complete a bare year from the date before it: "December 31, 2018, 2019 and 2020", "fiscal 2019 and 2018".

    Of days, only one on which accounts close recurs: "elected on May 3, 1990 and 1994" names no second day.
    """
    if not first.year or second.month or second.part or second.is_fiscal or second.year < 1000:
        return
    is_one_range = first.period is not None and first.period == second.period
    if is_one_range and first.is_fiscal:
        second.is_fiscal = True
    if first.role or not _LIST.fullmatch(text, first.stop, second.start):
        return
    if first.part or first.is_fiscal:
        second.part, second.is_fiscal = first.part, first.is_fiscal
    elif first.day:
        is_month_end = first.day == _days_in_month(first.year, first.month)
        is_quarter_end = is_month_end and first.month % 3 == 0
        was_completed = text[first.start : first.stop].isdigit()
        if is_quarter_end or was_completed or _follows(_BALANCE_DAY, text, first.start):
            last_day = _days_in_month(second.year, first.month)
            second.month, second.day = first.month, last_day if is_month_end else min(first.day, last_day)
            second.ends_fiscal_year = first.ends_fiscal_year


def _days_in_month(year: int, month: int) -> int:
    _, days = calendar.monthrange(year, month)
    return days


def _cued_role(text: str, date: _WrittenDate) -> Role | None:
    """Return the role that the words just before a date give it, as "since" does."""
    cue = _CUE.search(text[max(0, date.start - 30) : date.start])
    return cast(Role, cue.lastgroup) if cue else None


def _mark_ranges(text: str, dates: list[_WrittenDate]) -> None:
    """Give the two ends of each range their roles. A season is one end: "from 2003–04 to 2007–08"."""
    ends: list[list[_WrittenDate]] = []
    for before, date, after in zip([None, *dates], dates, [*dates[1:], None], strict=False):
        earlier = ends[-2][-1] if len(ends) > 1 else None
        if before and len(ends[-1]) == 1 and _is_one_season(text, before, date, earlier, after):
            date.role = before.role
            ends[-1].append(date)
        else:
            ends.append([date])
    for first, second in pairwise(ends):
        if first[0].role != "life" and first[0].period is None and _is_range(text, first, second[0]):
            for date in first:
                date.role, date.period = "start", first[0].start
            for date in second:
                date.role, date.period = "end", first[0].start


def _is_one_season(
    text: str, first: _WrittenDate, second: _WrittenDate, earlier: _WrittenDate | None, after: _WrittenDate | None
) -> bool:
    """Tell the two years of a season or a school year from a range. Only the words around them can."""
    if first.month or second.month or second.year != first.year + 1 or second.start - first.stop != 1:
        return False
    return bool(
        _ONE_YEAR_AFTER.match(text, second.stop)
        or _ONE_YEAR_BEFORE.search(text, max(0, first.start - 16), first.start)
        or (after and _RANGE.fullmatch(text, second.stop, after.start))
        or (earlier and _RANGE.fullmatch(text, earlier.stop, first.start))
    )


def _is_range(text: str, first: list[_WrittenDate], second: _WrittenDate) -> bool:
    joint = text[first[-1].stop : second.start].removeprefix(" season")
    if text[max(0, first[0].start - 12) : first[0].start].lower().endswith(("between ", "between the ")):
        return bool(_PAIR.fullmatch(joint.removesuffix("the ")))
    return bool(_RANGE.fullmatch(joint) or (first[0].role == "start" and _LONG_RANGE.fullmatch(joint)))


def _values(text: str, date: _WrittenDate) -> Iterator[str]:
    """Yield a date's value. "15 May [O.S. 3 May] 1845" has one in each calendar, as Wikidata may hold either."""
    if date.era:
        yield date.era
    elif date.part or date.is_fiscal:
        yield period_value(date.year, date.part, is_fiscal=date.is_fiscal)
    elif date.year:
        yield time_value(date.year, date.month, date.day)
        if date.ends_fiscal_year:
            yield period_value(date.year, is_fiscal=True)
        bracket = re.search(_OTHER_STYLE, text[date.start : date.stop]) if date.day else None
        written = _DATE.search(bracket[0]) if bracket else None
        if written:
            other = _read(written)
            # The calendars are days apart, so only December and January can lie in different years.
            year = date.year
            if (other.month, date.month) == (12, 1):
                year -= 1
            elif (other.month, date.month) == (1, 12):
                year += 1
            yield time_value(other.year or year, other.month, other.day)


def _read(match: re.Match[str]) -> _WrittenDate:
    date = _WrittenDate(*match.span())
    if match["iso"]:
        date.year, date.month, date.day = map(int, match["iso"].split("-"))
    elif match["century"]:
        century = int(read_number(match["century"]))
        date.era = century_value(-century if "B" in match[0] else century)
    elif match["decade"]:
        date.era = decade_value(int(match["decade"]))
    else:
        date.year = _number(match["year"] or match["year_alone"])
        date.month = _MONTH_NUMBERS.get((match["month"] or match["month_first"] or "")[:3], 0)
        day = match["day"] or match["day_second"]
        date.day = int(read_number(day)) if day else 0
    return date


def _number(written: str | None) -> int:
    """Return the number in "3rd" or "AD 79", a negative one for "44 BC", and 0 if there is none."""
    digits = re.search(r"\d+", written or "")
    if not written or not digits:
        return 0
    return -int(digits[0]) if "B" in written else int(digits[0])


def _with_short_ends(text: str, dates: list[_WrittenDate]) -> Iterator[_WrittenDate]:
    """Add the ends of ranges that are no dates by themselves: "3–9 May", "May 3–9, 1970", "1985–86", "49–44 BC"."""
    reached = 0
    for date, following in zip_longest(dates, dates[1:]):
        if date.start < reached:
            continue
        first_end = _short_first_end(text, date, reached)
        if first_end:
            yield first_end
        yield date
        reached = date.stop
        second_end = _short_second_end(text, date, following)
        if second_end:
            yield second_end
            reached = second_end.stop


def _short_first_end(text: str, date: _WrittenDate, earliest: int) -> _WrittenDate | None:
    """Return the "3" of "3–9 May", or the "49" of "49–44 BC"."""
    if not text[date.start].isdigit():
        return None
    before = _NUMBER_BEFORE.search(text, max(earliest, date.start - 14), date.start)
    if not before:
        return None
    start, stop, number = before.start(), before.end("written"), int(before["number"])
    if 0 < number < date.day:
        return _WrittenDate(start, stop, date.year, date.month, number)
    ends_in_an_era = not text[date.stop - 1].isdigit()
    if date.year and not date.month and ends_in_an_era:
        return _WrittenDate(start, stop, number)
    return None


def _short_second_end(text: str, date: _WrittenDate, following: _WrittenDate | None) -> _WrittenDate | None:
    """Return the "9, 1970" of "May 3–9, 1970", or the "86" of "1985–86"."""
    if date.day and not date.year:
        after = _DAY_AND_YEAR_AFTER.match(text, date.stop)
        if after:
            return _WrittenDate(after.start(1), after.end(1), _number(after["year"]), date.month, _number(after["day"]))
    if date.year < 1000 or date.month:
        return None
    after = _SHORT_YEAR_AFTER.match(text, date.stop)
    if not after or (following and following.start == after.start(1)):
        return None
    cycle = 10 ** len(after[1])  # the digits count the years of a decade, or of a century
    years_later = (int(after[1]) - date.year) % cycle
    is_in_same_cycle = date.year % cycle + years_later < cycle
    if years_later > 0 and (is_in_same_cycle or years_later < 20):
        return _WrittenDate(after.start(1), after.end(1), date.year + years_later)
    return None


def _borrow(first: _WrittenDate, second: _WrittenDate) -> None:
    """Complete "3 May to 9 June 1970", and "384–322 BC"."""
    if first.month and second.month and not first.year:
        first.year = second.year
        if second.year and first.month > second.month:
            first.year -= 1
    elif second.year < 0 and first.year > -second.year:
        first.year = -first.year
