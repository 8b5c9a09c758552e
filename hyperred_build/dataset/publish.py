"""Write a build's results aside, then rename them into place, so that a failure leaves the last good ones."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from cubere.data import SPLITS
from hyperred_build import database
from hyperred_build.dataset.documents import dataset_card, report_page
from hyperred_build.dataset.report import Report
from hyperred_build.dataset.splits import write_split
from hyperred_build.dataset.statistics import count_categories, describe_splits
from hyperred_build.folder import BuildFolder, flush_to_disk
from hyperred_build.manifest import Counts
from hyperred_build.settings import Settings
from hyperred_build.tables import Tables


def publish(folder: BuildFolder, settings: Settings, tables: Tables, counts: Mapping[str, Counts]) -> Report:
    aside: defaultdict[Path, Path] = defaultdict(folder.scratch_path)
    data = {split: aside[folder.dataset / f"{split}.json"] for split in SPLITS}

    spill = folder.scratch_path()
    with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
        for split in SPLITS:
            provenance = aside[folder.dataset / f"provenance-{split}.jsonl"]
            write_split(connection, split, data[split], provenance, is_sample=settings.is_sample)
        connection.execute(f"ATTACH {database.quoted(aside[folder.database])} AS build")
        connection.execute(database.sql("publish/database"))
        connection.execute("DETACH build")
        splits, distinct_facts = describe_splits(connection, data)
        report = Report(
            settings=settings.recorded(),
            stages={name: stage.to_json() for name, stage in counts.items()},
            splits=splits,
            distinct_facts=distinct_facts,
            categories=count_categories(connection),
        )

    if (earlier := Report.read(folder.report)) and earlier.splits == report.splits:
        report.training = earlier.training
    aside[folder.dataset / "README.md"].write_bytes(dataset_card(report))
    aside[_page(folder)].write_bytes(report_page(report, [file.path for file in tables.files["aligned_facts"]]))
    aside[folder.report].write_bytes(report.to_bytes())
    for written in aside.values():
        flush_to_disk(written)  # first, so that the renames follow one another at once
    for destination, written in aside.items():
        folder.move_in(written, destination)
    return report


def write_report(folder: BuildFolder, report: Report) -> None:
    """Replace the report of a finished build, as after training."""
    folder.write_bytes(folder.report, report.to_bytes())
    aligned_facts = [folder.table_file("aligned_facts", shard) for shard in folder.describe().shards["select"]]
    folder.write_bytes(_page(folder), report_page(report, aligned_facts))


def _page(folder: BuildFolder) -> Path:
    return folder.report.with_suffix(".html")
