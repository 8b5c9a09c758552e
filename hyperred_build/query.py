"""Queries on a finished build: SQL, or the name of a file in `sql/queries/`."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import duckdb
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hyperred_build.database import SQL, fetch_rows, opened, sql
from hyperred_build.errors import BuildError
from hyperred_build.folder import BuildFolder

TABLE_ROWS = 200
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


def run_query(out: Path, query: str, arguments: Sequence[str], output_format: str, file: TextIO) -> None:
    queries = named_queries()
    name = query.strip().lower()
    if name in queries:
        query = sql(f"queries/{name}")
        if len(arguments) != ("$1" in query):
            raise BuildError(f"The query '{name}' takes {'one' if '$1' in query else 'no'} argument. {queries[name]}")
    elif " " not in " ".join(name.split()):
        raise BuildError(f"'{query}' is neither SQL nor a named query. The names are {', '.join(queries)}.")
    with open_build(out) as database:
        columns = [column[0] for column in database.execute(query, list(arguments)).description]
        WRITERS[output_format](columns, fetch_rows(database), file)


def write_table(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    shown = list(islice(rows, TABLE_ROWS + 1))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(columns):
        is_number = all(isinstance(row[index], int | float | None) for row in shown)
        table.add_column(Text(name), justify="right" if is_number else "left", overflow="fold")
    for row in shown[:TABLE_ROWS]:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    console = Console(file=file, width=None if file.isatty() else 1_000)
    console.print(table)
    if len(shown) > TABLE_ROWS:
        console.print(Text(f"These are the first {TABLE_ROWS} rows. --format csv or json gives them all."))


def write_csv(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    """Write CSV in which no text is taken for a formula by a spreadsheet."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )


def write_json(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        record = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str)
        file.write(f"{',' * bool(number)}\n{record}")
    file.write("\n]\n")


WRITERS = {"table": write_table, "csv": write_csv, "json": write_json}
