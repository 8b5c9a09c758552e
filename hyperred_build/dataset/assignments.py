"""What a folder remembers of its splits: four tables in `splits/`, which selection reads.

| `ledger`    | the split of every article, sentence and statement that the folder has ever assigned to one |
| `inherited` | the same of the build that `splits_from` names, with the lines of its dev and test |
| `excluded`  | the sentences of the files that `exclude` names |
| `renamed`   | the first `fact_id` of each fact whose document has changed its id |

`inherited` and `excluded` are copies, so nothing that happens to their sources can change this folder's dataset.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from duckdb import ConstantExpression, DuckDBPyConnection

from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.tables import Tables, TableWriter, schema_of

TABLES = ("ledger", "inherited", "excluded", "renamed")


class Assignment(NamedTuple):
    """A row of `ledger` or of `inherited`."""

    kind: Literal["article", "sentence", "statement", "line", "fact", "negative", "addition", "review"]
    key: str  # a document's id, what a macro of `sql/select/macros.sql` gives, or an addition as JSON
    split: str


class Excluded(NamedTuple):
    source: str
    text: str


class Renamed(NamedTuple):
    fact_id: str
    first_fact_id: str
    document_id: str
    earlier_document_id: str


def path_of(folder: BuildFolder, table: str) -> Path:
    return folder.splits / f"{table}.parquet"


def save(tables: Tables, aside: BuildFolder) -> None:
    aside.splits.mkdir()
    for table in TABLES:
        shutil.copyfile(tables.files[table][0].path, path_of(aside, table))


def write_rows(path: Path, row_type: type, rows: Iterable[object]) -> Path:
    writer = TableWriter(path, schema_of(row_type))
    writer.add(rows)
    writer.close()
    return path


@contextmanager
def results_of(build: BuildFolder, spill: Path) -> Iterator[DuckDBPyConnection]:
    """Open a finished build's facts and sentences: from its shards, or from its database if those were deleted."""
    shards = build.require_finished().shards
    with database.opened(temp_directory=str(spill)) as connection:
        connection.execute(database.sql("select/macros"))
        for table, stage in (("aligned_facts", "select"), ("negatives", "select"), ("sentences", "tag")):
            if all(build.finished(stage, shard) for shard in shards[stage]):
                database.create_view(connection, table, [build.table_file(table, shard) for shard in shards[stage]])
            else:
                path = ConstantExpression(str(build.database))
                connection.execute(f"ATTACH IF NOT EXISTS {path} AS build (READ_ONLY)")
                connection.execute(f"CREATE VIEW {table} AS FROM build.{table}")
        yield connection


def write_inheritance(results: DuckDBPyConnection, ledger: Path, destination: Path, is_verified: bool) -> None:
    """Write the table `inherited` of a build that takes its splits from the one that `results_of` has opened."""
    database.create_view(results, "ledger", [ledger])
    results.execute("SET VARIABLE verified = ?", [is_verified])
    results.sql(database.sql("splits/inherited")).order("ALL").write_parquet(str(destination))
