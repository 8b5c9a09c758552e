"""A build's figures as sentences and small tables, for the terminal, notebooks and Prefect's UI."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hyperred_build.dataset.cautions import cautions

if TYPE_CHECKING:
    from hyperred.extraction.run import Extracted
    from hyperred_build.dataset.report import Report
    from hyperred_build.nary.dataset import NaryReport

Table = list[Sequence[Any]]
"""A header, and the rows below it."""


def as_typed(path: Path) -> str:
    path = path.absolute()
    return shlex.quote(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))


def of_build(report: "Report", out: Path, shown: Callable[[Path], str] = as_typed) -> Iterator[str | Table]:
    yield f"{report.facts:,} facts are in {shown(out / 'dataset')} and {shown(out / 'hyperred.duckdb')}"
    rows = [
        [name, split.sentences, split.facts, len(split.relations), len(split.qualifiers)]
        for name, split in report.splits.items()
    ]
    yield [["split", "sentences", "facts", "relations", "qualifiers"], *rows]
    yield f"Open {shown(out / 'report.html')} to see what was kept and dropped."
    yield from notices(report, as_typed(out))
    if report.training:
        yield from of_model(report.training, out, shown)


def of_model(training: dict[str, Any], out: Path, shown: Callable[[Path], str]) -> Iterator[str | Table]:
    measures = ["precision", "recall", "f1"]
    rows = [
        [split, unit, *(f"{training[split][unit][measure]:.3f}" for measure in measures)]
        for split in ("dev", "test")
        if training[split]
        for unit in ("fact", "triplet")
    ]
    yield f"The model is in {shown(out / 'model')}"
    yield [["split", "scored by", *measures], *rows]


def of_nary(report: "NaryReport", out: Path, shown: Callable[[Path], str] = as_typed) -> Iterator[str | Table]:
    columns, rows = report.table()
    yield f"These tuples are in {shown(out / 'nary')}, and in the table nary_examples"
    yield [columns, *rows]


def of_extraction(extracted: "Extracted", shown: Callable[[Path], str] = as_typed) -> Iterator[str | Table]:
    files = " and ".join(map(shown, extracted.files))
    yield f"Documents read: {extracted.documents:,}. Statements in {files}: {extracted.statements:,}."
    if extracted.known.keys() - {"cannot tell"}:
        yield [["known to the graph", "statements"], *extracted.known.items()]
    if extracted.dropped:
        yield [["left out", "count"], *extracted.dropped.items()]


def stage_table(report: "Report") -> Table:
    def listed(counts: dict[str, int]) -> str:
        return "<br>".join(f"{count:,} {name}" for name, count in counts.items())

    sections = ["in", "out", "dropped"]
    rows = [[name, *(listed(counts[section]) for section in sections)] for name, counts in report.stages.items()]
    return [["stage", *sections], *rows]


def notices(report: "Report", out: object) -> Iterator[str]:
    """Say what a user would not expect of a finished build."""
    yield from cautions(report)
    wanted = report.stages["select"]["in"].get("negatives wanted", 0)
    if report.negatives < wanted:
        yield f"Only {report.negatives:,} of the {wanted:,} negatives were found. Any other sentence may state a fact."
    if report.model_is_stale:
        yield (
            f"The model in {out} was trained on an earlier dataset, and its scores do not apply to this one. "
            f"`hyperred export {out} --train` trains another."
        )


def html_table(table: Table) -> str:
    def row(cells: Sequence[Any], tag: str) -> str:
        texts = ("" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    header, *rows = table
    body = "".join(row(cells, "td") for cells in rows)
    return f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>"
