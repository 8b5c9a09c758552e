import json
import shutil

import pytest

from cubere.data import read_sentences
from hyperred_build.engine.errors import BuildError
from tests.world import AWARD, EMPLOYER, END, FEMALE, OFFICE, START, WHEN, Built, World, build, export

TEXT = (
    "'''Ada Vey''' won the [[Orby Prize]]. She was [[Mayor of Orby]] from 1950 to 1954. She worked for [[Acme]]. "
    "She did not win the [[Heron Medal]]."
)
QUALIFIED = {
    ("She", "position held", "Mayor of Orby", "start time", "1950"),
    ("She", "position held", "Mayor of Orby", "end time", "1954"),
}
PLAIN = {("Ada Vey", "award received", "Orby Prize", None, None), ("She", "employer", "Acme", None, None)}


@pytest.fixture(scope="module")
def ada(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("plain"))
    prize, office, firm, medal = map(world.item, ("Orby Prize", "Mayor of Orby", "Acme", "Heron Medal"))
    person = world.item("Ada Vey", TEXT, gender=FEMALE)
    world.state(person, AWARD, prize, {WHEN: "1949"})
    world.state(person, OFFICE, office, {START: "1950", END: "1954"})
    world.state(person, EMPLOYER, firm)
    world.state(person, AWARD, medal)
    world.built = world.build(plain_facts=True)
    return world


@pytest.fixture
def copy(ada, tmp_path):
    return shutil.copytree(ada.out, tmp_path / "copy")


def test_a_statement_is_kept_without_the_qualifier_that_its_sentence_lacks(ada):
    assert ada.built.facts("facts") == QUALIFIED | PLAIN
    dropped = dict(ada.built.rows("SELECT tail_text, dropped FROM aligned_facts WHERE dropped IS NOT NULL"))
    assert dropped == {"Mayor of Orby": "stated with a qualifier", "Heron Medal": "unstated: denied or only intended"}


def test_a_plain_fact_is_a_relation_with_no_qualifiers(ada):
    line = ada.built.lines("train")[0]
    assert line["relations"] == [{"head": [0, 2], "tail": [4, 6], "label": "award received", "qualifiers": []}]
    assert [entity["span"] for entity in line["entities"]] == [[0, 2], [4, 6]]
    assert sum(len(sentence.facts) for sentence in read_sentences(ada.out / "dataset/train.json")) == 4
    assert ada.built.report["splits"]["train"]["facts"] == 4
    source = json.loads(ada.built.exported["provenance-train.jsonl"].splitlines()[0])
    assert [(fact["qualifier_id"], fact["value"], fact["value_span"]) for fact in source["facts"]] == [(None,) * 3]
    assert "2 plain facts" in ada.built.exported["README.md"].decode()
    assert "2 of the facts have no qualifier" in (ada.out / "report.html").read_text()
    assert "None" not in (ada.out / "report.html").read_text()


def test_the_option_changes_no_qualified_fact(ada, tmp_path):
    query = "SELECT fact_id, statement_id, score, term, dropped FROM aligned_facts WHERE qualifier IS NOT NULL"
    usual = ada.build(out=tmp_path / "usual")
    assert usual.facts() == QUALIFIED
    assert usual.rows(query) == ada.built.rows(query)


@pytest.mark.parametrize("choice", [{"qualifiers": "point in time"}, {"min_count": 2}])
def test_a_triplet_outlives_a_qualifier_that_is_unwanted_or_rare(world, choice):
    office, prize = world.item("Mayor of Orby"), world.item("Orby Prize")
    text = "'''Ada Vey''' became [[Mayor of Orby]] in 1950. Ada Vey served as Mayor of Orby."
    person = world.item("Ada Vey", text, gender=FEMALE)
    world.state(person, OFFICE, office, {START: "1950"})
    world.state(person, AWARD, prize, {WHEN: "1949"})
    built = world.build(plain_facts=True, verify="none", **choice)
    assert built.column("SELECT qualifier FROM facts") == [None, None]


def test_caps_and_negatives_take_plain_facts(copy):
    built = export(copy, max_per_label=2, negatives=1)
    assert built.facts("facts") == QUALIFIED | PLAIN


def test_a_graph_without_any_qualifier_needs_the_option(tmp_path):
    (tmp_path / "ada.txt").write_text("Ada Vey works for Acme. Acme has a revenue of $5 million.")
    (tmp_path / "graph.csv").write_text(
        "statement,head,relation,tail\ns1,Ada Vey,employer,Acme\ns2,Acme,revenue,5000000\n"
    )
    given = {"documents": tmp_path / "ada.txt", "graph": tmp_path / "graph.csv", "out": tmp_path / "out"}
    with pytest.raises(BuildError, match="--plain-facts"):
        build(**given)
    built = build(**given, plain_facts=True, min_count=1, verify="none")
    assert built.rows("SELECT statement_id, tail_text FROM facts ORDER BY 1") == [("s1", "Acme"), ("s2", "5 million")]


class Echo:
    def verify(self, facts):
        return [(0.0, f"{len(fact.parts)} parts") if fact.value else (1.0, "") for fact in facts]


def test_a_users_verifier_is_shown_plain_facts(copy):
    built = Built(export(copy, verify=Echo()).out)
    assert set(built.rows("SELECT qualifier IS NULL, dropped FROM aligned_facts")) == {
        (True, None),
        (False, "unstated: 3 parts"),
    }
