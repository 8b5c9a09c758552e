"""The normalised forms in which times and quantities from Wikidata and from text are compared."""

import re
from decimal import Context, Decimal

_UNROUNDED = Context(prec=300)


def time_value(year: int, month: int = 0, day: int = 0) -> str:
    """Return "1967", "1967-05" or "1967-05-03". A zero is unknown, and 44 BCE is "-0044".

    Two times agree at the coarser of their precisions when one begins with the other, X's aside.
    """
    text = f"-{-year:04}" if year < 0 else f"{year:04}"
    if month and day:
        return f"{text}-{month:02}-{day:02}"
    if month:
        return f"{text}-{month:02}"
    return text


def decade_value(year: int) -> str:
    """Return "196X" for any year of the 1960s."""
    return time_value(year)[:-1] + "X"


def century_value(century: int) -> str:
    """Return "19XX" for the 20th century, and "-04XX" for -5."""
    sign = "-" if century < 0 else ""
    return f"{sign}{abs(century) - 1:02}XX"


def period_value(year: int, part: str = "", *, is_fiscal: bool = False) -> str:
    """Return "2018-Q4" or "2018-H1" for a part of a calendar year, "2019-FY" for a fiscal year, and "2019-FY-Q2".

    A fiscal year may begin in any month, so it agrees with no month or day: only with its parts, and the bare year.
    """
    value = time_value(year)
    if is_fiscal:
        value += "-FY"
    return f"{value}-{part}" if part else value


def is_fiscal(time: str) -> bool:
    return "-FY" in time


def without_period(time: str) -> str:
    """Return "2018" for "2018-Q4" or "2018-FY", and any other time as it is."""
    return re.sub(r"-[FHQ].*", "", time)


def precision_of_time(time: str) -> int:
    """Return Wikidata's precision, from 7 for a century to 11 for a day. It has none for a period, which gets 9."""
    time = without_period(time).removeprefix("-")
    return 9 + time.count("-") - time.count("X")


def quantity_value(amount: Decimal) -> str:
    """Return the amount without a plus sign, separators, an exponent or trailing zeros."""
    return f"{amount.normalize(_UNROUNDED):f}"
