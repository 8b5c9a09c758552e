"""From the rows of a user's graph to items, properties, edges and statements.

The files are read twice. The first pass finds what each column holds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import Counts
from hyperred_build.english.equivalents import (
    DATES,
    USUAL_NAMES,
    equivalent_properties,
    gender_of,
    in_words,
    is_human,
)
from hyperred_build.own.graph.cells import ANY_UNIT, Notation, Unclear, decimal_mark_of, month_or_season, time
from hyperred_build.own.graph.columns import Column, Holds, Look, column_of
from hyperred_build.own.graph.notices import ERROR, MINORITY, MISFIT, UNLISTED, Notices
from hyperred_build.own.graph.register import Entity, Register
from hyperred_build.own.records import Columns, Record, read_records, tidy
from hyperred_build.records.rows import Edge, Equivalent, Item, LiteralEdge, Property, Statement
from hyperred_build.records.values import time_value
from hyperred_build.records.vocabulary import DATE_OF_BIRTH, DATE_OF_DEATH, FEMALE, GENDER, HUMAN, INSTANCE_OF, MALE
from hyperred_build.wikimedia.wikidata.entities import Value

COLUMNS = Columns("A graph", ("head", "relation", "tail", "qualifier", "value"), ("statement",))

_NULLS = frozenset({"\\N", "NaT", "NaN", "NULL", "<NA>", "#N/A"})  # as programs write them: "Nat" is a name
_NOTHING = frozenset({"", "-", "–", "—", "?", "n/a", "#n/a", "null", "nan", "none", "unknown"})
_NO_DATE = _NOTHING | {"na", "nat", "present", "current", "now", "ongoing", "today", "tbd", "infinity", "-infinity"}
_NO_DAY = ("0000-00-00", "9999-12-31")  # what databases have for an unknown day and for an open end
_SPREADSHEET_ERROR = re.compile(r"#{2,}|#[A-Z][A-Z/0_]+[!?]|#GETTING_DATA|Err:\d{3}")
_YEAR = re.compile(r"1\d{3}|20\d\d|2100")
_ANY_YEAR = re.compile(r"[+-]?\d{1,4}")
_HOLDS_BY_KIND: dict[str, Holds] = {"time": "date", "quantity": "number"}
_TYPE, _GENDER = ":type", ":gender"  # the relations behind the columns of the entities file


class GraphTables:
    def __init__(self, paths: Sequence[Path], register: Register, notation: Notation, counts: Counts) -> None:
        self.paths, self.register, self.notation, self.counts = paths, register, notation, counts
        self._read = lru_cache(100_000)(self._literal)
        self.notices = Notices()
        self._properties: dict[str, Entity] = {}  # by the cell that names it
        self._equivalents = {_TYPE: INSTANCE_OF, _GENDER: GENDER} | {f":{item}": item for item in (HUMAN, MALE, FEMALE)}
        self._columns: dict[str, Column] = {}  # by the property's id
        self._marks: dict[Path, dict[str, set[str]]] = {}  # the decimal marks that each file's columns show
        self._with_commas: set[Path] = set()
        self._items: set[str] = set()
        self._times: dict[tuple[str, str], str] = {}  # by item, and by Wikidata's id for a birth or a death
        self._triplets: dict[str, int] = {}  # a hash for each statement

    def rows(self) -> Iterator[Item | Property | Edge | LiteralEdge | Statement | Equivalent]:
        self._survey()
        for path in self.paths:
            for record in read_records(path, COLUMNS, quietly=True):
                self.counts.read["rows"] += 1
                with _at(record):
                    yield from self._rows_of(record)
        properties = {entity.id: entity for entity in self._properties.values()}
        for entity in properties.values():
            yield self._property_row(entity)
        listed = [
            entity
            for entity in self.register.entities.values()
            if entity.id in self._items or not (entity.id in properties or entity.is_a_property)
        ]
        for entity in listed:
            yield from self._described(entity)
        for item_id in sorted(self._items.union(entity.id for entity in listed)):
            entity = self.register.entities[item_id]
            born, died = (self._times.get((item_id, event)) for event in (DATE_OF_BIRTH, DATE_OF_DEATH))
            self.counts.dropped.update([] if entity.name or entity.aliases else ["entity without a name"])
            yield Item(item_id, None, entity.name or None, list(entity.aliases), born, died)
        yield from (Equivalent(*pair) for pair in self._equivalents.items())

    def _survey(self) -> None:
        """Find the properties, what each stands for, and what its cells hold."""
        seen: dict[str, Counter[Look]] = defaultdict(Counter)
        for path in self.paths:
            self._marks[path] = defaultdict(set)
            for record in read_records(path, COLUMNS):
                with _at(record):
                    for label, column in (("relation", "tail"), ("qualifier", "value")):
                        if _is_blank(name := tidy(record.cells[label])):
                            continue
                        key, cell = self._property(name), tidy(record.cells[column])
                        look = self._look(cell)
                        seen[key][look] += 1
                        if look == "number" and not cell.isdecimal() and (mark := decimal_mark_of(cell)):
                            self._marks[path][key].add(mark)
            if any("comma" in marks for marks in self._marks[path].values()):
                self._with_commas.add(path)
        properties = {entity.id: entity for entity in self._properties.values()}
        names = {key: [] if each.name in ("", key) else [each.name, *each.aliases] for key, each in properties.items()}
        self._equivalents |= equivalent_properties(names)
        for key, entity in properties.items():
            self._columns[key] = column_of(entity, self._equivalents.get(key), seen[key])
            if self._equivalents.get(key) in DATES and self._columns[key].holds != "date":
                del self._equivalents[key]  # as in a transfer "from" a club

    def _property(self, cell: str) -> str:
        if cell not in self._properties:
            self._properties[cell] = self.register.find_property(cell)
        return self._properties[cell].id

    def _look(self, cell: str) -> Look:
        if _is_blank(cell) or cell.lower() in _NO_DATE or _SPREADSHEET_ERROR.fullmatch(cell):
            return "nothing"
        if self.register.lists_id(cell):
            return "name" if not cell.isdecimal() else "year or id" if _YEAR.fullmatch(cell) else "number or id"
        if _YEAR.fullmatch(cell):
            return "year"
        if look := month_or_season(cell):
            return look
        if not (value := self._read(cell, "point")):  # a number is one under either mark
            return "name"
        return "date" if value[0] == "time" else "number"

    def _literal(self, cell: str, decimal_mark: str | None) -> Value | None:
        return Notation(self.notation.date_order, decimal_mark).read(cell)

    def _decimal_mark(self, label: str, record: Record) -> str | None:
        """Return the mark of the column's other numbers, or else a point unless the file casts doubt on it."""
        if self.notation.decimal_mark:
            return self.notation.decimal_mark
        marks = self._marks[record.path][self._property(label)]
        if len(marks) == 1:
            return next(iter(marks))
        return None if record.separator == ";" or record.path in self._with_commas else "point"

    def _rows_of(self, record: Record) -> Iterator[Edge | LiteralEdge | Statement]:
        head, relation, tail, qualifier, value, statement = map(tidy, record.cells.values())
        for cell in (head, relation, qualifier):
            if self._is_an_error(cell, record):
                self.counts.dropped["statement: spreadsheet's error"] += 1
                return
        has_head = bool(head) and (head not in _NULLS or self.register.lists(head))
        if not (has_head and tail) or _is_blank(relation):
            lacking = "head" if not has_head else "relation" if tail else "tail"
            raise Unclear(f"it has no {lacking}. Every row needs one")
        if _is_blank(qualifier) and not _is_blank(value):
            raise Unclear(f"it has the value {value!r}, but no qualifier")
        head_id, relation_id = self._item(head, record), self._property(relation)
        if isinstance(stated := self._value(tail, relation, record), str):
            self.counts.dropped[f"statement: {stated}"] += 1
            return
        statement = "" if statement in _NULLS else statement
        has_id = bool(statement)
        statement, triplet = statement or f"{head_id}|{relation_id}|{stated[1]}", hash((head_id, relation_id, stated))
        if statement not in self._triplets:
            self._triplets[statement] = triplet
            yield from self._unqualified(head_id, relation_id, stated)
        elif self._triplets[statement] != triplet and has_id:
            raise Unclear(
                f"an earlier row gives the statement {statement!r} another head, relation or tail. "
                "Give each statement an id of its own"
            )
        if _is_blank(qualifier):
            return
        if isinstance(valued := self._value(value, qualifier, record), str):
            self.counts.dropped[f"qualifier: {valued}"] += 1
        else:
            yield Statement(statement, head_id, relation_id, self._property(qualifier), *stated, *valued)

    def _unqualified(self, head_id: str, relation_id: str, tail: Value) -> Iterator[Edge | LiteralEdge]:
        meant = self._equivalents.get(relation_id)
        if tail[0] == "time" and meant in (DATE_OF_BIRTH, DATE_OF_DEATH):
            self._times.setdefault((head_id, meant), tail[1])
        if tail[0] != "item":
            yield LiteralEdge(head_id, relation_id, tail[0], tail[1], tail[4])
        else:
            if meant in (INSTANCE_OF, GENDER) and (known := _known_as(self.register.entities[tail[1]], meant)):
                self._equivalents[tail[1]] = known
            yield Edge(head_id, relation_id, tail[1])

    def _value(self, cell: str, label: str, record: Record) -> Value | str:
        """Return a tail or a qualifier's value, or the reason why it is left out."""
        column = self._columns[self._property(label)]
        is_an_id = self.register.lists_id(cell) and not cell.isdecimal()
        if is_an_id or (column.holds == "entity" and self.register.lists(cell)):
            return "item", self._item(cell, record), None, None, None
        if _is_blank(cell) or (column.holds == "date" and cell.lower() in _NO_DATE):
            return "unknown or no value"
        if self._is_an_error(cell, record, label):
            return "spreadsheet's error"
        value = self._date_or_number(cell, label, record)
        holds = _HOLDS_BY_KIND[value[0]] if value else "entity"
        if holds != column.holds and (value or not self.register.lists(cell)):
            if column.holds == "date" and _is_a_spoilt_date(cell, value):
                raise Unclear(
                    f"{cell!r} is not a date, which {label!r} calls for. "
                    "Write one such as 2020, 2020-04 or 2020-04-03. In a spreadsheet, format the cell as a date"
                )
            self.notices.add(MISFIT if column.is_strict else MINORITY, cell, record, label)
            if column.is_strict:
                return f"not a {column.holds}"
        return value or ("item", self._item(cell, record), None, None, None)

    def _date_or_number(self, cell: str, label: str, record: Record) -> Value | None:
        column = self._columns[self._property(label)]
        if column.holds == "entity" and column.is_strict:
            return None
        if column.has_years and (_ANY_YEAR if column.holds == "date" else _YEAR).fullmatch(cell):
            return time(time_value(int(cell)))
        if column.has_seasons and (look := month_or_season(cell)) in ("season", "month or season"):
            if look == "month or season" and column.has_months:
                raise Unclear(
                    f"{cell!r} may be a month or a season, since {label!r} has both. "
                    "Write a month with its name, and a season with a long dash, as in 2011–12"
                )
            return None
        return self._read(cell, self._decimal_mark(label, record))

    def _is_an_error(self, cell: str, record: Record, label: str = "") -> bool:
        is_an_error = bool(_SPREADSHEET_ERROR.fullmatch(cell)) and not self.register.lists(cell)
        if is_an_error:
            self.notices.add(ERROR, cell, record, label)
        return is_an_error

    def _item(self, cell: str, record: Record) -> str:
        entity = self.register.find(cell)
        if self.register.lists_entities and not entity.is_listed:
            self.counts.read["cells with an unlisted name"] += 1
            self.notices.add(UNLISTED, entity.id, record)
        self._items.add(entity.id)
        return entity.id

    def _described(self, entity: Entity) -> Iterator[Edge]:
        """A type is an item, whose name lets "the company" stand for the entity. Whoever has a gender is human."""
        for relation, cell in ((_TYPE, entity.type), (_GENDER, entity.gender)):
            for written in filter(None, map(str.strip, cell.split("|"))):
                tail = self.register.entities.get(written) or Entity(written, written)
                if known := _known_as(tail, self._equivalents[relation]):
                    yield Edge(entity.id, _TYPE, f":{HUMAN}")
                    yield from [Edge(entity.id, _GENDER, f":{known}")] if relation == _GENDER else ()
                elif relation == _GENDER:
                    self.counts.dropped["gender that no pronoun rule knows"] += 1
                else:
                    self._items.add(tail_id := self.register.find_type(written).id)
                    yield Edge(entity.id, relation, tail_id)

    def _property_row(self, entity: Entity) -> Property:
        """Its aliases are what the verifier looks for in a sentence, so they include the usual ones."""
        wikidata_id, name = self._equivalents.get(entity.id, ""), entity.name or entity.id
        if (usual := USUAL_NAMES.get(wikidata_id, [])) and name == wikidata_id:
            name = usual[0]
        spelt_out = [in_words(name)] if in_words(name) != name.lower() else []
        return Property(entity.id, name, list(dict.fromkeys([*entity.aliases, *spelt_out, *usual])), None)


@contextmanager
def _at(record: Record) -> Iterator[None]:
    try:
        yield
    except Unclear as error:
        raise BuildError(f"{record.place}: {error}.") from None


def _known_as(entity: Entity, relation: str) -> str | None:
    names = (entity.id, entity.name)
    return gender_of(names) if relation == GENDER else HUMAN if is_human(names) else None


def _is_blank(cell: str) -> bool:
    return cell in _NULLS or cell.lower() in _NOTHING or cell.startswith(_NO_DAY)


def _is_a_spoilt_date(cell: str, value: Value | None) -> bool:
    """Tell a serial number or a mistyped date from a word, a season, or an amount that has its unit."""
    if value:
        return value[4] == ANY_UNIT
    return any(map(str.isdigit, cell)) and not month_or_season(cell)
