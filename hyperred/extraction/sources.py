"""Keeping each document as it was written, so that a statement can point into it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cubere.reading.prose import Prose
from cubere.reading.traced import Stretch, Traced
from hyperred.extraction.rows import SourceText
from hyperred_build.engine.stage import Output
from hyperred_build.own.documents.files import RawDocument
from hyperred_build.own.documents.stage import ReadDocuments, page_of


class ReadSources(ReadDocuments):
    """Writes each document's source beside its prose."""

    def write(self, read: Iterable[tuple[RawDocument, Prose]], origin: str, output: Output) -> None:
        def sources() -> Iterator[SourceText]:
            for document, prose in read:
                output.add([page_of(document, prose, origin)])
                yield SourceText(document.id, prose.source, list(prose.traced.stretches))

        output.add_table("sources", SourceText, sources())


class Offsets:
    """From offsets in a document's prose to those in its source. A build's own document has only the prose."""

    def __init__(self, prose: str, row: Mapping[str, Any] | None) -> None:
        self.source: str = row["text"] if row else prose
        stretches = [Stretch(**stretch) for stretch in row["stretches"]] if row else []
        self.of = (Traced(prose, stretches) if row else Traced.of(prose)).span
