"""Which files of a folder are read, and which are refused before any is."""

import os
from datetime import datetime

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA, find_dumps
from tests.world import AWARD, FOOTER, header, page

ARTICLES = "pages-articles-multistream"


def write(folder, name, edited=""):
    xml = f"{header()}<page><timestamp>{edited}</timestamp></page>{FOOTER}"
    (folder / name).write_text(xml if ".xml" in name else f'{{"id": "Q1", "modified": "{edited}"}}')
    return folder / name


@pytest.mark.parametrize(
    ("read", "unread"),
    [
        (["wikidata-20260105-all.json.gz"], ["wikidata-20251229-all.json.gz", "20150105.json.gz"]),
        (["wikidata-20260105-all.json.gz"], ["wikidata-20260105-all.json.bz2", "wikidata-20260107-lexemes.json.gz"]),
        (["wikidata-20260105-all.json"], ["wikidata-20260105-all-1.json", "wikidata-20260105-all.part2.json"]),
        (["latest-all.json.gz"], ["wikidata-20260105-all.json.gz", "latest-all.json.bz2"]),
        (["wikidata-20260105-part1.json", "wikidata-20260105-part2.json"], ["wikidata-20250105-part3.json"]),
        (["mine.json", "mine.json.gz", "the-greatest.json", "wikidata-2026-01-05.json"], ["wikidata-20250105.json"]),
        (["chemists-20250101.json", "poets-20260101.json", "20250101-a.json", "20260101-b.json"], []),
        (
            [f"enwiki-20260201-{ARTICLES}1.xml-p1p9.bz2", f"enwiki-20260201-{ARTICLES}2.xml-p10p19.bz2"],
            [f"enwiki-20260101-{ARTICLES}.xml.bz2", "enwiki-2026-01-15-p1p9.xml.bz2"],
        ),
        (
            ["enwiki-2026-02-01-p1p9.xml.bz2", "enwiki-2026-02-01-p10p19.xml.bz2"],
            ["enwiki-20260120-pages-articles.xml.bz2", "enwiki-20260220-stub-articles.xml.gz"],
        ),
        (
            [f"enwiki-20260101-{ARTICLES}.xml.bz2"],
            [f"enwiki-20260101-{ARTICLES}1.xml-p1p9.bz2", "enwiki-20260101-pages-articles.xml.bz2"],
        ),
        (
            ["enwiki-2026-01-01-p1p9.xml.bz2", "enwiki-2026-01-01-p10p19.xml.bz2"],
            [f"enwiki-20260101-{ARTICLES}1.xml-p1p9.bz2"],
        ),
        (
            ["enwiki-latest-pages-articles.xml.bz2"],
            ["enwiki-latest-pages-articles1.xml-p1p9.bz2", f"enwiki-20260101-{ARTICLES}.xml.bz2"],
        ),
        (["Wikipedia-20260102030405.xml", "Wikipedia-20260203030405.xml"], []),
    ],
)
def test_the_newest_dump_is_read_once_and_whole(tmp_path, read, unread):
    paths = sorted(write(tmp_path, name) for name in read + unread)
    kind = WIKIPEDIA if ".xml" in read[0] else WIKIDATA
    assert find_dumps([tmp_path], kind) == find_dumps(paths, kind) == sorted(tmp_path / name for name in read)


@pytest.mark.parametrize(
    ("kind", "name"), [(WIKIPEDIA, "enwiki-{}-pages-articles.xml"), (WIKIDATA, "wikidata-{}-all.json")]
)
def test_a_latest_that_has_grown_old_gives_way(tmp_path, kind, name):
    dated = write(tmp_path, name.format("20260105"), edited="2026-01-04T10:00:00Z")
    write(tmp_path, name.format("latest"), edited="2025-03-01T10:00:00Z")
    assert find_dumps([tmp_path], kind) == [dated]
    os.utime(write(tmp_path, name.format("latest")), (0, datetime(2025, 3, 1).timestamp()))
    assert find_dumps([tmp_path], kind) == [dated]


def test_a_corrected_date_replaces_the_old_one_and_the_build_says_so(world, capsys):
    world.laureates(1)
    world.pages[0] = world.pages[0].replace("in 1101", "in 1101, or in 1102")
    world.write()["wikidata"].rename(world.folder / "wikidata-20250101-all.json")
    (statement,) = world.entities["Q1001"]["claims"][AWARD]
    statement["qualifiers"]["P585"][0]["datavalue"]["value"]["time"] = "+1102-00-00T00:00:00Z"
    world.wikidata = world.folder / "wikidata-20260101-all.json"
    assert {fact[4] for fact in world.build(wikidata=world.folder, verify="none").facts()} == {"1102"}
    assert capsys.readouterr().err.count("wikidata-20250101-all.json: older than wikidata-20260101-all.json") == 1


def wiki(folder, language=None, database="", base=""):
    attribute = f" xml:lang={language!r}" if language else ""
    site = f"<siteinfo><dbname>{database}</dbname>{base and f'<base>https://{base}/wiki/Main</base>'}</siteinfo>"
    text = page(1, "Orby", 'See xml:lang="fr".')
    (folder / "pages.xml").write_text(f"<mediawiki{attribute}>{site}{text}{FOOTER}")
    return [folder / "pages.xml"]


@pytest.mark.parametrize(
    ("site", "name"),
    [
        (["de", "dewiki", "de.wikipedia.org"], r"German \(de\)"),
        (["pt-BR", "intranet"], "Portuguese"),
        ([None, "frwiki"], "French"),
        (["en", "", "ja.wikipedia.org"], "Japanese"),
        (["roa-tara"], "the language 'roa-tara'"),
    ],
)
def test_another_language_is_refused_by_name(tmp_path, site, name):
    with pytest.raises(BuildError, match=f"pages.xml is in {name}"):
        find_dumps(wiki(tmp_path, *site), WIKIPEDIA)


@pytest.mark.parametrize(
    "site",
    [
        [],
        ["en", "simplewiki", "simple.wikipedia.org"],
        ["simple"],
        ["en-GB", "itwiki", "wiki.orby.de"],
        [None, "mywiki", "localhost"],
        [None, "companywiki"],
    ],
)
def test_simple_english_and_ones_own_wiki_are_english(tmp_path, site):
    assert find_dumps(wiki(tmp_path, *site), WIKIPEDIA)
