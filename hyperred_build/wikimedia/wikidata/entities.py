"""Entities of a Wikidata JSON dump, and the rows that later stages need of each.

The structs name only the fields that are used, so msgspec skips the rest of an entity without building it.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import msgspec
from msgspec import Struct, field

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import Counts
from hyperred_build.records.rows import Edge, Item, Kind, LiteralEdge, PartlyRead, Property, Statement
from hyperred_build.records.values import century_value, decade_value, quantity_value, time_value
from hyperred_build.records.vocabulary import DATE_OF_BIRTH, DATE_OF_DEATH
from hyperred_build.wikimedia.dumps.segment import Segment, is_oversize
from hyperred_build.wikimedia.wikidata.skimming import skimmed

Empty = tuple[()]  # old dumps write an empty map as []

Value = tuple[Kind, str, int | None, str | None, str | None]
"""A kind, the normalised value, a precision, a calendar and a unit."""

_StatementRow = Edge | LiteralEdge | PartlyRead | Statement

_OF_AN_EDGE = frozenset({"wikibase-entityid", "time", "quantity"})
_AMOUNT = re.compile(r"[+-]?\d{1,127}(\.\d{1,127})?")
_TIME = re.compile(r"([+-]?\d{1,16})-(\d\d)-(\d\d)T")
_CENTURY, _DECADE, _YEAR, _MONTH, _DAY = range(7, 12)


class _TermText(Struct, gc=False):
    value: str


class _Terms(Struct, gc=False):
    en: _TermText | None = None
    mul: _TermText | None = None


class _Aliases(Struct, gc=False):
    en: list[_TermText] = []
    mul: list[_TermText] = []


class _Sitelink(Struct, gc=False):
    title: str


class _Sitelinks(Struct, gc=False):
    enwiki: _Sitelink | None = None


class _Fields(Struct, gc=False):
    """The fields of an item, a time and a quantity. Its data value's type says which are set."""

    id: str | None = None
    numeric_id: int | None = field(default=None, name="numeric-id")
    entity_type: str = field(default="item", name="entity-type")
    time: str = ""
    precision: float | str | None = None  # a coordinate has one too
    calendarmodel: str = ""
    amount: str | float = ""
    unit: str = "1"


class _DataValue(Struct, gc=False):
    type: str = ""
    value: _Fields | str | None = None


class _Snak(Struct, gc=False):
    datavalue: _DataValue | None = None


class _Statement(Struct, gc=False):
    mainsnak: _Snak | None = None
    id: str = ""
    rank: str = "normal"
    qualifiers: dict[str, list[_Snak]] | Empty = ()


class WikidataEntity(Struct, gc=False):
    id: str
    labels: _Terms | Empty = ()
    descriptions: _Terms | Empty = ()
    aliases: _Aliases | Empty = ()
    sitelinks: _Sitelinks | Empty = ()
    claims: dict[str, list[_Statement]] | Empty = ()


decode_entity = msgspec.json.Decoder(WikidataEntity).decode


def read_entities(segment: Segment, counts: Counts) -> Iterator[WikidataEntity]:
    """Yield the entities of a dump that has one a line, with or without the brackets and commas of an array."""
    line = b""
    for raw, is_last in segment.records(b"\n"):
        line = raw.strip() or line
        if is_last and line.endswith(b","):
            raise BuildError(f"{segment.path} is truncated: its array is not closed. Download it again.")
        if is_oversize(raw):
            counts.read["entities"] += 1
            counts.dropped["over limit: entity size"] += 1
            continue
        json = raw.removeprefix(codecs.BOM_UTF8).strip(b"[], \t\r")
        if not json:
            continue
        counts.read["entities"] += 1
        try:
            yield decode_entity(json if is_last else skimmed(json, counts.dropped))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if is_last and "truncated" in str(error):
                raise BuildError(f"{segment.path} is truncated: it ends inside an entity.") from None
            counts.dropped["malformed entity"] += 1


def entity_rows(entity: WikidataEntity, dropped: Counter[str]) -> list[Item | Property | _StatementRow]:
    name = _english(entity.labels)
    aliases = [term.value for term in entity.aliases.en + entity.aliases.mul] if entity.aliases else []
    if entity.id.startswith("P"):
        return [Property(entity.id, name, aliases, _english(entity.descriptions))]
    if not entity.id.startswith("Q"):
        dropped["entity is neither item nor property"] += 1
        return []
    title = entity.sitelinks.enwiki.title if entity.sitelinks and entity.sitelinks.enwiki else None
    statements = entity.claims
    if not statements:
        return [Item(entity.id, title, name, aliases, None, None)]
    born = _best_time(statements.get(DATE_OF_BIRTH, [])) if title else None
    died = _best_time(statements.get(DATE_OF_DEATH, [])) if title else None
    return [
        Item(entity.id, title, name, aliases, born, died),
        *_statement_rows(entity.id, statements, bool(title), dropped),
    ]


def _statement_rows(
    head_id: str, statements: dict[str, list[_Statement]], has_article: bool, dropped: Counter[str]
) -> list[_StatementRow]:
    edges: list[Edge] = []
    literal: list[LiteralEdge] = []
    partly_read: list[PartlyRead] = []
    qualified: list[Statement] = []
    for relation_id, of_relation in statements.items():
        for statement in of_relation:
            data = statement.mainsnak.datavalue if statement.mainsnak else None
            is_edge = has_article and data and data.type in _OF_AN_EDGE
            if not (is_edge or statement.qualifiers):
                continue
            tail = _value(data)
            if statement.rank == "deprecated":
                if is_edge and not isinstance(tail, str):
                    _, tail_value, _, _, _ = tail
                    partly_read.append(PartlyRead(head_id, relation_id, tail_value))
                dropped["statement: deprecated"] += 1
                continue
            if isinstance(tail, str):
                dropped[f"statement: {tail}"] += 1
                continue
            tail_kind, tail_value, _, _, tail_unit = tail
            if tail_kind == "string":
                dropped["statement: string as tail"] += 1
                continue
            if is_edge and tail_kind == "item":
                edges.append(Edge(head_id, relation_id, tail_value))
            elif is_edge:
                literal.append(LiteralEdge(head_id, relation_id, tail_kind, tail_value, tail_unit))
            if statement.qualifiers:
                rows = list(_qualified(head_id, relation_id, tail, statement, dropped))
                if is_edge and len(rows) < sum(map(len, statement.qualifiers.values())):
                    partly_read.append(PartlyRead(head_id, relation_id, tail_value))
                qualified += rows
    return [*edges, *literal, *partly_read, *qualified]


def _qualified(
    head_id: str, relation_id: str, tail: Value, statement: _Statement, dropped: Counter[str]
) -> Iterator[Statement]:
    _, tail_value, _, _, _ = tail
    statement_id = statement.id or f"{head_id}${relation_id}-{tail_value}"
    for qualifier_id, snaks in (statement.qualifiers or {}).items():
        for snak in snaks:
            value = _value(snak.datavalue)
            if isinstance(value, str):
                dropped[f"qualifier: {value}"] += 1
            else:
                yield Statement(statement_id, head_id, relation_id, qualifier_id, *tail, *value)


def _value(data: _DataValue | None) -> Value | str:
    """Return a value, or the reason why it is of no use. This runs a billion times, so it raises nothing."""
    if data is None:
        return "unknown or no value"
    fields = data.value
    if isinstance(fields, _Fields):
        if data.type == "wikibase-entityid" and fields.entity_type == "item" and (fields.id or fields.numeric_id):
            return "item", fields.id or f"Q{fields.numeric_id}", None, None, None
        if data.type == "time":
            return wikibase_time(fields.time, fields.precision, fields.calendarmodel)
        if data.type == "quantity":
            return _quantity(str(fields.amount), fields.unit)
    elif fields is not None and data.type == "string":
        return "string", fields, None, None, None
    return "other type of value"


@lru_cache(maxsize=100_000)
def wikibase_time(time: str, precision: float | str | None, calendar: str) -> Value | str:
    match = _TIME.match(time)
    if not match or not isinstance(precision, float):
        return "malformed value"
    year, month, day = map(int, match.groups())
    if precision < _CENTURY or abs(year) > 9999:
        return "time too vague or remote"
    if precision == _CENTURY:
        century = max((abs(year) + 99) // 100, 1)
        text = century_value(-century if year < 0 else century)
    elif precision == _DECADE:
        text = decade_value(year)
    else:
        text = time_value(year, month if precision >= _MONTH else 0, day if precision >= _DAY else 0)
    return "time", text, int(min(precision, _DAY)), calendar.rpartition("/")[2], None


def _quantity(amount: str, unit: str) -> Value | str:
    if not _AMOUNT.fullmatch(amount):
        return "malformed value"
    unit_id = None if unit == "1" else unit.rpartition("/")[2]
    return "quantity", quantity_value(Decimal(amount)), None, None, unit_id


def _best_time(statements: list[_Statement]) -> str | None:
    for rank in ("preferred", "normal"):
        for statement in statements:
            if statement.rank != rank or not statement.mainsnak:
                continue
            value = _value(statement.mainsnak.datavalue)
            if not isinstance(value, str):
                _, time, _, _, _ = value
                return time
    return None


def _english(terms: _Terms | Empty) -> str | None:
    term = (terms.en or terms.mul) if terms else None
    return term.value if term else None
