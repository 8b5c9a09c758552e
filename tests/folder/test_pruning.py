import gzip
import os

from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.replies import TEXTS_KEPT, merge_replies, shard_replies
from tests.world import export


def ask(folder, service, **texts):
    """Do as a shard does with these documents' texts, each its own key and answer."""
    merge_replies(folder)
    with shard_replies(folder) as replies:
        for text in texts.values():
            if replies.recall(service, text, str) is None:
                replies.keep(service, text, text)
        replies.added.note_uses(service, texts)


def held(folder, service, *texts):
    merge_replies(folder)
    with shard_replies(folder) as replies:
        return [text for text in texts if replies.recall(service, text, str)]


def test_an_answer_goes_only_when_each_of_its_documents_has_long_moved_on(tmp_path):
    folder, edits = BuildFolder(tmp_path), [f"edit {number}" for number in range(TEXTS_KEPT)]
    ask(folder, "other service", a="first")
    ask(folder, "service", a="first", b="shared", c="shared", d="taken up again", e="left out")
    for edit in edits[:-1]:
        ask(folder, "service", a=edit, b=edit, d=f"d's {edit}")
    ask(folder, "service", d="taken up again")
    assert held(folder, "service", "first") == ["first"]

    ask(folder, "service", a=edits[-1], b=edits[-1], d="d's last")
    kept = ["shared", "taken up again", "left out", *edits]
    assert held(folder, "service", "first", "d's edit 0", *kept) == kept
    assert held(folder, "other service", "first") == ["first"]


def test_only_the_gzip_indexes_of_the_last_build_stay(world, monkeypatch):
    monkeypatch.setattr("hyperred_build.wikimedia.dumps.cuts._SMALLEST_SEGMENT", 100)
    world.laureates(12)
    world.write()
    packed = world.folder / "entities.json.gz"
    packed.write_bytes(gzip.compress(world.wikidata.read_bytes()))
    monkeypatch.setattr(
        "hyperred_build.wikimedia.dumps.cuts._stream_offsets", lambda path: None if path == packed else [0]
    )
    world.build(wikidata=packed)
    (first,) = (world.out / "gzip-indexes").iterdir()

    os.utime(packed, (1, 1))
    world.build(wikidata=packed)
    export(world.out)
    (second,) = (world.out / "gzip-indexes").iterdir()
    assert second != first


def test_a_rebuilt_database_does_not_keep_the_room_of_its_last_tables(world):
    world.laureates(12)
    database = world.build().out / "hyperred.duckdb"
    size = database.stat().st_size
    export(world.out)
    assert database.stat().st_size < 1.25 * size
