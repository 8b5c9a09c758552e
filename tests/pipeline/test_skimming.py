import gzip
import json
from collections import Counter

import pytest

from hyperred_build.records.rows import Item, Statement
from hyperred_build.wikimedia.wikidata.entities import decode_entity, entity_rows
from hyperred_build.wikimedia.wikidata.skimming import skimmed
from tests.world import OFFICE, START, snak, term

PAPER = "Q13442814"
OF_PAPERS = "statement: of a scholarly paper without an article"
QUALIFIED = {OFFICE: [{"mainsnak": snak(OFFICE, "Q2"), "qualifiers": {START: [snak(START, "1950")]}}]}
IN_THE_DUMP = ("id", "labels", "descriptions", "aliases", "claims", "sitelinks")


def line(claims, wiki="dewiki", order=IN_THE_DUMP, name="Orby"):
    entity = {
        "id": "Q7",
        "labels": {"en": term(name)},
        "descriptions": {"en": term("a town")},
        "aliases": {"mul": [term("Orb")]},
        "claims": claims,
        "sitelinks": {wiki: {"title": "Orby"}},
    }
    return json.dumps({key: entity[key] for key in order}).encode()


def naming(item_id, relation="P31"):
    value = {"value": {"entity-type": "item", "numeric-id": int(item_id[1:])}, "type": "wikibase-entityid"}
    return {relation: [{"mainsnak": {"datavalue": value}}]}


def rows(entity):
    return entity_rows(decode_entity(entity), Counter())


@pytest.mark.parametrize("order", [IN_THE_DUMP, (*IN_THE_DUMP[:4], "sitelinks", "claims")])
def test_an_item_without_an_article_or_a_qualifier_is_cut_down_to_its_names(order):
    names = skimmed(line(naming("Q5"), order=order, name='"claims": "enwiki":'), Counter())
    assert b"P31" not in names
    assert rows(names) == [Item("Q7", None, '"claims": "enwiki":', ["Orb"], None, None)]
    with_article = line(naming("Q5"), "enwiki", order)
    assert skimmed(with_article, Counter()) == with_article


def test_only_a_paper_without_an_article_loses_its_qualified_statements_and_they_are_counted():
    dropped = Counter()
    for kept in (
        line(QUALIFIED | naming("Q5")),
        line(QUALIFIED | naming(PAPER + "0")),
        line(QUALIFIED | naming(PAPER, "P921")),
        line(QUALIFIED | naming(PAPER), "enwiki"),
    ):
        assert any(isinstance(row, Statement) for row in rows(skimmed(kept, dropped)))
    assert not dropped
    assert rows(skimmed(line(QUALIFIED | naming(PAPER)), dropped)) == [Item("Q7", None, "Orby", ["Orb"], None, None)]
    assert dropped == {OF_PAPERS: 1}


def test_what_is_not_laid_out_as_in_the_dump_is_left_to_the_decoder():
    whole = line(naming("Q5"))
    others = [line({}, order=[*(key for key in IN_THE_DUMP if key != last), last]) for last in IN_THE_DUMP[:4]]
    for odd in (*others, whole + b"," + whole, whole[:-8], whole[: whole.index(b"}}]") + 2]):
        assert skimmed(odd, Counter()) == odd


def test_real_entities_give_the_same_rows_but_for_papers(shared_data):
    cut = 0
    with gzip.open(shared_data / "corpus/wikidata-real.json.gz") as dump:
        for entity in filter(None, (each.strip(b"[],\n") for each in dump)):
            names = skimmed(entity, dropped := Counter())
            cut += names != entity
            assert rows(names) == (rows(entity)[:1] if dropped[OF_PAPERS] else rows(entity))
    assert cut > 600
