"""What a stage is handed to do its work with, such as a linker or a verifier, and what the stage gives it in turn."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, ClassVar

from duckdb import DuckDBPyConnection

from cubere.storage.files import contents_hash
from hyperred_build.engine.folder import BuildFolder


class Collaborator:
    """Its class, settings and files go into the fingerprints of the stage that holds it. It may hold others.

    The stage's `made_of` names the packages that it uses.
    """

    method: ClassVar[str]  # through which it does its work
    reads: ClassVar[tuple[str, ...]] = ()  # the tables that it asks its context about

    def identity(self) -> list[object]:
        """Return what decides its answers besides its code."""
        return plain_fields(self)

    def prepare(self) -> None:
        """Raise BuildError now, before any long work, if it is bound to fail."""

    def begin(self, folder: BuildFolder, documents: int) -> None:
        """Get ready for so many documents, in the process that holds the folder."""

    def check(self, failed: int, asked: int) -> None:
        """Raise BuildError if it failed on too many documents."""


def plain_fields(holder: object) -> list[object]:
    """Return the values of a dataclass's fields but its settings and collaborators, with a path as a hash."""
    if not is_dataclass(holder):
        return []
    values = [getattr(holder, field.name) for field in fields(holder) if field.compare and field.name != "settings"]
    plain = (value for value in values if not isinstance(value, Collaborator))
    return [contents_hash(value) if isinstance(value, Path) else value for value in plain]


def collaborators_of(holder: object) -> Iterator[Collaborator]:
    for value in vars(holder).values():
        if isinstance(value, Collaborator):
            yield value
            yield from collaborators_of(value)


@dataclass
class Context:
    """One shard's view of the build."""

    folder: BuildFolder
    dropped: Counter[str]  # what was left out, by reason, for the report
    connect: Callable[[], AbstractContextManager[DuckDBPyConnection]]
    threads: int = 1  # that it may keep busy
    failures: int = 0  # documents that the next run should ask about again

    def sql(self, query: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Return the rows of a query on the tables that the collaborator reads."""
        with self.connect() as connection:
            return connection.execute(query, parameters).fetchall()
