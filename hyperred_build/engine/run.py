"""Run stages in order on a folder, and do no shard twice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hyperred_build.engine.executors import Executor, run_here
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.progress import Describe, stage_progress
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
            shards = self.shards_of(stage)
            self.inputs += (shard.inputs for shard in shards)
            self.done[stage.name] = self._finish(stage, shards)

    def shards_of(self, stage: Stage[Any]) -> list[Shard[Any]]:
        listed = list(stage.shards(self.tables))
        return [Shard(stage, inputs, self.folder, len(listed)) for inputs in listed]

    @property
    def tables(self) -> Tables:
        """Where two stages write a table of one name, the later one's stands."""
        tables = self.given
        for records in self.done.values():
            files: dict[str, list[TableFile]] = {}
            for record in records:
                for table, file in record.files.items():
                    path = self.folder.table_file(table, record.fingerprint)
                    files.setdefault(table, []).append(TableFile(path, file.digest))
            tables |= Tables(files)
        return tables

    @property
    def counts(self) -> dict[str, Counts]:
        return {name: Counts.total(records) for name, records in self.done.items()}

    @property
    def fingerprints(self) -> dict[str, list[str]]:
        return {name: [record.fingerprint for record in records] for name, records in self.done.items()}

    def _finish(self, stage: Stage[Any], shards: list[Shard[Any]]) -> list[ShardRecord]:
        records = {
            shard.fingerprint: record
            for shard in shards
            if (record := self.folder.finished(stage.name, shard.fingerprint)) and not record.failures
        }
        pending = {shard.fingerprint: shard for shard in shards if shard.fingerprint not in records}
        with stage_progress(stage.name, records, len(pending), self.describe) as advance:
            # Last first: only a dump's last segment can tell that it is truncated.
            for record in self.execute(list(pending.values())[::-1]):
                records[record.fingerprint] = record
                advance()
            stage.check((shard.inputs, records[shard.fingerprint]) for shard in shards)
        return [records[shard.fingerprint] for shard in shards]
