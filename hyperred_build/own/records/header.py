"""The columns that a table is expected to have, and finding them among those that a file names."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

from cubere.console import warn
from hyperred_build.engine.errors import BuildError

HEADER_WITHIN = 20
"""Rows, since a sheet may have a title above its table."""

_TITLE_CELLS = 2  # the most that a title is taken to have


class Columns(NamedTuple):
    of: str  # such as "A graph"
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    others: Literal["reported", "ignored", "kept"] = "reported"
    synonyms: Mapping[str, str] = {}
    may_be_garbled: bool = False  # whether bytes that are not UTF-8 do no harm

    def __str__(self) -> str:
        optional = f", and may have {', '.join(self.optional)}" if self.optional else ""
        return f"{self.of} has the columns {', '.join(self.required)}{optional}"


class TableRow(NamedTuple):
    path: Path
    unit: str  # "row" or "line"
    number: int
    cells: dict[str, str]  # of every expected column, empty where the file has nothing, and then of any that are kept
    separator: str = ""
    sheet: str | None = None

    @property
    def within_the_file(self) -> str:
        sheet = f"sheet {self.sheet!r}, " if self.sheet else ""
        return f"{sheet}{self.unit} {self.number}"

    @property
    def place(self) -> str:
        return f"{self.path}, {self.within_the_file}"


class MissingColumn(BuildError):
    """The file is a table, but not of what it was taken for."""

    names: Sequence[str] = ()  # the columns that it has


def column_key(name: str) -> str:
    """Return what the spellings of one column's name share: "Fact_ID " is "fact id"."""
    return " ".join(name.lower().replace("_", " ").split())


class Header:
    """Finds the expected columns among those that a file names, and explains the others."""

    def __init__(self, path: Path, columns: Columns, sheet: str | None = None, *, quietly: bool) -> None:
        self.path, self.columns, self.sheet = path, columns, sheet
        self.blank = dict.fromkeys((*columns.required, *columns.optional), "")
        self._expected = {column_key(column): column for column in self.blank} | dict(columns.synonyms)
        self._is_quiet = quietly or columns.others != "reported"
        self._reported: set[str] = set()

    def fit(self, names: Sequence[str]) -> tuple[int, bool]:
        """Return what ranks a row as the header: how many expected columns it names, and that it is no mere title."""
        return len(self._named(names)), sum(bool(name.strip()) for name in names) > _TITLE_CELLS

    def match(self, names: Iterable[str], place: str) -> dict[str, str]:
        """Return the file's own name for each expected column that it has, and for each other that is kept."""
        names = [name for name in names if name.strip()]
        found = {self._expected[column_key(name)]: name for name in names if column_key(name) in self._expected}
        unknown = [name for name in names if column_key(name) not in self._expected]
        missing = [column for column in self.columns.required if column not in found]
        kept = unknown if self.columns.others == "kept" else []
        counts = Counter(self._expected.get(column_key(name), name) for name in names)
        twice = [column for column in (*found, *kept) if counts[column] > 1]
        if twice:
            problem = f"has the column '{twice[0]}' twice. Keep one, and give each value a row of its own"
        else:
            absent = self.blank.keys() - found.keys() if self.columns.others == "reported" else missing
            problem = self._misspelt(unknown, absent) or self._lacking(missing, names)
        if problem and missing:
            error = MissingColumn(f"{place} {problem}.")
            error.names = names
            raise error
        if problem:
            raise BuildError(f"{place} {problem}.")
        self._report([name for name in unknown if name not in self._reported])
        return found | {" ".join(name.split()): name for name in kept}

    def records(
        self, rows: Iterator[list[str]], first: int, separator: str = "", sheet: str | None = None
    ) -> Iterator[TableRow]:
        """Yield the records of a grid whose first row is the header, and has this number.

        Files that were joined end to end repeat their header.
        """
        names = next(rows)
        place = f"{self.path}, sheet {sheet!r}" if sheet else str(self.path)
        found = self.match(names, place)
        own_names = set(found.values())
        for number, row in enumerate(rows, start=first + 1):
            if not own_names.isdisjoint(row) and self._named(row).issuperset(self.columns.required):
                names, found = row, self.match(row, f"{place}, row {number}")
                continue
            if separator and self.columns.others != "ignored" and any(map(str.strip, row[len(names) :])):
                raise BuildError(
                    f"{place}, row {number} has {len(row)} cells, and the header {len(names)}. "
                    f'Put a cell that holds {separator!r} in "quotes".'
                )
            by_name = dict(zip(names, row, strict=False))
            cells = self.blank | {column: by_name.get(name, "") for column, name in found.items()}
            yield TableRow(self.path, "row", number, cells, separator, sheet)

    def _named(self, names: Iterable[str]) -> set[str]:
        return {self._expected[key] for key in map(column_key, names) if key in self._expected}

    def _misspelt(self, unknown: Iterable[str], absent: Iterable[str]) -> str:
        for name in unknown:
            meant = get_close_matches(column_key(name), absent, 1, 0.8)
            if meant:
                return f"has the unknown column {name!r}. Is it '{meant[0]}'? {self.columns}"
        return ""

    def _lacking(self, missing: Sequence[str], names: Sequence[str]) -> str:
        if not missing:
            return ""
        named = ", ".join(repr(name[:40]) for name in names[:20]) or "nothing"
        return f"has no column '{missing[0]}': it names {named}. {self.columns}"

    def _report(self, unknown: Sequence[str]) -> None:
        if unknown and not self._is_quiet:
            self._reported.update(unknown)
            warn(f"Passing over the unknown column {', '.join(map(repr, unknown))} of {self.path}. {self.columns}.")
