"""Run each shard as a Prefect task."""

from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture, as_completed
from prefect.task_runners import ProcessPoolTaskRunner
from prefect.utilities.annotations import quote

from hyperred_build.errors import BuildError
from hyperred_build.executors import WORKER_DIED, Executor, exit_with_parent, killing_new_workers_on_failure
from hyperred_build.manifest import Record
from hyperred_build.settings import Settings
from hyperred_build.stage import Shard


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="{name}")  # the build's manifest is the only cache
def run_shard(shard: Shard[Any], name: str) -> Record:
    exit_with_parent()
    return shard.run()


@contextmanager
def task_runs(settings: Settings) -> Iterator[Executor]:
    """Provide an executor for use inside a flow run."""
    runner: ProcessPoolTaskRunner = ProcessPoolTaskRunner(max_workers=settings.worker_count)

    def execute(shards: Sequence[Shard[Any]]) -> Iterator[Record]:
        futures: list[PrefectFuture[Record]] = [
            runner.submit(run_shard, {"shard": quote(shard), "name": f"{shard.stage.name} {number} of {len(shards)}"})
            for number, shard in enumerate(shards, start=1)
        ]
        try:
            for future in as_completed(futures):
                yield future.result()
        except BrokenProcessPool:
            raise BuildError(WORKER_DIED) from None

    with runner, killing_new_workers_on_failure():
        yield execute
