import bz2
import gzip
import random
import shutil
from datetime import date
from types import SimpleNamespace

import pytest

import hyperred
from hyperred.cli import main
from tests.live.servers import TOO_MANY, DumpMirror
from tests.world import FOOTER, build, header

DATA = random.Random(0).randbytes(5000)
WIKIDATA = "wikidata-20260105-all.json.gz"
REMOTE = f"wikidatawiki/entities/20260105/{WIKIDATA}"


@pytest.fixture
def mirror():
    with DumpMirror().running() as server:
        server.publish_wikidata("20260105", DATA)
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dumps"


@pytest.fixture
def download(mirror, out, capsys):
    """Run the command, and return its error message if it fails."""

    def run(*options):
        status = main(["download", "--out", str(out), "--mirror", f"{mirror.address}/", *options])
        return capsys.readouterr().err if status else None

    return run


def names(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def ranges(mirror):
    return [each.headers.get("Range") for each in mirror.requests if each[:2] == ("GET", f"/{REMOTE}")]


def test_the_download_builds(world, mirror, download, out):
    world.laureates(4)
    world.write()
    shards = [
        bz2.compress(f"{header()}{''.join(part)}{FOOTER}".encode()) for part in (world.pages[:2], world.pages[2:])
    ]
    mirror.publish_shards("2026-01-01", shards)
    mirror.publish_wikidata("20260112", gzip.compress(world.wikidata.read_bytes()))
    assert download() is None
    assert len(build(wikipedia=out, wikidata=out, out=world.out, min_count=1).facts()) == 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "enwiki-2026-02-01-p10p19.xml.bz2"),
        (["--layout", "multistream"], "enwiki-20260120-pages-articles-multistream1.xml-p1p9.bz2"),
        (["--date", "2026-01-19"], "enwiki-20260101-pages-articles-multistream.xml.bz2"),
        (["--date", "20260101", "--layout", "sharded"], "enwiki-2026-01-01-p10p19.xml.bz2"),
    ],
)
def test_the_newest_complete_wikipedia_is_taken(mirror, download, out, options, expected):
    mirror.publish_multistream("20260101", {".xml.bz2": DATA})
    mirror.publish_multistream("20260120", {"1.xml-p1p9.bz2": DATA}, job="articlesmultistreamdump")
    mirror.publish_multistream("20260301", {".xml.bz2": DATA}, status="in-progress")
    mirror.publish_shards("2026-01-01", [DATA])
    mirror.publish_shards("2026-02-01", [DATA])
    mirror.publish_shards("2026-03-01", [DATA], is_complete=False)
    mirror.publish_shards("2026-04-01", [DATA, DATA])
    mirror.files.pop(max(path for path in mirror.files if "2026-04-01-p" in path))  # not yet mirrored
    assert download("--only", "wikipedia", *options) is None
    assert names(out) == [expected]


def test_the_index_comes_too_and_other_dumps_of_wikidata_do_not(mirror, download, out):
    mirror.publish_multistream("20260101", {".xml.bz2": DATA, "-index.txt.bz2": b"index", "/../../x.bz2": b""})
    mirror.publish_wikidata("20260106", DATA, folder="other/wikibase/wikidatawiki")
    mirror.publish_wikidata("20260107", DATA, ending="lexemes.json.gz")
    mirror.faults.append(TOO_MANY)
    assert download("--dry-run") is None
    assert not out.exists()
    assert download() is None
    stem = "enwiki-20260101-pages-articles-multistream"
    assert names(out) == [f"{stem}-index.txt.bz2", f"{stem}.xml.bz2", "wikidata-20260106-all.json.gz"]


@pytest.mark.parametrize("folder_day", ["20260111", "20260113"])
def test_wikidatas_files_may_bear_another_day_than_their_folder(mirror, download, out, folder_day):
    mirror.publish_wikidata("20260112", DATA, folder_day=folder_day)
    assert download("--only", "wikidata") is None
    (out / "wikidata-20260112-all.json.gz").write_bytes(DATA[:99])
    assert download("--only", "wikidata") is None
    assert [(path.name, path.read_bytes()) for path in out.glob("w*")] == [("wikidata-20260112-all.json.gz", DATA)]
    assert download("--only", "wikidata", "--date", "2026-01-11", "--out", str(out / "earlier")) is None
    assert names(out / "earlier") == [WIKIDATA]


def test_numbered_parts_are_resumed_after_they_were_joined(mirror, download, out):
    mirror.publish_multistream(
        "20260101", {"1.xml-p1p9.bz2": DATA, "2.xml-p10p19.bz2": DATA}, job="articlesmultistreamdump"
    )
    mirror.publish_multistream("20260101", {".xml.bz2": DATA + DATA})
    out.mkdir()
    (out / "enwiki-20260101-pages-articles-multistream1.xml-p1p9.bz2.part").write_bytes(DATA[:99])
    assert download("--only", "wikipedia") is None
    assert [path.read_bytes() for path in out.glob("enwiki*")] == [DATA, DATA]
    assert download("--only", "wikipedia", "--out", str(out / "new")) is None
    assert names(out / "new") == ["enwiki-20260101-pages-articles-multistream.xml.bz2"]


def test_dropped_connections_resume(mirror, download, out):
    mirror.cut_after = 400
    assert download("--only", "wikidata") is None
    assert (out / WIKIDATA).read_bytes() == DATA
    assert ranges(mirror) == [None, *(f"bytes={start}-" for start in range(400, 5000, 400))]


@pytest.mark.parametrize("takes_ranges", [True, False])
@pytest.mark.parametrize("name", [WIKIDATA, f"{WIKIDATA}.part"])
@pytest.mark.parametrize(
    ("held", "requested"),
    [(DATA, []), (DATA[:99], ["bytes=99-"]), (bytes(5000), [None]), (DATA + b"x", [None]), (bytes(99), ["bytes=99-"])],
    ids=["whole", "begun", "corrupt", "too long", "begun and corrupt"],
)
def test_what_is_already_there_is_checked(mirror, download, out, takes_ranges, name, held, requested):
    mirror.takes_ranges = takes_ranges
    mirror.publish_wikidata("20260112", b"published since")
    out.mkdir()
    (out / name).write_bytes(held)
    assert download("--only", "wikidata") is None
    assert names(out) == [WIKIDATA]
    assert (out / WIKIDATA).read_bytes() == DATA
    assert ranges(mirror)[:1] == requested


def test_a_corrupt_file_is_not_kept(mirror, download, out):
    mirror.files[REMOTE] = bytes(5000)
    assert "does not match its published checksum" in download("--only", "wikidata")
    assert names(out) == []


def test_no_shard_has_its_name_until_all_are_there(mirror, download, out):
    mirror.publish_shards("2026-01-01", [DATA, DATA])
    mirror.broken = {max(path for path in mirror.files if path.endswith(".bz2"))}
    assert "HTTP 500" in download("--only", "wikipedia")
    assert {path.suffix for path in out.glob("enwiki*")} == {".part"}
    mirror.broken.clear()
    assert download("--only", "wikipedia") is None
    assert [path.read_bytes() for path in out.glob("*.bz2")] == [DATA, DATA]


def test_free_disk_is_checked_first(mirror, download, out, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=3000))
    assert "needs 5.0 kB more" in download("--only", "wikidata")
    assert not ranges(mirror)
    (out / f"{WIKIDATA}.part").write_bytes(DATA[:2500])
    assert download("--only", "wikidata") is None


def test_two_dates_are_not_mixed(mirror, download, out):
    assert download("--only", "wikidata") is None
    mirror.publish_wikidata("20260112", DATA)
    assert "Choose another folder" in download("--only", "wikidata", "--date", "2026-01-12")
    assert names(out) == [WIKIDATA]


def test_what_cannot_be_had_is_explained(download, closed_port):
    assert "up to 2025-01-01. It has folders for 2026-01-05" in download("--only", "wikidata", "--date", "2025-01-01")
    assert "no complete Wikipedia dump" in download()
    assert f"{closed_port}/enwiki/: Connection refused" in download("--mirror", closed_port)
    assert "begins with http" in download("--mirror", "127.0.0.1")


def test_the_download_is_a_python_call(mirror, out):
    given = {"mirror": mirror.address, "only": "wikidata", "date": date(2026, 1, 6), "progress": False}
    (release,) = hyperred.download(str(out), dry_run=True, **given)
    assert release.day == date(2026, 1, 5) and not out.exists()
    assert hyperred.download(out, **given) == [release]
    assert (out / WIKIDATA).read_bytes() == DATA
    for name in ("only", "layout", "date", "mirror"):
        with pytest.raises(hyperred.Error, match=name):
            hyperred.download(out, **given | {name: "wrong"})
