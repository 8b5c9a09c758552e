"""Run shards on this machine's cores, or on a Dask cluster.

Both send shards with cloudpickle, so that they can hold objects whose classes a script or a notebook defines.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from pickle import PicklingError
from typing import TYPE_CHECKING, Any

import loky

from cubere.console import console
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.stage import RunSettings, Shard

if TYPE_CHECKING:
    from distributed import Client

Executor = Callable[[Sequence[Shard[Any]]], Iterator[ShardRecord]]
"""Runs shards in any order, and yields each one's record as it finishes."""

Executors = Callable[[RunSettings], AbstractContextManager[Executor]]

_DASK_SECONDS = 20
_NEVER_RESTART = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}  # loky takes a worker that has loaded a model for one that leaks

WORKER_DIED = (
    "A worker process was killed, most likely for lack of memory. "
    "Run the build again, with fewer workers if it recurs: finished shards are kept."
)


def run_here(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
    """Run the shards in turn, so that each has all the cores and the memory."""
    for shard in shards:
        shard.among = 1
        yield shard.run()


def executor_for(settings: RunSettings) -> AbstractContextManager[Executor]:
    return dask_cluster(settings.dask) if settings.dask else process_pool(settings.worker_count)


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Provide an executor whose workers start when first needed, and outlive neither a failure nor this process.

    Unlike those of multiprocessing, loky's workers do not run the user's script again.
    """
    pool = None

    def execute(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
        nonlocal pool
        if workers == 1 or len(shards) < 2:
            yield from run_here(shards)
            return
        if pool is None:
            pool = loky.ProcessPoolExecutor(
                workers, initializer=_start_worker, initargs=[console.quiet], env=_NEVER_RESTART
            )
        try:
            for future in as_completed([pool.submit(shard.run) for shard in shards]):
                yield future.result()
        except BrokenExecutor:
            raise BuildError(WORKER_DIED) from None
        except PicklingError as error:
            reason = str(error.__cause__).strip('"\n').rpartition("\n")[2]
            raise BuildError(
                f"An object in the settings cannot be sent to the workers ({reason}). "
                "Have it open files and connections at its first use, or set --workers to 1."
            ) from None

    try:
        yield execute
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """Provide an executor on a cluster. When one of its workers dies, Dask gives that worker's shards to another."""
    with dask_client(address) as client:
        import distributed

        def execute(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
            futures = [client.submit(shard.run, pure=False) for shard in shards]
            try:
                for future in distributed.as_completed(futures, loop=client.loop):
                    yield future.result()
            except distributed.KilledWorker:
                raise BuildError(WORKER_DIED) from None

        yield execute


@contextmanager
def dask_client(address: str) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise BuildError("--dask needs the dask extra: run pip install '.[dask]' in the hyperred checkout.") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_DASK_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_DASK_SECONDS)
        except (OSError, ValueError) as error:
            raise BuildError(f"No Dask scheduler with a worker answers at {address}: {error}") from None
        yield client


@contextmanager
def saying_if_idle(execute: Executor) -> Iterator[Executor]:
    """Provide the same executor, and say at the end if it was given nothing to do."""
    counts = []

    def counted(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
        counts.append(len(shards))
        return execute(shards)

    yield counted
    if not any(counts):
        console.print("Nothing had changed, so every stage was reused.")


@cache
def exit_with_parent() -> None:
    """In a worker process, exit as soon as the process that started it is gone, even if that was killed."""

    def watch(parent: int | None) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    parent = multiprocessing.parent_process()
    if parent:
        threading.Thread(target=watch, args=[parent.pid], daemon=True).start()


def _start_worker(quiet: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    console.quiet = quiet
    exit_with_parent()
