"""What a folder remembers of its splits: four tables in `splits/`, which selection reads.

| `ledger`    | the split of every article, sentence and statement that the folder has ever dealt |
| `inherited` | the same of the build that `splits_from` names, with the lines of its dev and test |
| `excluded`  | the sentences of the files that `exclude` names |
| `renamed`   | the first `fact_id` of each fact whose document has changed its id |

`inherited` and `excluded` are copies, so nothing that happens to their sources can change this folder's dataset.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pyarrow.parquet as pq
from duckdb import ConstantExpression, DuckDBPyConnection

from cubere.data import DataError, read_sentences
from hyperred_build.dataset.report import Report
from hyperred_build.engine import database
from hyperred_build.engine.contents import contents_hash
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder, Description
from hyperred_build.engine.run import Run
from hyperred_build.engine.tables import TableFile, Tables, TableWriter, schema_of
from hyperred_build.settings import Settings

TABLES = ("ledger", "inherited", "excluded")


class Entry(NamedTuple):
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


def gather(folder: BuildFolder, settings: Settings, earlier: dict[str, Any]) -> Tables:
    """Return the first three tables for a run, given the settings of the last one."""
    paths = {table: folder.splits / f"{table}.parquet" for table in TABLES}
    if earlier and not settings.resplit and not all(path.is_file() for path in paths.values()):
        raise BuildError(
            f"Files in {folder.splits} are missing, so the splits cannot be kept. Restore them, or add --resplit."
        )
    copied = (
        [Excluded(**row) for row in pq.read_table(paths["excluded"]).to_pylist()] if paths["excluded"].exists() else []
    )
    copied = [_moved(row, earlier.get("exclude", [])) for row in copied]
    paths["excluded"] = write_rows(folder.scratch_path(), Excluded, sorted(set(_excluded(settings.exclude, copied))))
    if settings.resplit or not earlier:
        paths["ledger"] = write_rows(folder.scratch_path(), Entry, [])
    if not settings.splits_from:
        paths["inherited"] = write_rows(folder.scratch_path(), Entry, [])
    else:
        source = BuildFolder(settings.splits_from)
        is_copied = str(source.root) == earlier.get("splits_from") and paths["inherited"].exists()
        if not is_copied or (settings.resplit and source.is_finished()):
            paths["inherited"] = write_entries(source, folder, "inherited")
    return Tables({table: [TableFile(path, contents_hash(path))] for table, path in paths.items()})


def follow_renames(folder: BuildFolder, settings: Settings, earlier: Description, run: Run) -> Tables:
    """Return the table `renamed` for a run that has aligned its facts.

    Judgements go by `fact_id`, which is a hash of the document's id among other things.
    """
    path = folder.splits / "renamed.parquet"
    if not path.exists():
        path = write_rows(folder.scratch_path(), Renamed, [])
    selected = [shard for shard in earlier.shards.get("select", ()) if folder.finished("select", shard)]
    if selected and earlier.shards["align"] != run.fingerprints["align"]:
        tables, spill = run.tables.among("alignments"), folder.scratch_path()
        with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
            database.create_view(connection, "earlier_facts", [folder.table_file("aligned_facts", *selected)])
            database.create_view(connection, "earlier_renamed", [path])
            rows = database.fetch_rows(connection.execute(database.sql("splits/renamed")))
            path = write_rows(folder.scratch_path(), Renamed, map(Renamed._make, rows))
    return Tables({"renamed": [TableFile(path, contents_hash(path))]})


def save(tables: Tables, destination: Path) -> None:
    destination.mkdir()
    for table in (*TABLES, "renamed"):
        shutil.copyfile(tables.files[table][0].path, destination / f"{table}.parquet")


def has_moved_articles(folder: BuildFolder, tables: Tables) -> bool:
    """Tell whether a run's ledger lacks an article of the folder's, or has it in another split."""
    if not (earlier := folder.splits / "ledger.parquet").is_file():
        return True
    with database.opened(temp_directory=str(folder.scratch_path())) as connection:
        database.create_view(connection, "earlier", [earlier])
        database.create_view(connection, "ledger", [tables.files["ledger"][0].path])
        return bool(connection.execute("FROM earlier WHERE kind = 'article' EXCEPT FROM ledger").fetchone())


def write_entries(source: BuildFolder, folder: BuildFolder, table: Literal["ledger", "inherited"]) -> Path:
    """Write a finished build's entries to another's scratch space. The source is only read, whatever its version."""
    description, path = source.require_finished(), folder.scratch_path()
    with results_of(source, spill=folder.scratch_path()) as connection:
        connection.execute(database.sql("select/macros"))
        report = Report.read(source.report)
        connection.execute("SET VARIABLE verified = ?", [bool(report and report.is_verified)])
        if description.hyperred_format == 1:
            connection.execute("SET VARIABLE shared_statements = ?", [description.settings["shared_statements"]])
            connection.execute(f"CREATE VIEW ledger AS {database.sql('migrations/ledger')}")
        else:
            database.create_view(connection, "ledger", [source.splits / "ledger.parquet"])
        connection.execute(f"CREATE VIEW inherited AS {database.sql('splits/inherited')}")
        connection.sql(f"FROM {table} ORDER BY ALL").write_parquet(str(path))
    return path


@contextmanager
def results_of(build: BuildFolder, spill: Path) -> Iterator[DuckDBPyConnection]:
    """Open a finished build's facts and sentences: from its shards, or from its database if those were deleted."""
    shards = build.require_finished().shards
    with database.opened(temp_directory=str(spill)) as connection:
        for table, stage in (("aligned_facts", "select"), ("negatives", "select"), ("sentences", "tag")):
            if all(build.finished(stage, shard) for shard in shards[stage]):
                database.create_view(connection, table, [build.table_file(table, shard) for shard in shards[stage]])
            else:
                connection.execute(f"ATTACH IF NOT EXISTS {ConstantExpression(str(build.database))} AS b (READ_ONLY)")
                connection.execute(f"CREATE VIEW {table} AS FROM b.{table}")
        yield connection


def write_rows(path: Path, row_type: type, rows: Iterable[object]) -> Path:
    writer = TableWriter(path, schema_of(row_type))
    writer.add(rows)
    writer.close()
    return path


def _moved(row: Excluded, sources: list[str]) -> Excluded:
    """Return the row under the path that its file has now, if the file was moved along with the folder."""
    if row.source in sources:
        return row
    namesakes = (source for source in sources if Path(source).name == Path(row.source).name)
    return row._replace(source=next(namesakes, row.source))


def _excluded(sources: list[Path], copied: list[Excluded]) -> Iterator[Excluded]:
    """A file may add sentences to its copy. Only taking the file out of the setting lets any back into train."""
    for source in sources:
        held = [row for row in copied if row.source == str(source)]
        yield from held
        if source.exists() or not held:
            try:
                yield from (Excluded(str(source), " ".join(sentence.tokens)) for sentence in read_sentences(source))
            except DataError as error:
                raise BuildError(f"--exclude takes HyperRED's JSON Lines: {error}") from None
            except OSError as error:
                raise BuildError(f"--exclude {source}: {error.strerror}.") from None
