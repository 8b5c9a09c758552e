"""The one console on which cubere and hyperred speak, their progress bars, and the tables that they print."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from io import StringIO
from statistics import fmean, stdev
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import DownloadColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TransferSpeedColumn
from rich.table import Table

T = TypeVar("T")

IS_FIRST_PROCESS = os.environ.get("RANK", "0") == "0"
"""Of several that train together, it alone speaks and writes."""

LOG_INTERVAL = 30
"""Seconds between two lines of progress, where the output is not a terminal."""

_FIGURE = re.compile(r"[-–+]?([\d.,]|e[-+]| ± |%| to [-+]?)*")


def _plain_console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False)


console = _plain_console()
console.quiet = not IS_FIRST_PROCESS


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
def redirected(to: bool | Callable[[str], object]) -> Iterator[None]:
    """Silence the console if `to` is False, and hand it each message if it is a function."""
    usual = console.quiet, console._file
    console.quiet |= not to
    if callable(to):
        console.file = _Lines(to)
    try:
        yield
    finally:
        console.quiet, console._file = usual


def every(seconds: float, *, first: float | None = None) -> Callable[[], bool]:
    """Return a function that is true at most once in so many seconds, for messages that would otherwise flood a log."""
    due = time.monotonic() + (seconds if first is None else first)

    def is_due() -> bool:
        nonlocal due
        now = time.monotonic()
        if now < due:
            return False
        due = now + seconds
        return True

    return is_due


def duration(seconds: float) -> str:
    """Return a length of time in round words, such as "3 minutes"."""
    from babel.dates import format_timedelta

    return format_timedelta(timedelta(seconds=max(1, seconds)), threshold=2, locale="en")


@contextmanager
def progress_of(name: str, total: int, unit: str, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Provide a function that takes how much is done, and shows a bar, or in a log a line now and then."""
    if console.file.isatty() and not console.quiet:
        amounts = (DownloadColumn(), TransferSpeedColumn()) if unit == "bytes" else (MofNCompleteColumn(),)
        columns = (*Progress.get_default_columns(), *amounts, TimeElapsedColumn())
        with Progress(*columns, console=console, transient=True) as progress:
            bar = progress.add_task(name, total=total, completed=done)
            yield lambda now_done: progress.update(bar, completed=now_done)
        return

    started, is_due = time.monotonic(), every(LOG_INTERVAL)

    def log(now_done: int) -> None:
        if now_done > done and is_due():
            left = (time.monotonic() - started) / (now_done - done) * (total - now_done)
            console.print(f"{name:<10} {now_done:,} of {total:,} {unit}, about {duration(left)} left")

    yield log


def track(steps: Iterable[T], description: str, *, total: int, completed: int = 0) -> Iterator[T]:
    """Yield the steps, and show how many of them are done."""
    with progress_of(description, total, "steps", completed) as show:
        for done, step in enumerate(steps, start=completed + 1):
            show(done)
            yield step


def spread(values: Sequence[float], digits: int = 1) -> str:
    """Return the mean of a figure over seeds, with its deviation if there are several."""
    return f"{fmean(values):,.{digits}f}" + (f" ± {stdev(values):,.{digits}f}" if len(values) > 1 else "")


def table(rows: Sequence[Sequence[object]], *, markdown: bool = False, width: int = 10_000) -> str:
    """Lay out a header and the rows below it, as Markdown or as plain text with its figures to the right."""
    header, *body = [["" if cell is None else str(cell) for cell in row] for row in rows]
    grid = Table(box=box.MARKDOWN) if markdown else Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        has_figures = not markdown and all(_FIGURE.fullmatch(cell) for row in body for cell in row[index : index + 1])
        grid.add_column(name, justify="right" if has_figures else "left", overflow="fold")
    for row in body:
        grid.add_row(*row)
    plain = Console(
        file=(text := StringIO()), width=width, markup=False, emoji=False, color_system=None, force_jupyter=False
    )
    plain.print(grid)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines() if line.strip())
