"""The stage that reads Wikipedia's dumps, a segment to a shard."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from hyperred_build.engine.errors import BEYOND_THE_LIMIT, Skip
from hyperred_build.engine.manifest import Counts
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables
from hyperred_build.records.inputs import Corpus
from hyperred_build.records.rows import Page, Redirect
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.files import WIKIPEDIA, DumpFormat
from hyperred_build.wikimedia.dumps.segment import Segment
from hyperred_build.wikimedia.dumps.stage import DumpStage
from hyperred_build.wikimedia.wikipedia.pages import page_row, read_pages, redirect_target
from hyperred_build.wikimedia.wikipedia.wikitext.templates import load_templates

_IN_SMALLER_SEGMENTS = replace(WIKIPEDIA, largest_segment=WIKIPEDIA.largest_segment // 8)
"""Later stages hold a segment's text in memory, and whole articles have many times that of their introductions."""


@dataclass(frozen=True)
class LimitedSegment(Segment):
    articles: int = 0  # the most to take of it

    @property
    def identity(self) -> object:
        return [super().identity, self.articles]


@dataclass(frozen=True)
class ReadWikipedia(DumpStage, Corpus[Segment]):
    settings: Settings
    has_addresses: bool = True  # the sample's articles are not Wikipedia's, and have none to credit

    name = "wikipedia"
    made_of = (
        "hyperred_build/wikimedia/wikipedia",
        "hyperred_build/wikimedia/dumps",
        "hyperred_build/english/templates.toml",
        "hyperred_build/english/units.py",
        "hyperred_build/english/units.toml",
        "hyperred_build/records/titles.py",
        "cubere/text/__init__.py",
        "cubere/abbreviations.py",
    )
    libraries = ("mwparserfromhell", "babel")
    depends_on = ("templates", "sections")
    writes = (Page, Redirect)
    is_own = False
    must_yield = ("pages", "redirects")

    @property
    def dump_format(self) -> DumpFormat:
        return _IN_SMALLER_SEGMENTS if self.settings.reads_sections else WIKIPEDIA

    def prepare(self) -> None:
        super().prepare()
        load_templates(self.settings.templates)

    def shards(self, tables: Tables) -> Iterable[Segment]:
        """Under a limit, count off the first articles. Later segments still give their redirects, for the links."""
        segments = super().shards(tables)
        if self.settings.limit is None or self.settings.is_live:
            return segments
        limited, remaining = [], self.settings.limit
        for segment in segments:
            rows = self._rows(LimitedSegment(**vars(segment), articles=remaining), Counts()) if remaining else ()
            taken = sum(isinstance(row, Page) for row in rows)
            limited.append(LimitedSegment(**vars(segment), articles=taken))
            remaining -= taken
        return limited

    def run(self, inputs: Segment, output: Output) -> None:
        for row in self._rows(inputs, output.counts):
            output.add([row])

    def _rows(self, segment: Segment, counts: Counts) -> Iterator[Page | Redirect]:
        templates = load_templates(self.settings.templates)
        origin = hashlib.sha256(repr(segment.identity).encode()).hexdigest()[:16]
        as_row = partial(page_row, is_whole=self.settings.reads_sections, has_address=self.has_addresses)
        remaining = segment.articles if isinstance(segment, LimitedSegment) else math.inf
        for page in read_pages(segment, counts):
            try:
                if not remaining and not redirect_target(page):
                    raise Skip(BEYOND_THE_LIMIT)
                row = as_row(page, origin, counts, templates)
            except Skip as reason:
                counts.dropped[str(reason)] += 1
                continue
            if isinstance(row, Page):
                remaining -= 1
            yield row
