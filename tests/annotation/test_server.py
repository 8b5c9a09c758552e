import socket

import pytest
from fastapi.testclient import TestClient

from hyperred.annotation.access import Access
from hyperred.annotation.server import create_app
from hyperred_build.engine.errors import BuildError

PAGE = "http://127.0.0.1:4300"
TOKEN = "a-token-of-enough-length"


def post(review, *, name="ada", task=None, label="correct", note="", token=None, **headers):
    """Call the application in this process, with no socket."""
    client = TestClient(create_app(review, Access.at("127.0.0.1", token)), base_url=PAGE)
    sentence = review.sample.aligned[0]
    work = {
        "line": sentence.line,
        "outcome": "complete",
        "answers": {task or sentence.tasks[0].id: label},
        "note": note,
    }
    return client.post("/api/save", params={"name": name}, json=work, headers=headers)


def test_one_person_cannot_pass_for_two_by_spelling(review, store):
    for name in ("Zoë Vey", " ZOE\u0308  vey. "):
        assert post(review, name=name, origin=PAGE).status_code == 200
    assert [judgement.annotator for judgement in store.read().judgements] == ["zoë vey"]


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"origin": "http://elsewhere.invalid"}, 403),
        ({"origin": "http://127.0.0.1:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "elsewhere.invalid:4300", "origin": "http://elsewhere.invalid:4300"}, 403),
        ({"token": TOKEN}, 403),
        ({"token": TOKEN, "authorization": "Bearer another-token-of-that-length"}, 403),
        ({"name": " "}, 400),
        ({"note": "x" * 2001}, 400),
        ({"task": "no id"}, 400),
        ({"label": "maybe"}, 422),
    ],
)
def test_a_refused_answer_is_not_stored(review, store, request_, status):
    assert post(review, **request_).status_code == status
    assert store.read().judgements == []


@pytest.mark.parametrize("bound", ["0.0.0.0", "::", "192.0.2.1"])
def test_beyond_loopback_there_is_always_a_token(bound):
    access = Access.at(bound, None)
    token = access.page_address(4300).partition("#token=")[2]
    assert len(token) >= 32 and token != Access.at(bound, "").token
    assert access.refusal({"host": "127.0.0.1:4300"})
    assert access.refusal({"authorization": f"Bearer {token}"}) is None
    with pytest.raises(BuildError, match="16 characters"):
        Access.at(bound, "short")


@pytest.mark.parametrize("host", ["localhost:4300", "127.0.0.1", "[::1]:4300"])
def test_every_name_for_loopback_is_let_in(host):
    assert Access.at("::1", None).refusal({"host": host, "origin": f"http://{host}"}) is None


def test_a_port_in_use_and_other_mistakes_are_explained(annotate):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in annotate("--port", taken.getsockname()[1], fails=True)
    assert "from 1 to" in annotate("--sentences", 0, fails=True)
    assert "--export or --import" in annotate("--annotator", "ada", fails=True)
