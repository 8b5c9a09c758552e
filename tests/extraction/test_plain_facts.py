import csv
import json

import pytest

import hyperred

TEXT = "Tom Orr won the Heron Medal. Ada Vey was Mayor of Orby from 1950 to 1954. Ada Vey did not win the Heron Medal."
FACTS = (
    "Tom Orr | award | Heron Medal",
    "Ada Vey | office | Mayor of Orby",
    "Ada Vey | office | Mayor of Orby | start | 1950",
    "Ada Vey | office | Mayor of Orby | end | was",
    "Ada Vey | award | Heron Medal",
)


def test_a_plain_fact_is_a_bare_statement_and_the_others_are_written_with_their_reasons(extract, tmp_path):
    found = extract([TEXT], *FACTS, dropped=tmp_path / "dropped.jsonl", threshold=0.5)
    assert [(statement["head"]["name"], len(statement["qualifiers"]), statement["known"]) for statement in found] == [
        ("Tom Orr", 0, "no"),
        ("Ada Vey", 1, "yes"),
    ]
    dropped = [json.loads(line) for line in (tmp_path / "dropped.jsonl").read_text().splitlines()]
    assert [(fact["tail"], fact["value"], fact["reason"], fact["score"] is None) for fact in dropped] == [
        ("Mayor of Orby", "was", "words that are no date", True),
        ("Mayor of Orby", None, "stated with a qualifier", False),
        ("Heron Medal", None, "unstated: denied or only intended", False),
    ]
    assert dropped[-1]["sentence"] == "Ada Vey did not win the Heron Medal."
    assert sum(extract.summary.dropped.values()) == len(dropped)


def test_quickstatements_adds_a_bare_statement_only_if_the_graph_lacks_the_triplet(extract, graph, tmp_path):
    texts = ["Tom Orr won the Heron Medal.", "Ada Vey served as Mayor of Orby."]
    out = extract(texts, *FACTS[:2], out="out.qs", dropped=tmp_path / "dropped.csv", threshold=0.1)
    (line,) = out.read_text().splitlines()
    assert line.startswith(f"{graph.ids['Tom Orr']}\t!P166\t{graph.ids['Heron Medal']} /*")
    (row,) = csv.DictReader((tmp_path / "dropped.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["head"], row["reason"]) == ("Ada Vey", "not for QuickStatements: the graph has it")


@pytest.mark.parametrize("out", ["out.ttl", "out.csv"])
def test_new_leaves_out_what_the_graph_has_and_says_so(extract, tmp_path, out):
    extract([TEXT], FACTS[0], FACTS[2], out=out, new=True, dropped=tmp_path / "dropped.jsonl", verify="none")
    assert "Tom Orr won the Heron Medal." in "".join(file.read_text() for file in extract.summary.files)
    fact = json.loads((tmp_path / "dropped.jsonl").read_text())
    assert (fact["qualifier"], fact["value"], fact["reason"]) == ("start time", "1950", "not known to be new")


class NeedsAValue:
    def verify(self, facts):
        return [(float(fact.value.mention.kind == "time"), "") for fact in facts]


def test_a_users_verifier_is_not_shown_a_plain_fact_unasked(extract):
    assert len(extract([TEXT], FACTS[0], FACTS[2], verify=NeedsAValue())) == 1
    assert [reason for reason in extract.summary.dropped if "--plain-facts" in reason]


@pytest.mark.parametrize("name", ["out.jsonl", "in.jsonl"])
def test_the_dropped_facts_replace_neither_the_statements_nor_an_input(extract, tmp_path, name):
    with pytest.raises(hyperred.Error, match="dropped"):
        extract([TEXT], dropped=tmp_path / name)
