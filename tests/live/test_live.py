import json
import random
import sqlite3
from contextlib import closing

import pytest

from hyperred.cli import main
from hyperred_build.engine.errors import BuildError
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.live.fetch import Fetch
from tests.live.servers import DROPPED, LAG, TOO_MANY, Reply, error
from tests.world import AWARD, EMPLOYER, END, FEMALE, MALE, OFFICE, START, WHEN, build, term

PEOPLE = "Category:People"


@pytest.fixture
def live(world, wikimedia):
    """Build from the world as the APIs serve it now: from some titles, or else from a category of all its articles."""

    def build_live(titles=None, **settings):
        world.write()
        wikimedia.load(world.wikipedia, world.wikidata)
        wikimedia.categories.setdefault(PEOPLE, [title for title, page in wikimedia.pages.items() if not page.redirect])
        source = {"category": PEOPLE}
        if titles:
            source = {"titles": world.folder / "titles.txt"}
            source["titles"].write_text("\n".join(titles), encoding="utf-8")
        return build(**{"out": world.folder / "live", "min_count": 1} | wikimedia.settings | source | settings)

    return build_live


def titles_of(built):
    return sorted(built.column("SELECT title FROM articles"))


def aligned(built):
    return built.rows("FROM aligned_facts ORDER BY fact_id")


@pytest.mark.slow
def test_every_way_to_mention_an_item_gives_the_facts_of_the_dumps(world, wikimedia, live):
    vey = world.item(
        "Ada Vey",
        "'''Ada Vey''' won the [[old prize]] in 1950. She won the [[Vey Medal]] in 1951."
        " She became burgomaster in 1952. Tom Orr married her. He joined [[Acme]] in 1953."
        " [[Acme]] won the [[Orby Prize]] in 1954.\n== Life ==\nMore.",
        gender=FEMALE,
    )
    prize, medal, acme = world.item("Orby Prize"), world.item("Vey Medal"), world.item("Acme")
    mayor = world.item("mayor", aliases=["burgomaster"], has_article=False)
    orr, unmentioned = world.item("Tom Orr", gender=MALE), world.item("Veyland")
    world.page("Old prize", "", redirect="Older prize")
    world.page("Older prize", "", redirect="Orby Prize")
    world.page("Vey Medal", "", redirect="Orby Prize")  # a redirect with an item of its own
    world.entities["P9000"] = {"type": "property", "id": "P9000", "labels": {"en": term("honoured with")}}
    world.entities["P9000"] |= {"aliases": {"en": [term("won")]}, "descriptions": {"en": term("an honour")}}
    world.state(vey, AWARD, prize, {WHEN: "1950"})
    world.state(vey, "P9000", medal, {WHEN: "1951"})
    world.state(vey, OFFICE, mayor, {START: "1952"})
    world.state(vey, "P26", orr)
    world.state(vey, "P27", unmentioned)
    world.state(orr, EMPLOYER, acme, {START: "1953"})
    world.state(acme, AWARD, prize, {WHEN: "1954"})

    built, from_dumps = live(), world.build()
    assert {fact[4] for fact in built.facts()} == {"1950", "1951", "1952", "1953", "1954"}
    assert aligned(built) == aligned(from_dumps)
    assert built.rows("FROM properties ORDER BY ALL") == from_dumps.rows("FROM properties ORDER BY ALL")
    assert unmentioned in wikimedia.asked("labels")
    assert unmentioned not in wikimedia.asked("claims")


@pytest.mark.slow
def test_a_folder_of_introductions_fetches_what_whole_articles_need(world, wikimedia, live):
    vey = world.item(
        "Ada Vey", "Ada Vey won the [[Orby Prize]] in 1950.\n== Work ==\n[[Tom Orr]] joined [[Acme]] in 1953."
    )
    world.state(vey, AWARD, world.item("Orby Prize"), {WHEN: "1950"})
    world.state(world.item("Tom Orr"), EMPLOYER, world.item("Acme"), {START: "1953"})

    assert len(aligned(live())) == 1
    whole = aligned(live(sections="all"))
    assert len(whole) == 2
    assert whole == aligned(world.build(sections="all"))
    sent = len(wikimedia.requests)
    assert len(aligned(live(sections="introduction"))) == 1
    assert len(wikimedia.requests) == sent


def test_loose_names_descriptions_and_a_users_templates_give_the_facts_of_the_dumps(world, live):
    vey = world.item("Ada Vey", "'''Ada Vey''' became Health Minister in 1990.", gender=FEMALE)
    world.state(vey, OFFICE, world.item("Minister of Health of Veyland", has_article=False), {START: "1990"})
    orby = world.item("Orby", "'''Orby''' lies by the sea. In 1992 {{orby prize}} went to the hamlet.")
    world.state(orby, "P31", world.item("small settlement", aliases=["hamlet"], has_article=False))
    world.state(orby, AWARD, world.item("Orby Prize"), {WHEN: "1992"})
    world.page("Gilt Cup", "", redirect="Orby Prize")
    templates = world.folder / "templates.toml"
    templates.write_text('"orby prize" = "[[Gilt Cup|a cup]]"')

    built = live(templates=templates)
    assert {(head, tail) for head, _, tail, *_ in built.facts()} == {
        ("Ada Vey", "Health Minister"),
        ("the hamlet", "a cup"),
    }
    assert aligned(built) == aligned(world.build(templates=templates))


@pytest.mark.slow
def test_200_corpus_articles_give_the_facts_of_the_dumps(shared_data, corpus_build, wikimedia, tmp_path):
    corpus = shared_data / "corpus"
    wikimedia.load(corpus / "enwiki-multistream.xml.bz2", *corpus.glob("wikidata-*.json.gz"))
    titles = random.Random(0).sample(titles_of(corpus_build), 200)
    wikimedia.categories[PEOPLE] = titles
    built = build(category=PEOPLE, out=tmp_path / "live", **wikimedia.settings)

    # Splits and rare labels depend on the other articles.
    facts = "SELECT title, * EXCLUDE (split, dropped), if(dropped LIKE 'unstated%', dropped, '') FROM aligned_facts"
    articles = "SELECT title, * FROM articles"
    for query in (f"{facts} ORDER BY fact_id", f"{articles} ORDER BY page_id"):
        assert built.rows(query) == [row for row in corpus_build.rows(query) if row[0] in titles]
    assert len(aligned(built)) > 50
    print(len(aligned(built)), "aligned facts;", built.report["stages"]["fetch"])
    assert len(wikimedia.requests) < 120


@pytest.mark.slow
def test_lag_refusals_dropped_connections_and_short_replies_change_nothing(world, wikimedia, live):
    world.laureates(60)
    expected = live(out=world.folder / "calm")
    wikimedia.reply_size = 7
    faults = [LAG, TOO_MANY, DROPPED, Reply(status=502), error("internal_api_error_DBQueryError")]
    wikimedia.faults.extend(reply for fault in faults * 4 for reply in (fault, None))
    assert live().exported == expected.exported
    assert len(expected.facts()) == 60
    assert not wikimedia.faults
    assert {request.parameters["maxlag"] for request in wikimedia.requests} == {"5"}


def test_a_rebuild_is_offline_and_the_same(world, wikimedia, live, closed_port):
    world.laureates(5)
    first = live()
    exported, stages, times = first.exported, first.report["stages"], first.shard_times
    assert sum(count for name, count in stages["fetch"]["in"].items() if "requests" in name) == len(wikimedia.requests)
    again = live(wikipedia_api=f"{closed_port}/a/api.php", wikidata_api=f"{closed_port}/b/api.php")
    assert again.report["stages"] == stages
    assert {**again.shard_times, "fetch": None} == {**times, "fetch": None}
    assert live().exported == exported
    assert main(["export", str(first.out), "--seed", "1"]) == 0


def test_an_interrupted_fetch_resumes(world, wikimedia, live):
    world.laureates(120)
    wikimedia.faults.extend([None] * 4 + [Reply(status=500)] * 100)
    with pytest.raises(BuildError, match=r"wikidata/api\.php: HTTP 500"):
        live()
    wikimedia.faults.clear()
    wikimedia.requests.clear()
    assert len(live().facts()) == 120
    assert not any("wikipedia" in request.path for request in wikimedia.requests)


@pytest.mark.slow
def test_refresh_fetches_only_what_changed(world, wikimedia, live):
    world.laureates(3)
    before = live().facts()
    world.pages[0] = world.pages[0].replace("<revision><id>1", "<revision><id>2").replace("won", "received")
    world.entities["Q1002"]["claims"][AWARD][0]["rank"] = "deprecated"
    world.item("Tom Orr", "'''Tom Orr''' is new.")
    wikimedia.categories[PEOPLE].append("Tom Orr")
    wikimedia.requests.clear()
    assert live().facts() == before
    assert not wikimedia.requests

    built = live(refresh=True)
    assert wikimedia.asked("content") == ["Ada Vey1", "Tom Orr"]
    assert wikimedia.asked("claims") == ["Ada Vey2", "Tom Orr"]
    assert aligned(built) == aligned(world.build())
    assert built.column("SELECT revision_id FROM articles WHERE text LIKE '%received%'") == [2]


def test_a_refresh_that_fails_loses_nothing(world, wikimedia, live):
    world.laureates(3)
    exported = live().exported
    wikimedia.faults.extend([None, None] + [Reply(status=500)] * 100)
    with pytest.raises(BuildError, match="HTTP 500"):
        live(refresh=True)
    assert live().exported == exported


@pytest.mark.slow
def test_categories_with_depth_limit_and_cycles(world, wikimedia, live):
    world.laureates(5)
    world.page("Alias", "", redirect="Ada Vey5")
    wikimedia.reply_size = 2
    wikimedia.categories = {
        PEOPLE: ["Ada Vey1", "Template:People", "Alias", "Category:Mayors"],
        "Category:Mayors": ["Ada Vey1", "Ada Vey2", "Ada Vey3", PEOPLE, "Category:Deputies"],
        "Category:Deputies": ["Ada Vey4", "Category:Mayors"],
        "Category:Containers": [PEOPLE],
    }
    assert titles_of(live(category="people", limit=1)) == ["Ada Vey1"]
    assert sum("cmtitle" in request.parameters for request in wikimedia.requests) == 1
    assert titles_of(live(depth=1)) == ["Ada Vey1"]  # the limit is inherited
    assert titles_of(live(limit="")) == ["Ada Vey1", "Ada Vey2", "Ada Vey3"]
    deep = live(depth=99)
    assert titles_of(deep) == ["Ada Vey1", "Ada Vey2", "Ada Vey3", "Ada Vey4"]
    assert deep.report["stages"]["fetch"]["dropped"]["category member is a redirect"] == 1
    assert titles_of(live(category=["Deputies", PEOPLE], depth=0)) == ["Ada Vey1", "Ada Vey4"]
    with pytest.raises(BuildError, match="Try --depth 1"):
        live(category="Containers", overwrite=True)
    with pytest.raises(BuildError, match="Category:Poeple is empty or does not exist"):
        live(category="Poeple", overwrite=True)


def test_titles_that_are_no_articles_are_listed_or_counted(world, wikimedia, live, capsys):
    world.laureates(2)
    world.page("Vey", "'''Vey''' may be:\n== People ==\n* [[Ada Vey1]]\n{{disambiguation}}")
    world.page("Alias", "", redirect="Ada Vey2")
    world.page("Loop", "", redirect="Loop")
    world.page("Template:Box", "A box.")
    long = [f"{'語' * 80}{number}" for number in range(30)]  # more than one URL can hold
    missing = ["Nobody", "A|B", "Loop", *long]
    built = live(["ada_Vey1", "Alias", "Ada Vey2", "Vey", "Template:Box", *missing])
    assert titles_of(built) == ["Ada Vey1", "Ada Vey2"]
    assert (built.out / "fetched/not-found.txt").read_text(encoding="utf-8").splitlines() == missing
    assert "no page for 33 of the titles" in capsys.readouterr().err
    reasons = {"title not found": 33, "disambiguation page": 1, "other namespace": 1}
    assert reasons.items() <= built.report["stages"]["fetch"]["dropped"].items()
    with pytest.raises(BuildError, match="No title leads to an article"):
        live(["Nobody"])


def test_merged_deleted_and_malformed_ids(world, wikimedia, live):
    vey = world.item("Ada Vey", "'''Ada Vey''' was mayor until 1950 and won the [[Orby Prize]] in 1940.", gender=FEMALE)
    wikimedia.merged = {"Q77": world.item("mayor", has_article=False), "Q78": world.item("Orby Prize")}
    world.state(vey, OFFICE, "Q77", {END: "1950"})
    world.state(vey, AWARD, "Q78", {WHEN: "1940"})
    world.state(vey, EMPLOYER, "Q79")
    world.state(vey, EMPLOYER, "Q0")
    assert set(live().column("SELECT tail_id FROM aligned_facts")) == set(wikimedia.merged.values())


def test_a_403_is_explained_and_never_taken_for_a_missing_item(world, wikimedia, live):
    world.laureates(2)
    wikimedia.faults.extend([None, None, Reply(status=403)])
    with pytest.raises(BuildError, match=r"wikidata/api\.php refused .* 403 .* --contact"):
        live()
    wikimedia.wants_contact = True
    with pytest.raises(BuildError, match=r"respect our robot policy.* --contact"):
        live(contact="you@example.org")
    assert len(live(contact="ada@orby.ac.uk").facts()) == 2
    assert wikimedia.requests[-1].headers["User-Agent"].startswith("hyperred/")


def test_an_unreachable_api_is_named_within_seconds(tmp_path, closed_port, clock, capsys):
    address = f"{closed_port}/w/api.php"
    arguments = [
        "build",
        "--category=X",
        f"--out={tmp_path}",
        f"--wikipedia-api={address}",
        f"--wikidata-api={address}",
    ]
    assert main(arguments) == 1
    assert f"{address}: Connection refused" in capsys.readouterr().err
    assert clock.waited < 3


def test_another_language_is_refused_before_any_answer_is_kept(world, wikimedia, live):
    world.laureates(1)
    wikimedia.faults.append(Reply({"query": {"general": {"lang": "nl"}, "categorymembers": []}}))
    with pytest.raises(BuildError, match=r"api\.php is in Dutch \(nl\)"):
        live()
    assert len(live().facts()) == 1


def test_another_wikipedias_address_is_refused_without_a_request():
    with pytest.raises(BuildError, match="is in German"):
        Fetch(Settings(category=["X"], wikipedia_api="https://de.wikipedia.org/w/api.php")).prepare()


def test_a_number_is_a_lists_mark_unless_a_page_has_it(world, live):
    world.laureates(2)
    for title in ("1. FC Köln", "2. Bundesliga", "Bundesliga", "1. FC Orby"):
        world.page(title, "It is about football.")
    built = live(["1. FC Köln", "2. Bundesliga", "3. ada_Vey1", "4. 1. FC Orby", "1. Ada Vey2", "Ada Vey2"])
    assert titles_of(built) == ["1. FC Köln", "1. FC Orby", "2. Bundesliga", "Ada Vey1", "Ada Vey2"]


def test_a_wrong_address_is_explained(world, wikimedia, live):
    world.laureates(1)
    with pytest.raises(BuildError, match="not the API's JSON, but begins '<!DOCTYPE"):
        live(wikipedia_api=f"{wikimedia.address}/wiki/Main_Page")
    with pytest.raises(BuildError, match=r"wikipedia/api\.php answered with the error badvalue"):
        live(wikidata_api=wikimedia.settings["wikipedia_api"])


def test_pages_fetched_by_the_first_release_are_still_used(world, wikimedia, live):
    world.laureates(2)
    built = live()
    facts, asked, fetched = built.facts(), len(wikimedia.requests), built.out / "fetched"
    moved = (fetched / "answers.sqlite").rename(world.folder / "moved.sqlite")
    for path in (*fetched.iterdir(), *built.out.glob("manifest/*/*.json")):
        path.unlink()
    with closing(sqlite3.connect(fetched / "answers.sqlite")) as database:  # with a rollback journal, as 0.1.0 had
        database.execute("ATTACH ? AS moved", [str(moved)])
        database.executescript("""
            CREATE TABLE answers (kind TEXT, key TEXT, revision_id INTEGER, body BLOB, PRIMARY KEY (kind, key));
            CREATE TABLE requests (wiki TEXT PRIMARY KEY, sent INTEGER);
            INSERT INTO answers SELECT * FROM moved.answers;
            PRAGMA user_version = 1;
        """)
    assert (live().facts(), len(wikimedia.requests)) == (facts, asked)


def test_a_newer_or_damaged_store_is_refused(world, live):
    world.laureates(1)
    store = live().out / "fetched/answers.sqlite"
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(BuildError, match="newer hyperred"):
        live()
    store.write_text(json.dumps(list(range(999))))
    with pytest.raises(BuildError, match=r"answers\.sqlite: file is not a database"):
        live()


def test_a_special_export_file_gives_each_article_at_its_newest_revision(world):
    vey = world.item("Ada Vey", gender=FEMALE)
    world.state(vey, AWARD, world.item("Orby Prize"), {WHEN: "1950"})

    def exported(title, namespace, texts):
        revisions = "".join(
            f"""    <revision>
      <id>{number}</id>
      <parentid>{number - 1}</parentid>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <contributor>
        <username>Editor</username>
        <id>9999</id>
      </contributor>
      <comment>close &lt;/page&gt;</comment>
      <origin>{number}</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="{len(text)}" sha1="0" xml:space="preserve">{text}</text>
      <sha1>0</sha1>
    </revision>\n"""
            for number, text in texts.items()
        )
        return f"  <page>\n    <title>{title}</title>\n    <ns>{namespace}</ns>\n    <id>7</id>\n{revisions}  </page>\n"

    won = "'''Ada Vey''' won the [[Orby Prize]] in 1950."
    export = world.folder / "Wikipedia-20260102030405.xml"
    export.write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">\n'
        '  <siteinfo>\n    <dbname>enwiki</dbname>\n    <namespaces>\n      <namespace key="0" case="first-letter" />\n'
        "    </namespaces>\n  </siteinfo>\n"
        + exported("Category:People", 14, {5: "People."})
        + exported("Ada Vey", 0, {98: "A stub.", 100: won, 99: "#REDIRECT [[Vey]]"})
        + exported("Template:Infobox person", 10, {6: won})
        + "</mediawiki>\n"
    )
    built = world.build(wikipedia=export)
    assert built.rows("SELECT page_id, revision_id, title FROM articles") == [(7, 100, "Ada Vey")]
    assert built.facts() == {("Ada Vey", "award received", "Orby Prize", "point in time", "1950")}


def test_live_articles_meet_the_users_graph_and_wikidata_is_not_asked(world, live):
    world.item("Ada Vey", "'''Ada Vey''' joined [[Old Acme|the mill]] in 2004.")
    world.page("Old Acme", "", redirect="Acme")
    world.page("Acme", "A mill.")
    (graph := world.folder / "graph.csv").write_text(
        "head,relation,tail,qualifier,value\nAda Vey,employer,Acme,from,2004"
    )
    built = live(["Ada Vey"], graph=graph)
    assert built.facts() == {("Ada Vey", "employer", "the mill", "from", "2004")}
    assert "requests to Wikidata" not in built.report["stages"]["fetch"]["in"]


def test_live_articles_meet_a_wikidata_dump(world, live):
    world.laureates(2)
    built = live(wikidata=world.wikidata)
    assert len(built.facts("facts")) == 2 and not (built.out / "fetched/wikidata.jsonl").exists()
