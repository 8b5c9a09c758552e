"""While one stage runs in this process, the workers run those before and after it."""

from typing import NamedTuple

import pytest

from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.overlap import run_overlapped
from hyperred_build.engine.run import Run
from hyperred_build.engine.stage import Stage, TableStage
from hyperred_build.settings import Settings


class Number(NamedTuple):
    identity: int


class Count(Stage):
    name, made_of = "numbers", ()

    def shards(self, tables):
        return map(Number, (1, 2, 3))

    def run(self, inputs, output):
        output.add_table(self.name, Number, [inputs, *(Number(n) for n in range(-99, 100) if inputs.identity == 2)])


@pytest.fixture
def events():
    return []


@pytest.fixture
def overlapped(tmp_path, events):
    def adding(table, *read):
        class Add(TableStage):
            name, made_of, reads_by_part = table, (), read

            def run(self, inputs, output):
                numbers = [row["identity"] for name in read for row in inputs.rows(name)]
                events.append(f"{table} {numbers[0]}")
                output.add_table(table, Number, [Number(sum(numbers))])

        return Add(Settings(out=tmp_path))

    def like_a_pool(shards):
        submitted = []
        for shard in shards:
            events.append(f"submit {shard.stage.name}")
            submitted.append(shard)
        for shard in submitted:
            yield shard.run()

    def run():
        with BuildFolder(tmp_path).claimed():
            run = Run(BuildFolder(tmp_path), like_a_pool)
            run.run([Count(Settings(out=tmp_path))])
            events.clear()
            before, local = adding("link", "numbers"), adding("predict", "numbers")
            run_overlapped(run, [before], local, adding("resolve", "link", "predict"))
            return [row["identity"] for row in run.tables.rows("resolve")]

    return run


def test_the_local_stage_runs_while_workers_have_shards_of_both_its_neighbours(overlapped, events):
    assert overlapped() == [2, 4, 6]
    assert events.index("predict 2") < events.index("link 1")
    assert events.index("submit resolve") < events.index("predict 3")
    assert "submit predict" not in events


def test_every_stage_starts_with_its_largest_part(overlapped, events):
    overlapped()
    for stage in ("link", "predict", "resolve"):
        assert next(event for event in events if event.startswith(stage)) == f"{stage} 2"


def test_a_second_run_does_only_what_was_lost(overlapped, events, tmp_path):
    overlapped()
    next((tmp_path / "tables/resolve").iterdir()).unlink()
    assert overlapped() == [2, 4, 6]
    assert [event.split()[0] for event in events] == ["submit", "resolve"]
