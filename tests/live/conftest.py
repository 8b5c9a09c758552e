import socket

import pytest

from hyperred_build.engine import retries
from hyperred_build.wikimedia import web
from tests.live.servers import Wikimedia


class Clock:
    """Stands in for `time`, so that waits are recorded rather than served."""

    def __init__(self):
        self.now = 1000.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    @property
    def waited(self):
        return self.now - 1000


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(web, "time", Clock())
    monkeypatch.setattr(retries, "time", web.time)
    return web.time


@pytest.fixture
def wikimedia():
    with Wikimedia().running() as server:
        yield server


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
