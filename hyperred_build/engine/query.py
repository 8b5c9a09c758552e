"""Queries on a finished build: SQL, or the name of a file in `sql/queries/`."""

import csv
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import duckdb

from hyperred_build.engine.database import SQL, opened, scalar, sql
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
        if name == "missing" and not arguments:
            arguments = [None]
        if len(arguments) != expected:
            raise BuildError(f"The query '{name}' takes {'one' if expected else 'no'} argument. {queries[name]}")
    elif len(name.split()) < 2:
        raise BuildError(f"'{query}' is neither SQL nor a named query. The names are {', '.join(queries)}.")
    with open_build(out) as database:
        if name in queries:
            database.execute(sql("query_macros"))
        if name == "missing":
            _prepare_account(database, out, *arguments)
        if not database.extract_statements(query):
            raise BuildError("The query holds no SQL statement.")
        database.execute("SET arrow_lossless_conversion = true")
        relation = database.sql(query, params=list(arguments) or None)
        yield database.sql("SELECT true AS success LIMIT 0") if relation is None else relation


def _prepare_account(database: duckdb.DuckDBPyConnection, out: Path, typed: object) -> None:
    """Define what `missing` needs. Raises BuildError where no rows would be a misleading answer."""
    if not scalar(database, "SELECT count(*) FROM duckdb_tables() WHERE table_name = 'row_outcomes'"):
        raise BuildError(f"An earlier release wrote this database. `hyperred build --out {out}` renews it.")
    database.execute(sql("align/macros").replace("CREATE MACRO", "CREATE TEMP MACRO"))  # the database is read-only
    database.execute(sql("account/macros"))
    database.execute("CREATE TEMP VIEW all_items AS FROM items UNION ALL FROM unmentioned_items")
    if typed is None:
        if not scalar(database, "SELECT count(*) FROM row_outcomes"):
            raise BuildError(
                f"This build has no rows of your own tables, so name a subject: {_command(out, 'missing')} NAME"
            )
    elif not database.execute("FROM called_among('all_items', ?)", [typed]).fetchall():
        raise BuildError(_unknown(out, str(typed)))


def entity_tally(out: Path, typed: str) -> str:
    """Return what became of an entity's facts, which the rows of those that were kept do not show."""
    with answered(out, "aligned", [typed]) as facts:
        ((aligned, dropped),) = facts.aggregate("count(*), count(dropped)").fetchall()
    tally = f"{aligned - dropped:,} kept, {dropped:,} dropped."
    if aligned:
        return f"{tally} For the reasons: {_command(out, 'aligned', typed)}" if dropped else tally
    with open_build(out) as database:
        database.execute(sql("query_macros"))
        is_known = database.execute("FROM items_called(?)", [typed]).fetchall()
    if not is_known:
        return f"{tally} {_unknown(out, typed)}"
    return f"{tally} The build knows it, but none of its facts aligned. For why: {_command(out, 'missing', typed)}"


def missing_tally(out: Path, typed: str | None = None) -> str:
    """Return what `missing` left unsaid: how many were kept, or that there was nothing to look for."""
    with open_build(out) as database:
        database.execute(sql("query_macros"))
        _prepare_account(database, out, typed)
        ((looked_for, kept),) = database.execute(sql("account/tally"), [typed]).fetchall()
    if looked_for:
        return f"Facts looked for: {looked_for:,}. In the dataset: {kept:,}."
    return (
        f"The build knows {typed!r}, but had no statement of it to look for. "
        "Without --plain-facts, only those with a qualifier count."
    )


def _unknown(out: Path, typed: str) -> str:
    return (
        f"No document of this build mentions an entity called {typed!r}. "
        f"To look for the words instead: {_command(out, 'search', typed)}"
    )


def _command(out: Path, *words: str) -> str:
    return shlex.join(["hyperred", "query", str(out), *words])


def write_csv(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    """Write CSV in which no text is taken for a formula by a spreadsheet."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
