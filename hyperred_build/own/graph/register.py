"""The entities of a user's graph: those that a file lists, and those that cells only name."""

import sys
from bisect import bisect_left
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.graph.cells import Unclear
from hyperred_build.own.records import Columns, read_records, tidy

COLUMNS = Columns("A file of entities", ("id", "name"), ("aliases", "type", "gender"))

_TYPES_OF_PROPERTIES = frozenset({"relation", "qualifier", "property", "date", "number", "entity"})
_NEIGHBOURS = 20
_LEAST_LIKENESS = 0.75


class Entity(Struct, frozen=True, gc=False):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str = ""
    gender: str = ""
    is_listed: bool = False

    @property
    def is_a_property(self) -> bool:
        return self.type.lower() in _TYPES_OF_PROPERTIES


class Register:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.entities: dict[str, Entity] = {}
        self._first: dict[str, Entity] = {}  # by name and by alias, without letter case
        self._namesakes: dict[str, list[Entity]] = {}  # apart, since a list for every name would double the memory
        self._unlisted_properties: dict[str, Entity] = {}
        for path in paths:
            for record in read_records(path, COLUMNS):
                entity_id, name, written, kind, gender = map(tidy, record.cells.values())
                aliases = tuple(filter(None, map(str.strip, written.split("|"))))
                entity = Entity(entity_id, name, aliases, sys.intern(kind), sys.intern(gender), is_listed=True)
                if not entity_id:
                    raise BuildError(f"{record.place} has no id. Give each entity one of its own.")
                if entity_id not in self.entities:
                    self._add(entity)
                elif self.entities[entity_id] != entity:
                    raise BuildError(f"{record.place} repeats the id {entity_id!r}. Give each entity one of its own.")
        self.lists_entities = not all(entity.is_a_property for entity in self.entities.values())

    def lists_id(self, cell: str) -> bool:
        return cell in self.entities and self.entities[cell].is_listed

    def lists(self, cell: str) -> bool:
        return any(entity.is_listed for entity in self._called(cell))

    def find(self, cell: str) -> Entity:
        """Return the entity of this id, or else of this name, or else of this alias, or else a new one."""
        return _only(cell, self._called(cell) or [self._add(Entity(cell, cell))])

    def find_property(self, cell: str) -> Entity:
        """Return the property that a cell names. Other entities count only by id or very name: "in" is not "IN"."""
        called = self._called(cell)
        named = [entity for entity in called if entity.is_a_property] or _exactly(cell, called)
        return _only(cell, named or [self._unlisted_properties.setdefault(cell.casefold(), Entity(cell, cell))])

    def find_type(self, cell: str) -> Entity:
        """Return the entity of this very id or name, or a new one: the type "company" is not the play "Company"."""
        named = _exactly(cell, self._called(cell))
        return named[0] if named else self.entities.setdefault(cell, Entity(cell, cell))

    def nearest(self, cells: Iterable[str]) -> dict[str, str]:
        """Return the listed id, name or alias that is most like each cell, where one is like it.

        A slip leaves a name's start or its end whole, so only its neighbours in those two orders are compared.
        """
        listed = {
            name.casefold(): name
            for entity in self.entities.values()
            if entity.is_listed and not entity.is_a_property
            for name in (*entity.aliases, entity.name, entity.id)
        }
        by_start, by_end = sorted(listed), sorted(name[::-1] for name in listed)
        nearest = {}
        for cell in cells:
            key = cell.casefold()
            candidates = _around(by_start, key) + [name[::-1] for name in _around(by_end, key[::-1])]
            if matches := get_close_matches(key, candidates, 1, _LEAST_LIKENESS):
                nearest[cell] = listed[matches[0]]
        return nearest

    def _called(self, cell: str) -> list[Entity]:
        if cell in self.entities:
            return [self.entities[cell]]
        key = cell.casefold()
        if key not in self._first:
            return []
        named = [self._first[key], *self._namesakes.get(key, ())]
        return _exactly(cell, named) or [entity for entity in named if entity.name.casefold() == key] or named

    def _add(self, entity: Entity) -> Entity:
        self.entities[entity.id] = entity
        for key in {name.casefold() for name in (entity.name, *entity.aliases) if name}:
            if self._first.setdefault(key, entity) is not entity:
                self._namesakes.setdefault(key, []).append(entity)
        return entity


def _around(ordered: list[str], name: str) -> list[str]:
    position = bisect_left(ordered, name)
    return ordered[max(0, position - _NEIGHBOURS) : position + _NEIGHBOURS]


def _exactly(cell: str, entities: list[Entity]) -> list[Entity]:
    return [entity for entity in entities if cell in (entity.id, entity.name)]


def _only(cell: str, named: list[Entity]) -> Entity:
    if len(named) > 1:
        raise Unclear(f"{cell!r} is the name of both {named[0].id} and {named[1].id}. Write the id instead")
    return named[0]
