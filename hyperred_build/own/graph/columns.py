"""What a column of a user's graph holds. A column is all the tails of one relation, or the values of one qualifier.

"1967" may be a year, an amount or an id, "2011-12" a month or a season, and "1.240" one or a thousand. Only the
column's name and its other cells can tell.
"""

import re
from collections import Counter
from typing import Literal, NamedTuple

from hyperred_build.engine.errors import BuildError
from hyperred_build.english.equivalents import DATES, NUMBERS, in_words
from hyperred_build.own.graph.register import Entity

Holds = Literal["date", "number", "entity"]

Look = Literal[
    "nothing", "name", "date", "number", "year", "year or id", "number or id", "month", "season", "month or season"
]
"""What a cell could be, taken alone."""

_DECLARED: dict[str, Holds] = {"date": "date", "number": "number", "entity": "entity"}
_OF_A_DATE = re.compile(r"\b(?:date|year)\b")
_OF_A_NUMBER = re.compile(r"\b(?:number|count|amount|price|cost|size|total|capacity|length|height|area|salary)\b")
_ONLY_OF_A_DATE = re.compile(r"\b(?:date|year|time)\b|^p\d+$")  # unlike "from", "in" or "born"


class Column(NamedTuple):
    holds: Holds
    is_strict: bool  # whether its declared type or its name rules out cells of another type
    has_years: bool  # whether "1967" is a date
    has_seasons: bool
    has_months: bool


def column_of(label: Entity, wikidata_id: str | None, seen: Counter[Look]) -> Column:
    """Return the type of a relation's or a qualifier's cells, given how many of them have each look."""
    name = in_words(label.name)
    has_seasons = bool(seen["season"]) or "season" in name.split()
    dates = seen["date"] + seen["month"] + (0 if has_seasons else seen["month or season"])
    names = seen["name"] + seen["season"] + (seen["month or season"] if has_seasons else 0)
    years, numbers = seen["year"], seen["number"]
    is_named_a_date = wikidata_id in DATES or _OF_A_DATE.search(name)
    is_named_a_number = wikidata_id in NUMBERS or _OF_A_NUMBER.search(name)
    has_years = not is_named_a_number and (dates > numbers or not numbers)

    holds: Holds
    if declared := _DECLARED.get(label.type.lower()):
        holds = declared
    elif is_named_a_date and dates + years + numbers + seen["year or id"] >= names + seen["number or id"]:
        holds = "date"
    elif is_named_a_number and not names:
        holds = "number"
    elif (seen["year or id"] or seen["number or id"]) and dates + years + numbers:
        raise BuildError(
            f"Some numbers under {label.name!r} are ids of entities, and others are not. "
            f"Say which is meant: list {label.id} in the entities file with the type entity, number or date."
        )
    elif dates + years + numbers <= names:
        holds = "entity"
    else:
        holds = "date" if has_years else "number"
    is_strict = bool(declared or (holds == "date" and _ONLY_OF_A_DATE.search(name)))
    has_years = has_years if holds == "entity" else holds == "date"
    return Column(holds, is_strict, has_years, has_seasons, has_months=bool(seen["month"]))
