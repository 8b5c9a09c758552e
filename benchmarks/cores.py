"""How well a build and an extraction fill their workers. The wall times need an idle machine.

python -m benchmarks.cores DUMPS WORK [--model MODEL] [--workers 2] [--verify learned]
"""

import argparse
import json
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import show


class Times(NamedTuple):
    wall: float
    main_cpu: float  # of the process that starts the workers. With one worker, that is all the work.


def in_a_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return Times(time.perf_counter() - wall, time.process_time() - cpu)


def build(options, workers):
    def work():
        import hyperred

        dumps, out = options.dumps, options.work / f"build-{workers}"
        shutil.rmtree(out, ignore_errors=True)
        hyperred.build(wikipedia=dumps, wikidata=dumps, out=out, workers=workers, verify=options.verify, progress=False)

    return timed(work)


def extract(options, workers):
    """Time all but the model: it is loaded beforehand, and the first call's predictions are kept for the others."""
    import hyperred
    from hyperred.extraction import predicting

    model = predicting.Predict(None, options.model, None).load()
    predicting.Predict.load = lambda self: model

    shards = options.work / "shards"
    for folder in (*shards.glob("manifest/*"), shards / "replies"):
        if folder.name != predicting.Predict.name:
            shutil.rmtree(folder, ignore_errors=True)
    settings = {
        "input": options.work / "documents.jsonl",
        "build": options.work / "build-1",
        "out": options.work / f"statements-{workers}.jsonl",
        "work": shards,
        "verify": options.verify,
    }
    return timed(lambda: hyperred.extract(options.model, workers=workers, progress=False, **settings))


def write_documents(build, path, count):
    """Write some of a build's articles as a user's documents."""
    import hyperred

    query = f"SELECT document_id AS id, text FROM articles ORDER BY md5(document_id) LIMIT {count}"
    rows = hyperred.sql(build, query).arrow().to_pylist()
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def compare(name, measure, options, written):
    one, several = (in_a_new_process(measure, options, workers) for workers in (1, options.workers))
    ratio = f"{several.wall / one.wall:.2f}: {several.wall:.1f} s against {one.wall:.1f} s"
    show(f"{name}, wall time with {options.workers} workers against one", ratio)
    serial = f"{several.main_cpu / one.main_cpu:.0%}: {several.main_cpu:.1f} s of {one.main_cpu:.1f} s"
    show(f"{name}, share of its CPU time that stays in the main process", serial)
    first, second = (options.work / written.format(workers) for workers in (1, options.workers))
    show(f"{name}, the same bytes", str(first.read_bytes() == second.read_bytes()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dumps", type=Path, help="A folder with a dump of Wikipedia and one of Wikidata.")
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", type=Path, help="A trained model, to time extraction too.")
    parser.add_argument("--documents", type=int, default=6_000, help="How many of the articles to extract from.")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--verify", default="learned")
    options = parser.parse_args()
    compare("A build", build, options, "build-{}/dataset/train.json")
    if options.model:
        write_documents(options.work / "build-1", options.work / "documents.jsonl", options.documents)
        in_a_new_process(extract, options, options.workers)
        compare("An extraction without its model", extract, options, "statements-{}.jsonl")


if __name__ == "__main__":
    main()
