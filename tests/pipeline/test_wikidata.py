import bz2
import gzip
import json
from collections import Counter
from decimal import Decimal

import pytest
from qwikidata.entity import WikidataItem

from hyperred_build.engine.manifest import Counts
from hyperred_build.records.rows import Edge, Item, LiteralEdge, Property, Statement
from hyperred_build.wikimedia.dumps.cuts import segments
from hyperred_build.wikimedia.dumps.files import WIKIDATA
from hyperred_build.wikimedia.wikidata.entities import decode_entity, entity_rows, read_entities
from tests.world import END, OFFICE, START, snak, term


def rows(entity, kind):
    return [row for row in entity_rows(decode_entity(json.dumps(entity)), Counter()) if isinstance(row, kind)]


def with_qualifiers(*snaks, tail="Q2", **fields):
    statement = {"id": "Q1$1", "mainsnak": snak(OFFICE, tail), "qualifiers": {s["property"]: [s] for s in snaks}}
    return {"id": "Q1", "claims": {OFFICE: [statement | fields]}}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("layout", ["[\n{},\n{}\n]\n", "{}\n{}", "\ufeff[\r\n{},\r\n\r\n{}]", "[{},\n{}]"])
def test_every_layout_gives_the_same_entities(tmp_path, compress, layout):
    path = tmp_path / "dump"
    path.write_bytes(compress(layout.format('{"id": "Q1"}', '{"id": "P2"}').encode()))
    counts = Counts()
    assert [entity.id for entity in read_entities(*segments(path, WIKIDATA), counts)] == ["Q1", "P2"]
    assert not counts.dropped


def test_a_malformed_entity_is_counted_and_costs_no_other(tmp_path):
    path = tmp_path / "dump"
    path.write_bytes(b'{"id": "Q1"}\n{"id": "Q2", "labels": 7}\n{"id": "Q3\xff"\n{"id": "Q4"}\n')
    counts = Counts()
    assert [entity.id for entity in read_entities(*segments(path, WIKIDATA), counts)] == ["Q1", "Q4"]
    assert counts.dropped == {"malformed entity": 2}


def test_a_snak_needs_no_datatype():
    odd = {"snaktype": "value", "property": "P99999", "datavalue": {"type": "string", "value": "x"}}
    assert [claim.value for claim in rows(with_qualifiers(snak(START, "1950"), odd), Statement)] == ["1950", "x"]


def test_unknown_values_and_deprecated_statements_are_skipped():
    assert [row.qualifier_id for row in rows(with_qualifiers(snak(START, "1950"), snak(END, None)), Statement)] == [
        START
    ]
    assert rows(with_qualifiers(snak(START, "1950"), rank="deprecated"), Statement) == []
    assert rows(with_qualifiers(snak(START, "1950"), tail=None), Statement) == []


@pytest.mark.parametrize(
    ("time", "precision", "value"),
    [
        ("+1967-00-00", 9, "1967"),
        ("+1967-01-01", 9, "1967"),
        ("+1967-05-01", 10, "1967-05"),
        ("+1967-02-30", 11, "1967-02-30"),
        ("+00000001967-05-03", 11, "1967-05-03"),
        ("+1967-00-00", 8, "196X"),
        ("+2000-00-00", 7, "19XX"),
        ("-0044-03-15", 11, "-0044-03-15"),
    ],
)
def test_a_time_keeps_its_precision_and_calendar(time, precision, value):
    qualifier = snak(START, "1900")
    qualifier["datavalue"]["value"] |= {"time": f"{time}T00:00:00Z", "precision": precision}
    (claim,) = rows(with_qualifiers(qualifier), Statement)
    assert (claim.value, claim.value_precision, claim.value_calendar) == (value, precision, "Q1985727")


def test_a_quantity_can_be_the_tail_and_keeps_its_unit():
    entity = with_qualifiers(snak(START, "1950"), tail=1200)
    entity["claims"][OFFICE][0]["mainsnak"]["datavalue"]["value"] = {"amount": "+1200.50", "unit": "http://x/Q11573"}
    (claim,) = rows(entity, Statement)
    assert (claim.tail_kind, claim.tail_id, claim.tail_unit) == ("quantity", "1200.5", "Q11573")


def test_empty_maps_may_be_lists():
    entity = {"id": "Q7", "type": "item", "labels": [], "claims": [], "sitelinks": []}
    assert rows(entity, object) == [Item("Q7", None, None, [], None, None)]


def test_the_default_label_stands_in_for_english():
    assert rows({"id": "Q7", "labels": {"mul": term("Ada Vey"), "de": term("Adda")}}, Item)[0].name == "Ada Vey"


def test_properties_keep_their_names_and_description():
    entity = {
        "id": "P1",
        "labels": {"en": term("a")},
        "aliases": {"en": [term("b")]},
        "descriptions": {"en": term("c")},
    }
    assert rows(entity, Property) == [Property("P1", "a", ["b"], "c")]


def test_only_items_with_an_article_keep_plain_statements_and_life_dates():
    claims = {"P31": [{"mainsnak": snak("P31", "Q5")}], "P569": [{"mainsnak": snak("P569", "1901-05-03")}]}
    with_article = {"id": "Q7", "claims": claims, "sitelinks": {"enwiki": {"title": "Ada Vey"}}}
    assert rows(with_article, object) == [
        Item("Q7", "Ada Vey", None, [], "1901-05-03", None),
        Edge("Q7", "P31", "Q5"),
        LiteralEdge("Q7", "P569", "time", "1901-05-03", None),
    ]
    assert rows({"id": "Q7", "claims": claims}, Edge | LiteralEdge) == []


def comparable(datavalue):
    """Reduce one of qwikidata's values to a kind and what we should have read, or None for a kind that we skip."""
    value = datavalue and datavalue.value
    match type(datavalue).__name__:
        case "WikibaseEntityId" if value["entity-type"] == "item":
            return "item", f"Q{value['numeric-id']}"
        case "Quantity":
            return "quantity", Decimal(value["amount"])
        case "Time" if value["precision"] >= 7 and abs(datavalue.get_parsed_datetime_dict()["year"]) < 10_000:
            date = datavalue.get_parsed_datetime_dict()
            known = [date["year"], date["month"], date["day"]][: max(0, value["precision"] - 8)]
            return "time", tuple(part for part in known if part)
        case "String":
            return "string", value


def ours(kind, text):
    if kind == "time":
        year, *rest = text.lstrip("-").split("-")
        return kind, () if "X" in text else (int(year) * (-1 if text[0] == "-" else 1), *map(int, rest))
    return kind, Decimal(text) if kind == "quantity" else text


@pytest.mark.slow
def test_msgspec_agrees_with_qwikidata_on_every_real_item_that_it_can_read(shared_data):
    compared = 0
    with gzip.open(shared_data / "corpus/wikidata-real.json.gz") as dump:
        entities = [json.loads(line.rstrip(b",\n")) for line in dump if len(line) > 3]
    for entity in entities:
        found = rows(entity, object)  # we read them all
        try:
            item = WikidataItem(entity)
            names = item.get_label("en") or item.get_label("mul"), item.get_aliases("en") + item.get_aliases("mul")
            title, statements = (
                item.get_enwiki_title(),
                [c for group in item.get_claim_groups().values() for c in group],
            )
        except (ValueError, KeyError, AttributeError, TypeError):
            continue
        compared += 1
        assert (found[0].title or "", found[0].name or "", found[0].aliases) == (title, *names)

        valid = [(c, tail) for c in statements if c.rank != "deprecated" and (tail := comparable(c.mainsnak.datavalue))]
        edges = [(c.property_id, tail[1]) for c, tail in valid if title and tail[0] == "item"]
        assert Counter((row.relation_id, row.tail_id) for row in found if isinstance(row, Edge)) == Counter(edges)
        literal = [(c.property_id, tail) for c, tail in valid if title and tail[0] in ("time", "quantity")]
        read = [(row.relation_id, ours(row.tail_kind, row.tail_id)) for row in found if isinstance(row, LiteralEdge)]
        assert Counter(read) == Counter(literal)
        claims = Counter(
            (c.claim_id, c.property_id, tail, qualifier_id, value)
            for c, tail in valid
            for qualifier_id, qualifiers in c.qualifiers.items()
            for qualifier in qualifiers
            if tail[0] != "string" and (value := comparable(qualifier.snak.datavalue))
        )
        unordered = {c.claim_id for c in statements if not c.qualifiers_order}  # qwikidata drops their qualifiers
        assert claims == Counter(
            (r.statement_id, r.relation_id, ours(r.tail_kind, r.tail_id), r.qualifier_id, ours(r.value_kind, r.value))
            for r in found
            if isinstance(r, Statement) and r.statement_id not in unordered
        )
    assert compared > 1600
