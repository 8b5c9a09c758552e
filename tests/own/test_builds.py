import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.documents import stage as own
from tests.publishing.reading import card, provenance
from tests.world import EMPLOYER, FEMALE, START, Built, build, export

DOCUMENTS = [
    {"id": "ada", "subject": "p1", "text": "Ada Vey is an engineer. She worked for Acme from 2004 to 2011."},
    {"id": "acme", "subject": "acme", "text": "Acme is a company. The company had a revenue of $5 million in 2020."},
    {"id": "orr", "subject": "Orr", "text": "Nothing is known."},
    {"id": "nobody", "subject": "Nobody", "url": "javascript:alert(1)", "text": "Tom Orr joined Acme in 1999."},
    {"id": "empty", "text": ""},
]
GRAPH = """head,relation,tail,qualifier,value
p1,works_for,Acme,from,2004
p1,works_for,Acme,until,30 June 2011
p2,works_for,Acme,from,1999
c1,revenue,"5,000,000",year,2020
"""
ENTITIES = """id,name,aliases,type,gender
p1,Ada Vey,,person,F
p2,Tom Orr,Orr,person,male
p3,Eva Orr,Orr,person,
c1,Acme,Acme Ltd,company,
"""
FACTS = {
    ("She", "works_for", "Acme", "from", "2004"),
    ("She", "works_for", "Acme", "until", "2011"),
    ("Tom Orr", "works_for", "Acme", "from", "1999"),
    ("The company", "revenue", "5 million", "year", "2020"),
}


def write(folder):
    texts = {"documents.jsonl": "\n".join(map(json.dumps, DOCUMENTS)), "graph.csv": GRAPH, "entities.csv": ENTITIES}
    for name, text in texts.items():
        (folder / name).write_text(text)
    return {name.partition(".")[0]: folder / name for name in texts} | {"out": folder / "own", "min_count": 1}


def front_matter(built):
    return yaml.safe_load(card(built).split("---\n")[1])


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    build(**(settings := write(tmp_path_factory.mktemp("private"))))
    return settings


@pytest.fixture
def built(given, tmp_path):
    return Built(shutil.copytree(given["out"], tmp_path / "copy"))


def test_facts_have_the_graphs_own_ids_and_a_start_keeps_its_end(built):
    assert built.facts("facts") == FACTS
    assert built.rows("SELECT DISTINCT title, head_id, tail_id, term FROM facts WHERE head_text = 'She'") == [
        ("ada", "p1", "c1", 1)
    ]
    assert built.rows("SELECT wikidata_id FROM properties WHERE property_id = 'works_for'") == [(EMPLOYER,)]
    stages = built.report["stages"]
    assert stages["documents"]["dropped"] == {"document without text": 1}
    assert stages["index"]["dropped"] == {
        "subject that is no id or name in the graph": 1,
        "subject that is the name of several entities": 1,
    }


def test_private_data_is_not_called_wikipedias_or_given_a_licence(given, built):
    assert front_matter(built)["license"] == "unknown"
    assert {"document_id": "ada", "title": "ada", "url": None, "revision_id": None} in [
        line["articles"][0] for line in provenance(built, "train")
    ]
    for path in (*built.out.glob("dataset/*"), built.out / "report.html"):
        text = path.read_text().lower()
        assert not [
            word for word in ("wikipedia", "wikidata", "cc by", 'href="java', str(given["out"].parent)) if word in text
        ], path

    export(built.out, licence="CC BY 4.0", sources="Acme's archive, https://acme.example/", relations="works_for")
    assert front_matter(built)["license"] == "cc-by-4.0"
    assert "Sources: Acme's archive, https://acme.example/" in card(built) and "No licence" not in card(built)
    assert len(built.facts("facts")) == 3


def test_the_folder_remembers_its_inputs_and_refuses_others(built, tmp_path):
    before = built.shard_times, built.exported
    assert (build(out=built.out).shard_times, built.exported) == before
    (other := tmp_path / "other.txt").write_text("Ada Vey joined Acme in 2004.")
    for replacement, lost in (({"documents": other}, "documents.jsonl"), ({"entities": ""}, "entities.csv")):
        with pytest.raises(BuildError, match=f"made from .*{lost}"):
            build(out=built.out, **replacement)


def test_a_limit_takes_the_first_documents(built):
    assert build(out=built.out, limit=1).facts("facts") == {fact for fact in FACTS if fact[0] == "She"}
    assert built.report["stages"]["documents"]["dropped"] == {"beyond the limit on documents": 4}


@pytest.mark.slow
def test_shards_change_no_fact_and_a_changed_document_redoes_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(own, "BATCH_BYTES", 1)
    settings = write(tmp_path)
    before = (built := build(**settings)).shard_times
    assert built.facts("facts") == FACTS and len(before["link"]) >= len(DOCUMENTS)
    settings["documents"].write_text(settings["documents"].read_text().replace("joined", "has worked for"))
    after = build(out=built.out).shard_times
    assert [len(set(after[stage]) - set(before[stage])) for stage in ("documents", "graph", "link", "tag")] == [
        1,
        0,
        1,
        1,
    ]


@pytest.mark.slow
def test_documents_meet_wikidata_whose_tables_then_outlive_their_build(world):
    world.state(world.item("Ada Vey", gender=FEMALE), EMPLOYER, world.item("Acme"), {START: "2004"})
    (documents := world.folder / "ada.md").write_text("---\nsubject: Q1000\n---\nShe joined **Acme** in 2004.")
    first = world.build(wikipedia=None, documents=documents)
    assert first.facts("facts") == {("She", "employer", "Acme", "start time", "2004")}
    world.wikidata.unlink()
    before = {path: path.read_bytes() for path in first.out.rglob("*") if path.is_file()}

    second = build(documents=documents, graph=first.out, out=world.folder / "second", min_count=1)
    assert before == {path: path.read_bytes() for path in first.out.rglob("*") if path.is_file()}
    facts = first.facts("facts")
    shutil.rmtree(first.out)
    documents.write_text(documents.read_text() + " She is an engineer.")
    assert build(out=second.out).facts("facts") == facts
    assert front_matter(second)["license"] == "unknown" and "CC0" in card(second) and "Wikipedia" not in card(second)


def test_wikipedias_titles_and_links_meet_an_earlier_builds_own_graph(world, given, monkeypatch):
    monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=OSError("Invalid cross-device link")))
    world.page("Ada Vey", "'''Ada''' is an engineer. She worked for [[Old Acme|the mill]] from 2004.")
    world.page("Old Acme", "", redirect="Acme Ltd")
    built = world.build(wikidata=None, graph=given["out"])
    assert built.facts() == {("She", "works_for", "the mill", "from", "2004")}
    assert front_matter(built)["license"] == "unknown"
    assert "CC BY-SA" in card(built) and "No licence is granted for the graph" in card(built)
    assert "Wikidata" not in card(built)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"graph": None, "entities": None}, "Documents need a graph"),
        ({"documents": None}, "No corpus was given"),
        ({"graph": None}, "Name that with --graph"),
        ({"category": "Physics"}, "only one corpus"),
        ({"wikidata": "dumps"}, "only one graph"),
        ({"graph": "missing.csv"}, "missing.csv: No such file"),
        ({"graph": "."}, "is none of these"),
    ],
)
def test_a_mix_that_cannot_work_is_explained(tmp_path, change, message):
    with pytest.raises(BuildError, match=message):
        build(**write(tmp_path) | change)
    assert not (tmp_path / "own").exists()
