"""A build to link to, and a model that finds what a test tells it to. tests/cubere runs a trained one."""

import json
import shutil
from collections import Counter

import pytest

import hyperred
from cubere.data import Fact
from cubere.text import TOKEN
from hyperred.extraction import predicting, run
from tests.world import AWARD, END, FEMALE, MALE, OFFICE, START, WHEN, World, term

POPULATION, PRIZE_MONEY, TOGETHER_WITH = "P1082", "P2121", "P1706"
_LABELS = {
    "office": "position held",
    "award": "award received",
    "population": "population",
    "start": "start time",
    "end": "end time",
    "when": "point in time",
    "with": "together with",
    "money": "prize money",
}


class Scripted:
    """Takes facts such as "She | office | Mayor | start | 1950", and finds each wherever its words are."""

    relations, qualifiers = [*_LABELS.values()][:3], [*_LABELS.values()][3:]

    def __init__(self):
        self.facts, self.dropped, self.calls = [], Counter(), 0

    def extract(self, sentences, threshold=None):
        self.calls += 1
        return [dict.fromkeys(self._within(tokens), 0.9) for tokens in sentences]

    def _within(self, tokens):
        for fact in self.facts:
            head, relation, tail, *qualified = fact.split(" | ")
            spans = [_span(TOKEN.findall(words), tokens) for words in (head, tail, *qualified[1:])]
            if all(spans):
                yield Fact(spans[0], _LABELS[relation], spans[1], *map(_LABELS.get, qualified[:1]), *spans[2:])


def _span(words, tokens):
    return next(((at, at + len(words)) for at in range(len(tokens)) if tokens[at : at + len(words)] == words), None)


@pytest.fixture(scope="session")
def graph(tmp_path_factory):
    """A world that has been built, with `ids` by name."""
    world = World(tmp_path_factory.mktemp("graph"))
    ids = world.ids = {name: world.item(name) for name in ("Mayor of Orby", "Governor of Veyland", "Heron Medal")}
    ids["Orby"] = world.item("Orby")
    ids["Ada Vey"] = ada = world.item(
        "Ada Vey",
        "'''Ada Vey''' was [[Mayor of Orby]] from 1950 to 1954. She won the [[Heron Medal]] in 1960.",
        gender=FEMALE,
    )
    world.state(ada, OFFICE, ids["Mayor of Orby"], {START: "1950-03-01", END: "1954"})
    world.state(ada, AWARD, ids["Heron Medal"])
    ids["Best Actor"] = world.item("Heron Award for Best Actor", aliases=["Best Actor"])
    world.state(ada, AWARD, ids["Best Actor"], {WHEN: "1940"})
    world.state(ids["Orby"], POPULATION, 1200, {WHEN: "1950"})
    world.state(ids["Orby"], POPULATION, 3400)
    ids["Tom Orr"] = world.item("Tom Orr", gender=MALE)
    world.state(ids["Tom Orr"], OFFICE, ids["Governor of Veyland"], {START: "1970"})
    ids["Unread Person"] = world.item("Unread Person")  # as a live build leaves one of whom it fetched only the names
    ids["Lars Eide"] = world.item("Lars Eide", gender=MALE, has_article=False)
    world.state(ada, "P26", ids["Lars Eide"])
    ids["Eva Lind"] = eva = world.item("Eva Lind", gender=FEMALE)
    world.state(eva, OFFICE, ids["Mayor of Orby"], {START: "1930"})
    world.state(eva, OFFICE, ids["Mayor of Orby"], {START: "1940", END: "1944"})
    world.state(eva, OFFICE, ids["Governor of Veyland"])
    world.state(eva, AWARD, ids["Heron Medal"], {TOGETHER_WITH: ids["Tom Orr"], PRIZE_MONEY: 5000})
    (money,) = world.entities[eva]["claims"][AWARD][0]["qualifiers"][PRIZE_MONEY]
    money["datavalue"]["value"]["unit"] = "http://www.wikidata.org/entity/Q1104069"
    ids["Nils Berg"] = nils = world.item("Nils Berg", gender=MALE)
    world.state(nils, OFFICE, ids["Mayor of Orby"])
    world.state(nils, OFFICE, ids["Mayor of Orby"], {START: "1900"}, rank="deprecated")
    world.state(nils, OFFICE, ids["Governor of Veyland"], {START: "1970", END: None})
    ids["Karsk"] = world.item("Karsk")
    world.state(ids["Karsk"], POPULATION, 5212, {WHEN: "1950"})
    world.state(ids["Karsk"], POPULATION, 7719)
    for property_id, name in ((POPULATION, "population"), (PRIZE_MONEY, "prize money")):
        world.entities[property_id] = {"id": property_id, "labels": {"en": term(name)}}
    world.build()
    return world


@pytest.fixture
def build_without(graph, tmp_path):
    """Copy the build as a release would have left it that did not write this table."""

    def copy(table):
        old = shutil.copytree(graph.out, tmp_path / "old")
        for path in old.glob("manifest/wikidata/*.json"):
            record = json.loads(path.read_text())
            del record["files"][table]
            path.write_text(json.dumps(record))
        return old

    return copy


@pytest.fixture
def model(monkeypatch, tmp_path):
    scripted = Scripted()
    scripted.folder = tmp_path / "model"
    (scripted.folder / "encoder").mkdir(parents=True)
    for name in ("cubere.json", "model.safetensors"):
        (scripted.folder / name).write_text("{}")
    monkeypatch.setattr(predicting.Predict, "load", lambda self: scripted)
    monkeypatch.setattr(run, "require_training_extra", lambda: None)
    return scripted


@pytest.fixture
def extract(model, graph, tmp_path):
    """Extract these facts from documents, each a text or a record. Return the statements, or else the file."""

    def extract(documents, *facts, out="out.jsonl", **settings):
        model.facts = facts
        records = [each if isinstance(each, dict) else {"text": each} for each in documents]
        source = tmp_path / "in.jsonl"
        source.write_text("".join(json.dumps({"id": str(n)} | each) + "\n" for n, each in enumerate(records)))
        given = {"input": source if records else None, "build": graph.out, "workers": 1, "progress": False} | settings
        extract.summary = hyperred.extract(model.folder, out=tmp_path / out, **given)
        if not out.endswith(".jsonl"):
            return tmp_path / out
        lines = (tmp_path / out).read_bytes().splitlines()
        return sorted(map(json.loads, lines), key=lambda statement: statement["document"].zfill(3))

    return extract
