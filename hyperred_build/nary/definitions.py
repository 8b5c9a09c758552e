"""Ternary relations, as users define them in TOML."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from cubere.nary.data import ARITY, NO_RELATION
from hyperred_build.engine.errors import BuildError
from hyperred_build.settings.stated import read_toml

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("relations").glob("*.toml"))}
LINK = ARITY + 1
"""The slot of an item that the statements share, but that is no argument and need not be mentioned."""

_PROPERTY = r"([Pp]\d+|\[[^]]+\])"  # Wikidata's id, or in brackets that of the user's own graph
_STATEMENT = re.compile(rf"(\w+) {_PROPERTY} (\w+)(?: {_PROPERTY} (\w+))?")


class Pattern(NamedTuple):
    """One statement of a definition."""

    relation: str
    statement: int  # numbered through the whole file
    relation_id: str
    qualifier_id: str | None
    slots: list[int]  # of the head, the tail and any qualifier's value, from 1


class _Definition(msgspec.Struct, forbid_unknown_fields=True):
    arguments: list[str]
    statements: list[str]


def read_patterns(source: str) -> list[Pattern]:
    """Read a file of definitions, given its path or the name of one that is shipped."""
    path = SHIPPED.get(source.lower()) or Path(source).expanduser()
    if not path.exists():
        raise BuildError(f"{path}: No such file. Name a TOML file, or one of {', '.join(SHIPPED)}.")
    tables = read_toml(path)
    if not tables:
        raise BuildError(f"{path} defines no relation.")
    patterns: list[Pattern] = []
    for name, table in tables.items():
        try:
            if not isinstance(table, dict) or name == NO_RELATION:
                raise ValueError("a relation is a table with a name of its own, such as [CastAs]")
            definition = msgspec.convert({key.lower(): value for key, value in table.items()}, _Definition)
            patterns += _patterns(name, definition, len(patterns))
        except ValueError as error:
            raise BuildError(f"{path}, relation {name}: {error}.") from None
    return patterns


def _patterns(name: str, definition: _Definition, first_number: int) -> list[Pattern]:
    slots = {argument.strip().lower(): slot for slot, argument in enumerate(definition.arguments, start=1)}
    if len(definition.arguments) != ARITY or len(slots) != ARITY:
        raise ValueError("it needs three different arguments")
    statements = [_parts(statement) for statement in definition.statements]
    named = [set(names) for names, _, _ in statements]
    unused = slots.keys() - set().union(*named)
    if unused:
        raise ValueError(f"no statement has the argument '{min(unused)}'")
    shared, others = set.intersection(*named), set.union(*named) - slots.keys()
    if not shared:
        raise ValueError("its statements must all share one item")
    if len(others) > 1 or others - shared:
        raise ValueError(f"only one item, shared by every statement, may be no argument: {', '.join(sorted(others))}")
    return [
        Pattern(name, number, relation_id, qualifier_id, [slots.get(item, LINK) for item in names])
        for number, (names, relation_id, qualifier_id) in enumerate(statements, start=first_number)
    ]


def _parts(statement: str) -> tuple[list[str], str, str | None]:
    """Return the names of a statement's items, its property and its qualifier."""
    match = _STATEMENT.fullmatch(" ".join(statement.split()))
    if not match:
        raise ValueError(f"'{statement}' is neither like 'work P57 director' nor like 'film [stars] actor [as] role'")
    head, relation_id, tail, qualifier_id, value = match.groups()
    names = [name.lower() for name in (head, tail, value) if name]
    if len(set(names)) < len(names):
        raise ValueError(f"'{statement}' names an item twice")
    if any(re.fullmatch(r"q\d+", name) for name in names):
        raise ValueError(f"'{statement}' has an item's id where a name such as 'work' belongs")
    return names, _read_id(relation_id), _read_id(qualifier_id) if qualifier_id else None


def _read_id(written: str) -> str:
    return written[1:-1].strip() if written.startswith("[") else written.upper()


def written_id(property_id: str) -> str:
    """Return a property's id as a definition has it."""
    return property_id if re.fullmatch(r"P\d+", property_id) else f"[{property_id}]"
