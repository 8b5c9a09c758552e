"""The stage that reads the user's own documents."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow.parquet as pq

from cubere.console import warn
from cubere.reading import BY_ENDING, LIBRARIES, read_document
from cubere.reading.blocks import Unreadable
from cubere.reading.prose import Prose
from hyperred_build.engine.errors import BEYOND_THE_LIMIT, BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables
from hyperred_build.own.documents.files import (
    ENDINGS,
    OTHER_KIND,
    UNREAD_FOLDER,
    RawDocument,
    document_files,
    read_documents,
)
from hyperred_build.own.documents.wikipedia import read_article
from hyperred_build.own.records import require_legible, tidy
from hyperred_build.records.inputs import WIKIPEDIA_ARTICLES, Corpus
from hyperred_build.records.rows import Page, Redirect, Section

MAX_CHARACTERS = 1_000_000
TOO_LONG = f"over limit: document of more than {MAX_CHARACTERS:,} characters"

BATCH_BYTES = 2_000_000
"""The least content in a shard of a large corpus. On average it holds twice as much."""

_MOST_HALVINGS = 4

_OF_ANY_DOCUMENT = 200  # bytes that a document weighs besides its content
_UNREAD_TABLE = "unread_documents"
_NAMED = 5  # documents for each reason


class Unread(NamedTuple):
    document_id: str
    reason: str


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
    made_of = (
        "hyperred_build/own",
        "hyperred_build/records/titles.py",
        "cubere/reading",
        "cubere/text",
        "cubere/abbreviations.py",
    )
    libraries = (*LIBRARIES, "openpyxl")
    depends_on = ("sections",)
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
        chosen = _first(read_documents(self.settings.documents, dropped), self.settings.limit, dropped)
        for documents in batched(chosen):
            path, encoded = folder.scratch_path(), msgspec.msgpack.encode(documents)
            path.write_bytes(encoded)
            yield Batch(path, hashlib.sha256(encoded).hexdigest(), dict(dropped))
            dropped.clear()

    def run(self, inputs: Batch, output: Output) -> None:
        documents = msgspec.msgpack.decode(inputs.path.read_bytes(), type=list[RawDocument])
        output.counts.read["pages"] = len(documents) + sum(inputs.dropped.values())
        output.counts.dropped.update(inputs.dropped)
        self.write(self._read(documents, output), inputs.digest[:16], output)

    def write(self, read: Iterable[tuple[RawDocument, Prose]], origin: str, output: Output) -> None:
        for document, prose in read:
            output.add([page_of(document, prose, origin)])

    def _read(self, documents: Iterable[RawDocument], output: Output) -> Iterator[tuple[RawDocument, Prose]]:
        """Yield each document with its prose, and list those that have none."""
        unread = []
        for document in documents:
            try:
                prose = prose_of(document, output.counts.dropped, is_whole=self.settings.reads_sections)
            except Unreadable as reason:
                output.counts.dropped[str(reason)] += 1
                if not document.is_of_wikipedia:  # whose millions of pages are only counted, as a dump's are
                    unread.append(Unread(document.id, str(reason)))
                continue
            if document.is_of_wikipedia:
                output.counts.read[WIKIPEDIA_ARTICLES] += 1
            yield document, prose
        if unread:
            output.add_table(_UNREAD_TABLE, Unread, unread)

    def check(self, shards: Iterable[tuple[Batch, ShardRecord]]) -> None:
        records = [record for _, record in shards]
        counts = Counts.total(records)
        self._name_the_unread(records)
        if not counts.written["pages"]:
            reasons = ", ".join(f"{count:,} skipped as '{reason}'" for reason, count in counts.dropped.most_common())
            named = ", ".join(map(str, self.settings.documents))
            raise BuildError(f"{named} yields no documents: {reasons or 'it has no rows'}.")
        others = [f"{count:,} as '{why}'" for why, count in counts.dropped.items() if why.startswith(OTHER_KIND)]
        if others:
            warn(f"Passing over {', '.join(sorted(others))}. Only {ENDINGS} and tables with id and text are read.")
        for reason, count in counts.dropped.items():
            if reason.startswith(UNREAD_FOLDER):
                warn(f"Passing over {count:,} as '{reason}'.")

    def _name_the_unread(self, records: Iterable[ShardRecord]) -> None:
        folder, by_reason = BuildFolder(self.settings.folder), defaultdict(list)
        for record in records:
            if _UNREAD_TABLE in record.files:
                for row in pq.read_table(folder.table_file(_UNREAD_TABLE, record.fingerprint)).to_pylist():
                    by_reason[row["reason"]].append(row["document_id"])
        for reason, ids in by_reason.items():
            more = f" and {len(ids) - _NAMED:,} more" if len(ids) > _NAMED else ""
            advice = " Split such a document, as by chapter." if reason.startswith("over limit") else ""
            warn(f"Passing over {len(ids):,} as '{reason}': {', '.join(ids[:_NAMED])}{more}.{advice}")


def _first(documents: Iterator[RawDocument], limit: int | None, dropped: Counter[str]) -> Iterator[RawDocument]:
    yield from islice(documents, limit)
    for _ in documents:
        dropped[BEYOND_THE_LIMIT] += 1


def batched(documents: Iterable[RawDocument]) -> Iterator[list[RawDocument]]:
    """Yield batches whose ends the ids choose, so that a changed, added or removed document leaves the other cuts."""
    batch: list[RawDocument] = []
    size = before = 0
    least = _least_size(before)
    for document in documents:
        batch.append(document)
        weight = len(document.content) + _OF_ANY_DOCUMENT
        size += weight
        if size >= least and _number_of(document.id) % least < weight:
            yield batch
            before += size
            batch, size, least = [], 0, _least_size(before)
    yield batch


def _least_size(before: int) -> int:
    """Return the least content of a batch that follows so much.

    The first batches are small, so that a small corpus fills the workers too. What follows plays no part, so a corpus
    that grows keeps its cuts.
    """
    least = BATCH_BYTES
    for _ in range(_MOST_HALVINGS):
        if least > before / 8:
            least = math.ceil(least / 2)
    return least


def prose_of(document: RawDocument, dropped: Counter[str], *, is_whole: bool = False) -> Prose:
    """Return a document's prose. Raises Unreadable if it has none, or too much."""
    kind = BY_ENDING[document.ending]
    if len(document.content) > kind.max_bytes:
        raise Unreadable(f"over limit: {kind.endings[0]} of more than {kind.max_megabytes} MB")
    try:
        if document.is_of_wikipedia:
            prose = read_article(document.title, document.content.decode(), dropped, is_whole=is_whole)
        else:
            prose = read_document(document.content, document.ending)
    except UnicodeDecodeError:
        raise BuildError(f"The document {document.id} is not text in UTF-8. Save it as UTF-8.") from None
    if not prose.text:
        raise Unreadable("document without text")
    if len(prose.text) > MAX_CHARACTERS:
        raise Unreadable(TOO_LONG)
    return prose


def page_of(document: RawDocument, prose: Prose, origin: str = "") -> Page:
    fields = prose.fields
    return Page(
        document_id=document.id,
        page_id=_number_of(document.id),
        revision_id=None,
        title=document.title or fields.get("title") or document.id,
        url=document.url or fields.get("url") or None,
        subject=document.subject or tidy(fields.get("subject", "")) or None,
        text=prose.text,
        sections=[Section(start, heading) for start, heading in prose.sections],
        links=[],
        bold=[],
        holes=[],
        origin=origin,
    )


def _number_of(document_id: str) -> int:
    return int.from_bytes(hashlib.sha256(document_id.encode()).digest()[:8]) >> 1
