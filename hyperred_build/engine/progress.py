"""What a build shows while it runs."""

import time
from collections.abc import Callable, Mapping, Sequence

from cubere.console import LOG_INTERVAL, console, duration, every
from hyperred_build.engine.manifest import Counts, ShardRecord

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


def say_finished(name: str, records: Sequence[ShardRecord], reused: int, seconds: float, describe: Describe) -> None:
    """Print a stage's line: how long it took, what it wrote, and how many of its shards were already there."""
    written = ", ".join(describe(Counts.total(records).written))
    if reused == len(records):
        console.print(f"{name:<12}{'reused':>9}  {written}")
    else:
        console.print(f"{name:<12}{seconds:>7.1f} s  {written}" + (f" ({reused} shards reused)" if reused else ""))
