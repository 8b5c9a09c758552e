"""The normalised forms in which times and quantities from Wikidata and from text are compared."""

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


def quantity_value(amount: Decimal) -> str:
    """Return the amount without a plus sign, separators, an exponent or trailing zeros."""
    return f"{amount.normalize(_UNROUNDED):f}"
