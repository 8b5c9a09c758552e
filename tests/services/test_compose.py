"""What can be checked of the containers without a Docker engine."""

import gzip
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.settings import DEFAULTS_VARIABLE, Settings
from tests.live.servers import DumpMirror, Reply
from tests.services.servers import Loopback

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    command = ["docker-compose", "--profile", "gpu", "config", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=PROJECT, capture_output=True, check=True).stdout)["services"]


def test_servers_are_on_loopback_with_health_checks_and_memory_limits(services):
    published = {name: service for name, service in services.items() if "ports" in service}
    assert published.keys() == {"prefect", "spotlight", "corenlp"}
    for service in published.values():
        assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
        assert service["healthcheck"]["test"] and service["mem_limit"]


def test_the_runner_defaults_to_the_two_services(services, monkeypatch):
    mounts = {volume["target"]: volume["source"] for volume in services["runner"]["volumes"]}
    monkeypatch.setenv(DEFAULTS_VARIABLE, mounts[services["runner"]["environment"][DEFAULTS_VARIABLE]])
    settings = Settings.load()
    assert (settings.linker, settings.coref) == ("spotlight", "corenlp")
    for name in ("spotlight", "corenlp"):
        assert getattr(settings, f"{name}_url") == f"http://{name}:{services[name]['ports'][0]['target']}"


def test_corenlp_preloads_what_is_asked_of_it():
    lines = (PROJECT / "docker/corenlp/server.properties").read_text().splitlines()
    assert dict(line.split(" = ") for line in lines if not line.startswith("#")) == CoreNLP.options


def archive(folder):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name in ("tokens", "candidates"):
            member = tarfile.TarInfo(f"{folder}/model/{name}")
            member.size = 50_000
            tar.addfile(member, io.BytesIO(random.Random(name).randbytes(member.size)))
    return gzip.compress(packed.getvalue())


WHOLE = archive("en")


@pytest.mark.parametrize(
    "broken",
    [(200, WHOLE[: len(WHOLE) // 2]), (200, WHOLE[:-4]), (200, b"<html>"), (200, archive("de")), (404, b"")],
    ids=["half", "no checksum", "a web page", "another language", "not found"],
)
def test_a_failed_model_download_leaves_nothing_and_the_next_succeeds(tmp_path, broken):
    with Loopback() as mirror:

        def install(reply):
            mirror.reply = lambda request: reply
            command = [sys.executable, PROJECT / "docker/spotlight_model.py", mirror.url, tmp_path]
            return subprocess.run(command, capture_output=True, text=True, env=os.environ | {"no_proxy": "*"})

        failed = install(broken)
        assert failed.returncode == 1
        assert failed.stderr.startswith("Spotlight's model could not be installed")
        assert list(tmp_path.iterdir()) == []

        assert install((200, WHOLE)).returncode == 0
        assert install(broken).returncode == 0
        assert [path.stat().st_size for path in tmp_path.glob("*/model/*")] == [50_000, 50_000]


def test_a_cut_model_download_resumes_by_itself_and_in_the_next_run(tmp_path):
    with DumpMirror().running() as mirror:
        mirror.files["en.tar.gz"], mirror.cut_after = WHOLE, 40_000
        mirror.faults.extend([None, Reply(status=503)])
        command = [sys.executable, PROJECT / "docker/spotlight_model.py", f"{mirror.address}/en.tar.gz", tmp_path]
        assert [subprocess.run(command, env=os.environ | {"no_proxy": "*"}).returncode for _ in range(2)] == [1, 0]
    assert [each.headers.get("Range") for each in mirror.requests] == [None, *["bytes=40000-"] * 2, "bytes=80000-"]
    assert [path.name for path in tmp_path.iterdir()] == ["en"]
    assert [path.stat().st_size for path in tmp_path.glob("*/model/*")] == [50_000, 50_000]
