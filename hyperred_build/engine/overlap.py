"""Keep the workers busy while this process runs a stage of its own, such as one that holds a model.

No thread is needed. An executor hands each shard to a worker as soon as it takes it from the sequence, and the
workers go on whether or not anyone is waiting for their records.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cubere.console import progress_of
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.progress import say_finished
from hyperred_build.engine.run import Run
from hyperred_build.engine.stage import Shard, TableStage
from hyperred_build.engine.tables import TableFile, Tables


def run_overlapped(run: Run, before: Sequence[TableStage], local: TableStage, after: TableStage) -> None:
    """Run `local` in this process, while the workers run first `before` and then `after`.

    `local` reads nothing of `before`. Each part of `after` starts as soon as `local` has finished that part.
    """
    here = _LocalStage(run, local)
    replace(run, execute=here.while_executing).run(before)

    tables, to_come = run.tables, [TableFile(Path(), "")] * len(here.shards)
    unwritten = Tables({table: to_come for table in after.reads_by_part if table not in tables.files})
    parts = list(after.shards(tables | unwritten))
    records: dict[str, ShardRecord] = {}

    def following(part: int, among: int = 1) -> Shard[Any]:
        return Shard(after, parts[part] | run.tables_of([here.finish(part)]), run.folder, among)

    pending = []
    for part in here.largest_first:
        record = run.reusable(following(part)) if part in here.records else None
        if record:
            records[record.fingerprint] = record
        else:
            pending.append(part)
    pending.sort(key=lambda part: part not in here.records)  # the workers can start on those at once
    reused, started = len(records), time.monotonic()
    with progress_of(local.name, len(parts), "shards", len(here.records)) as here.show:
        for record in run.execute(_MadeWhenAsked(partial(following, among=len(pending)), pending)):
            records[record.fingerprint] = record

    shards = [following(part) for part in range(len(parts))]
    run.accept(local, here.shards, [here.records[part] for part in range(len(parts))])
    say_finished(local.name, run.done[local.name], here.reused, here.seconds, run.describe)
    run.accept(after, shards, [records[shard.fingerprint] for shard in shards])
    say_finished(after.name, run.done[after.name], reused, time.monotonic() - started, run.describe)


class _LocalStage:
    """The shards of the stage that this process runs, one part at a time."""

    def __init__(self, run: Run, stage: TableStage) -> None:
        self._run = run
        self.shards = run.shards_of(stage)
        self.largest_first = sorted(range(len(self.shards)), key=lambda part: -self.shards[part].size)
        found = {part: run.reusable(shard) for part, shard in enumerate(self.shards)}
        self.records = {part: record for part, record in found.items() if record}
        self.reused = len(self.records)
        self.seconds = 0.0
        self.show: Callable[[int], None] = lambda done: None

    @property
    def unfinished(self) -> list[int]:
        return [part for part in self.largest_first if part not in self.records]

    def finish(self, part: int) -> ShardRecord:
        if part not in self.records:
            started = time.monotonic()
            self.records[part] = self.shards[part].run()
            self.seconds += time.monotonic() - started
            self.show(len(self.records))
        return self.records[part]

    def while_executing(self, shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
        """Yield the records of the workers' shards, and between two of them finish a part if the workers are busy."""
        for record in self._run.execute(shards):
            yield record
            if self.unfinished and not all(map(self._run.reusable, shards)):
                self.finish(self.unfinished[0])


class _MadeWhenAsked(Sequence[Shard[Any]]):
    def __init__(self, make: Callable[[int], Shard[Any]], parts: list[int]) -> None:
        self._make, self._parts = make, parts

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _MadeWhenAsked(self._make, self._parts[index])
        return self._make(self._parts[index])

    def __iter__(self) -> Iterator[Shard[Any]]:
        """Yield the shards without `Sequence`'s own loop, which would take a stage's IndexError for the end."""
        return map(self._make, self._parts)
