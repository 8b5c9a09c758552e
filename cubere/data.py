"""HyperRED's JSON Lines format: one sentence a line, with its facts. Needs no torch."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from cubere.text import Span

SPLITS = ("train", "dev", "test")


class Fact(NamedTuple):
    """A relation between two token spans, with one qualifier."""

    head: Span
    relation: str
    tail: Span
    qualifier: str
    value: Span


@dataclass(frozen=True)
class Sentence:
    """A tokenised sentence and the facts that it states."""

    tokens: tuple[str, ...]
    facts: tuple[Fact, ...] = ()

    def to_line(self) -> str:
        """Return the sentence as a line of a split's file, with the facts of one triplet grouped under it."""
        qualifiers: defaultdict[tuple[Span, Span, str], list[dict[str, Any]]] = defaultdict(list)
        for fact in sorted(set(self.facts)):
            qualifiers[fact.head, fact.tail, fact.relation].append({"span": fact.value, "label": fact.qualifier})
        entities = sorted({span for fact in self.facts for span in (fact.head, fact.tail, fact.value)})
        record = {
            "tokens": self.tokens,
            "entities": [{"span": span, "label": "Entity"} for span in entities],
            "relations": [
                {"head": head, "tail": tail, "label": label, "qualifiers": group}
                for (head, tail, label), group in qualifiers.items()
            ],
        }
        return json.dumps(record) + "\n"
