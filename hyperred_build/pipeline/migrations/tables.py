"""Changes to the tables of a folder's finished shards, and to its database. Each can be run again."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow.parquet as pq

from hyperred_build.dataset.carried_over import copy_database
from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder, Description
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output


def finished_shards(folder: BuildFolder, description: Description) -> Iterator[tuple[str, ShardRecord]]:
    """Yield each shard of the last run with its stage. One that has lost a file is left for the next build."""
    for stage, fingerprints in description.shards.items():
        for fingerprint in fingerprints:
            record = folder.finished(stage, fingerprint)
            if record:
                yield stage, record


def add_columns(folder: BuildFolder, description: Description, table: str, columns: Mapping[str, str]) -> None:
    """Give every shard's table those of the columns that it lacks. Each is an SQL expression on the table's own."""
    for stage, record in finished_shards(folder, description):
        if table not in record.files:
            continue
        present = column_names(folder, table, record)
        added = [f"{expression} AS {name}" for name, expression in columns.items() if name not in present]
        if added:
            write_table(folder, stage, table, f"SELECT *, {', '.join(added)} FROM {table}", [record])


def add_table(folder: BuildFolder, description: Description, stage: str, table: str, query: str) -> None:
    """Give each shard of a stage a table, unless it has it. The query sees that shard's other tables."""
    for its_stage, record in finished_shards(folder, description):
        if its_stage == stage and table not in record.files:
            write_table(folder, stage, table, query, [record])


def column_names(folder: BuildFolder, table: str, record: ShardRecord) -> list[str]:
    return list(pq.read_schema(folder.table_file(table, record.fingerprint)).names)


def write_table(
    folder: BuildFolder, stage: str, table: str, query: str, records: Sequence[ShardRecord], **variables: Any
) -> None:
    """Add or replace a table of the first of these shards, from a query on the tables of them all."""
    first, output = records[0], Output(folder, ())
    with database.opened(temp_directory=str(folder.scratch_path())) as connection:
        for name, value in variables.items():
            connection.execute(f"SET VARIABLE {name} = ?", [value])
        for record in records:
            for name in record.files:
                database.create_view(connection, name, [folder.table_file(name, record.fingerprint)])
        output.add_query(table, connection, query)
    output.counts = Counts.total([first])
    output.commit(stage, first.fingerprint, beside=first.files)


def change_database(folder: BuildFolder, aside: BuildFolder, script: str) -> None:
    """Run SQL on the copy of the database that is to replace it, if the folder has one that can be read."""
    if not aside.database.exists():
        copy_database(folder, aside.database)
    if aside.database.exists():
        with database.opened(aside.database) as connection:
            connection.execute(script)
            connection.execute("CHECKPOINT")
