import pytest

from hyperred_build.mentions.services import server
from tests.services.servers import FakeCoreNLP, FakeSpotlight


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(server, "BACKOFF_SECONDS", 0)
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 0.1)


@pytest.fixture
def spotlight():
    with FakeSpotlight() as service:
        yield service


@pytest.fixture
def corenlp():
    with FakeCoreNLP() as service:
        yield service
