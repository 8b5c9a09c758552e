"""Which of Wikidata's properties and items a user's own stand for. That gives them their meanings and weights."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from hyperred_build import english
from hyperred_build.records.vocabulary import FEMALE, HUMAN, MALE

NAMES_FILE = Path(english.__file__).with_name("properties.toml")

_LISTED: dict[str, dict[str, list[str]]] = tomllib.loads(NAMES_FILE.read_text(encoding="utf-8"))
DATES, NUMBERS = _LISTED["dates"], _LISTED["numbers"]
USUAL_NAMES = DATES | NUMBERS | _LISTED["others"]

_WIKIDATA_ID = re.compile(r"P[1-9]\d*")


def in_words(name: str) -> str:
    """Return "works for" for "WORKS_FOR" and for "worksFor"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def _key(name: str) -> str:
    return re.sub(r"^(?:is|was|has) ", "", in_words(name))


_BY_NAME = {_key(name): wikidata_id for wikidata_id, names in USUAL_NAMES.items() for name in names}


def equivalent_properties(names: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Given each property's name and aliases by its id, return the Wikidata id of those that have one.

    Ids such as P26 are taken for Wikidata's unless their names show that the graph only numbers its own that way.
    """
    by_name = {}
    for property_id, own in names.items():
        known = [_BY_NAME[_key(name)] for name in (*own, property_id) if _key(name) in _BY_NAME]
        if known:
            by_name[property_id] = known[0]
    like_wikidatas = list(filter(_WIKIDATA_ID.fullmatch, names))
    checkable = [key for key in like_wikidatas if names[key] and (key in USUAL_NAMES or key in by_name)]
    agreeing = [key for key in checkable if by_name.get(key) == key]
    if 2 * len(agreeing) < len(checkable):
        return by_name
    return by_name | {key: key for key in like_wikidatas}


def is_human(names: Sequence[str]) -> bool:
    return _is(HUMAN, names)


def gender_of(names: Sequence[str]) -> str | None:
    return next((gender for gender in (MALE, FEMALE) if _is(gender, names)), None)


def _is(item_id: str, names: Sequence[str]) -> bool:
    return item_id in names or any(name.lower() in _LISTED["items"][item_id] for name in names)
