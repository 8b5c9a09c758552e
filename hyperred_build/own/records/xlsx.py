"""The records of an Excel workbook, with each cell as precise as its format shows it to be."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

from cubere.reading.archives import is_a_bomb
from hyperred_build.engine.errors import BuildError
from hyperred_build.own.records.formats import as_text, refused_as_a_bomb
from hyperred_build.own.records.header import HEADER_WITHIN, Header, MissingColumn, TableRow, column_key

_LITERAL = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')  # within a number's format
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


def xlsx_records(header: Header) -> Iterator[TableRow]:
    """Yield the rows of the sheet that is named, or else of the first visible one whose header fits best."""
    with header.path.open("rb") as file:
        try:
            with closing(_workbook(header, file)) as workbook:
                sheet, above = _table_in(workbook, header)
                name = sheet.title if len(workbook.worksheets) > 1 else None
                yield from header.records(islice(_rows(sheet), above, None), above + 1, sheet=name)
        except BuildError:
            raise
        except Exception:  # a damaged file may fail anywhere in the zip's or the XML's parser
            raise MissingColumn(f"{header.path} is damaged or has a password. Save it again as .xlsx.") from None


def _workbook(header: Header, file: BinaryIO) -> Any:
    from openpyxl import load_workbook

    if is_a_bomb(file):
        raise refused_as_a_bomb(header.path)
    warnings.filterwarnings("ignore", module="openpyxl")  # of what it could not save again, such as data validation
    return load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _table_in(workbook: Any, header: Header) -> tuple[Any, int]:
    """Return the sheet, and how many rows lie above its header."""
    if header.sheet:
        sheets = [sheet for sheet in workbook.worksheets if column_key(sheet.title) == column_key(header.sheet)]
    else:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if not sheets:
        names = ", ".join(map(repr, workbook.sheetnames))
        raise BuildError(f"{header.path} has no sheet {header.sheet!r}: it has {names}.")
    fits = {
        (sheet, above): header.fit(row)
        for sheet in sheets
        for above, row in enumerate(islice(_rows(sheet), HEADER_WITHIN))
    }
    if not fits:
        raise MissingColumn(f"{header.path} is empty. {header.columns}.")
    sheet, above = max(fits, key=fits.__getitem__)
    best = fits[sheet, above]
    rivals = dict.fromkeys(other.title for (other, _), fit in fits.items() if fit == best)
    if len(rivals) > 1 and best[0] >= len(header.columns.required):
        raise BuildError(
            f"{header.path} has such a table on several sheets: {', '.join(map(repr, rivals))}. "
            "Save each as a file, or for a graph name one with `sheet` in a .toml file."
        )
    return sheet, above


def _rows(sheet: Any) -> Iterator[list[str]]:
    """Yield each row's cells. One that is merged down over several rows counts in each."""
    merged_from = _merged(sheet)
    repeated: dict[int, tuple[str, int]] = {}  # by column: a cell, and the last row that it covers
    sheet.reset_dimensions()  # which some programs state wrongly
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        row = [_shown(cell) for cell in cells]
        for column, last in merged_from.get(number, ()):
            repeated[column] = (row[column] if column < len(row) else "", last)
        for column, (text, last) in repeated.items():
            if number <= last:
                row += [""] * (column + 1 - len(row))
                row[column] = text
        yield row


def _merged(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """Return the column and the last row of each merged cell, by its first row. A streamed sheet does not list them."""
    from openpyxl.utils import column_index_from_string

    merged = defaultdict(list)
    with sheet._get_source() as source:
        for column, first, last in _MERGED.findall(source.read()):
            merged[int(first)].append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


def _shown(cell: Any) -> str:
    """Return a cell as text. A date whose format hides the day is a month, and 0.51 formatted as 51% is that."""
    value = cell.value
    if not isinstance(value, date | int | float) or isinstance(value, bool):
        return as_text(value)
    codes = _LITERAL.sub("", cell.number_format).lower()
    if isinstance(value, date):
        if "d" in codes or "y" not in codes:
            return value.isoformat()[:10]
        return f"{value:%B %Y}" if "m" in codes else str(value.year)
    if isinstance(value, int) and codes and not codes.strip("0"):
        return str(value).zfill(len(codes))  # an id such as 007
    number = Decimal(f"{value:.15g}")  # Excel shows no more digits
    return f"{(number * 100).normalize():f}%" if "%" in codes else f"{number:f}"
