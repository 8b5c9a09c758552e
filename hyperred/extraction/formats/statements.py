"""The finished table, as the formats read it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hyperred_build.engine.tables import Tables

Record = dict[str, Any]


@dataclass
class Statements:
    tables: Tables
    is_wikidata: bool  # so its ids are Wikidata's
    dropped: list[tuple[Record, str]] = field(default_factory=list)  # what a format cannot hold, with the reason

    def __iter__(self) -> Iterator[Record]:
        return self.tables.rows("extracted")


class Node(NamedTuple):
    """A head, a tail or a qualifier's value."""

    kind: str
    id: str | None
    name: str  # of a date or an amount, its normalised form
    units: tuple[str, ...]
    currency: str | None
    key: str  # the same wherever the node is


def node_of(part: Record) -> Node:
    kind, units = part["kind"], tuple(part["units"])
    node_id, name = (part["value"], part["value_name"]) if "value" in part else (part["id"], part["name"])
    if kind != "item":
        return Node(kind, None, name, units, part["currency"], " ".join([f"{kind}:{name}", *units]))
    return Node(kind, node_id, name, units, None, part["key"])


def one_line(text: str) -> str:
    return " ".join(text.split())
