import shutil

import duckdb
import msgspec
import pytest

import hyperred
from hyperred.cli import main
from hyperred.summary import notices
from hyperred_build.dataset.recipe.toml import input_options, read_recipe
from tests.world import AWARD, FEMALE, OFFICE, START, WHEN, build, export

DOCUMENTS = {
    "ada": "Ada Vey worked for Acme from 2004 to 2011. Ada Vey worked for Birch Bank.",
    "tom": "Tom Orr joined Acme in 1998. Tom Orr did not join Birch Bank in 2001.",
    "eva": "In 2015 Eva Lind joined Corvid Holdings. She likes Acme.",
    "nils": "Nils Berg is an engineer. Birch Bank is a bank.",
    "ines": "Ines Marr works for Acme.",
}
JOBS = """person,company,start,end
Ada Vey,Acme,2004,2011
Ada Vey,Birch Bank,2012,
Tom Orr,Acme,1999,
Tom Orr,Birch Bank,2001,
Eva Lind,Crow Group,2015,
Nils Berg,Birch Bank,1990,present
Ines Marr,Acme,,
Lars Eide,,1980,
Ada Vey,Acme,2004,2013
Kwame Osei,Acme,1975,
"""
TABLES = '[[table]]\nfile = "jobs.csv"\nhead = "person"\nrelation = "employer"\ntail = "company"\n'


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    folder = tmp_path_factory.mktemp("account")
    (folder / "texts").mkdir()
    for name, text in DOCUMENTS.items():
        (folder / "texts" / f"{name}.txt").write_text(text)
    (folder / "jobs.csv").write_text(JOBS)
    (folder / "tables.toml").write_text(TABLES)
    return {"documents": folder / "texts", "graph": folder / "tables.toml", "out": folder / "out", "min_count": 1}


@pytest.fixture(scope="module")
def built(given):
    return build(**given)


def missing(out, *name):
    with hyperred.open(out).stream("missing", *name) as rows:
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.iter_rows()]


def test_each_row_is_kept_dropped_or_never_aligned_for_a_reason(built):
    assert built.rows("SELECT row, value, outcome, reason, instead FROM row_outcomes") == [
        (2, "2011", "kept", None, None),
        (2, "2004", "kept", None, None),
        (3, "2012", "never aligned", "the best sentence lacks its value", None),
        (4, "1999", "never aligned", "the best sentence lacks its value", "1998"),
        (5, "2001", "dropped", "unstated: denied or only intended", None),
        (6, "2015", "never aligned", "no document mentions its tail", "Corvid Holdings"),
        (7, "1990", "never aligned", "no sentence brings its parts together", None),
        (8, None, "never aligned", "no qualifier", None),
        (9, "1980", "dropped", "statement: no tail", None),
        (10, "2013", "never aligned", "the best sentence lacks its value", None),
        (10, "2004", "kept", None, None),
        (11, "1975", "never aligned", "no document mentions its head", None),
    ]


def test_missing_gives_the_place_the_sentence_and_what_helps(built):
    by_source = {row["source"]: row for row in missing(built.out)}
    assert len(by_source) == 9
    assert by_source["jobs.csv, row 4"]["sentence"] == "Tom Orr joined Acme in 1998."
    helps = {3: "--plain-facts", 4: "check the figure", 5: "--teach", 6: "alias", 8: "--plain-facts", 11: "a subject"}
    for row, words in helps.items():
        assert words in by_source[f"jobs.csv, row {row}"]["advice"]
    assert by_source["jobs.csv, row 10"]["advice"] == "The sentence gives no such value."  # its start is kept
    assert not any(row["advice"].startswith("-") for row in by_source.values() if row["advice"])


def test_a_name_narrows_it_even_if_no_document_has_that_name(built):
    assert [row["source"] for row in missing(built.out, "crow group")] == ["jobs.csv, row 6"]
    with pytest.raises(hyperred.Error, match="No document of this build mentions an entity called 'Nobody'"):
        missing(built.out, "Nobody")


def test_the_report_and_the_summary_count_the_rows(built, capsys):
    account = built.report["account"]
    assert [account[name] for name in ("kept", "dropped", "never_aligned", "kept_in_part")] == [2, 2, 6, 1]
    page = (built.out / "report.html").read_text()
    assert "In place of its tail:</span> Corvid Holdings" in page
    main(["export", str(built.out)])
    said = " ".join(capsys.readouterr().out.split())
    assert "Rows of the graph: 2 kept, 2 dropped, 6 never aligned. Kept rows with a qualifier missing: 1." in said
    assert "Kept in part" in page
    assert (
        "they have no qualifier: 1. Rows that --plain-facts could add, since a sentence has their head and tail: 3"
        in said
    )


def test_the_summary_explains_an_empty_split(built):
    report = hyperred.open(built.out).report
    assert not report.splits["dev"].sentences
    assert "no sentence in dev or test. A document goes whole into one split" in " ".join(notices(report, built.out))
    filled = msgspec.structs.replace(report, splits=dict.fromkeys(report.splits, report.splits["train"]))
    assert "goes whole" not in " ".join(notices(filled, built.out))


def test_plain_facts_add_the_rows_that_were_promised(given, built, tmp_path):
    plain = build(**given | {"out": shutil.copytree(built.out, tmp_path / "plain")}, plain_facts=True)
    outcomes = dict(plain.rows("SELECT row, outcome FROM row_outcomes WHERE row IN (3, 4, 5, 8)"))
    assert outcomes == {3: "kept as a plain fact", 4: "kept as a plain fact", 5: "dropped", 8: "kept"}
    assert (plain.report["account"]["kept"], plain.report["account"]["plain_facts_could_add"]) == (5, 0)


def test_a_described_table_is_an_input_which_a_copied_project_reads_again(built, tmp_path):
    project = shutil.copytree(built.out.parent, tmp_path / "project")
    (project / "jobs.csv").write_text(JOBS.replace("1999", "1998"))
    assert main(["build", "--out", str(project / "out")]) == 0
    changes = hyperred.diff(built.out, project / "out")
    assert [gained.facts for gained in changes.gained] == [1]
    (difference,) = changes.differences
    assert difference.after.startswith(f"jobs.csv ({len(JOBS)} bytes, SHA-256 ")
    recipe = project / "out" / "dataset" / "recipe.toml"
    assert str(tmp_path) not in recipe.read_text()
    assert input_options(read_recipe(recipe))["graph"] == "--graph tables.toml"
    assert main(["export", str(project / "out")]) == 0
    assert "jobs.csv" in recipe.read_text()


def test_a_dataset_in_place_of_its_build_is_answered_with_the_build(built, capsys):
    assert main(["diff", str(built.out / "dataset"), str(built.out)]) == 1
    assert f"It lies in the build folder {built.out}." in " ".join(capsys.readouterr().err.split())


def test_a_document_that_is_tagged_only_for_the_account_gives_no_negative(built, tmp_path):
    with_negatives = export(shutil.copytree(built.out, tmp_path / "copy"), negatives=10)
    assert "eva.txt" in with_negatives.column("SELECT document_id FROM sentences")
    assert "eva.txt" not in with_negatives.column("SELECT document_id FROM negatives")


def test_a_database_of_an_earlier_release_asks_for_a_build(built, tmp_path):
    old = shutil.copytree(built.out, tmp_path / "old")
    with duckdb.connect(old / "hyperred.duckdb") as database:
        database.execute("DROP TABLE row_outcomes")
    with pytest.raises(hyperred.Error, match="hyperred build --out"):
        missing(old)


def test_with_wikidata_it_answers_for_one_subject(world, capsys):
    office, prize, medal = map(world.item, ("Mayor of Orby", "Orby Prize", "Heron Medal"))
    text = "'''Ada Vey''' became [[Mayor of Orby]] in 1950. She won the [[Orby Prize]] in 1961."
    ada = world.item("Ada Vey", text, gender=FEMALE)
    world.state(ada, OFFICE, office, {START: "1950"})
    world.state(ada, AWARD, prize, {WHEN: "1960"})
    world.state(world.item("Tom Orr", "'''Tom Orr''' is a poet."), OFFICE, office, {START: "1950"})
    world.state(ada, AWARD, medal, {WHEN: "1970"})
    out = world.build().out
    assert [(row["tail"], row["reason"], row["instead"]) for row in missing(out, "ada vey")] == [
        ("Orby Prize", "the best sentence lacks its value", "1961"),
        ("Heron Medal", "no document mentions its tail", None),
    ]
    assert [row["sentence"] for row in missing(out, "Tom Orr")] == [None]
    with pytest.raises(hyperred.Error, match="name a subject"):
        missing(out)
    for query, name, words in (
        ("missing", "Ada Vey", "Facts looked for: 3. In the dataset: 1."),
        ("missing", "Orby Prize", "had no statement of it to look for"),
        ("entity", "Orby Prize", "none of its facts aligned"),
        ("entity", "Nobody", "No document of this build mentions an entity called 'Nobody'"),
    ):
        main(["query", str(out), query, name])
        assert words in capsys.readouterr().err
