"""Run shards on this machine's cores, or on a Dask cluster.

Both send shards with cloudpickle, so that they can hold objects whose classes a script or a notebook defines.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pickle import PicklingError
from typing import Any, cast

import loky

from cubere.console import console
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.stage import RunSettings, Shard

Executor = Callable[[Sequence[Shard[Any]]], Iterator[ShardRecord]]
"""Runs shards in any order, and yields each one's record as it finishes."""

Executors = Callable[[RunSettings], AbstractContextManager[Executor]]

_DASK_SECONDS = 20
_NEVER_RESTART = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}  # loky takes a worker that has loaded a model for one that leaks

_WORKER_DIED = (
    "A worker process was killed, most likely for lack of memory. "
    "Run the build again, with fewer workers if it recurs: finished shards are kept."
)


def run_here(shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
    """Run the shards in turn, so that each has all the cores and the memory."""
    for shard in shards:
        shard.among = 1
        yield shard.run()


@dataclass
class Pool:
    """An executor that hands the shards to other processes."""

    size: int
    processes: Callable[[], futures.Executor]  # which may start them, so it is called only when they are needed
    died: type[Exception]  # what a future raises when its worker is gone
    is_on_this_machine: bool

    def __call__(self, shards: Sequence[Shard[Any]]) -> Iterator[ShardRecord]:
        return self.records(map(self.submit, shards)) if self.is_needed_for(shards) else run_here(shards)

    def is_needed_for(self, shards: Sequence[Shard[Any]]) -> bool:
        return not self.is_on_this_machine or min(self.size, len(shards)) > 1

    def submit(self, shard: Shard[Any]) -> futures.Future[ShardRecord]:
        return self.processes().submit(shard.run)

    def records(self, submitted: Iterable[futures.Future[ShardRecord]]) -> Iterator[ShardRecord]:
        """Yield each shard's record as it finishes."""
        try:
            for future in futures.as_completed(list(submitted)):
                yield future.result()
        except self.died:
            raise BuildError(_WORKER_DIED) from None
        except futures.CancelledError:
            raise BuildError("Dask's scheduler was lost. Run the build again: finished shards are kept.") from None
        except PicklingError as error:
            reason = str(error.__cause__).strip('"\n').rpartition("\n")[2]
            raise BuildError(
                f"An object in the settings cannot be sent to the workers ({reason}). "
                "Have it open files and connections at its first use, or set --workers to 1."
            ) from None


def executor_for(settings: RunSettings) -> AbstractContextManager[Pool]:
    return dask_cluster(settings.dask) if settings.dask else process_pool(settings.worker_count)


@contextmanager
def process_pool(workers: int) -> Iterator[Pool]:
    """Provide workers that start when first needed, and outlive neither a failure nor this process.

    Unlike those of multiprocessing, loky's workers do not run the user's script again.
    """
    with ExitStack() as stack:

        @cache
        def processes() -> futures.Executor:
            started = loky.ProcessPoolExecutor(
                workers, initializer=_start_worker, initargs=[console.quiet], env=_NEVER_RESTART
            )
            stack.callback(started.shutdown, kill_workers=True)
            return cast(futures.Executor, started)

        yield Pool(workers, processes, futures.BrokenExecutor, is_on_this_machine=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Pool]:
    """Provide a cluster's workers. When one of them dies, Dask gives its shards to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise BuildError("--dask needs the dask extra: run pip install '.[dask]' in the hyperred checkout.") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_DASK_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_DASK_SECONDS)
        except (OSError, ValueError) as error:
            raise BuildError(f"No Dask scheduler with a worker answers at {address}: {error}") from None
        processes = client.get_executor(pure=False)
        yield Pool(sum(client.nthreads().values()), lambda: processes, KilledWorker, is_on_this_machine=False)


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
