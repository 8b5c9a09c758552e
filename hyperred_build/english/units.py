"""Units and currencies, as `units.toml` lists them."""

from pathlib import Path

import msgspec
from msgspec import Struct

UNITS_FILE = Path(__file__).with_name("units.toml")

ONE = "Q199"
"""Wikidata's unit of a plain number."""

US_DOLLAR = "Q4917"


class Unit(Struct, frozen=True, forbid_unknown_fields=True):
    names: tuple[str, ...]
    id: str = ""
    symbols: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    size: float = 0
    zero: float = 0
    to: str = ""
    optional: bool = False
    dose: bool = False


class Currency(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    signs: tuple[str, ...]
    names: tuple[str, ...]
    cues: tuple[str, ...] = ()


class Rates(Struct, frozen=True, forbid_unknown_fields=True):
    """What a dose can be given per: the wordings of each measure, by its name."""

    of_size: dict[str, list[str]]
    of_time: dict[str, list[str]]


class _UnitsFile(Struct):
    units: list[Unit]
    currencies: list[Currency]
    rates: Rates


_LISTED = msgspec.toml.decode(UNITS_FILE.read_bytes(), type=_UnitsFile)
UNITS, CURRENCIES, RATES = _LISTED.units, _LISTED.currencies, _LISTED.rates

MUST_BE_WRITTEN = [unit.id for unit in UNITS if unit.id and not unit.optional] + [
    currency.id for currency in CURRENCIES
]
"""The ids of the units that a bare number does not match. Nor does it match a unit that has only a name."""

CURRENCY_CODES = {currency.id: currency.signs[0] for currency in CURRENCIES if currency.signs[0].isupper()}
"""ISO 4217's, by Wikidata's id."""


def in_us_spelling(words: str) -> str:
    return words.replace("metre", "meter").replace("litre", "liter")
