"""The dataset card's two parts: the one that each export generates, and below it the user's own section."""

import hashlib
import re
import shutil
from pathlib import Path

from cubere.console import warn
from hyperred_build.dataset.carried_over import unused_path
from hyperred_build.engine.folder import BuildFolder

_DIVIDER = "<!-- Write your own text below this line. hyperred generates all above it ({checksum}). -->"
_ANY_DIVIDER = re.compile(r"^<!-- Write your own text below this line\..*?\((\w*)\)\. -->\n?", re.MULTILINE)


def path_of(folder: BuildFolder) -> Path:
    return folder.dataset / "README.md"


def write_card(folder: BuildFolder, aside: BuildFolder, generated: str) -> None:
    """Write the next card into `aside`, with the user's section of the folder's last one.

    The divider holds a checksum of the generated part, so that an edit there is noticed, and is kept in a copy.
    """
    own = ""
    if path_of(folder).is_file():
        last = read_text(path_of(folder))
        divider = _ANY_DIVIDER.search(last)
        if divider:
            own = last[divider.end() :]
        if not divider or divider[1] != _checksum(last[: divider.start()]):
            keep_edited_copy(folder, aside)
    write_parts(aside, generated, own)


def write_parts(folder: BuildFolder, generated: str, own: str) -> None:
    divider = _DIVIDER.format(checksum=_checksum(generated))
    path_of(folder).write_bytes(f"{generated}\n{divider}\n{own}".encode(errors="surrogateescape"))


def keep_edited_copy(folder: BuildFolder, aside: BuildFolder) -> None:
    copy = unused_path(folder.root / "edited-card", ".md")
    shutil.copyfile(path_of(folder), aside.root / copy.name)
    warn(
        f"{path_of(folder)} was edited in the part that hyperred generates, and is kept as {copy}. "
        "What you write at the card's end stays there."
    )


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def _checksum(text: str) -> str:
    """Return a short hash of the words, which an editor's tidying of white space leaves as it is."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="surrogateescape")).hexdigest()[:8]
