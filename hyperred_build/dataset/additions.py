"""What users add to a build's results, and how it is carried over to the next ones."""

import shutil
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import NamedTuple

import duckdb

from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.progress import warn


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


def unused_path(path: Path) -> Path:
    numbered = (path.with_name(f"{path.name}-{number}") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())


class _Edit(NamedTuple):
    start: int  # in the lines of the card as last generated
    stop: int
    lines: list[str]


def edited_card(folder: BuildFolder, generated: str) -> str:
    """Return the new card with the user's edits of the last one. Where both changed a line, the user's stands."""
    path = folder.dataset / "README.md"
    if not (path.is_file() and folder.generated_card.is_file()):
        return generated
    last = _lines(folder.generated_card)
    theirs = list(_edits(last, _lines(path)))
    taken = {number for edit in theirs for number in range(edit.start, edit.stop)}
    ours = []
    for edit in _edits(last, generated.splitlines()):
        if taken.isdisjoint(range(edit.start, edit.stop)):
            ours.append(edit)
        else:
            warn("\n  ".join([f"Your edit of {path} stands where the card would now say:", *edit.lines]))
    merged, reached = [], 0
    for start, stop, lines in sorted([*ours, *theirs], key=lambda edit: edit[:2]):
        merged += [*last[reached:start], *lines]
        reached = max(reached, stop)
    return "".join(f"{line}\n" for line in (*merged, *last[reached:]))


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()


def _edits(old: list[str], new: list[str]) -> Iterator[_Edit]:
    """Yield the changes a line at a time, so that a quarrel over one row of a table leaves the others free."""
    for operation, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if operation != "equal":
            paired = min(stop - start, last - first)
            yield from (_Edit(start + step, start + step + 1, [new[first + step]]) for step in range(paired))
            yield from (_Edit(number, number + 1, []) for number in range(start + paired, stop))
            if first + paired < last:
                yield _Edit(stop, stop, new[first + paired : last])
