"""Teaching a folder's verifier what its reviewers said of train."""

from collections.abc import Sequence
from dataclasses import dataclass

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.pipeline import building
from hyperred_build.pipeline.plan import Plan
from hyperred_build.settings.types import OwnClass
from hyperred_build.verifier import teaching
from hyperred_build.verifier.judged import judged_facts
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example
from hyperred_build.verifier.taught import taught_path, write_taught
from hyperred_build.verifier.teaching import Judged, Learner, Measures

LEAST_DOCUMENTS = 10


@dataclass(frozen=True)
class Refit:
    """Each pair of measures is of the shipped weights and of the refitted ones."""

    cross_validated: tuple[Measures, Measures]
    held_out: tuple[Measures, Measures] | None  # on the verdicts of dev and test, which nothing was fitted to

    @property
    def is_better(self) -> bool:
        """Whether the log loss is lower and F1 no lower. Scores can fit better while worse facts are kept."""
        before, after = self.cross_validated
        return after.log_loss < before.log_loss and after.f1 >= before.f1


def refit(folder: BuildFolder) -> Refit:
    """Fit from the shipped weights, whatever the folder has now, and store the result if it is better than those.

    The folder's own verifier is the one that is measured. The other is taught too, so that a change of `verify` loses
    nothing.
    """
    settings = Plan.for_export(folder.root).settings
    if isinstance(settings.verify, OwnClass):
        raise BuildError(f"This build's verifier is {settings.verify}. Only learned and quick can be refitted.")
    if building.outdated_stages(settings, folder.require_finished()):
        raise BuildError(f"Other code found this build's facts. Run `hyperred build --out {folder.root}` first.")
    with building.held(folder):
        train, held_out = judged_facts(folder)
        documents = {judged.document for judged in train}
        if len(documents) < LEAST_DOCUMENTS:
            raise BuildError(
                f"A refit needs judgements from {LEAST_DOCUMENTS} articles of train, and there are {len(documents)}. "
                f"Those of dev and test only measure it. `hyperred annotate {folder.root} --teach` asks for more."
            )
        learner: Learner = teaching.linear_learner
        if settings.verify == "learned":
            reader = LearnedVerifier(base=settings.reader_base, threads=settings.worker_count)
            learner = teaching.reader_learner(reader, train + held_out)

        def compared(facts: Sequence[Judged], after: Sequence[float]) -> tuple[Measures, Measures]:
            shipped = teaching.measure(facts, learner([], facts), settings.threshold)
            return shipped, teaching.measure(facts, after, settings.threshold)

        result = Refit(
            compared(train, teaching.cross_validated(train, learner)),
            compared(held_out, learner(train, held_out)) if held_out else None,
        )
        if result.is_better:
            examples = [Example(claim_of(judged.fact), judged.verdict) for judged in train]
            write_taught(folder, documents, teaching.linear_weights(train), examples)
        return result


def forget(folder: BuildFolder) -> bool:
    """Return to the shipped weights, and say whether the folder had others. The judgements can make them again."""
    with building.held(folder):
        had_any = taught_path(folder).exists()
        taught_path(folder).unlink(missing_ok=True)
    return had_any
