"""Carry what users add to a build's database over to the next one."""

import shutil
from itertools import count
from pathlib import Path

import duckdb

from cubere.console import warn
from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder


def copy_database(folder: BuildFolder, copy: Path) -> None:
    """Start the next database from the last, so that users' tables, views and macros stay.

    Its log comes too, since whoever has the file open may have written no further than that.
    """
    if not folder.database.exists():
        return
    log = folder.database.with_suffix(".duckdb.wal")
    if log.exists():
        shutil.copyfile(log, f"{copy}.wal")
        warn(f"{folder.database} may be open elsewhere. Reconnect: later changes through it would be lost.")
    shutil.copyfile(folder.database, copy)
    try:
        with database.opened(copy) as connection:
            connection.execute("CHECKPOINT")
    except duckdb.Error as error:
        aside = unused_path(folder.root / "hyperred.duckdb.unreadable")
        copy.rename(aside)
        Path(f"{copy}.wal").unlink(missing_ok=True)
        warn(f"The last database cannot be read, and is kept as {aside}: {error}")


def unused_path(stem: Path, suffix: str = "") -> Path:
    """Return the first of `stem-1`, `stem-2` and so on, with the suffix, that nothing has yet."""
    numbered = (stem.with_name(f"{stem.name}-{number}{suffix}") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())
