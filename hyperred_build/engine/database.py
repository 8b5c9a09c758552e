"""DuckDB connections over Parquet tables, and the SQL files that run on them."""

import glob
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import current_thread, main_thread
from types import FrameType
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    from hyperred_build.engine.tables import Tables

SQL = files("hyperred_build.sql")

_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
_idle_instances: SimpleQueue[DuckDBPyConnection] = SimpleQueue()


def sql(name: str) -> str:
    return SQL.joinpath(f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def opened(path: Path | str = ":memory:", *, read_only: bool = False, **config: Any) -> Iterator[DuckDBPyConnection]:
    """Open a database that downloads no extension, and whose queries stop at Ctrl-C."""
    with duckdb.connect(path, read_only=read_only, config=config | _OFFLINE) as database, _interruptible(database):
        yield database


@contextmanager
def connect(
    tables: "Tables", *, spill: Path, threads: int, memory: int, **variables: Any
) -> Iterator[DuckDBPyConnection]:
    """Open a database in which each table is a view, and `getvariable(name)` gives each variable."""
    with _empty_database(spill, threads, memory) as database, _interruptible(database):
        for name, table_files in tables.files.items():
            create_view(database, name, [file.path for file in table_files])
        for name, value in variables.items():
            database.execute(f"SET VARIABLE {name} = ?", [value])
        database.execute(sql("macros"))
        yield database


@contextmanager
def _empty_database(spill: Path, threads: int, memory: int) -> Iterator[DuckDBPyConnection]:
    """Provide a new database in an instance of DuckDB that nothing else is using.

    Starting an instance takes longer than most queries on a small part, so one that did light work is kept for the
    next. One that spilled is not, since it cannot change where it spills to.
    """
    try:
        instance = _idle_instances.get_nowait()
    except Empty:
        instance = duckdb.connect(config=_OFFLINE | {"enable_external_file_cache": False})
    with ExitStack() as unless_kept:
        unless_kept.enter_context(instance)
        # With one core, handing a read to another thread only adds a wait.
        limits = {"threads": threads, "async_threads": threads - 1, "memory_limit": f"{memory}B"}
        for name, value in (limits | {"temp_directory": str(spill)}).items():
            instance.execute(f"SET {name} = ?", [value])
        with instance.cursor() as database:
            database.execute("ATTACH ':memory:' AS work; USE work")
            yield database
        if not spill.exists():
            instance.execute("DETACH work")
            unless_kept.pop_all()
            _idle_instances.put(instance)


@contextmanager
def _interruptible(database: DuckDBPyConnection) -> Iterator[None]:
    """Stop a connection's query at Ctrl-C, and keep it from drawing a bar.

    By itself DuckDB notices Ctrl-C, but then waits for its other threads, however long their part of the query takes.
    """
    if scalar(database, "SELECT current_setting('enable_progress_bar')"):  # a notebook may refuse even to unset it
        database.execute("SET enable_progress_bar = false")
    handler = signal.getsignal(signal.SIGINT)
    if current_thread() is not main_thread() or not callable(handler):
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        database.interrupt()
        handler(number, frame)

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def attached(database: DuckDBPyConnection, path: Path) -> Iterator[None]:
    """Attach a file as `build`. DuckDB's own checkpoint on closing would hide a full disk."""
    database.execute(f"ATTACH {duckdb.ConstantExpression(str(path))} AS build")
    yield
    database.execute("CHECKPOINT build; DETACH build")


def create_view(database: DuckDBPyConnection, name: str, paths: list[Path]) -> None:
    patterns = ", ".join(str(duckdb.ConstantExpression(glob.escape(str(path)))) for path in paths)
    database.execute(f'CREATE OR REPLACE VIEW "{name}" AS FROM read_parquet([{patterns}], hive_partitioning = false)')


def scalar(database: DuckDBPyConnection, query: str) -> Any:
    return database.execute(query).fetchall()[0][0]


def fetch_rows(executed: DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    """Yield a query's rows without holding them all."""
    while rows := executed.fetchmany(10_000):
        yield from rows
