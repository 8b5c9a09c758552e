"""Tasks and judgements as CSV."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from hyperred.annotation.entries import Entry, Question
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.query import write_csv
from hyperred_build.own.records import Columns, MissingColumn, read_records

_COLUMNS = ("task", "sentence", "head", "relation", "tail", "qualifier", "value", "label", "annotator", "dispute")
_DEFINITIONS = ("relation definition", "qualifier definition")
_JUDGEMENTS = Columns(
    "A file of judgements",
    ("task", "label"),
    ("annotator",),
    others="ignored",
    synonyms={"fact id": "task"},
    may_be_garbled=True,  # ids and labels are ASCII, so it does no harm that Excel's plain "CSV" garbles the sentences
)


def task_files(path: Path, questions: Iterable[Question], annotator: str) -> dict[Path, str]:
    """Return the file's text. It begins with a byte order mark, without which Excel would not read it as UTF-8."""
    rows = []
    for question in questions:
        task = question.task
        head, tail, value = task.words
        marked = "".join(f"[{role}: {text}]" if role else text for text, role in task.pieces)
        fact = (head, task.relation.name, tail, task.qualifier.name, value)
        definitions = (task.relation.definition, task.qualifier.definition)
        rows.append((question.id, marked, *fact, "", annotator, " / ".join(question.dispute), *definitions))
    file = io.StringIO()
    write_csv((*_COLUMNS, *_DEFINITIONS), rows, file)
    return {path: "\N{BYTE ORDER MARK}" + file.getvalue()}


def read_entries(path: Path) -> Iterator[Entry]:
    """Yield the rows below the header, numbered as a spreadsheet numbers them."""
    try:
        for record in read_records(path, _JUDGEMENTS, default_ending=".csv"):
            yield Entry(record.place, **record.cells)
    except MissingColumn as error:
        raise BuildError(f"{error} In Excel, save it as 'CSV UTF-8' or as a workbook.") from None
