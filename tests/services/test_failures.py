"""Each test runs once with Spotlight and once with CoreNLP."""

import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from hyperred_build.engine import progress
from hyperred_build.engine.errors import BuildError
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.mentions.services.server import RETRIES
from hyperred_build.mentions.services.spotlight import Spotlight
from tests.services.servers import RESET, FakeSpotlight
from tests.world import AWARD, FEMALE, WHEN


@pytest.fixture(params=["spotlight", "corenlp"])
def service(request):
    service = request.getfixturevalue(request.param)
    service.titles = {"Trophy": "Orby Prize"}
    return service


def using(service):
    if isinstance(service, FakeSpotlight):
        return {"linker": "spotlight", "spotlight_url": service.url}
    return {"coref": "corenlp-only", "corenlp_url": service.url}


@pytest.fixture
def winners(world, service):
    def add(count):
        """Add articles of one fact each, which is found only with the service's help."""
        prize = world.item("Orby Prize")
        link = "Trophy" if isinstance(service, FakeSpotlight) else "[[Orby Prize]]"
        for number in range(count):
            text = f"'''Vey{number}x''' is a chemist. She won the {link} in {1900 + number}."
            person = world.item(f"Vey{number}x", text, gender=FEMALE)
            world.state(person, AWARD, prize, {WHEN: str(1900 + number)})

    return add


def failures(built):
    dropped = [reason for stage in built.report["stages"].values() for reason in stage["dropped"].items()]
    return sum(count for reason, count in dropped if reason.endswith("failed on the article"))


def test_an_unreachable_service_stops_the_build_before_any_work(world, service, winners):
    winners(1)
    service.stop()
    with pytest.raises(BuildError, match=f"does not answer at {service.url}. Start it with .*docker compose up"):
        world.build(**using(service))
    assert not world.out.exists()


def test_a_server_that_resets_each_connection_is_waited_for_and_then_blamed_on_memory(world, service, winners):
    winners(1)
    service.fault = lambda text: RESET
    with pytest.raises(BuildError, match=r"killed for lack of memory.* needs \d+ GB"):
        world.build(**using(service))
    assert len(service.texts) > RETRIES + 1


@pytest.mark.parametrize("reply", [(200, b"{}"), (200, b"<html>Welcome</html>"), (404, b"")])
def test_another_kind_of_server_is_not_taken_for_one_that_finds_nothing(world, service, winners, reply):
    winners(1)
    service.fault = lambda text: reply
    with pytest.raises(BuildError, match=f"{service.url} does not answer as"):
        world.build(**using(service))


@pytest.mark.parametrize(
    ("reply", "attempts"),
    [
        ((400, b"java.lang.NullPointerException\n\tat Spotter.extract"), 1),
        ((500, b"CoreNLP request timed out. Your document may be too long."), RETRIES + 1),
        ((200, b'{"corefs": '), 1),
        (RESET, RETRIES + 1),
    ],
)
@pytest.mark.slow
def test_one_failed_article_is_counted_and_alone_is_asked_for_again(world, service, winners, reply, attempts):
    winners(3)
    service.fault = lambda text: reply if "Vey1x" in text else None
    built = world.build(**using(service))
    assert built.column("SELECT title FROM aligned_facts ORDER BY 1") == ["Vey0x", "Vey2x"]
    assert (failures(built), service.asked("Vey1x")) == (1, attempts)

    service.fault = lambda text: None
    built = world.build(**using(service))
    assert built.column("SELECT title FROM aligned_facts ORDER BY 1") == ["Vey0x", "Vey1x", "Vey2x"]
    assert (failures(built), service.asked("Vey0x"), service.asked("Vey2x")) == (0, 1, 1)


@pytest.mark.slow
def test_an_answer_that_never_comes_is_given_up(world, service, winners, monkeypatch):
    winners(2)
    for client in (Spotlight, CoreNLP):
        monkeypatch.setattr(client, "timeout", 1)
    over = threading.Event()
    service.fault = lambda text: "Vey0x" in text and over.wait() and None
    assert failures(world.build(**using(service))) == 1
    over.set()


@pytest.mark.parametrize("count", [4, 200])
def test_many_failures_stop_the_build(world, service, winners, count):
    winners(count)
    service.fault = lambda text: "x is a" in text and (400, b"no")
    with pytest.raises(BuildError, match="too many to go on"):
        world.build(**using(service))
    assert service.asked("x is a") < 150
    assert not (world.out / "dataset").exists()


@pytest.mark.slow
def test_a_service_that_dies_midway_costs_no_finished_work(world, service, winners, tmp_path):
    winners(30)
    clean = world.build(**using(service), out=tmp_path / "clean")
    service.texts.clear()

    def die_at_the_thirteenth(text):
        if "Vey12x" in text:
            service.stop()
            return RESET
        return None

    service.fault = die_at_the_thirteenth
    with pytest.raises(BuildError, match=f"does not answer at {service.url}.* answers so far are kept"):
        world.build(**using(service), service_requests=1)
    finished = {path: path.stat().st_mtime_ns for path in world.out.glob("manifest/*/*.json")}

    with type(service)(service.server_port) as restarted:
        restarted.titles = service.titles
        built = world.build(**using(restarted))
    assert [number for number in range(30) if restarted.asked(f"Vey{number}x")] == list(range(12, 30))
    assert built.exported == clean.exported
    assert built.rows("FROM aligned_facts") == clean.rows("FROM aligned_facts") != []
    assert finished and all(path.stat().st_mtime_ns == written for path, written in finished.items())


@pytest.mark.slow
def test_a_kept_answer_that_is_damaged_is_asked_for_again(world, service, winners):
    winners(1)
    facts = world.build(**using(service)).facts()
    for path in world.out.glob("replies/**/*.sqlite"):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE answers SET body = x'5b5b'")
    for path in world.out.glob("manifest/*/*.json"):
        path.write_text("[[")
    assert world.build(**using(service)).facts() == facts
    assert service.asked("Vey0x") == 2


def test_requests_are_open_together_and_the_time_to_go_is_shown(world, service, winners, monkeypatch, capsys):
    winners(3)
    monkeypatch.setattr(progress, "_FIRST_ESTIMATE_SECONDS", 0)
    together = threading.Barrier(3, timeout=30)
    service.fault = lambda text: "x is a" in text and together.wait() < 0
    assert len(world.build(**using(service), service_requests=3).facts()) == 3
    assert "has 2 articles of this shard left: about" in capsys.readouterr().err


def test_ctrl_c_does_not_wait_for_the_requests_in_hand(world, service, winners):
    winners(1)
    asked, over = threading.Event(), threading.Event()
    service.fault = lambda text: "Vey0x" in text and (asked.set() or over.wait()) and None
    options = [f"--{name.replace('_', '-')}={value}" for name, value in using(service).items()]
    command = [Path(sys.executable).with_name("hyperred"), *world.arguments(), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        try:
            assert asked.wait(120)
            build.send_signal(signal.SIGINT)
            assert "Traceback" not in build.communicate(timeout=50)[1]
            assert build.returncode != 0
        finally:
            build.kill()
            over.set()
