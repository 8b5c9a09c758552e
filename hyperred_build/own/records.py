"""The rows of a user's CSV, JSON Lines or Parquet file, as text under the columns that are expected of it."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.progress import warn
from hyperred_build.wikimedia.dumps.compression import MAX_EXPANSION

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 20  # lines, since a sheet may have a title above its table
_LONGEST_CELL = 2**28
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_UNCHECKED_BYTES = 20_000_000


class MissingColumn(BuildError):
    """The file is a table, but not of what it was taken for."""


@dataclass(frozen=True)
class Columns:
    of: str  # such as "A graph"
    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    def __str__(self) -> str:
        return f"{self.of} has the columns {', '.join(self.required)}, and may have {', '.join(self.optional)}"


class Record(NamedTuple):
    path: Path
    unit: str  # "row" or "line"
    number: int
    cells: dict[str, str]  # of every expected column, and empty where the file has nothing
    separator: str = ""

    @property
    def place(self) -> str:
        return f"{self.path}, {self.unit} {self.number}"


def tidy(cell: str) -> str:
    """Return a name or an id without what nobody sees, and without the ".0" that pandas gives a whole number."""
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def is_table(path: Path) -> bool:
    return _suffix(path) in _READERS


def legible(name: str | Path) -> str:
    """Return a file's name with an escape for each byte that is not UTF-8, so that two such names stay apart."""
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")


def require_legible(path: Path) -> None:
    """Raise BuildError for a named input whose path cannot be written in a build's report and card."""
    if legible(path) != str(path):
        raise BuildError(f"The path {legible(path)} is not UTF-8. Rename it.")


def lacks_columns(path: Path, columns: Columns) -> bool:
    """Return whether a table's header shows it to be of something else, whatever is wrong with its rows or encoding.

    Raises BuildError if it has no header that can be read.
    """
    try:
        with _faults_explained(path):
            next(_READERS[_suffix(path)](path, _Header(path, columns, quietly=True, errors="replace")), None)
    except MissingColumn:
        return True
    return False


def read_records(path: Path, columns: Columns, *, quietly: bool = False) -> Iterator[Record]:
    """Yield the rows that are not blank. Raises BuildError, which names the file and the row."""
    with _faults_explained(path):
        path.stat()
        if not is_table(path):
            raise BuildError(
                f"{path} is not named like CSV, JSON Lines or Parquet. Save it as .csv, .jsonl or .parquet."
            )
        for record in _READERS[_suffix(path)](path, _Header(path, columns, quietly)):
            if any(record.cells.values()):
                yield record


@contextmanager
def _faults_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise BuildError(f'{path} is not text in UTF-8. Save it as UTF-8, which Excel calls "CSV UTF-8".') from None
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


class _Header:
    """Finds the expected columns among those that a file names, and explains the others."""

    def __init__(self, path: Path, columns: Columns, quietly: bool, errors: str = "strict") -> None:
        self.path, self.columns = path, columns
        self.errors = errors  # what becomes of bytes that are not UTF-8
        self.blank = dict.fromkeys(columns.all, "")
        self._explained: set[str] | None = None if quietly else set()

    def count(self, names: Iterable[str]) -> int:
        return len(self.blank.keys() & map(_column, names))

    def match(self, names: Iterable[str], place: str = "") -> dict[str, str]:
        """Return the file's own name for each expected column that it has."""
        names, place = [name for name in names if name.strip()], place or str(self.path)
        found = {_column(name): name for name in names if _column(name) in self.blank}
        unknown = [name for name in names if _column(name) not in self.blank]
        missing = [column for column in self.columns.required if column not in found]
        fault = MissingColumn if missing else BuildError
        if len(found) + len(unknown) < len(names):
            twice = next(column for column in found if list(map(_column, names)).count(column) > 1)
            raise fault(f"{place} has the column '{twice}' twice. Keep one, and give each value a row of its own.")
        for name in unknown:
            if meant := get_close_matches(_column(name), self.blank.keys() - found.keys(), 1, 0.8):
                raise fault(f"{place} has the unknown column {name!r}. Is it '{meant[0]}'? {self.columns}.")
        if missing:
            has = ", ".join(repr(name[:40]) for name in names[:20]) or "nothing"
            raise MissingColumn(f"{place} has no column '{missing[0]}': it names {has}. {self.columns}.")
        if self._explained is not None and (new := [name for name in unknown if name not in self._explained]):
            self._explained.update(new)
            warn(f"Passing over the unknown column {', '.join(map(repr, new))} of {self.path}. {self.columns}.")
        return found

    def cells(self, row: dict[str, Any], found: dict[str, str]) -> dict[str, str]:
        return self.blank | {column: _text(row.get(name)) for column, name in found.items()}


class _Unpacked(io.RawIOBase):
    """The contents of a compressed file, which is refused as soon as they outgrow what any real table's do."""

    def __init__(self, path: Path, file: BinaryIO, codec: str) -> None:
        self._path, self._file, self._size = path, file, 0
        self._stream = pa.input_stream(file, compression=codec)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._size += count
        if self._size > _UNCHECKED_BYTES + MAX_EXPANSION * self._file.tell():
            raise BuildError(
                f"{self._path} expands to more than {MAX_EXPANSION} times its size, and was refused as a "
                "decompression bomb. If you trust it, unpack it yourself."
            )
        return count


@contextmanager
def _opened(path: Path, errors: str, newline: str | None = None) -> Iterator[TextIO]:
    with path.open("rb") as file:
        codec = _CODECS.get(path.suffix.lower())
        contents = io.BufferedReader(_Unpacked(path, file, codec)) if codec else file
        with io.TextIOWrapper(contents, encoding="utf-8-sig", errors=errors, newline=newline) as text:
            yield text


def _csv_records(path: Path, header: _Header) -> Iterator[Record]:
    csv.field_size_limit(_LONGEST_CELL)
    with _opened(path, header.errors, newline="") as file:
        opening = list(islice(file, _HEADER_WITHIN))
        if not any(map(str.strip, opening)):
            raise MissingColumn(f"{path} is empty. {header.columns}.")
        number, separator = max(
            ((index, separator) for index in range(len(opening)) for separator in _SEPARATORS),
            key=lambda at: header.count(name.strip('" \r\n') for name in opening[at[0]].split(at[1])),
        )
        rows = csv.reader(chain(opening[number:], file), delimiter=separator, skipinitialspace=True, strict=True)
        names: list[str] = []
        try:
            names = next(rows)
            found, number = header.match(names), number + 1
            for row in rows:
                number += 1
                if any(map(str.strip, row[len(names) :])):
                    raise BuildError(
                        f"{path}, row {number} has {len(row)} cells, and the header {len(names)}. "
                        f'Put a cell that holds {separator!r} in "quotes".'
                    )
                if row != names:  # files that were joined end to end repeat their header
                    yield Record(
                        path, "row", number, header.cells(dict(zip(names, row, strict=False)), found), separator
                    )
        except csv.Error as error:
            if not names:  # the lack of a column says more than a stray quote does
                header.match(name.strip('" \r\n') for name in opening[number].split(separator))
            raise BuildError(f"{path}, row {number + 1} has a quote that is not closed or doubled: {error}.") from None


def _json_records(path: Path, header: _Header) -> Iterator[Record]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    names: tuple[str, ...] | None = None
    with _opened(path, header.errors) as file:
        for number, line in enumerate(file, start=1):
            if line.isspace():
                continue
            try:
                row = decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise BuildError(f"{path}, line {number}: {error}. JSON Lines has one whole object a line.") from None
            if tuple(row) != names:
                found = header.match(names := tuple(row), f"{path}, line {number}")
            yield Record(path, "line", number, header.cells(row, found))


def _parquet_records(path: Path, header: _Header) -> Iterator[Record]:
    with path.open("rb") as source, pq.ParquetFile(source) as file:
        found = header.match(name for name in file.schema_arrow.names if not name.startswith("__index_level_"))
        batches = file.iter_batches(1_000, columns=list(found.values()), use_threads=False)
        for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), start=1):
            yield Record(path, "row", number, header.cells(row, found))


_READERS: dict[str, Callable[[Path, _Header], Iterator[Record]]] = {
    **dict.fromkeys((".csv", ".tsv"), _csv_records),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json_records),
    ".parquet": _parquet_records,
}


def _suffix(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in _CODECS else path).suffix.lower()


def _column(name: str) -> str:
    return name.strip().lower()


def _text(value: object) -> str:
    """Return a typed value as it would be written. pandas makes floats of whole numbers in a column with gaps."""
    match value:
        case str():
            return value
        case bytes():
            return value.decode()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case list():
            return "|".join(map(_text, value))
    return "" if value is None else str(value)
