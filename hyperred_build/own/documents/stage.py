"""The stage that reads the user's own documents."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from hyperred_build.engine.errors import BEYOND_THE_LIMIT, BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.progress import warn
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables
from hyperred_build.own.documents.files import (
    OTHER_KIND,
    TOO_LONG,
    UNREAD_FOLDER,
    RawDocument,
    document_files,
    read_documents,
)
from hyperred_build.own.documents.prose import from_markdown, from_text
from hyperred_build.own.records import require_legible, tidy
from hyperred_build.records.inputs import Corpus
from hyperred_build.records.rows import Page, Redirect

BATCH_CHARACTERS = 2_000_000
"""The least text in a shard but the last. On average it holds twice as much."""

_OF_ANY_DOCUMENT = 200  # characters that a document weighs besides its text


class Batch(NamedTuple):
    """Documents that lie in a scratch file, and the count of those that were left out since the last batch."""

    path: Path
    digest: str
    dropped: dict[str, int]

    @property
    def identity(self) -> object:
        return [self.digest, self.dropped]


class ReadDocuments(Corpus[Batch]):
    name = "documents"
    made_of = ("hyperred_build/own", "cubere/text", "cubere/abbreviations.py")
    libraries = ("markdown-it-py",)
    writes = (Page, Redirect)
    is_own = True

    def prepare(self) -> None:
        for location in self.settings.documents:
            require_legible(location)
            if not location.exists():
                raise BuildError(f"{location}: No such file or directory")
            document_files(location)

    def shards(self, tables: Tables) -> Iterator[Batch]:
        folder, dropped = BuildFolder(self.settings.folder), Counter[str]()
        for documents in batched(
            _first(read_documents(self.settings.documents, dropped), self.settings.limit, dropped)
        ):
            path, encoded = folder.scratch_path(), msgspec.msgpack.encode(documents)
            path.write_bytes(encoded)
            yield Batch(path, hashlib.sha256(encoded).hexdigest(), dict(dropped))
            dropped.clear()

    def run(self, inputs: Batch, output: Output) -> None:
        documents = msgspec.msgpack.decode(inputs.path.read_bytes(), type=list[RawDocument])
        output.counts.read["pages"] = len(documents) + sum(inputs.dropped.values())
        output.counts.dropped.update(inputs.dropped)
        for document in documents:
            if (page := page_of(document, inputs.digest[:16])).text:
                output.add([page])
            else:
                output.counts.dropped["document without text"] += 1

    def check(self, shards: Iterable[tuple[Batch, ShardRecord]]) -> None:
        counts = Counts.total(record for _, record in shards)
        if not counts.written["pages"]:
            reasons = ", ".join(f"{count:,} skipped as '{reason}'" for reason, count in counts.dropped.most_common())
            named = ", ".join(map(str, self.settings.documents))
            raise BuildError(f"{named} yields no documents: {reasons or 'it has no rows'}.")
        if count := counts.dropped[TOO_LONG]:
            warn(f"Passing over {count:,} as '{TOO_LONG}'. Split such a document, as by chapter.")
        if others := [f"{count:,} as '{why}'" for why, count in counts.dropped.items() if why.startswith(OTHER_KIND)]:
            warn(f"Passing over {', '.join(sorted(others))}. Only text, Markdown and tables with id and text are read.")
        for reason, count in counts.dropped.items():
            if reason.startswith(UNREAD_FOLDER):
                warn(f"Passing over {count:,} as '{reason}'.")


def _first(documents: Iterator[RawDocument], limit: int | None, dropped: Counter[str]) -> Iterator[RawDocument]:
    yield from islice(documents, limit)
    for _ in documents:
        dropped[BEYOND_THE_LIMIT] += 1


def batched(documents: Iterable[RawDocument]) -> Iterator[list[RawDocument]]:
    """Let the ids choose where a batch ends, so that a changed, added or removed document leaves the other cuts."""
    batch: list[RawDocument] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += (weight := len(document.text) + _OF_ANY_DOCUMENT)
        if size >= BATCH_CHARACTERS and _number_of(document.id) % BATCH_CHARACTERS < weight:
            yield batch
            batch, size = [], 0
    yield batch


def page_of(document: RawDocument, origin: str = "") -> Page:
    text, sections, fields = (from_markdown if document.is_markdown else from_text)(document.text)
    return Page(
        document_id=document.id,
        page_id=_number_of(document.id),
        revision_id=None,
        title=document.title or fields.get("title") or document.id,
        url=document.url or fields.get("url"),
        subject=document.subject or tidy(fields.get("subject", "")) or None,
        text=text,
        sections=sections,
        links=[],
        bold=[],
        holes=[],
        origin=origin,
    )


def _number_of(document_id: str) -> int:
    return int.from_bytes(hashlib.sha256(document_id.encode()).digest()[:8]) >> 1
