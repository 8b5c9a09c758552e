"""The real passages of finance and medicine in the reference data, as sentences with their facts, and built."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import hyperred
from benchmarks.verifier.builds import read_build
from benchmarks.verifier.splits import Split, number_of, split_of_passage
from benchmarks.verifier.written import WHEN, Sentence, Statement, Wordings
from cubere.text import token_spans
from hyperred_build.mentions.literals import find_literals
from hyperred_build.records.documents import Document
from hyperred_build.verifier.facts import AlignedFact
from hyperred_build.verifier.reader.claims import Term

_COLUMNS = "head", "relation", "tail", "qualifier", "value"
_TREATS = Wordings(("treats", "treats", "indication", "used for"), ("treated with",), ("adverse effect", "causes"))
_RELATIONS = {
    "amounts to": (Wordings(("amounts to", "amounts to", "value", "amount", "totalled")), "cm"),
    "increased by": (Wordings(("increased by", "rose by", "increase"), (), ("decreased by", "fell by")), "cm"),
    "decreased by": (Wordings(("decreased by", "fell by", "decrease"), (), ("increased by", "rose by")), "cm"),
    "bought": (Wordings(("bought", "bought", "acquired"), ("acquired by",), ("sold", "sold", "divested")), "oo"),
    "sold": (Wordings(("sold", "sold", "divested"), ("sold by",), ("bought", "bought", "acquired")), "oo"),
    "merged with": (Wordings(("merged with",), (), ("sued", "spun off"), is_symmetric=True), "oo"),
    "works for": (Wordings(("works for", "works for", "employer", "employee of"), ("employs",)), "po"),
    "adverse effect": (
        Wordings(("adverse effect", "adverse effect", "side effect", "causes"), ("caused by",), ("treats", "prevents")),
        "cc",
    ),
}
"""The wordings of each of the data's relations, and the kinds of its head and tail."""
_QUALIFIERS = {
    "date": (WHEN, "d"),
    "job title": (Wordings(("job title", "job title", "role", "position")), "r"),
    "given for": (Wordings(("given for", "given for", "indication", "prescribed for")), "c"),
}
_ONLY_AGREED = re.compile(r"agree|\bwill\b|\bwould\b|\bplans?\b|propos|pending|intent|intend|\bto (acquire|buy|sell)\b")
"""The data counts a deal that is only agreed as done, which the reader must not learn."""


class PassageFact(NamedTuple):
    """A fact with a qualifier, which a passage states or which was planted on its words."""

    domain: str
    is_stated: bool
    aligned: list[AlignedFact]  # none, if the build did not find its three parts in one sentence


def read_passages(data: Path, domain: str, split: Split) -> Iterator[Sentence]:
    for passage in _passages(data, split):
        if passage["domain"] == domain:
            yield _sentence(passage["text"], passage["stated"])


def built_passages(data: Path, split: Split, work: Path) -> Iterator[PassageFact]:
    """Build the passages against a graph of the stated facts, and against one of the planted facts."""
    passages = _passages(data, split)
    for side in ("stated", "planted"):
        facts = [(passage, _row(fact)) for passage in passages for fact in passage[side] if fact["qualifier"]]
        folder = work / f"{split} {side}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "documents.jsonl").write_text(
            "\n".join(json.dumps({"id": passage["id"], "text": passage["text"]}) for passage in passages)
        )
        with (folder / "graph.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("statement", *_COLUMNS), *dict(row for _, row in facts).values()])
        inputs = {"documents": folder / "documents.jsonl", "graph": folder / "graph.csv"}
        hyperred.build(**inputs, out=folder / "out", verify="quick", threshold=0, min_count=1, progress=False)
        found = defaultdict(list)
        for aligned in read_build(folder / "out").facts:
            found[aligned.title, aligned.statement_id].append(aligned.fact)
        for passage, (statement, _) in facts:
            yield PassageFact(passage["domain"], side == "stated", found[passage["id"], statement])


def _passages(data: Path, split: Split) -> list[dict]:
    passages = map(json.loads, (data / "beyond/documents.jsonl").read_text(encoding="utf-8").splitlines())
    return [passage for passage in passages if split_of_passage(passage["id"]) == split]


def _row(fact: dict[str, str]) -> tuple[str, tuple[str, ...]]:
    """Return the id of a fact's statement, and its row of the graph."""
    cells = [fact[column] for column in _COLUMNS]
    statement = f"s{number_of(' '.join(cells).lower()):x}"
    return statement, (statement, *cells)


def _sentence(text: str, facts: list[dict[str, str]]) -> Sentence:
    sentence = Sentence(tuple(text[start:stop] for start, stop in token_spans(text)), {})
    ids: dict[str, str] = {}
    for fact in facts:
        relation, kinds = _RELATIONS[fact["relation"]]
        qualifier, value_kind = _QUALIFIERS.get(fact["qualifier"], (None, ""))
        cells = [cell for cell in (fact["head"], fact["tail"], fact["value"]) if cell]
        terms = _nearest(text, cells, kinds + value_kind)
        if not terms or (kinds == "oo" and _ONLY_AGREED.search(text)):
            continue
        for cell, kind, term in zip(cells, kinds + value_kind, terms, strict=True):
            sentence.terms.setdefault(ids.setdefault(cell, f"{kind}{len(ids)}"), term)
        head, tail = ids[fact["head"]], ids[fact["tail"]]
        qualifiers = [(qualifier, ids[fact["value"]])] if qualifier else []
        sentence.stated.append(Statement(head, relation, tail, qualifiers, []))
        if fact["qualifier"] == "given for":
            sentence.stated.append(Statement(head, _TREATS, ids[fact["value"]], [], []))
    return sentence


def _nearest(text: str, cells: list[str], kinds: str) -> tuple[Term, ...] | None:
    """Return the places of a fact's parts that lie closest together without overlapping."""
    choices = product(*(_places(text, cell, kind) for cell, kind in zip(cells, kinds, strict=True)))
    apart = [terms for terms in choices if all(a.stop <= b.start for a, b in pairwise(sorted(terms)))]
    return min(apart, key=lambda terms: max(terms).stop - min(terms).start, default=None)


def _places(text: str, cell: str, kind: str) -> list[Term]:
    if kind in "dm":
        wanted = "time" if kind == "d" else "quantity"
        literals = [mention for mention in find_literals(Document("", text, None)) if mention.kind == wanted]
        spans = [(mention.start, mention.stop) for mention in literals if _is_the_value(mention.value, cell, kind)]
    else:
        spans = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(cell)}(?!\w)", text, re.IGNORECASE)]
    tokens = token_spans(text)
    return [
        Term(sum(right <= start for _, right in tokens), sum(left < stop for left, _ in tokens))
        for start, stop in spans
    ]


def _is_the_value(value: str, cell: str, kind: str) -> bool:
    return value.startswith(cell) if kind == "d" else value == re.sub(r"[^\d.]", "", cell)
