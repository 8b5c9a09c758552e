"""What selection needs of a folder's review, as tables."""

from itertools import chain
from typing import Any, NamedTuple

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Addition, Label, Options, Record
from hyperred_build.verifier.taught import taught_documents

NOTHING_VERIFIED = (
    "--verified would leave dev and test empty: no sentence has all its facts settled, and one of them correct. "
    "`hyperred annotate {} --status` says what is open, and takes --annotators 1 if you work alone. "
    "--no-verified goes on without the verdicts."
)


class Verdict(NamedTuple):
    fact_id: str
    spans: list[list[int]]
    label: Label | None  # None while the case is open
    annotators: list[str]
    teaches: bool  # it was asked of a fact of train


class Key(NamedTuple):
    key: str


def review_tables(folder: BuildFolder, *, verified: bool) -> dict[str, tuple[list[Any], type]]:
    """Return each table's rows, sorted, and their type. Without `verified`, no judgement decides anything."""
    record = JudgementLog(folder).read() if verified else Record(Options())
    settled = verdicts(record)
    if verified and not any(verdict.label for verdict in settled):
        raise BuildError(NOTHING_VERIFIED.format(folder.root))
    lines = sorted({reading.line for reading in record.readings})
    return {
        "verdicts": (settled, Verdict),
        "additions": (sorted(chain.from_iterable(record.additions.values())), Addition),
        "confirmed": ([Key(line) for line in lines if record.is_confirmed(line)], Key),
        "flagged": ([Key(line) for line in lines if record.is_flagged(line)], Key),
        "taught": ([Key(document) for document in taught_documents(folder)], Key),
    }


def verdicts(record: Record) -> list[Verdict]:
    """Return a verdict for each judged fact. One that was judged again after its spans moved has two."""
    found = []
    for subject, case in sorted(record.cases.items()):
        annotators = sorted(judgement.annotator for judgement in case.judgements)
        teaches = all(judgement.teaches for judgement in case.judgements)
        found.append(Verdict(subject.fact_id, subject.token_spans, case.verdict, annotators, teaches))
    return found
