"""Builds of the reference data, and their aligned facts."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import hyperred
from hyperred_build.engine.query import open_build
from hyperred_build.settings.groups import Selection
from hyperred_build.verifier.facts import AlignedFact, Label, read_facts

NAMES = ("broad", "replay", "corpus")
THRESHOLD: float = Selection.model_fields["threshold"].default


class Aligned(NamedTuple):
    fact: AlignedFact
    title: str
    sentence: str  # its words
    statement_id: str

    @property
    def key(self) -> tuple[str, ...]:
        """How the reference labels name a fact."""
        fact = self.fact
        relation, qualifier = fact.relation.property_id, fact.qualifier.property_id
        return self.title, fact.head.value, relation, fact.tail.value, qualifier, fact.value.value


class Built(NamedTuple):
    facts: list[Aligned]
    properties: dict[str, Label]


def build(dumps: Path, out: Path) -> Path:
    hyperred.build(wikipedia=dumps, wikidata=dumps, out=out, verify="quick", workers=1)
    return out


def read_build(out: Path) -> Built:
    with open_build(out) as database:
        database.execute("CREATE TEMP VIEW alignments AS FROM aligned_facts")
        rows = database.execute("SELECT fact_id, title, sentence, statement_id FROM aligned_facts").fetchall()
        places = {fact_id: (title, words_of(sentence), statement) for fact_id, title, sentence, statement in rows}
        named = database.execute("SELECT property_id, [name] || aliases FROM properties").fetchall()
        facts = [fact for facts in read_facts(database) for fact in facts]
    aligned = [Aligned(fact, *places[fact.fact_id]) for fact in facts]
    return Built(aligned, {key: Label(key, tuple(names), key) for key, names in named})


def words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold()))
