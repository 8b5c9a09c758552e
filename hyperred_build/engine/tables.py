"""Parquet tables: the files of finished stages, and the writer of new ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import pyarrow as pa
import pyarrow.parquet as pq

BATCH_ROWS = 20_000

RowType = TypeVar("RowType", bound=type)

_TABLE = "__table__"


def rows_of(table: str) -> Callable[[RowType], RowType]:
    """Return a decorator that makes a class the row of this table."""

    def decorate(row_type: RowType) -> RowType:
        setattr(row_type, _TABLE, table)
        return row_type

    return decorate


def table_of(row_type: type) -> str:
    return str(getattr(row_type, _TABLE))


class TableFile(NamedTuple):
    path: Path
    digest: str


@dataclass(frozen=True)
class Tables:
    """Each table's files, one for each shard of the stage that wrote it."""

    files: Mapping[str, Sequence[TableFile]]

    @property
    def identity(self) -> object:
        """Contents, not history: when a stage is redone and writes the same bytes, later stages stay done."""
        return {name: [file.digest for file in files] for name, files in self.files.items()}

    def __or__(self, other: "Tables") -> "Tables":
        return Tables({**self.files, **other.files})

    def among(self, *names: str) -> "Tables":
        """Return those of these tables that there are."""
        return Tables({name: self.files[name] for name in names if name in self.files})

    def parts(self, names: Sequence[str]) -> Iterator["Tables"]:
        """Yield these tables one part of the corpus at a time."""
        for files in zip(*(self.files[name] for name in names), strict=True):
            yield Tables({name: [file] for name, file in zip(names, files, strict=True)})

    def count(self, name: str) -> int:
        return sum(pq.read_metadata(file.path).num_rows for file in self.files[name])

    def rows(self, name: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        """Yield each row, with all its columns or with those of these that it has."""
        for file in self.files[name]:
            for batch in pq.ParquetFile(file.path).iter_batches(2_000, columns=columns, use_threads=False):
                yield from batch.to_pylist()


class TableWriter:
    """Writes one Parquet file in batches that depend only on the rows, so that the bytes are repeatable."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self.rows = 0
        self._schema = schema
        self._pending: list[object] = []
        self._file = pq.ParquetWriter(path, schema, compression="zstd")

    def add(self, rows: Iterable[object]) -> None:
        self._pending.extend(rows)
        if len(self._pending) >= BATCH_ROWS:
            self._flush()

    def add_batch(self, batch: pa.RecordBatch) -> None:
        self.rows += len(batch)
        self._file.write_batch(batch)

    def close(self) -> None:
        self._flush()
        self._file.close()

    def _flush(self) -> None:
        if self._pending:
            columns = [list(map(attrgetter(name), self._pending)) for name in self._schema.names]
            self.add_batch(pa.record_batch(columns, schema=self._schema))
            self._pending.clear()


def arrow_table(rows: Iterable[tuple[Any, ...]], row_type: type) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(list(rows), pa.struct(schema_of(row_type))))


def schema_of(row_type: type) -> pa.Schema:
    """Return the Arrow schema that a row's annotations describe."""
    return pa.schema({name: _arrow_type(hint) for name, hint in get_type_hints(row_type).items()})


def _arrow_type(hint: Any) -> pa.DataType:
    origin = get_origin(hint)
    if origin in (Union, UnionType):
        return _arrow_type(next(option for option in get_args(hint) if option is not NoneType))
    if origin is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if origin is Literal:
        return pa.string()
    if issubclass(hint, tuple):
        return pa.struct(schema_of(hint))
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[hint]
