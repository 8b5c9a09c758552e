"""What the two stages that read dumps share: which files they take, and how those are cut into shards.

Nothing here changes what a segment yields. The segment itself is a shard's identity.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from cubere.console import warn
from hyperred_build.engine.errors import BEYOND_THE_LIMIT, BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Stage
from hyperred_build.engine.tables import Tables
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.cuts import segments, with_gzip_index
from hyperred_build.wikimedia.dumps.files import FORMATS, DumpFormat, choose_dumps
from hyperred_build.wikimedia.dumps.segment import Segment

NOT_AMONG_THE_TITLES = "not among the titles"
"""The reason under which `--titles` skips a dump's other articles."""


class DumpStage(Stage[Segment]):
    """A stage that is named after a format of dump, and after the setting that lists such files."""

    settings: Settings
    must_yield: ClassVar[tuple[str, ...]]  # a file with no rows in any of these tables is not what it was taken for

    @property
    def dump_format(self) -> DumpFormat:
        return FORMATS[self.name]

    def prepare(self) -> None:
        self._chosen()

    def shards(self, tables: Tables) -> Iterable[Segment]:
        paths, unread = self._chosen()
        for reason in dict.fromkeys(unread.values()):
            first, *others = (path for path in unread if unread[path] == reason)
            more = f" and {len(others)} more" if others else ""
            warn(f"Passing over {first}{more}: {reason}.")
        folder, threads = BuildFolder(self.settings.folder), self.settings.worker_count
        for path in paths:
            yield from with_gzip_index(segments(path, self.dump_format), folder, threads)

    def check(self, shards: Iterable[tuple[Segment, ShardRecord]]) -> None:
        by_file: dict[Path, list[ShardRecord]] = {}
        for segment, record in shards:
            by_file.setdefault(segment.path, []).append(record)
        for path, records in by_file.items():
            counts = Counts.total(records)
            was_passed_over = counts.dropped[BEYOND_THE_LIMIT] or counts.dropped[NOT_AMONG_THE_TITLES]
            if not was_passed_over and not any(counts.written[table] for table in self.must_yield):
                raise BuildError(f"{path} yields no {self.must_yield[0]}: {_explain(counts.dropped)}")

    def _chosen(self) -> tuple[list[Path], dict[Path, str]]:
        if self.settings.is_live and not getattr(self.settings, self.name):
            return [BuildFolder(self.settings.folder).fetched / self.dump_format.fetched_name], {}
        return choose_dumps(getattr(self.settings, self.name), self.dump_format)


def _explain(dropped: Counter[str]) -> str:
    reasons = ", ".join(f"{count:,} skipped as '{reason}'" for reason, count in dropped.most_common())
    hint = " A Wikidata dump has one entity a line." if "malformed entity" in dropped else ""
    return f"{reasons or 'it is empty'}.{hint}"
