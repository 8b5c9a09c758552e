"""Real processes meet real failures. The next run must match a clean build, and redo no finished shard."""

import os
import resource
import signal
import subprocess
import sys
import time

import duckdb
import psutil
import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from tests.world import Built, export


@pytest.fixture
def clean(world, tmp_path):
    world.laureates(60)
    world.spread(3)
    return world.build(out=tmp_path / "clean")


def start(world, *options, **popen):
    command = [sys.executable, "-m", "hyperred", *world.arguments(), "--workers=2", *options]
    return psutil.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True, start_new_session=True, **popen
    )


def wait_for_stage(process, stage):
    assert any(line.startswith(f"{stage} ") for line in process.stderr), f"the build ended before {stage}"


def finished_shards(world):
    """Selection's is left out, since a run that finishes gives it another name."""
    records = world.out.glob("manifest/*/*.json")
    return {path: path.stat().st_mtime_ns for path in records if path.parent.name != "select"}


def assert_all_exit(processes):
    def running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(running, processes)):
        assert time.monotonic() < deadline, "a worker outlived the build"
        time.sleep(0.05)


def assert_resumes(world, clean):
    finished = finished_shards(world)
    assert world.build().exported == clean.exported
    assert finished.items() <= finished_shards(world).items()
    assert not (world.out / ".unfinished").exists()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGKILL", "Ctrl-C"])
def test_a_build_stopped_after_each_stage_in_turn_loses_nothing(world, clean, how):
    endings = []
    for stage in clean.report["stages"]:
        finished = finished_shards(world)
        with start(world) as process:
            wait_for_stage(process, stage)
            workers = process.children(recursive=True)
            if how == "SIGKILL":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGINT)
            process.wait(60)
            assert_all_exit(workers)
            if process.returncode == 130:
                assert process.stderr.read().endswith("the same command resumes it.\n")
            endings.append(process.returncode)
        assert finished.items() <= finished_shards(world).items()
    assert set(endings) - {0} == {-signal.SIGKILL if how == "SIGKILL" else 130}  # near its end, it may just finish
    assert_resumes(world, clean)


@pytest.mark.slow
def test_a_killed_worker_stops_the_build_with_a_message(world, clean):
    with start(world) as process:
        wait_for_stage(process, "wikipedia")
        workers = [child for child in process.children() if "--process-name" in child.cmdline()]
        workers[0].kill()
        assert process.wait(60) == 1
        assert "lack of memory" in process.stderr.read().splitlines()[-1]
    assert_all_exit(workers)
    assert_resumes(world, clean)


@pytest.mark.slow
@pytest.mark.parametrize("room", [2_000, 100_000], ids=["for a shard", "for the database"])
def test_a_full_disk_leaves_the_last_good_build(world, clean, room):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    last_good = world.build(seed=1).exported
    with start(world, "--resplit", "--seed=0", preexec_fn=fill_the_disk) as process:
        messages = process.stderr.read()
    assert process.returncode == 1
    assert "Finished shards are kept" in messages.splitlines()[-1]
    assert "Traceback" not in messages
    assert Built(world.out).exported == last_good
    assert len(Built(world.out).facts("facts")) == 60
    assert world.build(seed=0, resplit=True).exported == clean.exported


@pytest.mark.slow
def test_an_input_changed_after_a_crash_is_read_again(world, clean, tmp_path):
    with start(world) as process:
        wait_for_stage(process, "link")
        process.kill()
    world.laureates(5, "Vey Medal")
    assert world.build().exported == world.build(out=tmp_path / "clean", resplit=True).exported
    assert len(clean.facts("facts")) == 65


def test_a_second_build_in_the_same_folder_is_refused(world):
    world.laureates(1)
    with BuildFolder(world.out).claimed(), start(world) as process:
        assert "Another build is running" in process.stderr.read()
    assert world.build().facts()


def test_a_failed_rebuild_leaves_the_last_good_one_to_query_and_export(world):
    world.laureates(10)
    built = world.build()
    last_good = built.exported
    world.laureates(10, "Vey Medal")
    with pytest.raises(BuildError, match="No property"):
        world.build(relations="no such relation")
    assert (built.exported, len(built.facts("facts"))) == (last_good, 10)
    export(built.out)
    assert built.exported == last_good


@pytest.mark.slow
def test_a_users_open_connection_neither_breaks_a_rebuild_nor_damages_its_database(world):
    world.laureates(10)
    built = world.build()
    world.laureates(10, "Vey Medal")
    with duckdb.connect(world.out / "hyperred.duckdb") as users:
        users.execute("DELETE FROM facts WHERE split = 'test'")  # now in its write-ahead log
        with start(world) as process:
            assert process.wait(120) == 0
        count = [sys.executable, "-m", "hyperred", "query", world.out, "SELECT count(*) FROM facts", "--format=csv"]
        assert subprocess.run(count, capture_output=True, text=True).stdout.split()[-1] == "20"
        assert users.execute("SELECT count(*) FROM facts").fetchall() == [(8,)]
    assert len(built.facts("facts")) == 20
