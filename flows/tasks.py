"""Show each shard as a Prefect task.

The shards run where they would without Prefect, and a task only waits for its own. So no worker spends seconds on
importing Prefect, and none needs to reach its server.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import starmap
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.task_runners import ThreadPoolTaskRunner

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.executors import Executor, Pool, executor_for, run_here
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.stage import RunSettings, Shard


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="{name}")  # the build's manifest is the only cache
def run_shard(finish: Callable[[], ShardRecord], name: str) -> ShardRecord:
    """Finish a shard, given a function: Prefect would take the shard itself apart and rebuild it."""
    return finish()


# The flow logs a line for each stage and the cause of a failure. Each task would add a line, or a traceback.
logging.getLogger("prefect.task_runs").addFilter(lambda record: getattr(record, "task_name", "") != run_shard.name)


@contextmanager
def task_runs(settings: RunSettings) -> Iterator[Executor]:
    """Provide an executor for use inside a flow run."""
    stopped: Future[Any] = Future()
    # With a thread for each worker, a task starts when its shard does.
    with executor_for(settings) as pool, ThreadPoolTaskRunner[Any](max_workers=pool.size) as runner:

        def execute(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
            named = ((shard, f"{shard.stage.name} {number} of {len(shards)}") for number, shard in enumerate(shards, 1))
            tasks: list[PrefectFuture[Any]] = []

            def submit(shard: Shard[Any], name: str) -> Future[ShardRecord]:
                running = pool.submit(shard)
                finish = partial(_outcome, pool, running, stopped)
                tasks.append(runner.submit(run_shard, {"finish": finish, "name": name}))
                return running

            if pool.is_needed_for(shards):
                yield from pool.records(starmap(submit, named))
            else:
                yield from (run_shard(partial(_alone, shard), name) for shard, name in named)
            for waiting in tasks:
                waiting.wait()

        try:
            yield execute
        finally:
            stopped.set_result(None)


def _alone(shard: Shard[Any]) -> ShardRecord:
    (record,) = run_here([shard])
    return record


def _outcome(pool: Pool, shard: Future[ShardRecord], stopped: Future[Any]) -> ShardRecord:
    """Wait for a shard, but no longer than the flow does."""
    wait([shard, stopped], return_when=FIRST_COMPLETED)
    if not shard.done():
        raise BuildError("The run stopped before this shard was finished.")
    return next(pool.records([shard]))
