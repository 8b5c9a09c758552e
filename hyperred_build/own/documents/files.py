"""The user's documents as their files hold them."""

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cubere.reading import BY_ENDING, KINDS
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.own.documents.wikipedia import is_a_copy_of_wikipedia
from hyperred_build.own.records import Columns, is_table, lacks_columns, legible, read_records, tidy

COLUMNS = Columns("A file of documents", ("id", "text"), ("title", "url", "subject"))

OTHER_KIND = "file without documents"
UNREAD_FOLDER = "folder not read"

ENDINGS = ", ".join(kind.endings[0] for kind in KINDS)

_HIDDEN = (".", "~$")  # Office keeps such a file beside each that is open


class RawDocument(NamedTuple):
    id: str
    content: bytes  # as its file has it
    ending: str = ".txt"  # which tells its kind
    title: str = ""
    url: str = ""
    subject: str = ""
    is_of_wikipedia: bool = False


def read_documents(locations: Iterable[Path], dropped: Counter[str]) -> Iterator[RawDocument]:
    """Yield the documents of these files and folders, one at a time, and count the other files.

    Raises BuildError at a file that cannot be read, and at an id that is missing or repeated.
    """
    seen: set[str] = set()
    for location in dict.fromkeys(locations):
        for place, document in _documents_at(location, dropped):
            if not document.id:
                raise BuildError(f"{place} has no id. Give each document one of its own.")
            if document.id in seen:
                raise BuildError(f"{place} repeats the id {document.id!r}. Give each document one of its own.")
            seen.add(document.id)
            yield document


def document_files(location: Path) -> list[Path]:
    """Return the file that is named, or those of a folder's files that hold documents."""
    if _is_a_build(location) or (location.name == "dataset" and _is_a_build(location.parent)):
        raise BuildError(
            f"{location} holds a build's results, and no documents. "
            "To extract from a build's own documents, name it with --build and give no --input."
        )
    return _chosen(_files_under(location, Counter()), location) if location.is_dir() else [location]


def has_a_copy_of_wikipedia(locations: Iterable[Path]) -> bool:
    """Return whether any of these files, or any Parquet file in these folders, is Hugging Face's copy of it."""
    return any(is_a_copy_of_wikipedia(path) for named in locations for path in (named, *named.glob("**/*.parquet")))


def _files_under(folder: Path, dropped: Counter[str]) -> list[Path]:
    """Return the files at any depth, also through links, and count the subfolders that are left out.

    Links are followed last, so that a folder which has two paths keeps its own, and its documents their ids. What is
    hidden is passed over, and so is any build, whose card would otherwise become a document of the next one.
    """
    found: list[Path] = []
    pending, seen, above = deque([folder]), set[Path](), set(folder.resolve().parents)
    while pending:
        parent = pending.popleft()
        target = parent.resolve()
        if target in seen or target in above:
            dropped[f"{UNREAD_FOLDER}: link that would repeat documents"] += 1
            continue
        seen.add(target)
        try:
            paths = sorted(path for path in parent.iterdir() if not path.name.startswith(_HIDDEN))
        except OSError as error:
            if parent == folder:
                raise BuildError(f"{folder}: {error.strerror}") from None
            dropped[f"{UNREAD_FOLDER}: {error.strerror}"] += 1
            continue
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112, since Path.is_dir raises where access is denied
                found.append(path)
            elif _is_a_build(path):
                continue
            elif path.is_symlink():
                pending.append(path)
            else:
                pending.appendleft(path)
    return sorted(found, key=Path.as_posix)


def _is_a_build(folder: Path) -> bool:
    try:
        BuildFolder(folder).describe()
    except (BuildError, OSError):
        return False
    return True


def _chosen(files: list[Path], folder: Path) -> list[Path]:
    """Return the files that hold documents. Other tables, such as the graph, count only if there is nothing else."""
    files = list(filter(os.path.isfile, files))  # unlike a broken link or a pipe
    documents = [path for path in files if _is_a_document(path) or (is_table(path) and _has_documents(path))]
    chosen = documents or list(filter(is_table, files))
    if not chosen:
        raise BuildError(f"{folder} holds no documents: no file in it ends in {ENDINGS}, .jsonl, .csv or .parquet.")
    return chosen


def _is_a_document(path: Path) -> bool:
    return path.suffix.lower() in BY_ENDING


def _has_documents(path: Path) -> bool:
    try:
        return not lacks_columns(path, COLUMNS)
    except BuildError:
        return path.suffix.lower() != ".json"  # which is more often a program's settings than JSON Lines


def _documents_at(location: Path, dropped: Counter[str]) -> Iterator[tuple[str, RawDocument]]:
    root, paths = location.parent, [location]
    if location.is_dir():
        files = _files_under(location, dropped)
        root, paths = location, _chosen(files, location)
        dropped.update(f"{OTHER_KIND}: {legible(path.suffix) or 'no ending'}" for path in set(files) - set(paths))
    for path in paths:
        if _is_a_document(path):
            document_id = legible(path.relative_to(root).as_posix())
            yield str(path), RawDocument(document_id, _content_of(path), path.suffix.lower())
        elif is_table(path):
            yield from _rows_of(path)
        else:
            raise BuildError(f"{path} is of no kind that is read. Save it as {ENDINGS}, .jsonl, .csv or .parquet.")


def _rows_of(path: Path) -> Iterator[tuple[str, RawDocument]]:
    is_of_wikipedia = is_a_copy_of_wikipedia(path)
    for record in read_records(path, COLUMNS):
        title, url, subject = (tidy(record.cells[column]) for column in COLUMNS.optional)
        document = RawDocument(record.cells["id"].strip(), record.cells["text"].encode(), ".txt", title, url, subject)
        yield record.place, document._replace(subject=title, is_of_wikipedia=True) if is_of_wikipedia else document


def _content_of(path: Path) -> bytes:
    """Return a file's bytes, but no more than show that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, BY_ENDING[path.suffix.lower()].max_bytes) + 1)
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
