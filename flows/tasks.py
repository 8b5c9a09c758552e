"""Run each shard as a Prefect task."""

import logging
import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture, as_completed
from prefect.task_runners import ProcessPoolTaskRunner, TaskRunner

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.executors import WORKER_DIED, Executor, dask_client, exit_with_parent
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.stage import RunSettings, Shard


@task(cache_policy=NO_CACHE, persist_result=False, task_run_name="{name}")  # the build's manifest is the only cache
def run_shard(run: Callable[[], ShardRecord], name: str, is_in_worker: bool = True) -> ShardRecord:
    """Run a shard, given its method: Prefect and Dask would each take the shard itself apart and rebuild it."""
    if is_in_worker:
        exit_with_parent()
    logging.getLogger("prefect.task_runs").setLevel(logging.WARNING)  # the flow logs a line a stage, not one a shard
    return run()


@contextmanager
def task_runs(settings: RunSettings) -> Iterator[Executor]:
    """Provide an executor for use inside a flow run."""
    runner = _dask_runner(settings.dask) if settings.dask else ProcessPoolTaskRunner(settings.worker_count)

    def execute(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
        tasks = ((shard.run, f"{shard.stage.name} {number} of {len(shards)}") for number, shard in enumerate(shards, 1))
        if not settings.dask and (settings.worker_count == 1 or len(shards) < 2):  # a worker takes seconds to start
            yield from (run_shard(run, name, is_in_worker=False) for run, name in tasks)
            return
        futures: list[PrefectFuture[ShardRecord]] = [
            runner.submit(run_shard, {"run": run, "name": name}) for run, name in tasks
        ]
        try:
            for future in as_completed(futures):
                yield future.result()
        except BrokenProcessPool:
            raise BuildError(WORKER_DIED) from None

    with runner, _killing_new_workers_on_failure():
        yield execute


@contextmanager
def _killing_new_workers_on_failure() -> Iterator[None]:
    """Stop at once, rather than wait for the running shards and those queued behind them."""
    others = set(multiprocessing.active_children())
    try:
        yield
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise


def _dask_runner(address: str) -> TaskRunner[Any]:
    with dask_client(address):
        from prefect_dask.task_runners import DaskTaskRunner

        return DaskTaskRunner(address=address)
