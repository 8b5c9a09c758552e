"""What differs between two builds: their settings, inputs and versions, and the facts gained and lost."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb
from duckdb import ConstantExpression, DuckDBPyConnection

from hyperred_build.dataset.recipe.toml import Difference, differences, recipe_of
from hyperred_build.engine import database
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.run import Run
from hyperred_build.pipeline import migrations
from hyperred_build.pipeline.earlier import GRAPH_STAGES
from hyperred_build.settings import Settings

EXAMPLES = 3
"""For each relation and cause."""


@dataclass(frozen=True)
class ChangedFact:
    document_id: str
    head: str
    relation: str
    tail: str
    qualifier: str | None
    value: str | None
    sentence: str
    dropped: str | None  # why the build that lacks the fact dropped it, if it aligned there


@dataclass(frozen=True)
class FactChanges:
    """The facts of one relation that were gained or lost for one cause."""

    relation: str
    cause: str
    facts: int
    examples: list[ChangedFact]


@dataclass(frozen=True)
class BuildDiff:
    """How a second build differs from a first. Facts are counted once for each document that has them."""

    differences: list[Difference]
    unchanged: int
    gained: list[FactChanges]
    lost: list[FactChanges]


def compare_builds(first: BuildFolder, second: BuildFolder) -> BuildDiff:
    """Return the differences. Neither folder is changed, and SQL spills to a temporary one."""
    differing = differences(recipe_of(migrations.describe(first)), recipe_of(migrations.describe(second)))
    memory = f"{Settings.load().memory}B"
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            database.opened(temp_directory=f"{scratch}/spill", memory_limit=memory) as connection,
        ):
            _open(connection, "first", first, Path(scratch, "first"))
            _open(connection, "second", second, Path(scratch, "second"))
            connection.execute(database.sql("diff/macros"))
            unchanged = database.scalar(connection, database.sql("diff/unchanged"))
            gained = _only_in(connection, "second", "first", is_gain=True)
            lost = _only_in(connection, "first", "second", is_gain=False)
    except duckdb.Error as error:
        raise BuildError(f"{first.root} and {second.root} cannot be compared: {error}") from None
    return BuildDiff(differing, unchanged, gained, lost)


def _open(connection: DuckDBPyConnection, prefix: str, folder: BuildFolder, scratch: Path) -> None:
    """Make views of a build's results and of its whole graph, whose names begin with the prefix."""
    folder = migrations.readable(folder, GRAPH_STAGES, scratch, with_results=True)
    shards = folder.require_finished().shards
    graph = {stage: folder.require_shards(stage, shards[stage]) for stage in GRAPH_STAGES if stage in shards}
    tables = Run(folder, done=graph).tables
    for table in ("statement_records", "edges"):
        database.create_view(connection, f"{prefix}_{table}", [file.path for file in tables.files[table]])
    path = str(folder.database.resolve())
    attached = connection.execute("SELECT database_name FROM duckdb_databases() WHERE path = ?", [path]).fetchone()
    if not attached:  # a build may be compared with itself
        connection.execute(f"ATTACH {ConstantExpression(path)} AS {prefix}_build (READ_ONLY)")
    name = attached[0] if attached else f"{prefix}_build"
    for table in ("aligned_facts", "articles", "items"):
        connection.execute(f"CREATE VIEW {prefix}_{table} AS FROM {name}.{table}")


def _only_in(connection: DuckDBPyConnection, having: str, lacking: str, *, is_gain: bool) -> list[FactChanges]:
    for table in ("aligned_facts", "articles", "items", "statement_records", "edges"):
        connection.execute(f"CREATE OR REPLACE VIEW having_{table} AS FROM {having}_{table}")
        connection.execute(f"CREATE OR REPLACE VIEW lacking_{table} AS FROM {lacking}_{table}")
    rows = connection.execute(database.sql("diff/changes"), {"is_gain": is_gain, "examples": EXAMPLES}).fetchall()
    return [
        FactChanges(relation, cause, facts, [ChangedFact(**example) for example in examples])
        for relation, cause, facts, examples in rows
    ]
