"""The stages that read the dumps, a segment to a shard."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from hyperred_build.errors import BuildError, Skip
from hyperred_build.folder import BuildFolder
from hyperred_build.manifest import Counts, Record
from hyperred_build.rows import Claim, Edge, Item, Page, Property, Redirect
from hyperred_build.sources import wikidata, wikipedia
from hyperred_build.sources.dumps import WIKIDATA, WIKIPEDIA, DumpFormat, Segment, find_dumps, segments, with_gzip_index
from hyperred_build.stage import Output, Stage
from hyperred_build.stages.fetch import fetched_dump
from hyperred_build.tables import Tables


class DumpStage(Stage[Segment]):
    dump_format: ClassVar[DumpFormat]
    must_yield: ClassVar[tuple[str, ...]]  # a file with no rows in any of these tables is not what it was taken for

    def paths(self) -> list[Path]:
        if self.settings.is_live:
            return [fetched_dump(BuildFolder(self.settings.folder), self.dump_format)]
        return find_dumps(getattr(self.settings, self.dump_format.name), self.dump_format)

    def shards(self, tables: Tables) -> Iterable[Segment]:
        folder, threads = BuildFolder(self.settings.folder), self.settings.worker_count
        for path in self.paths():
            yield from with_gzip_index(
                segments(path, self.dump_format, wikipedia.stream_offsets(path)), folder, threads
            )

    def prepare(self) -> None:
        self.paths()

    def check(self, shards: Iterable[tuple[Segment, Record]]) -> None:
        by_file: dict[Path, list[Record]] = {}
        for segment, record in shards:
            by_file.setdefault(segment.path, []).append(record)
        for path, records in by_file.items():
            counts = Counts.total(records)
            if not any(counts.written[table] for table in self.must_yield):
                raise BuildError(f"{path} yields no {self.must_yield[0]}: {_explain(counts.dropped)}")


class ReadWikipedia(DumpStage):
    name = "wikipedia"
    writes = (Page, Redirect)
    dump_format = WIKIPEDIA
    must_yield = ("pages", "redirects")

    def run(self, inputs: Segment, output: Output) -> None:
        origin = hashlib.sha256(repr(inputs.identity).encode()).hexdigest()[:16]
        for page in wikipedia.read_pages(inputs, output.counts):
            try:
                output.add([wikipedia.page_row(page, origin, output.counts)])
            except Skip as reason:
                output.counts.dropped[str(reason)] += 1


class ReadWikidata(DumpStage):
    name = "wikidata"
    writes = (Item, Property, Edge, Claim)
    dump_format = WIKIDATA
    must_yield = ("items", "property_records")

    def run(self, inputs: Segment, output: Output) -> None:
        for entity in wikidata.read_entities(inputs, output.counts):
            output.add(wikidata.entity_rows(entity, output.counts.dropped))


def _explain(dropped: Counter[str]) -> str:
    reasons = ", ".join(f"{count:,} skipped as '{reason}'" for reason, count in dropped.most_common())
    hint = " A Wikidata dump has one entity a line." if "malformed entity" in dropped else ""
    return f"{reasons or 'it is empty'}.{hint}"
