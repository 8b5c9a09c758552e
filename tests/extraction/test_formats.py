import csv

import pyarrow.parquet as pq
import pytest
import rdflib
from pyoxigraph import RdfFormat, Store

from hyperred.extraction.formats.rdf import PREFIXES

HOSTILE = 'a "b" \\ <c> */ Q1|P31|Q5||-Q2 /* =1+1; '
DOCUMENTS = [
    {
        "id": f"x\n{HOSTILE}y",
        "text": f"Ada Vey was Governor of Veyland from March 1970 to 1974 and from 1980 to 1984 ({HOSTILE}).",
        "url": 'https://x.test/a"b|c',
    },
    {"id": "town", "text": "Orby had a population of 3,400 in the 1960s.\nOrby had a population of 3,400 in 1960."},
    {"id": "stranger", "text": "Dana Whitlock won the Heron Medal together with Tom Orr."},
]
FACTS = [
    *(f"Ada Vey | office | Governor of Veyland | {each}" for each in ("start | 1970", "end | 1974", "start | 1980")),
    *(f"Orby | population | 3,400 | when | {date}" for date in ("1960s", "1960")),
    "Dana Whitlock | award | Heron Medal | with | Tom Orr",
]


@pytest.fixture
def written(extract, tmp_path):
    return lambda out, **settings: extract(
        DOCUMENTS, *FACTS, out=out, verify="none", work=tmp_path / "work", **settings
    )


def test_parquet_has_the_rows_of_json_lines_and_the_model_runs_once(written, model):
    lines, rows = written("out.jsonl"), pq.read_table(written("out.bin", format="Parquet")).to_pylist()
    assert len(lines) == 5 and sorted(rows, key=repr) == sorted(lines, key=repr)
    assert model.calls == 1


def test_sparql_finds_each_terms_qualifiers(written, graph):
    store = Store()
    store.load(path=written("out.ttl"), format=RdfFormat.TURTLE)

    def rows(query):
        return [[term and term.value for term in row] for row in store.query(query, prefixes=PREFIXES)]

    terms = f"""SELECT ?start (datatype(?start) AS ?type) ?end ?document WHERE {{
        wd:{graph.ids["Ada Vey"]} wdt:P39 ?office ~ ?term {{| pq:P580 ?start ; hr:document ?document |}} .
        OPTIONAL {{ ?term pq:P582 ?end }} }} ORDER BY str(?start)"""
    xsd, document = PREFIXES["xsd"], DOCUMENTS[0]["id"]
    assert rows(terms) == [["1970-03", f"{xsd}gYearMonth", "1974", document], ["1980", f"{xsd}gYear", None, document]]
    shared = (
        "SELECT ?name ?other WHERE { ?who wdt:P166 ?prize {| pq:P1706 [ rdfs:label ?other ] |} ; rdfs:label ?name }"
    )
    assert rows(shared) == [["Dana Whitlock", "Tom Orr"]]
    assert rows("SELECT ?count WHERE { ?town wdt:P1082 ?count FILTER (?count > 3000) }") == [["3400"]]


def test_rdflib_reads_each_term_from_a_statement_node(written, graph):
    loaded = rdflib.Graph().parse(written("out.ttl", format="rdf11"))
    terms = f"""SELECT ?start ?end ?document WHERE {{
        wd:{graph.ids["Ada Vey"]} wdt:P39 ?office ; p:P39 ?term .
        ?term ps:P39 ?office ; pq:P580 ?start ; hr:document ?document . OPTIONAL {{ ?term pq:P582 ?end }} }}"""
    found = {tuple(term and str(term) for term in row) for row in loaded.query(terms, initNs=PREFIXES)}
    assert found == {("1970-03", "1974", DOCUMENTS[0]["id"]), ("1980", None, DOCUMENTS[0]["id"])}


def test_rdflib_reads_statement_nodes_without_wikidatas_ids(written):
    loaded = rdflib.Graph().parse(written("out.ttl", format="rdf11", build=None))
    shared = """SELECT ?prize ?other WHERE { ?who claim:award%20received
        [ value:award%20received [ rdfs:label ?prize ] ; property:together%20with [ rdfs:label ?other ] ] }"""
    assert [tuple(map(str, row)) for row in loaded.query(shared, initNs=PREFIXES)] == [("Heron Medal", "Tom Orr")]


def test_neo4j_gets_each_node_once_and_qualifiers_as_properties(written, graph):
    out = written("out.csv")
    relationships, nodes = (
        list(csv.DictReader(path.read_text().splitlines())) for path in (out, out.with_name("out.nodes.csv"))
    )
    keys = [node["key:ID"] for node in nodes]
    assert sorted(keys) == sorted({each[end] for each in relationships for end in (":START_ID", ":END_ID")})
    offices = [each for each in relationships if each[":TYPE"] == "POSITION_HELD"]
    assert [(each["start_time"], each["end_time"]) for each in offices] == [("1970-03", "1974"), ("1980", "")]
    assert HOSTILE in offices[0]["sentence"]
    (award,) = (each for each in relationships if each[":TYPE"] == "AWARD_RECEIVED")
    assert (award["together_with"], award["together_with_id"]) == ("Tom Orr", graph.ids["Tom Orr"])


def test_an_unlinked_name_is_one_node_and_a_surname_or_description_is_its_documents(extract):
    texts = [
        "Dana Whitlock won the Lark Prize in 1990.",
        "In 1990 DANA WHITLOCK won the Lark Prize.",
        *["Ines Marr and Kwame Marr met. Marr won the Lark Prize in 1990."] * 2,
        *["In 1990 the company won the Lark Prize."] * 2,
        *["In 1990 Initech won the Lark Prize."] * 2,
    ]
    heads = ("Dana Whitlock", "DANA WHITLOCK", "Marr", "the company", "Initech")
    out = extract(
        texts, *(f"{head} | award | Lark Prize | when | 1990" for head in heads), out="out.csv", verify="none"
    )
    rows = sorted(csv.DictReader(out.read_text().splitlines()), key=lambda row: row["document"])
    starts = [row[":START_ID"] for row in rows]
    assert [starts.index(start) for start in starts] == [0, 0, 2, 3, 4, 5, 6, 6]
    assert len({row[":END_ID"] for row in rows}) == 1


def test_a_currency_has_its_code_in_rdf_and_for_neo4j(extract, tmp_path):
    given = ["Ada Vey won the Heron Medal and $5,000."], "Ada Vey | award | Heron Medal | money | 5,000"
    turtle, table = (extract(*given, out=out, verify="none", work=tmp_path / "work") for out in ("out.ttl", "out.csv"))
    assert 'hr:currency "USD"' in turtle.read_text()
    assert next(csv.DictReader(table.read_text().splitlines()))["prize_money"] == "5000 USD"


def test_quickstatements_keeps_terms_apart_and_text_within_its_comment(written, extract, graph):
    commands, comments = zip(*(line.split(" /* ") for line in written("out.qs").read_text().splitlines()), strict=True)
    office = f"{graph.ids['Ada Vey']}\t!P39\t{graph.ids['Governor of Veyland']}\tP580"
    town, source = f"{graph.ids['Orby']}\tP1082\t3400\tP585\t+1960-00-00T00:00:00Z", 'S854\t"https://x.test/a%22b%7Cc"'
    assert set(commands) == {
        f"{office}\t+1970-03-00T00:00:00Z/10\tP582\t+1974-00-00T00:00:00Z/9\t{source}",
        f"{office}\t+1980-00-00T00:00:00Z/9\t{source}",
        f"{town}/9",
    }
    assert all(each.count("*/") == 1 and not {"|", "\t"} & set(each) for each in comments)
    assert extract.summary.statements == 3
    assert extract.summary.dropped["not for QuickStatements: a part has no id"] == 1
