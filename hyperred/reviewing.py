"""What `hyperred annotate` does without its page: the figures, the exchange with other tools, and the refit."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hyperred.annotation import exchange
from hyperred.annotation.figures import Summary, summarise
from hyperred.annotation.sample import draw
from hyperred.errors import Error, as_public_error
from hyperred_build.records.judgement_log import JudgementLog

if TYPE_CHECKING:
    from hyperred.annotation.refit import Refit


@dataclass(frozen=True)
class ExportedTasks:
    files: list[Path]
    to_judge: int
    to_settle: int
    change: str  # how the sample differs from the last one drawn, or nothing


@dataclass(frozen=True)
class BuildReview:
    """The review of a build. Each call sees the folder and its judgements as they then are."""

    store: JudgementLog
    teach: int | None

    def status(self) -> Summary:
        """Return the progress, the flags, and agreement, precision and recall: overall, and for each label."""
        with as_public_error():
            return summarise(draw(self.store, self.teach), self.store.read())

    def export_tasks(self, path: str | Path, *, annotator: str | None = None, disputes: bool = False) -> ExportedTasks:
        """Write the unsettled facts, or only the disputed ones: .csv for a spreadsheet, or .json for Label Studio."""
        with as_public_error():
            sample = draw(self.store, self.teach)
            questions = exchange.open_questions(sample, self.store.read(), annotator)
            if disputes:
                questions = [question for question in questions if question.dispute]
            if not questions:
                raise Error(
                    "No dispute is left that this person can settle."
                    if disputes
                    else "No fact of the sample is left to judge. A greater --sentences draws more."
                )
            files = exchange.export_questions(Path(path).expanduser(), questions, annotator)
        disputed = sum(bool(question.dispute) for question in questions)
        return ExportedTasks(files, len(questions) - disputed, disputed, sample.change)

    def import_judgements(self, *paths: str | Path, annotator: str | None = None) -> Counter[str]:
        """Store all of the files' judgements, or none if any is wrong. Return how many had each outcome."""
        with as_public_error():
            return exchange.import_judgements([Path(path).expanduser() for path in paths], self.store, annotator)

    def refit(self) -> "Refit":
        """Refit the verifier to the judgements of train, and return its figures. It is kept if it `is_better`."""
        from hyperred.annotation.refit import refit

        with as_public_error():
            return refit(self.store.folder)

    def forget_refit(self) -> bool:
        """Go back to the verifier's shipped weights. Return whether the folder had others."""
        from hyperred.annotation.refit import forget

        with as_public_error():
            return forget(self.store.folder)
