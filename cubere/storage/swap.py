"""Put several files and folders in place as one step, even if the process is killed halfway.

They are written to a folder of their own, which one rename makes the journal. From then on the step is bound to
happen: whoever next writes to the folder finishes it.
"""

import ctypes
import os
import shutil
from pathlib import Path

from cubere.storage.files import contents_hash, flush_to_disk

_JOURNAL = ".finished"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def swap_in(written: Path, root: Path) -> None:
    """Give `root` each entry of `written`. A folder keeps those of its entries that the new one lacks."""
    for path in written.rglob("*"):
        if path.is_file():
            flush_to_disk(path)
    for folder in list(filter(Path.is_dir, written.iterdir())):
        _mark(folder).touch()
    written.rename(root / _JOURNAL)
    finish_swap(root)


def newest(path: Path) -> Path:
    """Return where a file of the root is: in the journal, if an unfinished swap is yet to replace it."""
    waiting = path.parent / _JOURNAL / path.name
    return waiting if waiting.exists() else path


def finish_swap(root: Path) -> None:
    journal = root / _JOURNAL
    if not journal.is_dir():
        return
    # Folders first, as the dataset is what the files describe.
    for entry in sorted(journal.glob("[!.]*"), key=lambda entry: (not entry.is_dir(), entry.name)):
        if entry.is_dir():
            _replace_folder(entry, (root / entry.name).resolve())
        else:
            # The log of a user's open connection belongs to the old database, and would be replayed on the new one.
            (root / f"{entry.name}.wal").unlink(missing_ok=True)
            entry.replace(root / entry.name)
    for old in filter(Path.is_dir, journal.iterdir()):
        target = root / old.name.removeprefix(".")
        for entry in old.iterdir():
            if not os.path.lexists(target / entry.name):
                entry.rename(target / entry.name)
    shutil.rmtree(journal)


def _mark(folder: Path) -> Path:
    """Name a file after a folder's contents. It tells the new folder from the old one that it changes places with."""
    return folder.with_name(f".{folder.name}-{contents_hash(folder)}")


def _replace_folder(new: Path, target: Path) -> None:
    """Leave the old folder in the journal."""
    if not _mark(new).exists() or _exchange(new, target):
        return
    if target.exists():
        target.rename(new.with_name(f".{new.name}"))
    new.rename(target)


def _exchange(first: Path, second: Path) -> bool:
    """Make two folders change places at one instant, if the system can. Python has no call of its own for this."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    if rename is None:
        return False
    return bool(rename(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0)
