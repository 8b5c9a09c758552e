"""The records of CSV, JSON Lines and Parquet."""

import csv
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice, product
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from cubere.reading.archives import MAX_EXPANSION, UNCHECKED_BYTES
from hyperred_build.engine.errors import BuildError
from hyperred_build.own.records.header import HEADER_WITHIN, Header, MissingColumn, TableRow

CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2**28


def csv_records(header: Header) -> Iterator[TableRow]:
    """Yield the rows below the header, numbered as a spreadsheet numbers them."""
    csv.field_size_limit(_LONGEST_CELL)
    with _opened(header, newline="") as file:
        opening = list(islice(file, HEADER_WITHIN))
        if not any(map(str.strip, opening)):
            raise MissingColumn(f"{header.path} is empty. {header.columns}.")
        readings = {
            (index, separator): [name.strip('" \r\n') for name in opening[index].split(separator)]
            for index, separator in product(range(len(opening)), _SEPARATORS)
        }
        above, separator = max(readings, key=lambda choice: header.fit(readings[choice]))
        reader = csv.reader(chain(opening[above:], file), delimiter=separator, skipinitialspace=True, strict=True)
        number = above

        def rows() -> Iterator[list[str]]:
            nonlocal number
            for row in reader:
                number += 1
                yield row

        try:
            yield from header.records(rows(), above + 1, separator)
        except csv.Error as error:
            if number == above:  # the lack of a column says more than a stray quote does
                header.match(readings[above, separator], str(header.path))
            place = f"{header.path}, row {number + 1}"
            raise BuildError(f"{place} has a quote that is not closed or doubled: {error}.") from None


def json_records(header: Header) -> Iterator[TableRow]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    path = header.path
    names: tuple[str, ...] | None = None
    with _opened(header) as file:
        for number, line in enumerate(file, start=1):
            if line.isspace():
                continue
            try:
                row = decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                raise BuildError(f"{path}, line {number}: {error}. JSON Lines has one whole object a line.") from None
            if tuple(row) != names:
                names = tuple(row)
                found = header.match(names, f"{path}, line {number}")
            yield TableRow(path, "line", number, _cells(header, row, found))


def parquet_records(header: Header) -> Iterator[TableRow]:
    with header.path.open("rb") as source, pq.ParquetFile(source) as file:
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        found = header.match(names, str(header.path))
        batches = file.iter_batches(1_000, columns=list(found.values()), use_threads=False)
        for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), start=1):
            yield TableRow(header.path, "row", number, _cells(header, row, found))


def as_text(value: object) -> str:
    """Return a typed value as it would be written. pandas makes floats of whole numbers in a column with gaps."""
    match value:
        case str():
            return value
        case bytes():
            return value.decode()
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case list():
            return "|".join(map(as_text, value))
    return "" if value is None else str(value)


def refused_as_a_bomb(path: Path) -> BuildError:
    return BuildError(
        f"{path} expands to more than {MAX_EXPANSION} times its size, and was refused as a "
        "decompression bomb. If you trust it, unpack it yourself."
    )


def _cells(header: Header, row: Mapping[str, Any], found: Mapping[str, str]) -> dict[str, str]:
    return header.blank | {column: as_text(row.get(name)) for column, name in found.items()}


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
        if self._size > UNCHECKED_BYTES + MAX_EXPANSION * self._file.tell():
            raise refused_as_a_bomb(self._path)
        return count


@contextmanager
def _opened(header: Header, newline: str | None = None) -> Iterator[TextIO]:
    errors = "replace" if header.columns.may_be_garbled else "strict"
    with header.path.open("rb") as file:
        codec = CODECS.get(header.path.suffix.lower())
        contents = io.BufferedReader(_Unpacked(header.path, file, codec)) if codec else file
        with io.TextIOWrapper(contents, encoding="utf-8-sig", errors=errors, newline=newline) as text:
            yield text
