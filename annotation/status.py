"""A review's progress and figures as sentences and small tables, for the terminal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hyperred.annotation.figures import Figures, Share, Summary, summarise
from hyperred.annotation.sample import Sample
from hyperred_build.records.judgement_log import JudgementLog

if TYPE_CHECKING:
    from hyperred.annotation.refit import Refit

Table = list[Sequence[object]]


def of_review(sample: Sample, store: JudgementLog, *, by_label: bool) -> Iterator[str | Table]:
    record, out = store.read(), shlex.quote(str(store.folder.root))
    summary = summarise(sample, record)
    if sample.teaches:
        yield f"{summary.settled:,} facts of train are judged."
        if summary.settled:
            yield f"To teach the verifier with them: hyperred annotate {out} --refit"
        return
    annotators, size, seed = record.options
    yield f"The sample: --annotators {annotators} --sentences {size} --seed {seed}"
    yield from _progress(summary)
    if by_label:
        yield from (f"\nFlagged by {flag.annotator}: {flag.note}\n  {flag.sentence}" for flag in summary.flags)

    tables = {"": summary.overall, "relation": summary.relations, "qualifier": summary.qualifiers}
    has_pairs = any(row.judged_twice for row in summary.overall)
    columns = ["judged twice", "kappa"] if has_pairs else []
    columns += ["precision", "95% interval", "recall", "95% interval"]
    for heading, rows in tables.items():
        if rows and (by_label or not heading):
            yield [[heading, *columns], *(_cells(row, has_pairs) for row in rows)]
    if summary.settled:
        yield f"\nTo make dev and test of the correct facts: hyperred export {out} --verified"
    elif annotators > 1 and len(summary.annotators) == 1:
        yield f"\nWorking alone? hyperred annotate {out} --annotators 1"


def of_refit(refit: "Refit", store: JudgementLog) -> Iterator[str | Table]:
    out = shlex.quote(str(store.folder.root))
    compared = {"train, cross-validated": refit.cross_validated, "dev and test, never fitted to": refit.held_out}
    rows: list[Sequence[object]] = [["judged facts of", "weights", "facts", "precision", "recall", "F1", "log loss"]]
    for name, pair in compared.items():
        for weights, measures in zip(("shipped", "refitted"), pair or (), strict=False):
            shares = map(_percent, (measures.precision, measures.recall, measures.f1))
            rows.append([name, weights, measures.facts, *shares, f"{measures.log_loss:.3f}"])
    yield rows
    yield "\nThe cross-validated rows decide: a refit is kept if it lowers the log loss and does not lower F1."
    if refit.is_better:
        yield f"`hyperred export {out}` now uses the refitted weights. --forget-refit returns to the shipped ones."
        if refit.held_out:
            shipped, refitted = refit.held_out
            if refitted.log_loss > shipped.log_loss:
                yield "On dev and test they do worse than the shipped ones, so judge more of train, or return."
    else:
        yield "This one does not do both, so nothing was changed."


def _progress(summary: Summary) -> Iterator[str]:
    yield (
        f"{summary.facts:,} facts: {summary.settled:,} settled, {summary.disputed:,} waiting for an adjudicator, "
        f"{summary.facts - summary.settled - summary.disputed:,} waiting for annotators."
    )
    yield (
        f"{summary.sentences:,} sentences: {summary.complete:,} complete, {summary.skipped:,} skipped, "
        f"{len({flag.sentence for flag in summary.flags}):,} flagged."
    )
    if summary.annotators:
        yield f"Judgements: {', '.join(f'{count:,} by {name}' for name, count in summary.annotators.items())}."
    if summary.added or summary.restored:
        yield (
            f"Correct facts that the build lacked: {summary.added:,} added or mended, "
            f"{summary.restored:,} that the verifier had rejected."
        )


def _cells(row: Figures, has_pairs: bool) -> list[object]:
    kappa = "–" if row.kappa is None else f"{row.kappa:.2f}"
    agreement = [row.judged_twice, kappa] if has_pairs else []
    return [row.name, *agreement, *_share(row.precision), *_share(row.recall)]


def _share(share: Share | None) -> list[str]:
    if not share:
        return ["–", "–"]
    return [f"{share.part / share.whole:.1%} of {share.whole:,}", "{:.1%} to {:.1%}".format(*share.interval)]


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"
