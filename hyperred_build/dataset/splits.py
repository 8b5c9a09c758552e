"""A split's two files: its sentences in HyperRED's format, and line for line where each came from."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection

from cubere.data import Fact, Sentence
from cubere.text import Span, token_spans
from hyperred_build.engine.database import fetch_rows, sql

_IDS = ("fact_id", "statement_id", "head_id", "relation_id", "tail_id", "qualifier_id", "value")
_SPANS = ("head_span", "tail_span", "value_span")


class _LineRow(NamedTuple):
    """A row of `lines.sql`. For a negative sentence, everything from `fact_id` on is None."""

    tokens: list[str]
    text: str
    document_id: str
    title: str
    url: str | None
    revision_id: int | None
    section: str | None
    fact_id: str | None
    statement_id: str | None  # None for a fact that a reviewer wrote
    head_id: str
    relation_id: str
    tail_id: str
    qualifier_id: str | None  # None for a plain fact, as all of its value is
    value: str | None
    head_span: list[int]
    tail_span: list[int]
    value_span: list[int] | None
    relation: str
    qualifier: str | None
    term: int
    incomplete: str | None
    mentions: list[tuple[str, int, int]]  # what each stands for, and its tokens

    @property
    def fact(self) -> Fact:
        head, tail, *value = (
            (start, stop) for start, stop in filter(None, (self.head_span, self.tail_span, self.value_span))
        )
        return Fact(head, self.relation, tail, self.qualifier or "", *value)


def write_split(
    connection: DuckDBPyConnection,
    split: str,
    data: Path,
    provenance: Path,
    *,
    with_sections: bool,
    with_ids: bool,
    merge_terms: bool,
) -> None:
    """Write both files. An article's id is its title, and an introduction has no section, so those are optional."""
    credits = ["title", "url", "revision_id"]
    if with_ids:
        credits.insert(0, "document_id")
    if with_sections:
        credits.append("section")
    executed = connection.execute(sql("publish/lines"), {"split": split})
    with data.open("wb") as data_file, provenance.open("wb") as provenance_file:
        for _, group in groupby(map(_LineRow._make, fetch_rows(executed)), attrgetter("tokens")):
            rows = list(group)
            data_file.write(_sentence(rows, merge_terms).to_line().encode())
            provenance_file.write(msgspec.json.encode(_provenance(rows, credits)) + b"\n")


def _sentence(rows: list[_LineRow], merge_terms: bool) -> Sentence:
    """Return a sentence with an entry for each term of a triplet, or with one for all of them."""
    facts_by_term: dict[int, list[Fact]] = defaultdict(list)
    for row in rows:
        if row.fact_id:
            facts_by_term[0 if merge_terms else row.term].append(row.fact)
    return Sentence.from_groups(rows[0].tokens, [sorted(facts_by_term[term]) for term in sorted(facts_by_term)])


def _provenance(rows: list[_LineRow], credits: list[str]) -> dict[str, Any]:
    documents = {row.document_id: row for row in rows}
    facts = [row for row in rows if row.fact_id]
    characters = token_spans(rows[0].text)
    return {
        "text": rows[0].text,
        "articles": [{name: getattr(row, name) for name in credits} for row in documents.values()],
        "facts": [{name: getattr(row, name) for name in (*_IDS, *_SPANS)} for row in facts],
        "entities": [
            {
                "id": entity,
                "mentions": [
                    {"span": (start, stop), "start": characters[start][0], "end": characters[stop - 1][1]}
                    for start, stop in sorted(spans)
                ],
            }
            for entity, spans in _mentions(facts).items()
        ],
        "incomplete": rows[0].incomplete is not None,
    }


def _mentions(facts: list[_LineRow]) -> dict[str, set[Span]]:
    """Return all the spans of each head, tail and value: those that the facts use, and the others."""
    spans: dict[str, set[Span]] = defaultdict(set)
    for row in facts:
        for entity, used in zip((row.head_id, row.tail_id, row.value or ""), row.fact.spans, strict=False):
            spans[entity] |= {used, *((start, stop) for value, start, stop in row.mentions if value == entity)}
    return spans
