"""The one reader of tables: graphs, entities, documents and judgements, in CSV, JSON Lines, Parquet or xlsx."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.records.formats import CODECS, csv_records, json_records, parquet_records
from hyperred_build.own.records.header import Columns, Header, MissingColumn, TableRow
from hyperred_build.own.records.xlsx import xlsx_records

__all__ = ["Columns", "MissingColumn", "TableRow"]

_READERS: dict[str, Callable[[Header], Iterator[TableRow]]] = {
    **dict.fromkeys((".csv", ".tsv"), csv_records),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), json_records),
    **dict.fromkeys((".xlsx", ".xlsm"), xlsx_records),
    ".parquet": parquet_records,
}


def read_records(
    path: Path, columns: Columns, *, sheet: str | None = None, quietly: bool = False, default_ending: str = ""
) -> Iterator[TableRow]:
    """Yield the rows that are not blank. Raises BuildError, which names the file and the row."""
    with _faults_explained(path):
        path.stat()
        reader = _READERS.get(_ending(path)) or _READERS.get(default_ending)
        if not reader:
            raise BuildError(f"{path} is not named like a table. Save it as .csv, .xlsx, .jsonl or .parquet.")
        if sheet and reader is not xlsx_records:
            raise BuildError(f"{path} has no sheets, so it has none called {sheet!r}.")
        for record in reader(Header(path, columns, sheet, quietly=quietly)):
            if any(map(str.strip, record.cells.values())):
                yield record


def is_table(path: Path) -> bool:
    return _ending(path) in _READERS


def lacks_columns(path: Path, columns: Columns) -> bool:
    """Return whether a table's header shows it to be of something else, whatever is wrong with its rows or encoding.

    Raises BuildError if it has no header that can be read.
    """
    try:
        with _faults_explained(path):
            next(_READERS[_ending(path)](Header(path, columns._replace(may_be_garbled=True), quietly=True)), None)
    except MissingColumn:
        return True
    return False


def tidy(cell: str) -> str:
    """Return a name or an id without what nobody sees, and without the ".0" that pandas gives a whole number."""
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def legible(name: str | Path) -> str:
    """Return a file's name with an escape for each byte that is not UTF-8, so that two such names stay apart."""
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")


def require_legible(path: Path) -> None:
    """Raise BuildError for a named input whose path cannot be written in a build's report and card."""
    if legible(path) != str(path):
        raise BuildError(f"The path {legible(path)} is not UTF-8. Rename it.")


@contextmanager
def _faults_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise BuildError(f'{path} is not text in UTF-8. Save it as UTF-8, which Excel calls "CSV UTF-8".') from None
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _ending(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in CODECS else path).suffix.lower()
