"""Write a build's results aside. They take the place of the last ones together, or not at all."""

from collections.abc import Mapping

from cubere.data import SPLITS
from hyperred_build.dataset import assignments
from hyperred_build.dataset.account import account_for_rows, define_rows
from hyperred_build.dataset.card import write_card
from hyperred_build.dataset.carried_over import copy_database
from hyperred_build.dataset.recipe.review import write_review
from hyperred_build.dataset.recipe.splits import write_assignments
from hyperred_build.dataset.recipe.toml import DatasetRecipe, rebuild_command, write_recipe
from hyperred_build.dataset.rendering import dataset_card, report_page
from hyperred_build.dataset.report import Report
from hyperred_build.dataset.splits import write_split
from hyperred_build.dataset.statistics import (
    count_categories,
    count_repeated_wordings,
    describe_splits,
)
from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts
from hyperred_build.engine.run import Run
from hyperred_build.engine.tables import Tables
from hyperred_build.settings import Settings


def publish(
    folder: BuildFolder,
    aside: BuildFolder,
    settings: Settings,
    recipe: DatasetRecipe,
    tables: Tables,
    counts: Mapping[str, Counts],
) -> Report:
    """Write into `aside` what is to replace the results in `folder`."""
    aside.dataset.mkdir()
    data = {split: aside.dataset / f"{split}.json" for split in SPLITS}
    with_ids = bool(settings.documents)
    copy_database(folder, aside.database)

    spill = folder.scratch_path()
    with database.connect(
        tables, spill=spill, threads=settings.worker_count, memory=settings.memory, plain_facts=settings.plain_facts
    ) as connection:
        with_sections = bool(connection.execute("SELECT 1 FROM sentences WHERE section IS NOT NULL LIMIT 1").fetchone())
        for split in SPLITS:
            provenance = aside.dataset / f"provenance-{split}.jsonl"
            write_split(
                connection,
                split,
                data[split],
                provenance,
                with_sections=with_sections,
                with_ids=with_ids,
                merge_terms=settings.merge_terms,
            )
        with database.attached(connection, aside.database):
            define_rows(connection, tables)
            connection.execute(database.sql("publish/database"))
            account = account_for_rows(connection)
            connection.execute(database.sql("publish/comments"))
        splits, distinct_facts = describe_splits(connection, data)
        report = Report(
            settings=settings.recorded(),
            stages={name: stage.to_json() for name, stage in counts.items()},
            splits=splits,
            distinct_facts=distinct_facts,
            categories=count_categories(connection),
            repeated_wordings=count_repeated_wordings(connection, data),
            account=account,
        )
        write_assignments(connection, aside.dataset, is_verified=report.is_verified)
        write_review(connection, folder, aside.dataset, verified=settings.verified)
    recipe.sha256 = {split: figures.sha256 for split, figures in splits.items()}
    write_recipe(recipe, aside.dataset)

    earlier = Report.read(folder.report)
    if earlier:
        report.follow(earlier, has_model=folder.model.exists())
    write_card(folder, aside, dataset_card(report, rebuild_command(recipe), with_sections=with_sections))
    assignments.save(tables, aside)
    _write_report(aside, report, tables)
    return report


def write_report(folder: BuildFolder, report: Report) -> None:
    """Replace the report of a finished build, as after training."""
    shards = folder.describe().shards
    stages = ("index", "candidates", "select")
    run = Run(folder, done={stage: folder.require_shards(stage, shards[stage]) for stage in stages})
    with folder.replacing() as aside:
        _write_report(aside, report, run.tables)


def _write_report(aside: BuildFolder, report: Report, tables: Tables) -> None:
    aside.report.write_bytes(report.to_bytes())
    aside.report.with_suffix(".html").write_bytes(report_page(report, tables).encode())
