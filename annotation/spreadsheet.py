"""Tasks and judgements as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from hyperred.annotation.entries import Entry, Question
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.query import write_csv

_COLUMNS = ("task", "sentence", "head", "relation", "tail", "qualifier", "value", "label", "annotator", "dispute")
_DEFINITIONS = ("relation definition", "qualifier definition")
_SYNONYMS = {"fact id": "task"}
_DELIMITERS = ",;\t|"


def task_files(path: Path, questions: Iterable[Question], annotator: str) -> dict[Path, str]:
    """The text begins with a byte order mark, without which Excel would not read it as UTF-8."""
    rows = []
    for question in questions:
        task, (head, tail, value) = question.task, question.task.words
        marked = "".join(f"[{role}: {text}]" if role else text for text, role in task.pieces)
        fact = (head, task.relation.name, tail, task.qualifier.name, value)
        definitions = (task.relation.definition, task.qualifier.definition)
        rows.append((question.id, marked, *fact, "", annotator, " / ".join(question.dispute), *definitions))
    file = io.StringIO()
    write_csv((*_COLUMNS, *_DEFINITIONS), rows, file)
    return {path: "\N{BYTE ORDER MARK}" + file.getvalue()}


def read_entries(path: Path) -> Iterator[Entry]:
    """Yield the rows below the header, numbered as a spreadsheet numbers them.

    Ids and labels are ASCII, so it does no harm that Excel's plain "CSV" garbles the sentences beside them.
    """
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    number, header = 0, None
    try:
        for number, row in enumerate(csv.reader(io.StringIO(text), delimiter=_delimiter(path, text), strict=True), 1):
            if _is_header(row):
                header = _names(row)
                if repeated := [name for name in ("task", "annotator", "label") if header.count(name) > 1]:
                    raise BuildError(f"{path}, row {number}: two columns give the {repeated[0]}. Keep one.")
            elif header and any(cell.strip() for cell in row):
                cells = dict(zip(header, row, strict=False))
                yield Entry(f"{path}, row {number}", *(cells.get(name, "") for name in ("task", "annotator", "label")))
    except csv.Error as error:
        raise BuildError(f"{path}, row {number + 1}: not CSV ({error}). Is a quotation mark left open?") from None


def _delimiter(path: Path, text: str) -> str:
    """Return the separator under which some line is the header. Excel's depends on the computer's language."""
    for line in text.splitlines():
        for delimiter in _DELIMITERS:
            if _is_header([cell.strip().strip('"') for cell in line.split(delimiter)]):
                return delimiter
    raise BuildError(f"{path} has no header with the columns 'task' and 'label'. In Excel, save it as 'CSV UTF-8'.")


def _is_header(row: list[str]) -> bool:
    return {"task", "label"} <= set(_names(row))


def _names(row: list[str]) -> list[str]:
    names = (" ".join(cell.lower().replace("_", " ").split()) for cell in row)
    return [_SYNONYMS.get(name, name) for name in names]
