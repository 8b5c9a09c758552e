"""Queries on a finished build: SQL, or the name of a file in `sql/queries/`."""

import csv
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import duckdb

from hyperred_build.engine.database import SQL, opened, sql
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder

_FORMULA = re.compile(r"[=+@\t\r]|-(?![\dX.-]*$)")

Rows = Iterable[Sequence[Any]]


def named_queries() -> dict[str, str]:
    """Return each query's name, and the comment that says what its rows are."""
    names = sorted(file.name.removesuffix(".sql") for file in SQL.joinpath("queries").iterdir())
    return {name: sql(f"queries/{name}").partition("\n")[0].removeprefix("-- ") for name in names}


@contextmanager
def open_build(out: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a build's database for reading."""
    folder = BuildFolder(out)
    folder.require_finished()
    try:
        with opened(folder.database, read_only=True) as database:
            yield database
    except duckdb.Error as error:
        raise BuildError(str(error)) from None


@contextmanager
def answered(out: Path, query: str, arguments: Sequence[object]) -> Iterator[duckdb.DuckDBPyRelation]:
    """Provide a query's rows, while the database is open."""
    queries = named_queries()
    name = query.strip().lower()
    if name in queries:
        query = sql(f"queries/{name}")
        expected = 1 if "$1" in query else 0
        if len(arguments) != expected:
            raise BuildError(f"The query '{name}' takes {'one' if expected else 'no'} argument. {queries[name]}")
    elif len(name.split()) < 2:
        raise BuildError(f"'{query}' is neither SQL nor a named query. The names are {', '.join(queries)}.")
    with open_build(out) as database:
        if name in queries:
            database.execute(sql("query_macros"))
        if not database.extract_statements(query):
            raise BuildError("The query holds no SQL statement.")
        database.execute("SET arrow_lossless_conversion = true")
        relation = database.sql(query, params=list(arguments) or None)
        yield database.sql("SELECT true AS success LIMIT 0") if relation is None else relation


def entity_tally(out: Path, typed: str) -> str:
    """Say what became of an entity's facts, which the rows of those that were kept do not show."""
    with answered(out, "aligned", [typed]) as facts:
        ((aligned, dropped),) = facts.aggregate("count(*), count(dropped)").fetchall()
    tally, command = f"{aligned - dropped:,} kept, {dropped:,} dropped.", f"hyperred query {shlex.quote(str(out))}"
    if not aligned:
        return f"{tally} To look for the words instead: {command} search {shlex.quote(typed)}"
    return f"{tally} For the reasons: {command} aligned {shlex.quote(typed)}" if dropped else tally


def write_csv(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    """Write CSV in which no text is taken for a formula by a spreadsheet."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
