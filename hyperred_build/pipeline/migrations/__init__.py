"""Bring a build folder of an earlier format version up to today's, with its dataset unchanged.

No other code knows of earlier versions. A command that writes to a folder calls `migrate` first. One that only reads
another folder calls `describe` or `readable`, which leave that folder as it is.

Each module `version_N` makes version N of the one before, with three functions:

| `upgrade_description` | changes the contents of `build.json` in memory, and writes nothing |
| `upgrade_files`       | changes files in place, so it must be safe to run again after being cut short |
| `upgrade_results`     | writes aside what is then swapped in together with the new `build.json` |
"""

import copy
import shutil
from collections.abc import Collection
from pathlib import Path

import msgspec

from hyperred_build.engine.folder import FORMAT_VERSION, BuildFolder, Description
from hyperred_build.pipeline.migrations import version_2, version_3

_STEP_FROM = {1: version_2, 2: version_3}


def is_outdated(folder: BuildFolder) -> bool:
    return folder.describe().hyperred_format < FORMAT_VERSION


def describe(folder: BuildFolder) -> Description:
    """Return a finished build's description as it will be once the folder is migrated."""
    description = folder.require_finished()
    for version in range(description.hyperred_format, FORMAT_VERSION):
        _STEP_FROM[version].upgrade_description(description, folder)
    description.hyperred_format = FORMAT_VERSION
    return description


def migrate(folder: BuildFolder, *, with_results: bool = True) -> None:
    """Change the folder, which must be claimed. If this is cut short, the next run goes on with it."""
    for version in range(folder.describe().hyperred_format, FORMAT_VERSION):
        step, earlier = _STEP_FROM[version], folder.describe()
        step.upgrade_files(folder, earlier)
        description = copy.deepcopy(earlier)
        description.hyperred_format = version + 1
        if description.shards:
            step.upgrade_description(description, folder)
        with folder.replacing(description) as aside:
            if description.shards and with_results:
                step.upgrade_results(folder, aside, description)
    version_3.remove_leftovers(folder)


def readable(folder: BuildFolder, stages: Collection[str], scratch: Path, *, with_results: bool = False) -> BuildFolder:
    """Return a finished build to read: the folder itself, or a migrated copy at `scratch` if it is outdated.

    The copy has the tables of `stages` and what the reviewers gave. With `with_results` it has the splits, the report
    and the database too. Its tables are links, which a migration replaces and never writes through.
    """
    if not is_outdated(folder):
        return folder
    description, linked = folder.require_finished(), BuildFolder(scratch)
    scratch.mkdir(parents=True)
    description.location = str(scratch)
    linked.description.write_bytes(msgspec.json.encode(description))
    for stage in stages:
        for record in folder.records(stage):
            linked.save_record(stage, record)
            for table in record.files:
                _link(folder.table_file(table, record.fingerprint), linked.table_file(table, record.fingerprint))
    for path in (folder.database, folder.report, *folder.splits.glob("*.parquet")):
        if path.exists():
            _link(path, scratch / path.relative_to(folder.root))
    if folder.annotations.is_dir():
        linked.annotations.mkdir()
        for path in filter(Path.is_file, folder.annotations.iterdir()):
            shutil.copyfile(path, linked.annotations / path.name)
    migrate(linked, with_results=with_results)
    return linked


def _link(original: Path, link: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(original.absolute())
