import io
import os
import signal
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
FIRST_RELEASE, SECOND_RELEASE = "c08f915", "9f92ebe"


def pytest_configure():
    # A shell starts its background jobs with Ctrl-C ignored, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ["HYPERRED_DEFAULTS"] = str(Path(__file__).with_name("defaults.toml"))


@pytest.fixture(scope="session")
def shared_data():
    """Real dumps and labels, which are kept beside the checkout and never in it."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def _no_prefect_server(monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)


@pytest.fixture
def world(tmp_path):
    from tests.world import World

    return World(tmp_path)


@pytest.fixture(scope="session")
def released_code(tmp_path_factory):
    """Return a function that runs a Python program on the code of a release."""

    @cache
    def unpacked(release):
        archive = subprocess.run(["git", "archive", release], cwd=Path(__file__).parents[1], capture_output=True)
        if archive.returncode:
            pytest.skip(f"this checkout lacks the released commit {release}")
        code = tmp_path_factory.mktemp(release)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(code, filter="data")
        (code / "sql").rename(code / "hyperred_build/sql")
        return code

    def run(program, *arguments, release=FIRST_RELEASE):
        command = [sys.executable, "-c", program, *map(str, arguments)]
        environment = {
            name: value for name, value in os.environ.items() if name not in ("PREFECT_API_URL", "HYPERRED_DEFAULTS")
        }
        finished = subprocess.run(command, cwd=unpacked(release), env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    return run


@pytest.fixture(scope="session")
def parser(tmp_path_factory):
    """The folder of a spaCy pipeline, for `hyperred nary`."""
    from tests.nary.parser import train_parser

    return train_parser(tmp_path_factory.mktemp("parser"))


@pytest.fixture(scope="session")
def sample_build(tmp_path_factory):
    """The bundled sample, built once. Copy it before changing it."""
    from tests.world import build

    return build(out=tmp_path_factory.mktemp("sample") / "build")


@pytest.fixture(scope="session")
def corpus_build(shared_data, tmp_path_factory):
    from tests.world import build

    corpus = shared_data / "corpus"
    return build(wikipedia=corpus, wikidata=corpus, out=tmp_path_factory.mktemp("corpus") / "build")
