import json
import os
import shutil

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings import SAMPLE
from tests.world import Built, build, export


def redone(world, **settings):
    before = Built(world.out).shard_times
    return {stage for stage, times in world.build(**settings).shard_times.items() if times != before.get(stage)}


@pytest.fixture
def built(world):
    world.laureates(12)
    world.state(world.item("Eva Orr", "She won the [[Orby Prize]] in 1950."), "P166", "Q1000", {"P585": "1950"})
    return world.build()


def test_a_rerun_redoes_exactly_what_a_change_affects(world, built):
    assert redone(world, memory="1GB") == set()
    assert redone(world, min_count=2) == {"select"}
    assert redone(world, min_count=2, coref="none") >= {"tag", "align", "select"}
    assert redone(world, coref="rules") & {"wikipedia", "wikidata", "index", "link", "tag"} == {"tag"}

    os.utime(world.wikidata, (1, 1))
    assert redone(world) == {"wikidata"}
    world.page("Orby", "Orby is a town.")
    assert "wikidata" not in redone(world)
    assert "Orby" in built.column("SELECT title FROM articles")
    files = {table.name: len(list(table.iterdir())) for table in (world.out / "tables").iterdir()}
    assert files == dict.fromkeys({*files, "articles", "facts"}, 1)  # no shard of an earlier run is left


@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, 10)])
def test_a_lost_or_cut_shard_alone_is_redone(world, built, damage):
    exported = built.exported
    damage(next((world.out / "tables/mentions").iterdir()))
    with pytest.raises(BuildError, match="tag stage"):
        export(world.out)
    assert redone(world) == {"tag"}
    assert built.exported == exported


def test_a_moved_build_opens_and_exports(built, tmp_path):
    moved = Built(shutil.move(built.out, tmp_path / "it's [a] *moved*=1"))
    export(moved.out, seed=1)
    assert len(moved.facts("facts")) == 13


def test_a_folder_that_is_not_a_build_is_left_alone(world):
    world.laureates(1)
    world.out.mkdir()
    (world.out / "build.json").write_text('{"mine": true}')
    with pytest.raises(BuildError, match="not a build folder"):
        world.build()
    assert [path.read_text() for path in world.out.iterdir()] == ['{"mine": true}']


def test_the_sample_never_replaces_a_real_build(built):
    with pytest.raises(BuildError, match="would replace"):
        build(out=built.out, wikipedia=SAMPLE, wikidata=SAMPLE)


def test_a_newer_format_is_refused(world, built):
    (world.out / "build.json").write_text(json.dumps({"hyperred_format": 99}))
    with pytest.raises(BuildError, match="newer hyperred"):
        world.build()
