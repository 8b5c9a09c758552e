"""The gazetteer's memory with a million names, and a build's time as its documents grow.

python -m benchmarks.gazetteer {memory,time} WORK

`memory` runs `held`, which keeps all the names, and `narrowed`, which does as for a larger graph.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measuring import measured, run_module, show
from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.database import connect
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.tables import TableFile, Tables
from hyperred_build.mentions.names.gazetteer import Gazetteer
from hyperred_build.mentions.names.linker import NameLinker
from hyperred_build.records.documents import Document

NAMES = 1_000_000
SIZES = (10_000, 100_000)
_SYLLABLES = [first + vowel + last for first in "bdfghklmnprstvz" for vowel in "aeiou" for last in ("", "n", "r", "l")]


def invented_names() -> Iterator[str]:
    """Yield distinct names of 20 letters on average. Unlike real ones they seldom share a word, which costs memory."""
    chance, seen = random.Random(0), set()
    while True:
        words = ("".join(chance.choices(_SYLLABLES, k=chance.choice((2, 3)))) for _ in range(chance.choice((2, 3, 3))))
        if (name := " ".join(words).title()) not in seen:
            seen.add(name)
            yield name


def write_names(work: Path) -> None:
    names, ids = list(islice(invented_names(), NAMES)), [f"E{number}" for number in range(NAMES)]
    nothing = pa.nulls(NAMES, pa.string())
    aliases = pa.array([[]] * NAMES, pa.list_(pa.string()))
    kinds = {"tail_kind": ["item"] * NAMES, "value_kind": ["time"] * NAMES, "value": ["2001"] * NAMES}
    pairs = {"head_id": ids, "relation_id": ["partner"] * NAMES, "tail_id": ids[::-1]}
    tables = {
        "lexicon": {"item_id": ids, "title": nothing, "name": names, "aliases": aliases, "gender": nothing}
        | {"is_human": pa.nulls(NAMES, pa.bool_())},
        "edges": pairs,
        "statements": pairs | kinds,
        "meanings": {"id": ["is a"], "meaning": ["type"]},
    }
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), work / f"{name}.parquet", row_group_size=100_000)


def link(work: Path, gazetteer: Gazetteer) -> None:
    """Link two batches, in a process that does nothing else."""
    tables = Tables({name: [TableFile(work / f"{name}.parquet", "")] for name in Gazetteer.reads})
    connected = partial(connect, tables, spill=work / "spill", threads=1, memory=3_000_000_000)
    names = list(islice(invented_names(), 5_000))
    for batch in ("first", "second"):
        documents = [Document("", f"They met {name} in 2001.") for name in names]
        with measured() as cost:
            found = sum(
                map(len, NameLinker(gazetteer).link(documents, Context(BuildFolder(work), Counter(), connected)))
            )
        show(f"The {batch} batch of {len(names):,} documents", f"{found:,} links in {cost.cpu:.1f} s of CPU")
    status = Path("/proc/self/status").read_text()
    show(f"Peak memory with {NAMES:,} names", f"{int(status.partition('VmHWM:')[2].split()[0]) * 1024 / 1e9:.2f} GB")


def build_time(work: Path, size: int) -> float:
    """Each document has its own person and statement, so the graph grows with the corpus."""
    names = invented_names()
    firms = [f"{name.split()[0]} Holdings Ltd" for name in islice(names, size // 10)]
    with (work / f"{size}.jsonl").open("w") as documents, (work / f"{size}.csv").open("w", newline="") as file:
        graph = csv.writer(file)
        graph.writerow(["head", "relation", "tail", "qualifier", "value"])
        for number, person in enumerate(islice(names, size)):
            firm, year = firms[number % len(firms)], 1950 + number % 70
            text = f"{person} is an engineer. She joined {firm} in {year}."
            print(json.dumps({"id": str(number), "text": text}), file=documents)
            graph.writerow([person, "employer", firm, "start time", year])
    inputs = "--documents", work / f"{size}.jsonl", "--graph", work / f"{size}.csv"
    cost = run_module("hyperred", "build", *inputs, "--out", work / str(size), "--workers", 1)
    facts = pq.read_table(work / str(size) / "tables/aligned_facts", columns=["fact_id"]).num_rows
    show(f"{size:,} documents", f"{cost.cpu:.0f} s of CPU, {cost.memory / 1e9:.1f} GB, {facts:,} facts")
    return cost.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["memory", "time", "held", "narrowed"])
    parser.add_argument("work", type=Path, help="an empty folder")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.task in ("held", "narrowed"):
        link(options.work, Gazetteer() if options.task == "held" else Gazetteer(most_names=0))
    elif options.task == "memory":
        write_names(options.work)
        for task in ("held", "narrowed"):
            subprocess.run([sys.executable, "-m", "benchmarks.gazetteer", task, options.work], check=True)
    else:
        small, large = (build_time(options.work, size) for size in SIZES)
        show("Ten times the documents", f"{large / small:.1f} times the CPU time")


if __name__ == "__main__":
    main()
