"""The stage that reads Wikipedia's dumps, a segment to a shard."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from hyperred_build.engine.errors import BEYOND_THE_LIMIT, Skip
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables
from hyperred_build.records.inputs import Corpus
from hyperred_build.records.rows import Page, Redirect
from hyperred_build.records.titles import normalise_title
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.files import WIKIPEDIA, DumpFormat
from hyperred_build.wikimedia.dumps.segment import Segment
from hyperred_build.wikimedia.dumps.stage import NOT_AMONG_THE_TITLES, DumpStage
from hyperred_build.wikimedia.titles_file import read_titles, without_number
from hyperred_build.wikimedia.wikipedia.missing_titles import report_missing_titles
from hyperred_build.wikimedia.wikipedia.pages import page_row, read_pages, redirect_target
from hyperred_build.wikimedia.wikipedia.wikitext.templates import load_templates

_IN_SMALLER_SEGMENTS = replace(WIKIPEDIA, largest_segment=WIKIPEDIA.largest_segment // 8)
"""Later stages hold a segment's text in memory, and whole articles have many times that of their introductions."""


@dataclass(frozen=True)
class PartOfSegment(Segment):
    """A segment of which only some articles are wanted. Its redirects all are, for the links."""

    titles: frozenset[str] | None = None
    articles: int | None = None  # the most to take

    @property
    def identity(self) -> object:
        return [super().identity, sorted(self.titles or ()), self.articles]


@dataclass(frozen=True)
class ReadWikipedia(DumpStage, Corpus[Segment]):
    settings: Settings
    has_addresses: bool = True  # the sample's articles are not Wikipedia's, and have none to credit

    name = "wikipedia"
    made_of = (
        "hyperred_build/wikimedia/wikipedia",
        "hyperred_build/wikimedia/dumps",
        "hyperred_build/wikimedia/titles_file.py",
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
        self._listed_titles()

    def shards(self, tables: Tables) -> Iterable[Segment]:
        """Return the segments, each with its share of the titles and of the limit."""
        segments = super().shards(tables)
        listed = self._listed_titles()
        if self.settings.is_live or not (listed or self.settings.limit):
            return segments
        titles = frozenset([*listed, *map(without_number, listed)]) or None
        parts = [PartOfSegment(**vars(segment), titles=titles) for segment in segments]
        return self._first_articles(parts, self.settings.limit) if self.settings.limit else parts

    def check(self, shards: Iterable[tuple[Segment, ShardRecord]]) -> None:
        shards = list(shards)
        super().check(shards)
        listed = self._listed_titles()
        if listed and not self.settings.limit:
            folder = BuildFolder(self.settings.folder)
            report_missing_titles(listed, folder, [record.fingerprint for _, record in shards])

    def _listed_titles(self) -> list[str]:
        """Return the titles that choose from a dump. A live build has fetched nothing else."""
        return read_titles(self.settings.titles) if self.settings.titles and not self.settings.is_live else []

    def _first_articles(self, parts: list[PartOfSegment], limit: int) -> list[PartOfSegment]:
        limited, remaining = [], limit
        for part in parts:
            rows = self._rows(replace(part, articles=remaining), Counts()) if remaining else ()
            taken = sum(isinstance(row, Page) for row in rows)
            limited.append(replace(part, articles=taken))
            remaining -= taken
        return limited

    def run(self, inputs: Segment, output: Output) -> None:
        for row in self._rows(inputs, output.counts):
            output.add([row])

    def _rows(self, segment: Segment, counts: Counts) -> Iterator[Page | Redirect]:
        templates = load_templates(self.settings.templates)
        origin = hashlib.sha256(repr(segment.identity).encode()).hexdigest()[:16]
        as_row = partial(page_row, is_whole=self.settings.reads_sections, has_address=self.has_addresses)
        part = segment if isinstance(segment, PartOfSegment) else PartOfSegment(**vars(segment))
        remaining = math.inf if part.articles is None else part.articles
        for page in read_pages(segment, counts):
            try:
                if not redirect_target(page):
                    if part.titles and normalise_title(page.title) not in part.titles:
                        raise Skip(NOT_AMONG_THE_TITLES)
                    if not remaining:
                        raise Skip(BEYOND_THE_LIMIT)
                row = as_row(page, origin, counts, templates)
            except Skip as reason:
                counts.dropped[str(reason)] += 1
                continue
            if isinstance(row, Page):
                remaining -= 1
            yield row
