import bz2
import gzip
import json
import random
import shutil
from contextlib import suppress
from itertools import accumulate, pairwise

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import Counts
from hyperred_build.wikimedia.dumps.compression import decompress
from hyperred_build.wikimedia.dumps.cuts import segments
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA, find_dumps
from hyperred_build.wikimedia.dumps.segment import Segment
from hyperred_build.wikimedia.wikipedia import pages as wikipedia
from tests.world import FOOTER, build, header, page

PAGES = [page(1, "Ada Vey", "Vey was mayor."), page(2, "Orby", "Orby is a town.")]


def read(path):
    counts = Counts()
    parts = segments(path, WIKIPEDIA)
    return [found for part in parts for found in wikipedia.read_pages(part, counts)], counts


def streams(*pieces, compress=bz2.compress):
    return [compress(piece.encode()) for piece in pieces]


@pytest.mark.parametrize("version", ["0.10", "0.11"])
@pytest.mark.parametrize(
    "pack",
    [
        lambda pieces: "".join(pieces).encode(),
        lambda pieces: b"\xef\xbb\xbf" + "".join(pieces).replace("\n", "\r\n").encode(),
        lambda pieces: bz2.compress("".join(pieces).encode()),
        lambda pieces: gzip.compress("".join(pieces).encode()),
        lambda pieces: b"".join(streams(*pieces)),
    ],
    ids=["plain", "windows", "bz2", "gz", "multistream"],
)
def test_every_form_of_a_dump_gives_the_same_pages(tmp_path, version, pack):
    path = tmp_path / "dump"
    path.write_bytes(pack([header(version), *PAGES, FOOTER]))
    assert find_dumps([path], WIKIPEDIA) == [path]
    assert read(path)[0] == [(1, 1, "Ada Vey", "Vey was mayor.", None), (2, 1, "Orby", "Orby is a town.", None)]


@pytest.mark.parametrize("compress", [bytes, bz2.compress, gzip.compress])
@pytest.mark.parametrize("seed", range(20))
def test_any_cuts_yield_each_record_exactly_once(tmp_path, compress, seed):
    rng = random.Random(seed)
    records = [b"%d" % number * rng.choice([1, 3, 200]) for number in range(60)]
    data = b"</page>".join(records)
    members = sorted({0, len(data), *rng.sample(range(len(data)), 25)})  # also inside a record or a delimiter
    path = tmp_path / "dump"
    path.write_bytes(b"".join(compress(data[start:stop]) for start, stop in pairwise(members)))
    status = path.stat()
    cuts = sorted({0, status.st_size, *rng.sample(range(status.st_size), 30)})

    parts = [Segment(path, *cut, status.st_size, status.st_mtime_ns, "") for cut in pairwise(cuts)]

    found = [record for part in parts for record in part.records(b"</page>")]
    assert found == [(record, record is records[-1]) for record in records]


def test_one_bzip2_stream_is_cut_between_its_blocks(tmp_path):
    records = [random.Random(number).randbytes(500).hex().encode() for number in range(600)]
    path = tmp_path / "dump"
    path.write_bytes(bz2.compress(b"\n".join(records), compresslevel=1))
    status = path.stat()
    cuts = [*range(0, status.st_size, 60_000), status.st_size]
    parts = [list(Segment(path, *cut, status.st_size, status.st_mtime_ns, "").records(b"\n")) for cut in pairwise(cuts)]
    assert [record for part in parts for record, _ in part] == records
    assert sum(map(bool, parts)) >= 5


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
@pytest.mark.slow
def test_one_huge_file_is_shared_out_and_a_lost_shard_alone_is_read_again(world, monkeypatch, compress):
    monkeypatch.setattr("hyperred_build.wikimedia.dumps.cuts._SMALLEST_SEGMENT", 50_000)
    world.laureates(3)
    for number in range(600):
        world.item(random.Random(number).randbytes(500).hex(), has_article=False)
    packed = world.folder / "entities.packed"
    packed.write_bytes(compress(world.write()["wikidata"].read_bytes(), compresslevel=1))
    built = world.build(wikidata=packed)
    shards = sorted((world.out / "tables/items").iterdir(), key=lambda path: path.stat().st_size)
    assert built.report["stages"]["wikidata"]["out"]["items"] == 604
    assert shards[-1].stat().st_size < sum(path.stat().st_size for path in shards) / 3

    before = built.shard_times["wikidata"]
    shards[-1].unlink()
    assert len(set(world.build(wikidata=packed).shard_times["wikidata"]) - set(before)) == 1


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_damage_anywhere_is_noticed_by_some_segment(tmp_path, compress):
    records = [random.Random(number).randbytes(100).hex().encode() + b"\n" for number in range(6)]
    whole, path = b"".join(map(compress, records)), tmp_path / "dump"
    for start in range(4, len(whole) - 10, 7):
        path.write_bytes(damaged(whole, start))
        cuts = pairwise([*range(0, len(whole), 100), len(whole)])
        with suppress(BuildError):
            assert b"".join(chunk for cut in cuts for chunk in decompress(path, *cut)) == b"".join(records)


def test_a_multistream_dump_is_cut_at_the_offsets_of_its_index(tmp_path, monkeypatch):
    monkeypatch.setattr("hyperred_build.wikimedia.dumps.cuts._SMALLEST_SEGMENT", 1)
    groups = ["".join(page(n, f"Page: {n}", "Text.") for n in range(first, first + 300)) for first in (0, 300, 600)]
    packed = streams(header(), *groups, FOOTER)
    offsets = list(accumulate(map(len, packed)))[:3]
    path = tmp_path / "enwiki-multistream1.xml-p1p900.bz2"
    path.write_bytes(b"".join(packed))
    index = "".join(f"{offsets[n // 300]}:{n}:Page: {n}\n" for n in range(900))
    (tmp_path / "enwiki-multistream-index1.txt-p1p900.bz2").write_bytes(bz2.compress(index.encode()))

    assert [part.start for part in segments(path, WIKIPEDIA)] == [0, *offsets]
    assert [found.page_id for found in read(path)[0]] == list(range(900))
    assert find_dumps([tmp_path], WIKIPEDIA) == [path]


def test_wikimedias_own_multistream_file_is_read(shared_data):
    (path,) = shared_data.glob("recorded/multistream/*.multistream.xml.bz2")
    with pytest.raises(BuildError, match="is in Greek"):
        find_dumps([path], WIKIPEDIA)
    index = bz2.decompress(next(path.parent.glob("*index*")).read_bytes())
    assert read(path)[1].read["pages"] == len(index.splitlines())


def test_other_pages_are_skipped_and_counted(world):
    world.laureates(1)
    world.page("Talk:Orby", "Hello.", namespace=1)
    world.page("Vey", "'''Vey''' may refer to:\n== People ==\n{{Place name disambiguation}}")
    world.page("Tom Orr", "Orr was a [[mayor]].{{disambiguation needed}}")
    world.pages += [
        "<page><title>Broken & bad</title></page>",
        "<page><title>Unclosed</title>",
        page(9, "Last", "Fine."),
    ]
    built = world.build()
    assert built.column("SELECT title FROM articles") == ["Ada Vey1", "Tom Orr", "Last"]
    assert built.report["stages"]["wikipedia"]["dropped"] == {
        "malformed page: XML": 2,
        "disambiguation page": 1,
        "other namespace": 1,
    }


def test_an_article_in_two_files_is_kept_once_in_its_later_revision(world, tmp_path):
    world.laureates(1)
    newer = tmp_path / "newer.xml"
    newer.write_text(header() + page(1, "Ada Vey1", "She won the [[Orby Prize]] in 1101.", revision=2) + FOOTER)
    copy = shutil.copy(world.write()["wikidata"], tmp_path / "copy.json")
    built = world.build(wikipedia=[newer, world.wikipedia], wikidata=[world.wikidata, copy])
    assert built.rows("SELECT head_text, revision_id FROM facts JOIN articles USING (title)") == [("She", 2)]


def damaged(data, start, length=10):
    return data[:start] + bytes(length) + data[start + length :]


MULTISTREAM = streams(header() + PAGES[0], PAGES[1], FOOTER)
WHOLE = (header() + "".join(PAGES) + FOOTER).encode()
ENTITY = json.dumps({"id": "Q1", "sitelinks": {"enwiki": {"title": "Orby"}}}).encode()


@pytest.mark.parametrize(
    ("setting", "contents", "cause"),
    [
        ("wikipedia", None, "No such file"),
        ("wikipedia", b"", "is empty"),
        ("wikipedia", (header() + FOOTER).encode(), "yields no pages"),
        ("wikipedia", WHOLE[:-40], "truncated"),
        ("wikipedia", bz2.compress(WHOLE)[:-3], "truncated"),
        ("wikipedia", b"".join(MULTISTREAM[:2]), "truncated"),
        ("wikipedia", b"".join(MULTISTREAM)[:-30], "truncated"),
        ("wikipedia", damaged(b"".join(MULTISTREAM), len(MULTISTREAM[0]) + 40), "corrupt"),
        ("wikipedia", damaged(b"".join(MULTISTREAM), len(MULTISTREAM[0])), "corrupt|truncated"),
        ("wikipedia", ENTITY, "swapped"),
        ("wikipedia", b"<html>404 Not Found</html>", "not a Wikipedia XML dump"),
        ("wikipedia", WHOLE.decode().encode("utf-16"), "UTF-16"),
        ("wikidata", WHOLE, "swapped"),
        ("wikidata", b"[\n]\n", "is empty"),
        ("wikidata", b"[\n" + ENTITY + b",\n", "truncated"),
        ("wikidata", b"[\n" + ENTITY + b",\n" + ENTITY[:20], "truncated"),
        ("wikidata", gzip.compress(ENTITY)[:-5], "truncated"),
        ("wikidata", json.dumps([json.loads(ENTITY)], indent=1).encode(), "one entity a line"),
        ("wikidata", b"PK\x03\x04", "zip archive"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,  # gzip's hold the time, and workers must agree on ids
)
def test_a_bad_input_is_named_with_its_cause_and_nothing_is_marked_done(world, tmp_path, setting, contents, cause):
    world.laureates(1)
    path = tmp_path / "input"
    if contents is not None:
        path.write_bytes(contents)
    with pytest.raises(BuildError, match=cause) as error:
        world.build(**{setting: path})
    assert str(path) in str(error.value)
    assert not (world.out / "dataset").exists()
    with pytest.raises(BuildError, match=cause):
        world.build(**{setting: path})


def test_wikidatas_own_layout_of_gzip_members_is_recognised(tmp_path):
    path = tmp_path / "latest-all.json.gz"
    path.write_bytes(b"".join(map(gzip.compress, [b"[\n", ENTITY, b",\n", ENTITY, b"\n]\n"])))
    assert find_dumps([tmp_path], WIKIDATA) == [path]


def test_a_folder_means_its_dumps_and_not_their_neighbours(world, tmp_path):
    world.laureates(1)
    world.write()
    (tmp_path / "dumpstatus.json").write_text('{"jobs": {}}')
    (tmp_path / "more.json.gz.part").write_bytes(b"\x1f\x8b")
    assert find_dumps([tmp_path], WIKIDATA) == [world.wikidata]
    assert build(wikipedia=tmp_path, wikidata=tmp_path, out=world.out, min_count=1).facts()


def test_an_empty_title_table_stops_the_build(world):
    world.item("Orby", "[[Orby]] is a town.", has_article=False)
    with pytest.raises(BuildError, match="`titles`"):
        world.build()
