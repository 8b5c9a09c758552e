"""The wall time of each command through the command line, Python and Prefect. It needs an idle machine.

python -m benchmarks.interfaces DUMPS WORK MODEL

The small input is the bundled sample, and the large one is DUMPS. Python's calls share one process, as in a notebook.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import hyperred
from benchmarks.cores import write_documents
from benchmarks.measuring import measured, run, show
from hyperred_build.settings import SAMPLE

SCRIPTS = Path(sys.executable).parent
TRAINING = {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "epochs": 1}
DEPLOYMENTS = {
    "build": "build-hyperred",
    "nary": "nary-hyperred",
    "train": "train-cubere",
    "extract": "extract-hyperred",
}
POSITIONAL = {"nary": "out", "export": "out", "extract": "model"}
DOCUMENTS = 1000


def settings_of(command, dumps, out, model):
    """Return a command's settings for the build in `out`."""
    if command == "build":
        shutil.rmtree(out, ignore_errors=True)
        return {"wikipedia": dumps, "wikidata": dumps, "out": out}
    if command == "extract":
        documents = out.with_suffix(".documents.jsonl")
        write_documents(out, documents, DOCUMENTS)
        return {"model": model, "input": documents, "build": out, "out": out.with_suffix(".jsonl")}
    return {"out": out} | {"train": TRAINING, "nary": {"relations": "honours"}, "export": {"min_count": 2}}[command]


def command_line(command, settings):
    if command == "train":
        words = [SCRIPTS / "cubere", command, settings["out"]]
        settings = settings | {"out": settings["out"] / "model"}
    else:
        words = [SCRIPTS / "hyperred", command, *([settings.pop(POSITIONAL[command])] if command in POSITIONAL else [])]
    run(*words, *(f"--{name.replace('_', '-')}={value}" for name, value in settings.items()))


def python(command, settings):
    getattr(hyperred, command)(progress=False, **settings)


@contextmanager
def prefect(work):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    home = {"PREFECT_HOME": str(work / "prefect"), "DO_NOT_TRACK": "1"}

    def submit(command, settings):
        name, given = DEPLOYMENTS[command], json.dumps(settings, default=str)
        words = SCRIPTS / "prefect", "deployment", "run", f"{name}/{name}", "--watch", "--watch-interval=1"
        run(*words, f"--params={given}", **home, PREFECT_API_URL=f"http://127.0.0.1:{port}/api")

    serve = [SCRIPTS / "hyperred", "serve", f"--port={port}"]
    with (
        (work / "server.log").open("w") as log,
        subprocess.Popen(serve, env=os.environ | home, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            list(takewhile(lambda line: "Ctrl-C stops" not in line, server.stdout))
            yield submit
        finally:
            server.terminate()


def time_commands(interface, call, commands, options):
    """Return the seconds of each command on each input."""
    seconds = {}
    for size, dumps in (("small", SAMPLE), ("large", options.dumps.resolve())):
        for command in commands:
            settings = settings_of(command, dumps, options.work.resolve() / f"{size}-{interface}", options.model)
            with measured() as cost:
                call(command, settings)
            seconds[command, size] = cost.wall
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dumps", type=Path, help="A folder with a dump of Wikipedia and one of Wikidata.")
    parser.add_argument("work", type=Path)
    parser.add_argument("model", type=lambda text: Path(text).resolve(), help="A trained model, to extract with.")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    commands = ["build", "export", "nary", "train", "extract"]
    typed = time_commands("typed", command_line, commands, options)
    called = time_commands("called", python, commands, options)
    with prefect(options.work.resolve()) as submit:
        submitted = time_commands("submitted", submit, list(DEPLOYMENTS), options)
    for key, seconds in typed.items():
        result = f"{seconds:.1f} s typed, {called[key]:.1f} s in Python"
        if key in submitted:
            result += f", {submitted[key]:.1f} s in Prefect ({submitted[key] / seconds:.2f} times as long)"
        show(", ".join(key), result)


if __name__ == "__main__":
    main()
