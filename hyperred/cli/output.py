"""The formats in which commands print rows."""

import json
import math
import shutil
from collections.abc import Sequence
from itertools import count, islice
from typing import Any, TextIO

from cubere.console import table
from hyperred_build.engine.query import Rows, write_csv

TABLE_ROWS = 200


def write_table(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    shown = list(islice(rows, TABLE_ROWS + 1))
    width = shutil.get_terminal_size().columns if file.isatty() else 1_000
    print(table([columns, *shown[:TABLE_ROWS]], width=width), file=file)
    if len(shown) > TABLE_ROWS:
        print(f"These are the first {TABLE_ROWS} rows. --format csv or json gives them all.", file=file)


def write_json(columns: Sequence[str], rows: Rows, file: TextIO) -> None:
    keys = _distinct(columns)
    file.write("[")
    for number, row in enumerate(rows):
        record = json.dumps(_as_json(dict(zip(keys, row, strict=True))), ensure_ascii=False, default=str)
        separator = "," if number else ""
        file.write(f"{separator}\n{record}")
    file.write("\n]\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    """Call a second `title` by the name `title_1`, as DuckDB does, so that an object keeps both."""
    keys: list[str] = []
    for name in columns:
        key = name
        if name in keys:
            numbered = (f"{name}_{number}" for number in count(1))
            key = next(other for other in numbered if other not in columns and other not in keys)
        keys.append(key)
    return keys


def _as_json(value: Any) -> Any:
    """Return a value that JSON can hold: NaN and infinities become null, and keys such as dates become text."""
    if isinstance(value, dict):
        return {key if isinstance(key, int | None) else str(key): _as_json(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


WRITERS = {"table": write_table, "csv": write_csv, "json": write_json}
