"""What a build shows while it runs."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from io import StringIO

from babel.dates import format_timedelta
from rich.console import Console
from rich.progress import DownloadColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TransferSpeedColumn

from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.records.rows import counts_in_words

_LOG_INTERVAL = 60
_FIRST_ESTIMATE_SECONDS = 8


def _plain_console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False)


console = _plain_console()


def warn(message: str) -> None:
    """Say what a user must hear even with progress turned off."""
    (_plain_console() if console.quiet else console).print(message)


class _Lines(StringIO):
    def __init__(self, take: Callable[[str], object]) -> None:
        super().__init__()
        self._take = take

    def write(self, text: str) -> int:
        if text.strip():
            self._take(text.rstrip())
        return len(text)


@contextmanager
def redirected(shown: Console, to: bool | Callable[[str], object]) -> Iterator[None]:
    """Silence a console if `to` is False, and hand it each message if it is a function."""
    usual = shown.quiet, shown._file
    shown.quiet |= not to
    if callable(to):
        shown.file = _Lines(to)
    try:
        yield
    finally:
        shown.quiet, shown._file = usual


def every(seconds: float, *, first: float | None = None) -> Callable[[], bool]:
    """Return a function that is true at most once in so many seconds, for messages that would otherwise flood a log."""
    due = time.monotonic() + (seconds if first is None else first)

    def is_due() -> bool:
        nonlocal due
        if (now := time.monotonic()) < due:
            return False
        due = now + seconds
        return True

    return is_due


def duration(seconds: float) -> str:
    return format_timedelta(timedelta(seconds=max(1, seconds)), threshold=2, locale="en")


class TimeLeft:
    """Says how long a shard has to go, since one can last hours and the stage's bar counts only whole shards."""

    def __init__(self, worker: str, total: int, unit: str) -> None:
        self._worker, self._unit = worker, unit
        self._left, self._timed = total, 0
        self._started = time.monotonic()
        self._is_due = every(_LOG_INTERVAL, first=_FIRST_ESTIMATE_SECONDS)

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
def progress_of(name: str, total: int, unit: str, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Provide a function that takes how much is done, and shows a bar, or a line a minute in a log."""
    amounts = (DownloadColumn(), TransferSpeedColumn()) if unit == "bytes" else (MofNCompleteColumn(),)
    columns = (*Progress.get_default_columns(), *amounts, TimeElapsedColumn())
    is_logged, is_due = not console.file.isatty(), every(_LOG_INTERVAL)
    with Progress(*columns, console=console, transient=True, disable=is_logged or console.quiet) as progress:
        bar = progress.add_task(name, total=total, completed=done)

        def show(done: int) -> None:
            progress.update(bar, completed=done)
            if is_logged and is_due():
                console.print(f"{name:<10} {done:,} of {total:,} {unit}")

        yield show


@contextmanager
def stage_progress(name: str, records: Mapping[str, ShardRecord], pending: int) -> Iterator[Callable[[], None]]:
    """Show the progress of a stage's shards, and then what it wrote to `records`."""
    reused, started = len(records), time.monotonic()
    with progress_of(name, reused + pending, "shards", reused) as show:
        yield lambda: show(len(records))
    written = ", ".join(counts_in_words(Counts.total(records.values()).written))
    took = f"{time.monotonic() - started:.1f} s" if pending else "reused"
    console.print(f"{name:<12}{took:>9}  {written}" + (f" ({reused} shards reused)" if reused and pending else ""))
