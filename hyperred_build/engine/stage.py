"""The shape of every stage: it lists its shards, and turns one shard into Parquet files."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from cubere.garbage import rare_collection
from cubere.storage.files import contents_hash, flush_to_disk
from hyperred_build.engine import database
from hyperred_build.engine.collaborator import Collaborator, Context, collaborators_of, plain_fields
from hyperred_build.engine.fingerprints import class_files, json_hash, library_version, source_hashes, source_path
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord, WrittenFile
from hyperred_build.engine.tables import Tables, TableWriter, schema_of, table_of

ROW_GROUP = 100_000
LEAST_MEMORY = 500_000_000
"""Bytes that SQL in one worker may use, however many workers share the `memory` setting."""


class Inputs(Protocol):
    @property
    def identity(self) -> object:
        """JSON that changes whenever the inputs do."""


InputsT = TypeVar("InputsT", bound=Inputs)


class RunSettings(Protocol):
    """All that the engine asks of the settings."""

    @property
    def folder(self) -> Path: ...

    @property
    def worker_count(self) -> int: ...

    @property
    def memory(self) -> int: ...

    @property
    def dask(self) -> str | None: ...

    def model_dump(self, *, mode: str, include: set[str]) -> dict[str, Any]: ...


class Output:
    """Collects one shard's tables and counts. Nothing is visible in the build until `commit`."""

    def __init__(self, folder: BuildFolder, row_types: Iterable[type], shards: int = 1) -> None:
        self.folder = folder
        self.shards = shards  # of the stage, which share the workers
        self.counts = Counts()
        self.failures = 0
        self._tables: dict[str, tuple[Path, TableWriter]] = {}
        self._finished: dict[str, tuple[Path, WrittenFile]] = {}
        self._writers = {row_type: self._open(table_of(row_type), schema_of(row_type)) for row_type in row_types}

    def add(self, rows: Iterable[object]) -> None:
        """Write each row to the table of its type."""
        for row_type, run in groupby(rows, type):
            self._writers[row_type].add(run)

    def add_table(self, table: str, row_type: type, rows: Iterable[object]) -> None:
        """Write rows of a type that the builder does not know."""
        writer = self._open(table, schema_of(row_type))
        for row in rows:
            writer.add([row])

    def add_query(self, table: str, connection: DuckDBPyConnection, query: str) -> Path:
        """Write a query's result as a table, and return the file."""
        batches = connection.sql(query).to_arrow_reader(ROW_GROUP)
        writer = self._open(table, batches.schema)
        for batch in batches:
            writer.add_batch(batch)
        writer.close()
        return self._tables[table][0]

    def adopt(self, table: str, source: Path, file: WrittenFile) -> None:
        """Take another folder's file as a table. No table is ever changed in place, so the two can share it."""
        path = self.folder.scratch_path()
        try:
            path.hardlink_to(source)
            flush_to_disk(path)
        except OSError:  # another disk, or a file that is read-only
            path.unlink(missing_ok=True)
            shutil.copyfile(source, path)
        self._finished[table] = path, file
        self.counts.written[table] = pq.read_metadata(path).num_rows

    def commit(self, stage: str, fingerprint: str, beside: Mapping[str, WrittenFile] | None = None) -> ShardRecord:
        files = dict(beside or {})
        for table, (path, writer) in self._tables.items():
            writer.close()
            self.counts.written[table] = writer.rows
            self._finished[table] = path, WrittenFile(path.stat().st_size, contents_hash(path))
        for table, (path, file) in self._finished.items():
            files[table] = file
            self.folder.move_in(path, self.folder.table_file(table, fingerprint))
        record = ShardRecord(fingerprint, files, self.counts.to_json(), self.failures)
        self.folder.save_record(stage, record)
        return record

    def _open(self, table: str, schema: pa.Schema) -> TableWriter:
        path = self.folder.scratch_path()
        self._tables[table] = path, TableWriter(path, schema)
        return self._tables[table][1]


@dataclass(frozen=True)
class Stage(ABC, Generic[InputsT]):
    """One step of the pipeline. It knows nothing of how or where its shards are run."""

    settings: RunSettings = field(compare=False)  # a stage that reads more of them says of which type they are

    name: ClassVar[str]
    depends_on: ClassVar[tuple[str, ...]] = ()  # the settings that change its output
    writes: ClassVar[tuple[type, ...]] = ()  # the types of the rows that it adds
    made_of: ClassVar[tuple[str, ...]] = ("hyperred_build", "cubere", "sql")
    """The packages, SQL folders and files that decide its output, besides its own file and `sql/<name>`."""
    libraries: ClassVar[tuple[str, ...]] = ()  # those whose version can change its output

    @property
    def collaborators(self) -> list[Collaborator]:
        return list(collaborators_of(self))

    def sources(self) -> list[Path]:
        """Return the code, SQL and data files that it is made of."""
        own_sql = source_path(f"sql/{self.name}")
        paths = [*class_files(type(self)), *map(source_path, self.made_of)]
        for collaborator in self.collaborators:
            kind: type = type(collaborator)
            paths += class_files(kind)
        return [*paths, own_sql] if own_sql.is_dir() else paths

    def code(self) -> str:
        """Return a hash of its sources, of which collaborators it has, and of the columns that it writes."""
        kinds = [type(part).__name__ for part in (self, *self.collaborators)]
        columns = [str(schema_of(row_type)) for row_type in self.writes]
        return json_hash([source_hashes(self.sources()), kinds, columns])

    def files(self) -> Iterable[Path]:
        """List the models and the user's own data files that `run` reads. By default, those of `depends_on`."""
        values = (getattr(self.settings, name) for name in self.depends_on)
        return [value for value in values if isinstance(value, Path)]

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides the output besides a shard's inputs."""
        return json_hash(
            {
                "name": self.name,
                "code": self.code(),
                "libraries": [library_version(name) for name in self.libraries],
                "settings": self.settings.model_dump(mode="json", include=set(self.depends_on)),
                "files": [contents_hash(path) for path in self.files()],
                "fields": plain_fields(self),
                "collaborators": [collaborator.identity() for collaborator in self.collaborators],
            }
        )

    def prepare(self) -> None:
        """Raise BuildError now, before any long work, if this stage is bound to fail."""

    @abstractmethod
    def shards(self, tables: Tables) -> Iterable[InputsT]:
        """List the units of work, given the tables of the earlier stages."""

    def size(self, inputs: InputsT) -> int:
        """Return a number that grows with the time that a shard takes, if its shards differ much."""
        return 0

    @abstractmethod
    def run(self, inputs: InputsT, output: Output) -> None: ...

    def check(self, shards: Iterable[tuple[InputsT, ShardRecord]]) -> None:
        """Raise BuildError if what the shards found leaves no point in going on."""


class TableStage(Stage[Tables]):
    """A stage that reads earlier tables. It has a shard for each part of the corpus, or one if it reads no part."""

    reads_by_part: ClassVar[tuple[str, ...]] = ()
    reads_whole: ClassVar[tuple[str, ...]] = ()
    libraries: ClassVar[tuple[str, ...]] = ("duckdb",)

    def sources(self) -> list[Path]:
        return [*super().sources(), source_path("sql/macros.sql")]

    def shards(self, tables: Tables) -> Iterable[Tables]:
        read_whole = list(self.reads_whole)
        for collaborator in self.collaborators:
            collaborator.begin(BuildFolder(self.settings.folder), tables.count(self.reads_by_part[0]))
            read_whole += collaborator.reads
        whole = Tables({name: tables.files[name] for name in read_whole})
        if not self.reads_by_part:
            return [whole]
        return [whole | part for part in tables.parts(self.reads_by_part)]

    def size(self, inputs: Tables) -> int:
        return sum(file.path.stat().st_size for name in self.reads_by_part for file in inputs.files[name])

    def check(self, shards: Iterable[tuple[Tables, ShardRecord]]) -> None:
        records = [record for _, record in shards]
        for collaborator in self.collaborators:
            collaborator.check(sum(record.failures for record in records), Counts.total(records).read["articles"])

    @contextmanager
    def context(self, inputs: Tables, output: Output) -> Iterator[Context]:
        threads = max(1, self.settings.worker_count // output.shards)
        context = Context(output.folder, output.counts.dropped, partial(self.connect, inputs, output), threads)
        yield context
        output.failures = context.failures

    def connect(self, inputs: Tables, output: Output, **variables: Any) -> AbstractContextManager[DuckDBPyConnection]:
        workers = self.settings.worker_count
        sharing = min(workers, output.shards)
        return database.connect(
            inputs,
            spill=output.folder.scratch_path(),
            threads=workers // sharing,
            memory=max(self.settings.memory // sharing, min(self.settings.memory, LEAST_MEMORY)),
            **variables,
        )


class SqlStage(TableStage):
    """A stage in which `sql/<stage>/<table>.sql` defines each table, and `counts.sql` accounts for the rows."""

    defines: ClassVar[tuple[str, ...]]

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output) as connection:
            self.define_tables(connection, output)

    def define_table(self, table: str, connection: DuckDBPyConnection, output: Output) -> None:
        path = output.add_query(table, connection, database.sql(f"{self.name}/{table}"))
        database.create_view(connection, table, [path])

    def define_tables(self, connection: DuckDBPyConnection, output: Output) -> None:
        for table in self.defines:
            self.define_table(table, connection, output)
        sections = {"in": output.counts.read, "dropped": output.counts.dropped}
        for section, name, count in connection.execute(database.sql(f"{self.name}/counts")).fetchall():
            if count or section == "in":
                sections[section][name] += count


@dataclass(eq=False)
class Shard(Generic[InputsT]):
    """A unit of work that any process with access to the build folder can run. It holds paths, never rows."""

    stage: Stage[InputsT]
    inputs: InputsT
    folder: BuildFolder
    among: int = 1  # the number of its stage's shards that are to be run, which share the cores and the memory

    @cached_property
    def fingerprint(self) -> str:
        return json_hash([self.stage.identity, self.inputs.identity])

    @property
    def size(self) -> int:
        return self.stage.size(self.inputs)

    def run(self) -> ShardRecord:
        output = Output(self.folder, self.stage.writes, self.among)
        with rare_collection():
            self.stage.run(self.inputs, output)
            return output.commit(self.stage.name, self.fingerprint)
