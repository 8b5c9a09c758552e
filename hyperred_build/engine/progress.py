"""What a build shows while it runs."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from cubere.console import LOG_INTERVAL, console, duration, every, progress_of, warn
from hyperred_build.engine.manifest import Counts, ShardRecord

__all__ = ["Describe", "TimeLeft", "console", "duration", "every", "progress_of", "stage_progress", "warn"]

_FIRST_ESTIMATE_SECONDS = 8

Describe = Callable[[Mapping[str, int]], list[str]]
"""Puts the number of rows in each table into phrases such as "127 aligned facts"."""


class TimeLeft:
    """Says how long a shard has to go, since one can last hours and the stage's bar counts only whole shards."""

    def __init__(self, worker: str, total: int, unit: str) -> None:
        self._worker, self._unit = worker, unit
        self._left, self._timed = total, 0
        self._started = time.monotonic()
        self._is_due = every(LOG_INTERVAL, first=_FIRST_ESTIMATE_SECONDS)

    def advance(self, done: int = 1, *, was_recalled: bool = False) -> None:
        """What was recalled took no time, and so says nothing of the pace."""
        self._left -= done
        if was_recalled or not done:
            return
        self._timed += done
        if self._left and self._is_due():
            remaining = duration((time.monotonic() - self._started) / self._timed * self._left)
            console.print(f"{self._worker} has {self._left:,} {self._unit} of this shard left: about {remaining}.")


@contextmanager
def stage_progress(
    name: str, records: Mapping[str, ShardRecord], pending: int, describe: Describe
) -> Iterator[Callable[[], None]]:
    """Show the progress of a stage's shards, and then what it wrote to `records`."""
    reused, started = len(records), time.monotonic()
    with progress_of(name, reused + pending, "shards", reused) as show:
        yield lambda: show(len(records))
    written = ", ".join(describe(Counts.total(records.values()).written))
    took = f"{time.monotonic() - started:.1f} s" if pending else "reused"
    console.print(f"{name:<12}{took:>9}  {written}" + (f" ({reused} shards reused)" if reused and pending else ""))
