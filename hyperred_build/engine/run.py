"""Run stages in order on a folder, and do no shard twice."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cubere.console import progress_of
from hyperred_build.engine.executors import Executor, run_here
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.progress import Describe, say_finished
from hyperred_build.engine.stage import Shard, Stage
from hyperred_build.engine.tables import TableFile, Tables


@dataclass
class Run:
    """The stages that are done so far. Each next one reads their tables."""

    folder: BuildFolder
    execute: Executor = run_here
    given: Tables = field(default_factory=lambda: Tables({}))  # tables that no stage wrote
    describe: Describe = field(default=lambda _: [], kw_only=True)
    done: dict[str, list[ShardRecord]] = field(default_factory=dict)
    inputs: list[object] = field(default_factory=list)  # of every shard that was run or found finished

    def reuse(self, stages: Iterable[Stage[Any]], shards: Mapping[str, Sequence[str]]) -> None:
        """Take these stages as an earlier run left them, whatever has become of their inputs and code."""
        for stage in stages:
            self.done[stage.name] = self.folder.require_shards(stage.name, shards[stage.name])

    def run(self, stages: Iterable[Stage[Any]]) -> None:
        for stage in stages:
            self._finish(stage, self.shards_of(stage))

    def shards_of(self, stage: Stage[Any]) -> list[Shard[Any]]:
        return [Shard(stage, inputs, self.folder) for inputs in stage.shards(self.tables)]

    @property
    def tables(self) -> Tables:
        """Where two stages write a table of one name, the later one's stands."""
        tables = self.given
        for records in self.done.values():
            tables |= self.tables_of(records)
        return tables

    def tables_of(self, records: Iterable[ShardRecord]) -> Tables:
        files: dict[str, list[TableFile]] = {}
        for record in records:
            for table, file in record.files.items():
                path = self.folder.table_file(table, record.fingerprint)
                files.setdefault(table, []).append(TableFile(path, file.digest))
        return Tables(files)

    @property
    def counts(self) -> dict[str, Counts]:
        return {name: Counts.total(records) for name, records in self.done.items()}

    @property
    def fingerprints(self) -> dict[str, list[str]]:
        return {name: [record.fingerprint for record in records] for name, records in self.done.items()}

    def reusable(self, shard: Shard[Any]) -> ShardRecord | None:
        """Return the record of a shard that has been finished, unless a service failed on some of it."""
        record = self.folder.finished(shard.stage.name, shard.fingerprint)
        return record if record and not record.failures else None

    def accept(self, stage: Stage[Any], shards: Sequence[Shard[Any]], records: list[ShardRecord]) -> None:
        """Let the stage check what its shards found, and count it as done."""
        inputs = [shard.inputs for shard in shards]
        stage.check(zip(inputs, records, strict=True))
        self.inputs += inputs
        self.done[stage.name] = records

    def _finish(self, stage: Stage[Any], shards: list[Shard[Any]]) -> None:
        records = {record.fingerprint: record for record in map(self.reusable, shards) if record}
        pending = list({shard.fingerprint: shard for shard in shards if shard.fingerprint not in records}.values())
        for shard in pending:
            shard.among = len(pending)
        reused, started = len(records), time.monotonic()
        with progress_of(stage.name, reused + len(pending), "shards", reused) as show:
            # Largest first, so that none is left to run alone. Of equal ones the last goes first, as only a dump's
            # last segment can tell that it is truncated.
            for record in self.execute(sorted(pending, key=lambda shard: shard.size)[::-1]):
                records[record.fingerprint] = record
                show(len(records))
        self.accept(stage, shards, [records[shard.fingerprint] for shard in shards])
        say_finished(stage.name, list(records.values()), reused, time.monotonic() - started, self.describe)
