import os
import re
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress

import httpx
import pytest

from cubere.data import read_sentences
from cubere.scoring import score
from hyperred.cli import main
from hyperred.flows.short_names import expanded
from tests.flows.conftest import SCRIPTS, free_port
from tests.services.servers import FakeSpotlight
from tests.world import Built

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def deployment_run(served, name, **parameters):
    options = [word for key, value in parameters.items() for word in ("-p", f"{key}={value}")]
    return served.run("prefect", "deployment", "run", name, *options, "--watch", "--watch-interval", "1")


def test_only_a_deployment_run_of_our_own_names_is_expanded():
    assert expanded(["prefect", "deployment", "run", "build-hyperred", "-p", "out=build-hyperred"])[3:] == [
        "build-hyperred/build-hyperred",
        "-p",
        "out=build-hyperred",
    ]
    for arguments in (["prefect", "deployment", "run", "other"], ["prefect", "flow-run", "ls", "build-hyperred"]):
        assert expanded(arguments) == arguments


@pytest.mark.slow
def test_the_literal_command_builds_the_sample(served, sample_build):
    result = deployment_run(served, "build-hyperred")
    assert result.returncode == 0, result.stdout + result.stderr
    built = Built(served.folder / "out/sample")
    assert built.exported == sample_build.exported
    served.wait_for_tasks({f"{stage} 1 of 1" for stage in built.report["stages"]})
    facts, summary, log = f"{len(built.rows('FROM facts'))} facts", served.artifacts()["hyperred-summary"], served.log()
    assert facts in summary and str(built.out / "report.html") in summary
    assert re.search(f"INFO select .* {facts}", log) and log.count("Finished in state") <= 1, log


@pytest.mark.slow
def test_a_run_can_be_submitted_while_something_else_writes_to_the_database(served):
    """As by the UI, which unlike Prefect's client does not try again."""
    api = served.environment["PREFECT_API_URL"]
    deployment = httpx.get(f"{api}/deployments/name/build-hyperred/build-hyperred", timeout=60).json()["id"]
    later = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2999-01-01T00:00:00Z"}}
    with closing(
        sqlite3.connect(served.folder / "prefect/prefect.db", timeout=60, check_same_thread=False)
    ) as database:
        database.execute("BEGIN IMMEDIATE")
        writer = threading.Timer(2, database.rollback)
        writer.start()
        body = {"name": "patient", "state": later}
        answer = httpx.post(f"{api}/deployments/{deployment}/create_flow_run", json=body, timeout=60)
        writer.join()
    assert answer.status_code == 201
    (run,) = served.find("flow_runs", flow_runs={"name": {"any_": ["patient"]}})
    httpx.delete(f"{api}/flow_runs/{run['id']}", timeout=60).raise_for_status()


@pytest.mark.slow
def test_the_command_that_serve_prints_works_in_any_folder(served, tmp_path):
    (command,) = re.findall(".*prefect deployment run.*", served.greeting)
    environment = {name: value for name, value in served.environment.items() if name != "PREFECT_API_URL"}
    environment["PATH"] = f"{SCRIPTS}{os.pathsep}{environment['PATH']}"
    later = command.replace("--watch", "--start-in '1 day' --flow-run-name elsewhere")
    result = subprocess.run(later, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    (run,) = served.find("flow_runs", flow_runs={"name": {"any_": ["elsewhere"]}})
    httpx.delete(f"{served.environment['PREFECT_API_URL']}/flow_runs/{run['id']}", timeout=60).raise_for_status()


@pytest.mark.slow
def test_a_failed_run_carries_the_message(served, tmp_path):
    missing = f'["{tmp_path}/missing.xml\\n"]'  # with the Enter that the UI's box keeps
    result = deployment_run(served, "build-hyperred/build-hyperred", wikipedia=missing, wikidata=missing, out=tmp_path)
    assert result.returncode != 0
    assert "missing.xml: No such file" in served.last_run()["state"]["message"]


@pytest.mark.slow
def test_a_build_with_no_facts_fails_and_logs_why_in_the_parameters_own_names(served, world):
    world.laureates(3)
    result = served.run("hyperred", *world.arguments(), "--min-count", 10, "--workers", 1)
    assert result.returncode == 3 and "Traceback" not in result.stderr
    assert "A lower --min-count" in result.stderr.partition("\nhyperred: ")[2]
    assert served.last_run()["state"]["type"] == "FAILED"
    assert re.search(r"ERROR The dataset has no facts[^`]*A lower `min_count`", served.log())


@pytest.mark.slow
def test_the_build_command_goes_through_prefect_when_it_has_an_address(served, world):
    world.laureates(3)
    runs = len(served.find("flow_runs"))
    result = served.run("hyperred", *world.arguments(), "--workers", 1)
    assert "3 facts" in result.stdout, result.stderr
    assert len(served.find("flow_runs")) == runs + 1
    assert "every stage was reused" not in served.log()
    served.run("hyperred", *world.arguments())
    assert "every stage was reused" in served.log()


@pytest.mark.slow
def test_each_shard_that_a_worker_runs_is_a_task(served, world):
    world.laureates(6)
    world.spread(3)
    result = served.run("hyperred", *world.arguments(), "--workers", 2)
    assert "6 facts" in result.stdout, result.stderr
    served.wait_for_tasks({"link 1 of 3", "link 3 of 3", "select 1 of 1"})


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_shard_that_meets_bad_input_fails_without_a_traceback(served, world, workers):
    world.laureates(6)
    world.spread(3)
    arguments = world.arguments()
    world.wikipedia.write_bytes(world.wikipedia.read_bytes()[:-40])
    result = served.run("hyperred", *arguments, "--workers", workers)
    assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
    assert "truncated" in result.stderr.partition("\nhyperred: ")[2]


@pytest.mark.slow
def test_a_port_in_use_is_explained(served, capsys):
    port = served.environment["PREFECT_API_URL"].split(":")[2].removesuffix("/api")
    assert main(["serve", "--port", port]) == 1
    assert "--port" in capsys.readouterr().err


@pytest.mark.slow
def test_ctrl_c_during_a_run_cancels_it_and_ends_everything_quietly(world, tmp_path):
    world.laureates(6)
    world.spread(3)
    port, asked, over = free_port(), threading.Event(), threading.Event()
    api = f"http://127.0.0.1:{port}/api"
    environment = os.environ | {"PREFECT_HOME": str(tmp_path / "prefect"), "DO_NOT_TRACK": "1"}
    terminal = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    with (
        FakeSpotlight() as spotlight,
        subprocess.Popen([SCRIPTS / "hyperred", "serve", f"--port={port}"], env=environment, **terminal) as server,
    ):
        try:
            spotlight.fault = lambda text: "Vey" in text and (asked.set() or over.wait()) and None
            assert any("Ctrl-C stops" in line for line in server.stdout)
            world.write()
            parameters = {"wikipedia": [str(world.wikipedia)], "wikidata": [str(world.wikidata)], "out": str(world.out)}
            parameters |= {"linker": "spotlight", "spotlight_url": spotlight.url, "workers": 2}
            deployment = httpx.get(f"{api}/deployments/name/build-hyperred/build-hyperred", timeout=60).json()["id"]
            submit = f"{api}/deployments/{deployment}/create_flow_run"
            httpx.post(submit, json={"parameters": parameters}, timeout=60).raise_for_status()
            assert asked.wait(120)
            os.killpg(server.pid, signal.SIGINT)  # as a terminal does
            printed = server.communicate(timeout=60)[0]  # which ends when no process is left to write
        finally:
            over.set()
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
    assert server.returncode == 0 and "Traceback" not in printed, printed
    with closing(sqlite3.connect(tmp_path / "prefect/prefect.db")) as database:
        assert database.execute("SELECT state_type FROM flow_run").fetchall() == [("CANCELLED",)]


@pytest.mark.slow
def test_the_sample_goes_through_the_deployment_to_a_model_that_predicts(served, tmp_path):
    pytest.importorskip("torch")
    options = {"out": tmp_path, "encoder": SMALL_ENCODER, "epochs": 40}
    result = deployment_run(served, "build-hyperred", train="true", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    test, predicted = tmp_path / "dataset/test.json", tmp_path / "predicted.json"
    served.run("cubere", "predict", tmp_path / "model", "--input", test, "--out", predicted)
    scores = Built(tmp_path).report["training"]["test"]["fact"]
    assert scores == score(read_sentences(predicted), read_sentences(test))["fact"]
    assert scores["correct"] > 1
    assert str(tmp_path / "model") in served.artifacts()["cubere-scores"]

    predicted = served.run(
        "cubere", "predict", tmp_path / "model", "--text", "She received the Nobel Prize in Literature in 1996."
    )
    assert "She | award received | Nobel Prize in Literature | point in time | 1996" in predicted.stdout

    assert deployment_run(served, "train-cubere", **options).returncode == 0
    assert len(list((tmp_path / "models").iterdir())) == 1  # the same run is found finished

    again = options | {"epochs": 1, "resplit": "true", "seed": 1, "train": "true"}
    assert deployment_run(served, "build-hyperred", **again).returncode == 0
    assert "earlier dataset" not in served.artifacts()["hyperred-summary"]  # the stale model was replaced in this run
