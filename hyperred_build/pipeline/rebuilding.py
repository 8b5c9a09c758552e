"""Give a new folder the past that a published recipe records, and say whether the dataset came out the same."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from duckdb import DuckDBPyConnection

from cubere.console import warn
from hyperred_build.dataset import assignments
from hyperred_build.dataset.recipe import splits
from hyperred_build.dataset.recipe.review import PublishedReview, read_review
from hyperred_build.dataset.recipe.toml import (
    FETCHED,
    DatasetRecipe,
    differences,
    input_options,
    read_recipe,
    recipe_of,
)
from hyperred_build.dataset.report import Report
from hyperred_build.engine import database
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.fingerprints import json_hash
from hyperred_build.engine.folder import BuildFolder, Description
from hyperred_build.engine.run import Run
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.settings import SAMPLE, Settings
from hyperred_build.verifier.facts import AlignedFact, read_facts
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example
from hyperred_build.verifier.taught import write_taught


@dataclass
class Rebuild:
    """One build from a recipe."""

    dataset: Path
    recipe: DatasetRecipe
    review: PublishedReview
    is_new_folder: bool  # a finished one keeps its own splits and judgements
    causes: list[str] = field(default_factory=list)  # of another result, besides the settings, inputs and versions

    @classmethod
    def of(cls, config: Path | str | None, folder: BuildFolder) -> Self | None:
        """Return None unless the TOML file is a recipe."""
        if not config:
            return None
        path = Path(config).expanduser().absolute()
        recipe = read_recipe(path)
        if not recipe:
            return None
        return cls(path.parent, recipe, read_review(path.parent), not folder.is_finished())

    def implied_settings(self) -> dict[str, Any]:
        """Return the paths that the recipe stands for, and cannot hold."""
        paths: dict[str, Any] = dict.fromkeys(self.recipe.from_sample, SAMPLE)
        if self.recipe.has_inherited_splits and self.is_new_folder:
            paths["splits_from"] = self.dataset
        return paths

    def require_inputs(self, settings: Settings) -> None:
        options = input_options(self.recipe)
        missing = [option for setting, option in options.items() if not getattr(settings, setting, True)]
        if missing:
            raise BuildError(f"The recipe needs the inputs that it was built from. Add {' '.join(missing)}")

    def warn_of_other_inputs(self, description: Description) -> None:
        """Say before any long work which inputs are not the recipe's."""
        for difference in differences(self.recipe, recipe_of(description)):
            if difference.kind == "input" and difference.name != FETCHED:
                warn(f"Not as in the recipe: {difference}.")

    def restore_splits_and_judgements(self, folder: BuildFolder) -> None:
        for table, parts in (("ledger", splits.OWN), ("inherited", splits.INHERITED)):
            written = splits.copy_assignments(self.dataset, parts, folder.scratch_path())
            folder.move_in(written, assignments.path_of(folder, table))
        if self.review.judgements:
            log = JudgementLog(folder)
            log.remember(self.review.options)
            log.add(self.review.judgements, self.review.written_facts(), self.review.readings)

    def restore_from_aligned_facts(self, run: Run, settings: Settings) -> None:
        """Restore what the recipe has only as hashes of facts: their first ids, and what taught the verifier."""
        folder = run.folder
        stored = splits.copy_assignments(self.dataset, splits.RENAMED, folder.scratch_path())
        with database.connect(
            run.tables, spill=folder.scratch_path(), threads=settings.worker_count, memory=settings.memory
        ) as connection:
            database.create_view(connection, "stored", [stored])
            rows = map(assignments.Renamed._make, connection.execute(database.sql("recipe/renamed")).fetchall())
            written = assignments.write_rows(folder.scratch_path(), assignments.Renamed, rows)
            folder.move_in(written, assignments.path_of(folder, "renamed"))
            if self.review.taught_documents:
                self._teach(connection, folder)

    def explain(self, description: Description, report: Report) -> list[str]:
        """Return nothing if train, dev and test are the recipe's. If not, return which differ, and what else does."""
        others = [split for split, figures in report.splits.items() if figures.sha256 != self.recipe.sha256.get(split)]
        if not others:
            return []
        causes = [*map(str, differences(self.recipe, recipe_of(description))), *self.causes]
        if not self.is_new_folder:
            causes.append("this folder kept its own splits and judgements: only a new one takes the recipe's")
        if not causes:
            causes.append("no setting, input or version: the cause may be a service, your own class or the processor")
        return [f"the contents of {', '.join(others)}", *causes]

    def _teach(self, connection: DuckDBPyConnection, folder: BuildFolder) -> None:
        """Find the examples among the aligned facts of the documents that they came from, and fit to them again."""
        from hyperred_build.verifier.teaching import Judged, linear_weights  # which loads SciPy

        query = "CREATE TABLE taught AS FROM alignments WHERE hashed(document_id) IN (SELECT unnest(?::VARCHAR[]))"
        connection.execute(query, [self.review.taught_documents])
        connection.execute("CREATE OR REPLACE VIEW alignments AS FROM taught")
        connection.execute(database.sql("verify/items"))
        document_of = dict(connection.execute("SELECT fact_id, document_id FROM alignments").fetchall())
        facts_by_claim: dict[str, list[AlignedFact]] = defaultdict(list)
        for facts in read_facts(connection):
            for fact in facts:
                facts_by_claim[json_hash(claim_of(fact))].append(fact)

        train = []
        for claim, verdict in self.review.taught_examples:
            if facts_by_claim[claim]:
                fact = facts_by_claim[claim].pop(0)
                train.append(Judged(fact, verdict, document_of[fact.fact_id]))
        wanted = len(self.review.taught_examples)
        if len(train) < wanted:
            self.causes.append(f"of the {wanted:,} facts that taught the verifier, these inputs have {len(train):,}")
        if train:
            examples = [Example(claim_of(judged.fact), judged.verdict) for judged in train]
            write_taught(folder, document_of.values(), linear_weights(train), examples)
