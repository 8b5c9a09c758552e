"""A build's figures as sentences and small tables, for the terminal, notebooks and Prefect's UI."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from hyperred_build.dataset.cautions import cautions

if TYPE_CHECKING:
    from hyperred.extraction.run import Extracted
    from hyperred_build.dataset.account import Account
    from hyperred_build.dataset.report import Report
    from hyperred_build.nary.dataset import NaryReport
    from hyperred_build.pipeline.comparing import BuildDiff, FactChanges

Table = list[Sequence[Any]]
"""A header, and the rows below it."""

_RELATIONS_SHOWN, _SENTENCE_WIDTH = 10, 200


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
    if report.account:
        yield from _of_rows(report.account, as_typed(out))
    yield from notices(report, as_typed(out))
    if report.training:
        yield from of_model(report.training, out, shown)


def _of_rows(account: "Account", out: str) -> Iterator[str]:
    counts = f"{account.kept:,} kept, {account.dropped:,} dropped, {account.never_aligned:,} never aligned."
    if account.kept_in_part:
        counts += f" Kept rows with a qualifier missing: {account.kept_in_part:,}."
    hint = f" `hyperred query {out} missing` says why." if account.missing else ""
    yield f"Rows of the graph: {counts}{hint}"
    if account.without_a_qualifier:
        yield f"Rows that gave no fact because they have no qualifier: {account.without_a_qualifier:,}."
    if account.plain_facts_could_add:
        could_add = account.plain_facts_could_add
        yield f"Rows that --plain-facts could add, since a sentence has their head and tail: {could_add:,}."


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


def of_diff(diff: "BuildDiff") -> Iterator[str | Table]:
    if diff.differences:
        yield "\n  ".join(["What differs:", *map(str, diff.differences)])
    else:
        yield "The settings, inputs and versions are the same."
    gained, lost = (sum(change.facts for change in changes) for changes in (diff.gained, diff.lost))
    yield f"Facts: {diff.unchanged:,} in both, {gained:,} gained, {lost:,} lost."
    yield from _of_changes("gained", diff.gained)
    yield from _of_changes("lost", diff.lost)


def _of_changes(direction: str, changes: Sequence["FactChanges"]) -> Iterator[str | Table]:
    """Yield the commonest relations of each cause, with an example of each."""
    by_cause: dict[str, list[FactChanges]] = {}
    for change in changes:
        by_cause.setdefault(change.cause, []).append(change)
    for cause, relations in by_cause.items():
        lines = [f"{sum(change.facts for change in relations):,} {direction}: {cause}"]
        for change in relations[:_RELATIONS_SHOWN]:
            fact = change.examples[0]
            parts = filter(None, (fact.head, fact.relation, fact.tail, fact.qualifier, fact.value))
            reason = f" (dropped as '{fact.dropped}')" if fact.dropped else ""
            lines.append(f"{change.facts:>7,} {change.relation}, such as: {' | '.join(parts)}{reason}")
            lines.append(f"{'':>9} {shorten(fact.sentence, _SENTENCE_WIDTH, placeholder=' …')}")
        if len(relations) > _RELATIONS_SHOWN:
            lines.append(f"{'':>7} and {len(relations) - _RELATIONS_SHOWN:,} more relations, which --json lists")
        yield "\n".join(lines)


def stage_table(report: "Report") -> Table:
    def listed(counts: dict[str, int]) -> str:
        return "<br>".join(f"{count:,} {name}" for name, count in counts.items())

    sections = ["in", "out", "dropped"]
    rows = [[name, *(listed(counts[section]) for section in sections)] for name, counts in report.stages.items()]
    return [["stage", *sections], *rows]


def notices(report: "Report", out: object) -> Iterator[str]:
    """Say what a user would not expect of a finished build."""
    yield from cautions(report)
    empty = [split for split in ("dev", "test") if not report.splits[split].sentences]
    has_another_cause = any(report.settings.get(name) for name in ("verified", "splits_from", "test_after"))
    if empty and report.facts and not has_another_cause:
        yield (
            f"There is no sentence in {' or '.join(empty)}. "
            "A document goes whole into one split, so more documents are needed."
        )
    wanted = report.stages["select"]["in"].get("negatives wanted", 0)
    if report.negatives < wanted:
        yield f"Only {report.negatives:,} of the {wanted:,} negatives were found. Any other sentence may state a fact."
    if report.differences_from_recipe == []:
        yield "Train, dev and test are the same as the recipe's, byte for byte."
    elif report.differences_from_recipe:
        yield "\n  ".join(["This is not the recipe's dataset. What differs:", *report.differences_from_recipe])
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
