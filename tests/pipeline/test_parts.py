"""A corpus is cut into enough parts to fill the workers, and the results do not show the cuts."""

from types import SimpleNamespace

import duckdb
import pytest

from hyperred_build.engine import database
from hyperred_build.engine.tables import Tables
from hyperred_build.own.documents.stage import batched
from hyperred_build.wikimedia.dumps import cuts
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA


@pytest.mark.parametrize(
    ("kind", "size", "count"),
    [
        (WIKIPEDIA, 100_000, 1),
        (WIKIPEDIA, 2_300_000, 8),
        (WIKIPEDIA, 10_000_000, 8),
        (WIKIPEDIA, 1_000_000_000, 64),
        (WIKIPEDIA, 24_000_000_000, 375),
        (WIKIDATA, 2_300_000, 1),
    ],
)
def test_a_small_corpus_has_several_equal_parts_and_a_full_one_no_more_than_it_needs(tmp_path, kind, size, count):
    with (tmp_path / "dump").open("wb") as file:
        file.truncate(size)
    lengths = [segment.stop - segment.start for segment in cuts.segments(tmp_path / "dump", kind)]
    assert len(lengths) == count
    assert max(lengths) - min(lengths) <= count


@pytest.mark.slow
def test_the_dataset_is_the_same_however_the_corpus_is_cut(world, tmp_path, monkeypatch):
    world.laureates(12)
    world.build(out=tmp_path / "whole")
    monkeypatch.setattr(cuts, "_SMALLEST_PART", world.wikipedia.stat().st_size // 3)
    world.build(out=tmp_path / "cut")
    assert len(list((tmp_path / "cut/tables/links").iterdir())) == 3
    for whole in (tmp_path / "whole/dataset").glob("*.json*"):
        assert (tmp_path / "cut/dataset" / whole.name).read_bytes() == whole.read_bytes()


def batches_of(ids):
    documents = (SimpleNamespace(id=str(number), content=b"x" * 800) for number in ids)
    return {tuple(document.id for document in batch) for batch in batched(documents)}


def test_thousands_of_documents_are_several_parts_and_a_large_corpus_has_few_more_than_it_needs():
    assert len(batches_of(range(100))) == 1
    assert max(map(len, batches_of(range(6_000)))) < 1_500
    assert len(batches_of(range(200_000))) < 200_000 / 4_000 + 25


def test_a_corpus_that_grows_at_either_end_keeps_most_of_its_parts():
    before = batches_of(range(6_000))
    assert len(before - batches_of(range(9_000))) == 1
    assert len(before - batches_of(range(-10, 6_000))) <= 3


def connect(spill, **variables):
    return database.connect(Tables({}), spill=spill, threads=1, memory=50_000_000, **variables)


def test_a_database_has_nothing_of_the_last_one_or_of_another_that_is_open(tmp_path):
    with connect(tmp_path / "first", kept=1) as first:
        first.execute("CREATE TABLE left_over AS SELECT 1")
        with connect(tmp_path / "second") as second, pytest.raises(duckdb.CatalogException):
            second.execute("FROM left_over")
    with connect(tmp_path / "third") as third:
        assert not third.execute("SHOW TABLES").fetchall()
        assert database.scalar(third, "SELECT getvariable('kept')") is None


def test_each_database_spills_to_its_own_place(tmp_path):
    for name in ("first", "second"):
        with connect(tmp_path / name) as connection:
            connection.execute("CREATE TABLE large AS SELECT md5(range::VARCHAR) FROM range(1500000)")
            assert (tmp_path / name).exists()
