"""Dates, and ranges of dates in which one end borrows from the other."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from hyperred_build.mentions.article import Mention, Role
from hyperred_build.mentions.numbers import ORDINAL_WORD, read_number
from hyperred_build.values import century_value, decade_value, time_value

_MONTHS = "January February March April May June July August September October November December".split()
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, start=1)}
_MONTH = rf"(?:(?:{'|'.join(_MONTHS)})\b|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?(?=\s\d))"
_WHOLE = r"\b(?![.,:]\d{1,3}\b|%)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_ERA = r"(?:\s?(?:BCE?|CE|AD)\b|\s[BA]\.\s?[CD]\.(?:E\.)?)"
_YEAR = rf"(?:(?:AD|A\.D\.)\s\d{{1,4}}{_WHOLE}|\d{{1,4}}{_ERA}|(?!0)(?:[12]\d{{3}}|\d{{3}}){_WHOLE})"
_DATE = re.compile(
    rf"""\b(?=[\dJFMASOND]|[a-z-]{{5,14}}[\s-]century)(?<![$£€])(?<!\d[.,:])(?:
        (?P<iso>\d{{4}}-(?:0[1-9]|1[0-2])-[0-3]\d)\b
      | (?P<century>[1-9]\d?(?:st|nd|rd|th)|(?:twenty-)?{ORDINAL_WORD})[\s-][Cc]entury{_ERA}?
      | (?P<decade>\d{{2,3}}0)'?s\b
      | (?: (?P<day>{_DAY})(?:\sof)?\s(?P<month>{_MONTH})
          | (?P<month_first>{_MONTH})(?:\s(?:the\s)?(?P<day_second>{_DAY}){_WHOLE})?
        )
        (?:\s[\[(]O\.\s?S\.[^])]{{1,30}}[])])?
        (?:(?:,\s?|\sof\s|\s)(?P<year>{_YEAR}))?
      | (?P<year_alone>{_YEAR})
    )""",
    re.VERBOSE,
)
_DASH = r"\s?[-–—−]\s?"
_RANGE = re.compile(rf"{_DASH}|,?\s(?:to|until|till|through)\s")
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
class _Date:
    start: int
    stop: int
    year: int = 0
    month: int = 0
    day: int = 0
    period: str = ""  # a decade or a century
    role: Role | None = None


def find_dates(text: str, life_span: Container[int] = ()) -> tuple[list[Mention], list[tuple[int, int]]]:
    """Return a sentence's dates, and the spans whose numbers cannot be quantities.

    A bare year can be either. Dates that begin in `life_span` are those of a birth and a death.
    """
    dates = list(_with_short_ends(text, [_read(match) for match in _DATE.finditer(text)]))
    for date in dates:
        cue = _CUE.search(text[max(0, date.start - 30) : date.start])
        date.role = "life" if date.start in life_span else cue and cue.lastgroup  # type: ignore[assignment]
    for first, second in reversed(list(pairwise(dates))):
        if joint := _PAIR.fullmatch(text, first.stop, second.start):
            _borrow(first, second)
            between = text[max(0, first.start - 8) : first.start].lower() == "between "
            if first.role == "life":
                second.role = "life"
            elif between or (_RANGE.fullmatch(joint[0]) and not text.startswith(" season", second.stop)):
                first.role, second.role = "start", "end"
    mentions = [
        Mention(date.start, date.stop, "time", value, "pattern", date.role)
        for date in dates
        if (value := date.period or (date.year and time_value(date.year, date.month, date.day)))
    ]
    bare_years = {date.start for date in dates if not date.role and text[date.start : date.stop] == str(date.year)}
    return mentions, [(date.start, date.stop) for date in dates if date.start not in bare_years]


def _read(match: re.Match[str]) -> _Date:
    date = _Date(*match.span())
    if match["iso"]:
        date.year, date.month, date.day = map(int, match["iso"].split("-"))
    elif match["century"]:
        date.period = century_value(int(read_number(match["century"])) * (-1 if "B" in match[0] else 1))
    elif match["decade"]:
        date.period = decade_value(int(match["decade"]))
    else:
        date.year = _number(match["year"] or match["year_alone"])
        date.month = _MONTH_NUMBERS.get((match["month"] or match["month_first"] or "")[:3], 0)
        date.day = _number(match["day"] or match["day_second"])
    return date


def _number(written: str | None) -> int:
    digits = re.search(r"\d+", written or "")
    return int(digits[0]) * (-1 if "B" in digits.string else 1) if digits else 0


def _with_short_ends(text: str, dates: list[_Date]) -> Iterator[_Date]:
    """Add the ends of ranges that are no dates by themselves: "3–9 May", "May 3–9, 1970", "1985–86", "49–44 BC"."""
    reached = 0
    for date, following in zip_longest(dates, dates[1:]):
        if date.start < reached:
            continue
        window = max(reached, date.start - 14)
        if text[date.start].isdigit() and (before := _NUMBER_BEFORE.search(text, window, date.start)):
            stop = before.end("written")
            if 0 < int(before["number"]) < date.day:
                yield _Date(before.start(), stop, date.year, date.month, int(before["number"]))
            elif not date.month and not text[date.stop - 1].isdigit() and date.year:
                yield _Date(before.start(), stop, int(before["number"]))
        yield date
        reached = date.stop
        if date.day and not date.year and (after := _DAY_AND_YEAR_AFTER.match(text, date.stop)):
            yield _Date(*after.span(1), _number(after["year"]), date.month, _number(after["day"]))
            reached = after.end()
        elif date.year > 999 and not date.month and (after := _SHORT_YEAR_AFTER.match(text, date.stop)):
            step = 10 ** len(after[1])
            years = (int(after[1]) - date.year) % step
            is_another_date = following and following.start == after.start(1)
            if years > 0 and (date.year % step + years < step or years < 20) and not is_another_date:
                yield _Date(*after.span(1), date.year + years)
                reached = after.end()


def _borrow(first: _Date, second: _Date) -> None:
    """Complete "3 May to 9 June 1970", and "384–322 BC"."""
    if first.month and second.month and not first.year:
        first.year = second.year and second.year - (first.month > second.month)
    elif second.year < 0 and first.year > -second.year:
        first.year = -first.year
