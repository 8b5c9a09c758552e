"""From the rows of a user's graph to items, properties, edges and statements.

The files are read twice. The first pass finds what each column holds.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from hyperred_build.engine.errors import BuildError, Skip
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
from hyperred_build.own.graph.files import GraphFile, Qualified, WrittenRow
from hyperred_build.own.graph.notices import ERROR, INCOMPLETE, MINORITY, MISFIT, UNLISTED, Notices
from hyperred_build.own.graph.register import Entity, Register
from hyperred_build.own.records import TableRow
from hyperred_build.records.rows import Edge, Equivalent, GraphRow, Item, LiteralEdge, Property, Statement
from hyperred_build.records.values import time_value
from hyperred_build.records.vocabulary import DATE_OF_BIRTH, DATE_OF_DEATH, FEMALE, GENDER, HUMAN, INSTANCE_OF, MALE
from hyperred_build.wikimedia.wikidata.entities import Value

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
    def __init__(self, files: Sequence[GraphFile], register: Register, notation: Notation, counts: Counts) -> None:
        self.files, self.register, self.notation, self.counts = files, register, notation, counts
        self._read = lru_cache(100_000)(self._literal)
        self.notices = Notices()
        self._properties: dict[str, Entity] = {}  # by the cell that names it
        self._equivalents = {_TYPE: INSTANCE_OF, _GENDER: GENDER} | {f":{item}": item for item in (HUMAN, MALE, FEMALE)}
        self._columns: dict[str, Column] = {}  # by the property's id
        self._marks: dict[tuple[Path, str], set[str]] = defaultdict(set)  # decimal marks, by file and property
        self._with_commas: set[Path] = set()
        self._items: set[str] = set()
        self._times: dict[tuple[str, str], str] = {}  # by item, and by Wikidata's id for a birth or a death
        self._triplets: dict[str, int] = {}  # a hash for each statement

    def rows(self) -> Iterator[Item | Property | Edge | LiteralEdge | Statement | Equivalent | GraphRow]:
        self._survey()
        for file in self.files:
            for row in file.rows(quietly=True):
                self.counts.read["rows"] += 1
                with _at(row.record):
                    yield from self._rows_of(row, file)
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
            if not (entity.name or entity.aliases):
                self.counts.dropped["entity without a name"] += 1
            yield Item(item_id, None, entity.name or None, list(entity.aliases), born, died)
        yield from (Equivalent(*pair) for pair in self._equivalents.items())

    def _survey(self) -> None:
        """Find the properties, what each stands for, and what its cells hold."""
        seen: dict[str, Counter[Look]] = defaultdict(Counter)
        for file in self.files:
            for row in file.rows():
                with _at(row.record):
                    for label, cell in ((row.relation, row.tail), *row.qualifiers):
                        if not _is_blank(label):
                            key, look = self._property(label), self._look(cell)
                            seen[key][look] += 1
                            if look == "number" and not cell.isdecimal():
                                self._note_decimal_mark(cell, file.path, key)
        properties = {entity.id: entity for entity in self._properties.values()}
        names = {
            key: [] if entity.name in ("", key) else [entity.name, *entity.aliases]
            for key, entity in properties.items()
        }
        self._equivalents |= equivalent_properties(names)
        for key, entity in properties.items():
            self._columns[key] = column_of(entity, self._equivalents.get(key), seen[key])
            if self._equivalents.get(key) in DATES and self._columns[key].holds != "date":
                del self._equivalents[key]  # as in a transfer "from" a club

    def _note_decimal_mark(self, number: str, path: Path, property_id: str) -> None:
        mark = decimal_mark_of(number)
        if mark:
            self._marks[path, property_id].add(mark)
        if mark == "comma":
            self._with_commas.add(path)

    def _property(self, cell: str) -> str:
        if cell not in self._properties:
            self._properties[cell] = self.register.find_property(cell)
        return self._properties[cell].id

    def _look(self, cell: str) -> Look:
        if _is_blank(cell) or cell.lower() in _NO_DATE or _SPREADSHEET_ERROR.fullmatch(cell):
            return "nothing"
        if self.register.lists_id(cell):
            if not cell.isdecimal():
                return "name"
            return "year or id" if _YEAR.fullmatch(cell) else "number or id"
        if _YEAR.fullmatch(cell):
            return "year"
        if look := month_or_season(cell):
            return look
        value = self._read(cell, "point")  # a number is one under either mark
        if not value:
            return "name"
        return "date" if value[0] == "time" else "number"

    def _literal(self, cell: str, decimal_mark: str | None) -> Value | None:
        return Notation(self.notation.date_order, decimal_mark).read(cell)

    def _decimal_mark(self, label: str, record: TableRow) -> str | None:
        """Return the mark of the column's other numbers, or else a point unless the file casts doubt on it."""
        if self.notation.decimal_mark:
            return self.notation.decimal_mark
        marks = self._marks[record.path, self._property(label)]
        if len(marks) == 1:
            return next(iter(marks))
        return None if record.separator == ";" or record.path in self._with_commas else "point"

    def _rows_of(self, row: WrittenRow, file: GraphFile) -> Iterator[Edge | LiteralEdge | Statement | GraphRow]:
        """Yield what a row states, and for each of its qualifiers, or once if it has none, where that was written."""
        record = row.record
        written = GraphRow(file.name, record.sheet, record.number, row.head, row.relation, row.tail)
        qualifiers = [qualified for qualified in row.qualifiers if not _is_blank(qualified.qualifier)]
        try:
            self._check(row, is_wide=bool(file.described))
            head_id, relation_id = self._item(row.head, record), self._property(row.relation)
            tail = self._value(row.tail, row.relation, record)
        except Skip as reason:
            self.counts.dropped[f"statement: {reason}"] += 1
            written = written._replace(dropped=f"statement: {reason}")
            yield from [written._replace(qualifier=label, value=cell) for label, cell in qualifiers] or [written]
            return
        tail_kind, tail_id, *_ = tail
        has_id = bool(row.statement) and row.statement not in _NULLS
        statement = file.id_prefix + row.statement if has_id else f"{head_id}|{relation_id}|{tail_id}"
        if file.described and not has_id:
            statement += f"|{_digest(qualifiers)}"
        triplet = hash((head_id, relation_id, tail))
        if statement not in self._triplets:
            self._triplets[statement] = triplet
            yield from self._unqualified(head_id, relation_id, tail)
        elif self._triplets[statement] != triplet and has_id:
            raise Unclear(
                f"an earlier row gives the statement {row.statement!r} another head, relation or tail. "
                "Give each statement an id of its own"
            )
        written = written._replace(
            statement_id=statement, head_id=head_id, relation_id=relation_id, tail_kind=tail_kind, tail_id=tail_id
        )
        if not qualifiers:
            yield written
        for label, cell in qualifiers:
            qualifier_id = self._property(label)
            qualified = written._replace(qualifier=label, value=cell, qualifier_id=qualifier_id)
            try:
                value = self._value(cell, label, record)
            except Skip as reason:
                self.counts.dropped[f"qualifier: {reason}"] += 1
                yield qualified._replace(dropped=f"qualifier: {reason}")
                continue
            value_kind, value_id, *_ = value
            yield Statement(statement, head_id, relation_id, qualifier_id, *tail, *value)
            yield qualified._replace(value_kind=value_kind, value_id=value_id)

    def _check(self, row: WrittenRow, *, is_wide: bool) -> None:
        """Raise Skip for a row that states nothing, and Unclear for one that is a slip.

        A wide table has gaps as a matter of course, such as for a person without a manager.
        """
        for cell in (row.head, row.relation, *(qualified.qualifier for qualified in row.qualifiers)):
            self._refuse_an_error(cell, row.record)
        parts = {
            "head": bool(row.head) and (row.head not in _NULLS or self.register.lists(row.head)),
            "tail": bool(row.tail),
            "relation": not _is_blank(row.relation),
        }
        for part, is_there in parts.items():
            if not is_there and is_wide:
                self.notices.add(INCOMPLETE, f"no {part}", row.record, row.relation)
                raise Skip(f"no {part}")
            if not is_there:
                raise Unclear(f"it has no {part}. Every row needs one")
        for label, cell in row.qualifiers:
            if _is_blank(label) and not _is_blank(cell):
                raise Unclear(f"it has the value {cell!r}, but no qualifier")

    def _unqualified(self, head_id: str, relation_id: str, tail: Value) -> Iterator[Edge | LiteralEdge]:
        meant = self._equivalents.get(relation_id)
        kind, tail_id, _, _, unit = tail
        if kind == "time" and meant in (DATE_OF_BIRTH, DATE_OF_DEATH):
            self._times.setdefault((head_id, meant), tail_id)
        if kind != "item":
            yield LiteralEdge(head_id, relation_id, kind, tail_id, unit)
            return
        known = _known_as(self.register.entities[tail_id], meant) if meant in (INSTANCE_OF, GENDER) else None
        if known:
            self._equivalents[tail_id] = known
        yield Edge(head_id, relation_id, tail_id)

    def _value(self, cell: str, label: str, record: TableRow) -> Value:
        """Return a tail or a qualifier's value. Raises Skip with the reason why it is left out."""
        column = self._columns[self._property(label)]
        is_an_id = self.register.lists_id(cell) and not cell.isdecimal()
        if is_an_id or (column.holds == "entity" and self.register.lists(cell)):
            return "item", self._item(cell, record), None, None, None
        if _is_blank(cell) or (column.holds == "date" and cell.lower() in _NO_DATE):
            raise Skip("unknown or no value")
        self._refuse_an_error(cell, record, label)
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
                raise Skip(f"not a {column.holds}")
        return value or ("item", self._item(cell, record), None, None, None)

    def _date_or_number(self, cell: str, label: str, record: TableRow) -> Value | None:
        column = self._columns[self._property(label)]
        if column.holds == "entity" and column.is_strict:
            return None
        if column.has_years and (_ANY_YEAR if column.holds == "date" else _YEAR).fullmatch(cell):
            return time(time_value(int(cell)))
        look = month_or_season(cell)
        if column.has_seasons and look in ("season", "month or season"):
            if look == "month or season" and column.has_months:
                raise Unclear(
                    f"{cell!r} may be a month or a season, since {label!r} has both. "
                    "Write a month with its name, and a season with a long dash, as in 2011–12"
                )
            return None
        return self._read(cell, self._decimal_mark(label, record))

    def _refuse_an_error(self, cell: str, record: TableRow, label: str = "") -> None:
        if _SPREADSHEET_ERROR.fullmatch(cell) and not self.register.lists(cell):
            self.notices.add(ERROR, cell, record, label)
            raise Skip("spreadsheet's error")

    def _item(self, cell: str, record: TableRow) -> str:
        entity = self.register.find(cell)
        if self.register.lists_entities and not entity.is_listed:
            self.counts.read["cells with an unlisted name"] += 1
            self.notices.add(UNLISTED, entity.id, record)
        self._items.add(entity.id)
        return entity.id

    def _described(self, entity: Entity) -> Iterator[Edge]:
        """Yield an entity's type and gender. Whoever has a gender is human.

        A type is an item, whose name lets "the company" stand for the entity.
        """
        for relation, cell in ((_TYPE, entity.type), (_GENDER, entity.gender)):
            for written in filter(None, map(str.strip, cell.split("|"))):
                tail = self.register.entities.get(written) or Entity(written, written)
                if known := _known_as(tail, self._equivalents[relation]):
                    yield Edge(entity.id, _TYPE, f":{HUMAN}")
                    if relation == _GENDER:
                        yield Edge(entity.id, _GENDER, f":{known}")
                elif relation == _GENDER:
                    self.counts.dropped["gender that no pronoun rule knows"] += 1
                else:
                    tail_id = self.register.find_type(written).id
                    self._items.add(tail_id)
                    yield Edge(entity.id, relation, tail_id)

    def _property_row(self, entity: Entity) -> Property:
        """Return a property with its usual names among its aliases, which the verifier looks for in a sentence."""
        wikidata_id, name = self._equivalents.get(entity.id, ""), entity.name or entity.id
        usual = USUAL_NAMES.get(wikidata_id, [])
        if usual and name == wikidata_id:
            name = usual[0]
        spelt_out = [in_words(name)] if in_words(name) != name.lower() else []
        return Property(entity.id, name, list(dict.fromkeys([*entity.aliases, *spelt_out, *usual])), None)


@contextmanager
def _at(record: TableRow) -> Iterator[None]:
    try:
        yield
    except Unclear as error:
        raise BuildError(f"{record.place}: {error}.") from None


def _known_as(entity: Entity, relation: str) -> str | None:
    names = (entity.id, entity.name)
    if relation == GENDER:
        return gender_of(names)
    return HUMAN if is_human(names) else None


def _digest(qualifiers: Sequence[Qualified]) -> str:
    """Return what tells two rows of one head, relation and tail apart, and stays the same if they are moved."""
    return hashlib.sha256(repr(sorted(map(tuple, qualifiers))).encode()).hexdigest()[:8]


def _is_blank(cell: str) -> bool:
    return cell in _NULLS or cell.lower() in _NOTHING or cell.startswith(_NO_DAY)


def _is_a_spoilt_date(cell: str, value: Value | None) -> bool:
    """Tell a serial number or a mistyped date from a word, a season, or an amount that has its unit."""
    if value:
        *_, unit = value
        return unit == ANY_UNIT
    return any(map(str.isdigit, cell)) and not month_or_season(cell)
