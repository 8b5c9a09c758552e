import hashlib
import json
import multiprocessing
import os
import sqlite3
from contextlib import closing

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.replies import merge_replies, shard_replies
from tests.world import AWARD, FEMALE, WHEN


@pytest.fixture
def folder(tmp_path):
    merge_replies(folder := BuildFolder(tmp_path / "a?b#c"))
    return folder


def recalled(folder, keys):
    merge_replies(folder)
    with shard_replies(folder) as replies:
        return [replies.recall("service", key, list[str]) for key in keys]


def test_the_replies_of_version_1_are_still_used(world, spotlight):
    text = "Vey won the Trophy in 1950."
    world.state(world.item("Vey", "'''Vey''' won the Trophy in 1950.", gender=FEMALE), AWARD, "Q1001", {WHEN: "1950"})
    world.item("Orby Prize")
    with BuildFolder(world.out).claimed():
        key = hashlib.sha256(json.dumps([{"confidence": "0.5"}, text]).encode()).hexdigest()[:32]
        (group := world.out / "replies/spotlight-1" / key[:3]).mkdir(parents=True)
        (group / f"{key}.json").write_text('[[12,"Trophy","Orby Prize"]]')
        (world.out / "build.json").write_text('{"hyperred_format": 1}')

    built = world.build(linker="spotlight", spotlight_url=spotlight.url)
    assert built.column("SELECT tail_text FROM aligned_facts") == ["Trophy"]
    assert spotlight.asked("Vey") == 0
    assert not group.parent.exists()
    with closing(sqlite3.connect(world.out / "replies/answers.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)


def answer_and_die(folder, worker, together):
    with shard_replies(folder) as replies:
        together.wait(60)
        for number in range(50):
            replies.keep("service", f"{worker}-{number}", [f"{worker}-{number}"])
        os._exit(0)


def test_workers_write_at_once_and_lose_nothing_when_killed(folder):
    context = multiprocessing.get_context("fork")
    together = context.Barrier(3)
    workers = [context.Process(target=answer_and_die, args=[folder, number, together]) for number in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    keys = [f"{worker}-{number}" for worker in range(3) for number in range(50)]
    merge_replies(folder)
    assert [path.name for path in folder.replies.rglob("*.*")] == ["answers.sqlite"]
    assert recalled(folder, keys) == [[key] for key in keys]


def test_one_shards_damaged_file_costs_no_other_answers(folder, capsys):
    with shard_replies(folder) as replies:
        replies.keep("service", "kept", [])
    (folder.replies / "unmerged/0.sqlite").write_text("[[" * 999)
    assert recalled(folder, ["kept", "lost"]) == [[], None]
    assert "0.sqlite: file is not a database" in capsys.readouterr().err


def test_replies_of_a_newer_version_are_refused(folder):
    with closing(sqlite3.connect(folder.replies / "answers.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(BuildError, match="newer hyperred"):
        merge_replies(folder)
