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


class Currency(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    signs: tuple[str, ...]
    names: tuple[str, ...]
    cues: tuple[str, ...] = ()


class _File(Struct):
    units: list[Unit]
    currencies: list[Currency]


_LISTED = msgspec.toml.decode(UNITS_FILE.read_bytes(), type=_File)
UNITS, CURRENCIES = _LISTED.units, _LISTED.currencies

MUST_BE_WRITTEN = [unit.id for unit in UNITS if unit.id and not unit.optional] + [each.id for each in CURRENCIES]
"""The units of the statements that a bare number does not match."""

CURRENCY_CODES = {currency.id: currency.signs[0] for currency in CURRENCIES if currency.signs[0].isupper()}
"""ISO 4217's, by Wikidata's id."""


def in_us_spelling(words: str) -> str:
    return words.replace("metre", "meter").replace("litre", "liter")
