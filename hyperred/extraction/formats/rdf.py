"""Turtle. A statement is a triple, and a node for its qualifiers: RDF 1.2's reifier, or Wikidata's statement node."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from hyperred.extraction.formats.statements import Node, Record, Statements, node_of
from hyperred_build.records.values import without_period

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "entity": "urn:hyperred:entity:",
    "property": "urn:hyperred:property:",
    "claim": "urn:hyperred:claim:",
    "value": "urn:hyperred:value:",
    "hr": "urn:hyperred:term:",
}

_DATE_TYPES = ("gYear", "gYearMonth", "date")
_LABELS_REMEMBERED = 100_000


def write(statements: Statements, path: Path, *, has_triple_terms: bool = True) -> None:
    graph = _Graph(statements.is_wikidata, has_triple_terms)
    triples = (triple for statement in statements for triple in graph.triples(statement))
    with path.open("wb") as file:
        serialize(triples, file, RdfFormat.TURTLE, prefixes=PREFIXES)


class _Graph:
    def __init__(self, is_wikidata: bool, has_triple_terms: bool) -> None:
        self._is_wikidata = is_wikidata
        self._has_triple_terms = has_triple_terms
        self._asides: list[Triple] = []  # written after a statement's own triples, which can then share a subject
        self._label = lru_cache(_LABELS_REMEMBERED)(self._add_label)

    def triples(self, statement: Record) -> Iterator[Triple]:
        head, tail = (node_of(statement[part]) for part in ("head", "tail"))
        relation = statement["relation"]
        stated = Triple(self._entity(head), self._property(relation, "wdt"), self._term(tail))
        node = _blank(repr(statement))
        yield stated
        if self._has_triple_terms:
            yield Triple(node, _iri("rdf", "reifies"), stated)
        else:
            to_node, to_tail = ("p", "ps") if self._is_wikidata and relation["id"] else ("claim", "value")
            name = relation["id"] or relation["name"]
            yield Triple(stated.subject, _iri(to_node, name), node)
            yield Triple(node, _iri(to_tail, name), stated.object)
        for qualifier in statement["qualifiers"]:
            yield Triple(node, self._property(qualifier, "pq"), self._term(node_of(qualifier)))
        notes = {name: statement[name] for name in ("document", "url", "sentence", "confidence", "known")}
        notes |= {part + end.title(): statement[part][end] for part in ("head", "tail") for end in ("start", "end")}
        yield from (Triple(node, _iri("hr", name), Literal(note)) for name, note in notes.items() if note is not None)
        yield from self._asides
        self._asides.clear()

    def _term(self, node: Node) -> NamedNode | BlankNode | Literal:
        if node.kind == "item":
            return self._entity(node)
        if node.kind != "quantity":
            return _date(node.name) if node.kind == "time" else Literal(node.name)
        amount = Literal(node.name, datatype=_iri("xsd", "decimal"))
        if not node.units:
            return amount
        measure = _blank(node.key)
        self._asides.append(Triple(measure, _iri("rdf", "value"), amount))
        self._asides += (Triple(measure, _iri("hr", "unit"), _unit(unit)) for unit in node.units)
        if node.currency:
            self._asides.append(Triple(measure, _iri("hr", "currency"), Literal(node.currency)))
        return measure

    def _entity(self, node: Node) -> NamedNode | BlankNode:
        term = self._identified(node.id, "wd", "entity") if node.id else _blank(node.key)
        self._label(term, node.name)
        return term

    def _property(self, label: Record, prefix: str) -> NamedNode:
        name = label["name"]
        term = self._identified(label["id"], prefix, "property") if label["id"] else _iri("property", name)
        self._label(term, name)
        return term

    def _identified(self, identifier: str, on_wikidata: str, otherwise: str) -> NamedNode:
        if identifier.startswith(("http://", "https://", "urn:")):
            with suppress(ValueError):
                return NamedNode(identifier)
        return _iri(on_wikidata if self._is_wikidata else otherwise, identifier)

    def _add_label(self, term: NamedNode | BlankNode, name: str) -> None:
        self._asides.append(Triple(term, _iri("rdfs", "label"), Literal(name)))


def _iri(prefix: str, name: str) -> NamedNode:
    return NamedNode(PREFIXES[prefix] + quote(name, safe=""))


def _blank(key: str) -> BlankNode:
    return BlankNode(f"n{hashlib.sha256(key.encode()).hexdigest()[:24]}")


def _unit(unit: str) -> NamedNode | Literal:
    return _iri("wd", unit) if re.fullmatch(r"Q\d+", unit) else Literal(unit)


def _date(value: str) -> Literal:
    """Return a time's literal. XML Schema has no type for a decade, a century or a period, and calls 1 BCE year 0."""
    if "X" in value or without_period(value) != value:
        return Literal(value)
    year, *rest = value.removeprefix("-").split("-")
    if value.startswith("-"):
        year = f"{'-' * (int(year) > 1)}{int(year) - 1:04}"
    return Literal("-".join([year, *rest]), datatype=_iri("xsd", _DATE_TYPES[len(rest)]))
