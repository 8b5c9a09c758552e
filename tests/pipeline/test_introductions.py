"""Invented introductions of the common kinds of article, built once and checked one by one.

A case has wikitext, and any of `has` and `lacks` (of its text), `sentences` (how many) and `statements`. A statement is
"keep" or "no", then a relation, a tail, a qualifier and a value. A value is "t:1990-05-03" (with "/7" for a precision,
"J" for Julian), "q:12" or "q:12:Q828224" with a unit, "s:text", or an item's title ("~Name" if it has no article).
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.world import FEMALE, HUMAN, MALE, World, export, snak, term

CASES = json.loads(Path(__file__).with_name("introductions.json").read_text(encoding="utf-8"))
PROPERTY_NAMES = json.loads(Path(__file__).with_name("introductions_properties.json").read_text(encoding="utf-8"))
ALIASES = {"United States of America": ["United States", "US", "U.S.", "USA"], "New York Stock Exchange": ["NYSE"]}
REDIRECTS = {"Orby FC": "Orby Town F.C."}
JULIAN = "Q1985786"
STATEMENTS = "SELECT title, statement_id FROM aligned_facts"


class Introductions(World):
    def __init__(self, folder):
        super().__init__(folder)
        self.ids = {}  # of items, by title
        self.statement_ids = {}  # by the case's title

    def titled(self, title):
        if title not in self.ids:
            name = re.sub(r" \([^)]*\)$|, (Ohio|Fars|\w+ Voivodeship)$", "", title.lstrip("~"))
            self.ids[title] = self.item(name, aliases=ALIASES.get(title, ()), has_article=False)
            if not title.startswith("~"):
                self.entities[self.ids[title]]["sitelinks"] = {"enwiki": {"site": "enwiki", "title": title}}
        return self.ids[title]

    def written_snak(self, property_id, written):
        if time := re.fullmatch(r"t:(-?)([\d-]+)(?:/(\d+))?(J?)", written):
            made = snak(property_id, time[2])
            value = made["datavalue"]["value"]
            value["time"] = (time[1] or "+") + value["time"][1:]
            value["precision"] = int(time[3] or value["precision"])
            value["calendarmodel"] = JULIAN if time[4] else value["calendarmodel"]
            return made
        if amount := re.fullmatch(r"q:([\d.]+)(?::(Q\d+))?", written):
            made = snak(property_id, float(amount[1]))
            made["datavalue"]["value"]["unit"] = amount[2] or "1"
            return made
        return snak(property_id, written[2:] if written.startswith("s:") else self.titled(written))

    def add(self, case):
        subject = self.titled(case["title"])
        self.page(case["title"], case["wikitext"])
        if gender := {"m": MALE, "f": FEMALE}.get(case.get("person")):
            self.state(subject, "P31", HUMAN)
            self.state(subject, "P21", gender)
        for target in re.findall(r"\[\[([^|\]#:]+)", case["wikitext"]):
            self.titled(REDIRECTS.get(target, target[0].upper() + target[1:]))
        for number, (_, relation, tail, qualifier, value) in enumerate(case["statements"]):
            self.state(subject, relation, None, rank=case.get("ranks", {}).get(str(number), "normal"))
            statement = self.entities[subject]["claims"][relation][-1]
            statement["mainsnak"] = self.written_snak(relation, tail)
            statement["qualifiers"] = {qualifier: [self.written_snak(qualifier, value)]}
            self.statement_ids.setdefault(case["title"], []).append(statement["id"])


@pytest.fixture(scope="module")
def introductions(tmp_path_factory):
    world = Introductions(tmp_path_factory.mktemp("introductions"))
    for case in CASES:
        world.add(case)
    for title, target in REDIRECTS.items():
        world.page(title, f"#REDIRECT [[{target}]]", redirect=target)
    for property_id, (name, *aliases) in PROPERTY_NAMES.items():
        labels = {"labels": {"en": term(name)}, "aliases": {"en": list(map(term, aliases))}}
        world.entities[property_id] = {"type": "property", "id": property_id, **labels}
    return world, world.build()


def wrong_statements(case, world, found):
    """Return the statements of a case that are to be kept and were not found, or the other way round."""
    statements = zip(case["statements"], world.statement_ids.get(case["title"], ()), strict=True)
    return [statement for statement, key in statements if ((case["title"], key) in found) != (statement[0] == "keep")]


@pytest.fixture(scope="module")
def tables(introductions):
    _, built = introductions
    return {
        "texts": dict(built.rows("SELECT title, text FROM articles")),
        "sentences": dict(built.rows("SELECT title, count(*) FROM sentences GROUP BY title")),
        "aligned": set(built.rows(f"{STATEMENTS} WHERE coalesce(dropped, '') NOT LIKE 'sentence lost%'")),
    }


@pytest.mark.parametrize("case", CASES, ids=[case["title"] for case in CASES])
def test_an_introduction_gives_its_text_and_sentences_and_its_facts_align(introductions, tables, case):
    text = tables["texts"][case["title"]]
    assert [part for part in case.get("has", ()) if part not in text] == []
    assert [part for part in case.get("lacks", ()) if part in text] == []
    if "sentences" in case:
        assert tables["sentences"][case["title"]] == case["sentences"]
    assert "keep" not in [statement[0] for statement in wrong_statements(case, introductions[0], tables["aligned"])]


@pytest.mark.slow
def test_the_default_verifier_keeps_the_stated_facts_and_no_others_of_most(introductions, tmp_path):
    world, built = introductions
    verified = export(shutil.copytree(built.out, tmp_path / "build"), verify="learned")
    kept = set(
        verified.rows(f"{STATEMENTS} WHERE NOT regexp_matches(coalesce(dropped, ''), '^(unstated|sentence lost)')")
    )
    failures = {case["title"]: wrong for case in CASES if (wrong := wrong_statements(case, world, kept))}
    assert len(failures) <= 7, failures
