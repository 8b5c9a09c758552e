"""The live build against a real MediaWiki. Only Wikidata is a stand-in."""

import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings import SAMPLE
from tests.live.mediawiki import MediaWiki
from tests.world import FOOTER, build, page

CATEGORISED = "\n== See also ==\n[[Category:Sample]]</text>"
PAGES, ENTITIES = SAMPLE / "wikipedia.xml", SAMPLE / "wikidata.json"


@pytest.fixture(scope="module")
def mediawiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mediawiki")
    wiki = MediaWiki(folder)
    pages = PAGES.read_text(encoding="utf-8").replace("</text>", CATEGORISED)
    more = page(901, "1. FC Orby", "It is a club.") + page(902, "Madame Curie", "#REDIRECT [[Marie Curie]]")
    dated = pages.replace(FOOTER, more + FOOTER).replace("<text", "<timestamp>2026-01-01T00:00:00Z</timestamp><text")
    (folder / "pages.xml").write_text(dated, encoding="utf-8")
    wiki.script("importDump", folder / "pages.xml")
    with wiki.serving():
        yield wiki


@pytest.fixture
def live(mediawiki, wikimedia, tmp_path):
    wikimedia.load(PAGES, ENTITIES)
    apis = wikimedia.settings | {"wikipedia_api": mediawiki.api}
    return lambda **settings: build(out=tmp_path / "live", min_count=1, **apis, **settings)


def dumped(mediawiki, folder):
    (folder / "backup.xml").write_bytes(mediawiki.script("dumpBackup", "--current", "--quiet"))
    return build(wikipedia=folder / "backup.xml", wikidata=ENTITIES, out=folder / "dumped", min_count=1)


@pytest.mark.slow
def test_a_live_build_matches_a_build_of_the_wikis_own_dump(mediawiki, live, tmp_path):
    built, from_dump = live(category="Sample"), dumped(mediawiki, tmp_path)
    articles = "FROM articles WHERE title NOT IN ('Main Page', '1. FC Orby') ORDER BY page_id"
    facts = "SELECT * EXCLUDE (split, dropped), dropped LIKE 'unstated%' IS TRUE FROM aligned_facts ORDER BY fact_id"
    for query in (articles, facts):
        assert built.rows(query) == from_dump.rows(query)
        assert len(built.rows(query)) > 30


def test_titles_are_found_through_list_marks_and_redirects(live, tmp_path):
    (tmp_path / "titles.txt").write_text("1. FC Orby\n2. madame_Curie\n3. Nobody\n")
    built = live(titles=tmp_path / "titles.txt")
    assert sorted(built.column("SELECT title FROM articles")) == ["1. FC Orby", "Marie Curie"]
    assert (built.out / "fetched/not-found.txt").read_text() == "Nobody\n"


def test_a_german_wiki_is_refused_live_and_dumped(mediawiki, live, tmp_path):
    english = mediawiki.settings.read_text()
    mediawiki.configure("$wgLanguageCode = 'de';")
    try:
        with pytest.raises(BuildError, match=r"api\.php is in German \(de\)"):
            live(category="Sample")
        with pytest.raises(BuildError, match=r"backup\.xml is in German \(de\)"):
            dumped(mediawiki, tmp_path)
    finally:
        mediawiki.settings.write_text(english)
