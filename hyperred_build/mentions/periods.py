"""Quarters, halves and fiscal years: "Q3 2021", "the first half of 2019", "FY22", "fiscal 2019's fourth quarter"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_ORDINAL = f"(?:{'|'.join(_ORDINALS)})"

_FISCAL = r"(?:fiscal|financial)"
_CODE = r"(?:Q[1-4]|H[12])"
_REVERSED_CODE = r"(?-i:[1-4]Q|[12]H)"  # "1h30" is a length of time
_IN_WORDS = (
    rf"(?:{_FISCAL}\s)?"
    rf"(?:(?:{_ORDINAL}|last|final)[\s-](?:{_FISCAL}\s|calendar\s)?quarters?(?![\s-]?final)"
    rf"|(?:first|second|1st|2nd|last|latter)[\s-](?:{_FISCAL}\s)?(?:half(?:[\s-]year)?|halves))"
)
_PART = rf"(?:{_CODE}|{_REVERSED_CODE}|{_IN_WORDS})"

_YEAR = r"[12]\d{3}"
_FISCAL_YEAR = (
    rf"(?:FY[\s-]?['’]?(?:{_YEAR}|\d\d)|(?:fiscal(?:\syears?)?|financial\syears?)\s(?:{_YEAR}|['’]\d\d)"
    rf"|{_YEAR}(?:[\s-]FY\b(?!\s?['’]?\d)|\s{_FISCAL}\syear))"
)
# One fiscal year, whose second number follows its first: "FY2018–19". "FY2015–19" is a range of five.
_NEXT_YEAR = "|".join(rf"(?<={digit})[-–/](?:[12]\d)?\d{(digit + 1) % 10}" for digit in range(10))
_TWO_YEARS = (
    rf"(?:(?:FY[\s-]?|fiscal\s|{_FISCAL}\syear\s)(?:{_YEAR}|\d\d)(?:{_NEXT_YEAR})"
    rf"|{_YEAR}(?:{_NEXT_YEAR})\s{_FISCAL}\syear)"
)
_ANY_YEAR = rf"(?:{_TWO_YEARS}|{_FISCAL_YEAR}|{_YEAR}(?:{_NEXT_YEAR})|(?:calendar\s(?:year\s)?|CY\s?)?{_YEAR})"

_FORMS = (
    rf"{_PART}(?:,?\s(?:of\s)?(?:the\s(?:year\s|(?=\S+\s{_FISCAL}\syear)))?|[-/]){_ANY_YEAR}",  # Q3 of 2021
    rf"{_PART}(?:{_TWO_YEARS}|{_FISCAL_YEAR}|\s?['’]\d\d)",  # Q2FY22, Q3'21
    rf"{_REVERSED_CODE}(?:{_YEAR}|\d\d)",  # 3Q21
    rf"{_ANY_YEAR}[/-]?{_CODE}",  # 2021-Q3
    rf"{_ANY_YEAR}(?:['’]s)?\s{_PART}(?!\s(?:of\s)?(?:FY|{_FISCAL}\s|{_YEAR}))",  # fiscal 2019's fourth quarter
    _TWO_YEARS,
    _FISCAL_YEAR,
)
_PERIOD = re.compile(rf"\b(?:{'|'.join(_FORMS)})\b(?![.,]\d{{1,3}}\b|%|(?:[-–/]\d{{2,4}})?\sseason)", re.IGNORECASE)
# Every period has one of these, which are far quicker to look for.
_TELLING_WORDS = ("fy", "quarter", "half", "halves", "fiscal", "financial year")
_LETTER_BY_A_DIGIT = re.compile(r"[qh](?:\d|(?<=\d.))")
_PART_ALONE = re.compile(rf"{_CODE}(?!\d)|^{_REVERSED_CODE}|{_REVERSED_CODE}$|{_IN_WORDS}", re.IGNORECASE)
_EARLIER_PART = re.compile(rf"\b(?P<part>{_CODE}|{_ORDINAL})(?:,?\s(?:and|or|to|through)\s|,\s|[-–/])$", re.IGNORECASE)


class WrittenPeriod(NamedTuple):
    start: int
    stop: int
    year: int
    part: str  # "Q1" to "Q4", "H1" or "H2", or "" for the whole year
    is_fiscal: bool


def find_periods(text: str) -> Iterator[WrittenPeriod]:
    """Yield a sentence's periods in order. A fiscal year that is written with two years is named for the second."""
    lower = text.lower()
    if not (any(word in lower for word in _TELLING_WORDS) or _LETTER_BY_A_DIGIT.search(lower)):
        return
    reached = 0
    for match in _PERIOD.finditer(text):
        period = _read(match)
        yield from _earlier_parts(text, period, reached)
        yield period
        reached = period.stop


def _read(match: re.Match[str]) -> WrittenPeriod:
    written = match[0]
    part = _PART_ALONE.search(written)
    without_part = written.replace(part[0], " ", 1) if part else written
    first, *second = re.findall(r"\d+", without_part)
    is_fiscal = bool(second or re.search(rf"FY|{_FISCAL}", written, re.IGNORECASE))
    year = _full_year(first) + 1 if second else _full_year(first)
    return WrittenPeriod(match.start(), match.end(), year, _part_code(part[0]) if part else "", is_fiscal)


def _earlier_parts(text: str, period: WrittenPeriod, earliest: int) -> list[WrittenPeriod]:
    """Return the parts that are listed before a period and share its year: "the first and second quarters of 2019"."""
    parts: list[WrittenPeriod] = []
    following = period
    while following.part:
        before = _EARLIER_PART.search(text, max(earliest, following.start - 16), following.start)
        if not before:
            break
        written = before["part"]
        code = period.part[0] + str(_ORDINALS[written.lower()]) if written.lower() in _ORDINALS else written.upper()
        if code[0] != period.part[0] or code >= following.part:
            break
        following = period._replace(start=before.start(), stop=before.end("part"), part=code)
        parts.insert(0, following)
    return parts


def _part_code(written: str) -> str:
    """Return "Q3" for "3Q" or "third quarter", and "H2" for "latter half"."""
    written = written.lower()
    if len(written) == 2:
        return "".join(sorted(written.upper(), key=str.isdigit))
    letter, last = ("Q", 4) if "quarter" in written else ("H", 2)
    ordinal = re.search(_ORDINAL, written)
    return f"{letter}{_ORDINALS[ordinal[0]] if ordinal else last}"


def _full_year(digits: str) -> int:
    """Return the year of "2019", or of "19". Two digits stand for a year from 1970 to 2069."""
    year = int(digits)
    if len(digits) == 4:
        return year
    return 1900 + year if year >= 70 else 2000 + year
