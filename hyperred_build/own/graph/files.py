"""The files of a user's graph, and their rows as statements.

A table is long, with a row for each qualifier value, unless a .toml file describes it as wide, with a column for each.
"""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.records import Columns, MissingColumn, TableRow, read_records, tidy
from hyperred_build.own.records.header import column_key

COLUMNS = Columns("A graph", ("head", "relation", "tail", "qualifier", "value"), ("statement",))
_TRIPLET_COLUMNS = Columns("A graph", ("head", "relation", "tail"), ("statement",))

_RELATION_COLUMNS = ("relation", "predicate", "property", "relationship")


class Described(Struct, forbid_unknown_fields=True, frozen=True):
    """One [[table]] of a .toml file."""

    file: str
    head: str
    relation: str  # a column, or else the label itself
    tail: str
    sheet: str | None = None
    qualifiers: list[str] | None = None  # the default is every other column
    statement: str | None = None  # the default is a statement a row


class _Description(Struct, forbid_unknown_fields=True):
    table: list[Described]


class Qualified(NamedTuple):
    qualifier: str
    value: str


class WrittenRow(NamedTuple):
    """A row's cells as they were typed."""

    record: TableRow
    head: str
    relation: str
    tail: str
    qualifiers: list[Qualified]
    statement: str


class GraphFile(NamedTuple):
    path: Path
    name: str  # as the graph's tables record it
    described: Described | None = None
    id_prefix: str = ""  # keeps its statements' ids apart from those of other tables

    def rows(self, *, quietly: bool = False) -> Iterator[WrittenRow]:
        return self._wide_rows(self.described) if self.described else self._long_rows(quietly)

    def _long_rows(self, quietly: bool) -> Iterator[WrittenRow]:
        try:
            for record in read_records(self.path, COLUMNS, quietly=quietly):
                head, relation, tail, qualifier, value, statement = map(tidy, record.cells.values())
                yield WrittenRow(record, head, relation, tail, [Qualified(qualifier, value)], statement)
        except MissingColumn as error:
            if set(map(column_key, error.names)) - {"statement"} == {"head", "relation", "tail"}:
                yield from self._triplet_rows(quietly)
                return
            if len(error.names) < 2 or "qualifier" in map(column_key, error.names):
                raise
            advice = "Or describe this table in a file such as tables.toml beside it, and name that with --graph:"
            raise BuildError(f"{error}\n{advice}\n\n{_suggested_description(self.path, error.names)}") from None

    def _triplet_rows(self, quietly: bool) -> Iterator[WrittenRow]:
        """Yield the rows of a table that has no column for a qualifier, and no other that could be one."""
        for record in read_records(self.path, _TRIPLET_COLUMNS, quietly=quietly):
            head, relation, tail, statement = map(tidy, record.cells.values())
            yield WrittenRow(record, head, relation, tail, [], statement)

    def _wide_rows(self, table: Described) -> Iterator[WrittenRow]:
        identifying = (table.head, table.tail, *filter(None, [table.statement]))
        required = tuple(dict.fromkeys((*identifying, *(table.qualifiers or ()))))
        columns = Columns("As it is described, it", required, others="kept")
        relation_key = column_key(table.relation)
        for record in read_records(self.path, columns, sheet=table.sheet):
            cells = {column: tidy(cell) for column, cell in record.cells.items()}
            others = [column for column in cells if column not in identifying]
            relation_column = next((column for column in others if column_key(column) == relation_key), None)
            relation = cells[relation_column] if relation_column else table.relation
            chosen = others if table.qualifiers is None else table.qualifiers
            qualifiers = [
                Qualified(column, cells[column]) for column in chosen if cells[column] and column != relation_column
            ]
            statement = cells[table.statement] if table.statement else ""
            yield WrittenRow(record, cells[table.head], relation, cells[table.tail], qualifiers, statement)


def is_a_description(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def graph_files(paths: Sequence[Path]) -> list[GraphFile]:
    """Return the tables that `--graph` names, itself or through a .toml file."""
    tables: list[tuple[Path, Described | None]] = []
    for path in paths:
        if is_a_description(path):
            tables += ((path.parent / table.file, table) for table in _described_in(path))
        else:
            tables.append((path, None))
    if not tables:
        return []
    root = os.path.commonpath([os.path.abspath(path.parent) for path, _ in tables])  # noqa: PTH100, to keep links
    with_ids = sum(table is None or bool(table.statement) for _, table in tables)
    files = []
    for path, table in tables:
        name = Path(os.path.relpath(path, root)).as_posix()
        prefix = ":".join(filter(None, (name, table.sheet, table.tail))) + ":" if table and with_ids > 1 else ""
        files.append(GraphFile(path, name, table, prefix))
    return files


def _described_in(path: Path) -> list[Described]:
    try:
        tables = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_Description).table
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BuildError(
            f"{path}: {error}. Each [[table]] has a file, a head, a relation and a tail, "
            "and may have a sheet, a list of qualifiers and a statement."
        ) from None
    if not tables:
        raise BuildError(f"{path} describes no [[table]].")
    for table in tables:
        if column_key(table.head) == column_key(table.tail):
            raise BuildError(f"{path} gives {table.file} the column {table.head!r} as both its head and its tail.")
    return tables


def _suggested_description(path: Path, names: Sequence[str]) -> str:
    """Return a [[table]] for these very columns, which takes the first two for the head and the tail."""
    statement = next((name for name in names if column_key(name) in ("id", "statement")), None)
    relation = next((name for name in names if column_key(name) in _RELATION_COLUMNS), None)
    others = [name for name in names if name not in (statement, relation)]
    head, tail, *qualifiers = others if len(others) > 1 else names
    values = {
        "file": path.name,
        "head": head,
        "relation": relation or path.name.partition(".")[0],
        "tail": tail,
        "qualifiers": qualifiers,
        "statement": statement,
    }
    remarks = {"relation": "  # a column, or else the label itself, such as employer"}
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}{remarks.get(key, '')}"
        for key, value in values.items()
        if value
    ]
    return "\n".join(["[[table]]", *lines])
