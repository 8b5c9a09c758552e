"""What services have answered, which workers on several machines add to at once.

SQLite's locks cannot be trusted across machines, so no file has two writers. A shard reads the build's store and
writes to one of its own. Between stages, the process that holds the build folder merges those into the build's.
"""

import uuid
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

import msgspec

from cubere.console import console
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.store import Answer, AnswerStore, open_store

FORMAT_VERSION = 2

TEXTS_KEPT = 5
"""How many texts of one document keep their answers, so that going back to an earlier dump or setting costs nothing."""

_MERGED, _UNMERGED = "answers.sqlite", "unmerged"


class Replies(NamedTuple):
    earlier: AnswerStore
    added: AnswerStore

    def recall(self, service: str, key: str, answer_type: Any) -> Any:
        """Return None if there is no answer, or a damaged one."""
        with suppress(zlib.error, msgspec.DecodeError):
            body = self.added.body(service, key) or self.earlier.body(service, key)
            return msgspec.json.decode(body, type=answer_type)
        return None

    def keep(self, service: str, key: str, answer: object) -> None:
        self.added.save(service, {key: Answer(body=msgspec.json.encode(answer))})


@contextmanager
def shard_replies(folder: BuildFolder) -> Iterator[Replies]:
    with (
        open_store(folder.replies / _UNMERGED / f"{uuid.uuid4().hex}.sqlite", FORMAT_VERSION) as added,
        open_store(folder.replies / _MERGED, FORMAT_VERSION, read_only=True) as earlier,
    ):
        yield Replies(earlier, added)


def merged_store(folder: BuildFolder) -> AbstractContextManager[AnswerStore]:
    """Open the build's store for writing, which only the process that holds the folder may."""
    return open_store(folder.replies / _MERGED, FORMAT_VERSION)


def merge_replies(folder: BuildFolder) -> None:
    """Take in what shards have added. Their files are not deleted before the store is on disk."""
    taken = []
    with merged_store(folder) as store:
        for path in sorted(folder.replies.glob(f"{_UNMERGED}/*.sqlite")):
            try:
                with open_store(path, FORMAT_VERSION) as added:
                    store.save_all_of(added)
                taken.append(path)
            except BuildError as error:  # damaged, or still held by a worker of a cancelled run
                console.print(f"Going on without {error}")
        if taken:
            store.forget_all_but(TEXTS_KEPT)
    for path in taken:
        path.unlink()
