"""Write a build's results aside, then rename them into place, so that a failure leaves the last good ones."""

from collections.abc import Mapping

from cubere.data import SPLITS
from hyperred_build import database
from hyperred_build.dataset.report import Report, describe_split
from hyperred_build.dataset.splits import write_split
from hyperred_build.folder import BuildFolder
from hyperred_build.manifest import Counts
from hyperred_build.settings import Settings
from hyperred_build.tables import Tables


def publish(folder: BuildFolder, settings: Settings, tables: Tables, counts: Mapping[str, Counts]) -> Report:
    splits = {split: folder.dataset / f"{split}.json" for split in SPLITS}
    aside = {path: folder.scratch_path() for path in (folder.database, *splits.values())}

    spill = folder.scratch_path()
    with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
        for split, path in splits.items():
            write_split(connection, split, aside[path])
        connection.execute(f"ATTACH {database.quoted(aside[folder.database])} AS build")
        connection.execute(database.sql("publish/database"))
        connection.execute("DETACH build")

    report = Report(
        settings=settings.recorded(),
        stages={name: stage.to_json() for name, stage in counts.items()},
        splits={split: describe_split(aside[path]) for split, path in splits.items()},
    )
    if (earlier := Report.read(folder.report)) and earlier.splits == report.splits:
        report.training = earlier.training
    for destination, written in aside.items():
        folder.move_in(written, destination)
    write_report(folder, report)
    return report


def write_report(folder: BuildFolder, report: Report) -> None:
    folder.write_bytes(folder.report, report.to_bytes())
