import logging
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import httpx
import pytest

PROJECT = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Served:
    """A running `hyperred serve`."""

    folder: Path
    environment: dict
    greeting: str

    def run(self, program, *arguments):
        """Run a command from the project folder, as a user would in a second terminal."""
        command = [SCRIPTS / program, *map(str, arguments)]
        return subprocess.run(command, cwd=PROJECT, env=self.environment, capture_output=True, text=True, timeout=900)

    def find(self, kind, **body):
        return httpx.post(f"{self.environment['PREFECT_API_URL']}/{kind}/filter", json=body, timeout=60).json()

    def last_run(self):
        return self.find("flow_runs", sort="START_TIME_DESC")[0]

    def of_last_run(self, kind):
        """The tests share this server, and it lists their artifacts and tasks in no fixed order."""
        return self.find(kind, flow_runs={"id": {"any_": [self.last_run()["id"]]}})

    def artifacts(self):
        return {artifact["key"]: artifact["data"] for artifact in self.of_last_run("artifacts")}

    def log(self):
        """The last run's messages, each after its level."""
        lines = self.find("logs", logs={"flow_run_id": {"any_": [self.last_run()["id"]]}})
        return "\n".join(f"{logging.getLevelName(line['level'])} {line['message']}" for line in lines)

    def wait_for_tasks(self, names):
        """The server records tasks from their events, some time after they end."""
        deadline = time.monotonic() + 120
        while missing := names - {task["name"] for task in self.of_last_run("task_runs")}:
            assert time.monotonic() < deadline, f"no task run is named {missing}"
            time.sleep(0.5)


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("served"), free_port()
    (folder / "flows").mkdir()  # a user's own, as is usual in a Prefect project
    (folder / "flows/__init__.py").write_text("raise SystemExit('the wrong flows')")
    environment = os.environ | {"PREFECT_HOME": str(folder / "prefect"), "DO_NOT_TRACK": "1", "PYTHONPATH": str(folder)}
    command = [SCRIPTS / "hyperred", "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            greeting = "".join(takewhile(lambda line: "Ctrl-C stops" not in line, server.stdout))
            assert f"127.0.0.1:{port}" in greeting
            yield Served(folder, environment | {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}, greeting)
        finally:
            server.terminate()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
