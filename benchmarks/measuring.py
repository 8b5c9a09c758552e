"""Time and memory of a command with all its processes, and of a stretch of this process."""

import os
import resource
import subprocess
import sys
import threading
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Cost:
    cpu: float = 0
    wall: float = 0
    memory: int = 0  # the peak sum of the resident sets of this process or of its children, in bytes


@contextmanager
def measured(*, children: bool = False) -> Iterator[Cost]:
    cost, done = Cost(), threading.Event()

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN if children else resource.RUSAGE_SELF)
        return usage.ru_utime + usage.ru_stime

    def watch() -> None:
        while not done.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                processes = psutil.Process().children(recursive=True) if children else [psutil.Process()]
                cost.memory = max(cost.memory, sum(process.memory_info().rss for process in processes))

    threading.Thread(target=watch, daemon=True).start()
    started = cpu(), time.perf_counter()
    try:
        yield cost
    finally:
        cost.cpu, cost.wall = cpu() - started[0], time.perf_counter() - started[1]
        done.set()


def least_cpu(work: Callable[[], object], times: int = 3) -> float:
    """Other work on the machine only ever adds to a CPU time."""
    return min(timeit.repeat(work, "import gc; gc.enable()", time.process_time, repeat=times, number=1))


def disk_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))


def run(*words: object, **environment: str) -> None:
    """Run a command, and stop with what it printed if it fails."""
    result = subprocess.run(list(map(str, words)), env=os.environ | environment, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)


def run_module(module: str, *arguments: object) -> Cost:
    with measured(children=True) as cost:
        run(sys.executable, "-m", module, *arguments)
    return cost


def show(measure: str, result: str, target: str = "") -> None:
    print(f"| {measure} | {result} | {target} |", flush=True)
