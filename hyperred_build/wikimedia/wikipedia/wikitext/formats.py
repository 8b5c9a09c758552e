"""The ways in which a template's wording can spell out an argument, as in `{1:ordinal}`."""

import re
import tomllib
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from babel import Locale
from babel.core import get_global

from hyperred_build.english.units import CURRENCIES

CODES_FILE = Path(__file__).with_name("codes.toml")

_CODES: dict[str, dict[str, str]] = tomllib.loads(CODES_FILE.read_text(encoding="utf-8"))
_ENGLISH = Locale("en")


def number(written: str) -> str:
    """Return "1,200" for "1200". What is no plain number stays as it is."""
    return f"{Decimal(written):,f}" if re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?", written) else written


def ordinal(written: str) -> str:
    return written + {"one": "st", "two": "nd", "few": "rd"}.get(_ENGLISH.ordinal_form(int(written)), "th")


def season(year: str) -> str:
    """Return "2003–04" for "2003", and "1999–2000" for "1999"."""
    following = str(int(year) + 1)
    return f"{year}–{following if following.endswith('00') else following[-2:]}"


def country(written: str) -> str:
    """Return the name for a code of ISO, FIFA or the Olympics. Raises LookupError for an unknown code."""
    if written in _CODES["countries"] or not re.fullmatch("[A-Z]{3}", written):
        return _CODES["countries"].get(written, written)
    name: str = _ENGLISH.territories[get_global("territory_aliases")[written][0]]
    return name.replace(" & ", " and ").replace("St. ", "Saint ")


def state(written: str) -> str:
    return _CODES["states"].get(written.upper(), written)


def sign(code: str) -> str:
    """Return what stands before an amount of a currency: "€" for "EUR", and "SEK " where it has only letters."""
    signs = next((currency.signs for currency in CURRENCIES if currency.signs[0] == code.upper()), (code,))
    return next((written for written in signs if not written.rstrip(".").isalpha()), f"{signs[0]} ")


FORMATS: dict[str, Callable[[str], str]] = {
    function.__name__: function for function in (country, number, ordinal, season, sign, state)
}
