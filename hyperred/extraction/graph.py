"""What extraction needs of a build's graph, and what stands in for one when there is no build."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from hyperred_build.engine.database import sql
from hyperred_build.engine.manifest import ShardRecord
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.english.equivalents import DATES, NUMBERS, equivalent_properties
from hyperred_build.pipeline.joins import Index
from hyperred_build.records.documents import KnownItem
from hyperred_build.records.rows import Edge, Item, Kind, LiteralEdge, Property, Statement
from hyperred_build.records.vocabulary import END_TIME, START_TIME


class GraphLabel(NamedTuple):
    """A model's relation or qualifier, and what the graph says of it."""

    name: str
    id: str | None
    wikidata_id: str | None  # of the property that means the same
    names: Sequence[str]
    kind: Kind | None  # of its values

    @property
    def bound(self) -> str | None:
        return {START_TIME: "start", END_TIME: "end"}.get(self.wikidata_id or "")


class Held(NamedTuple):
    """One of a head's statements in the graph, with one qualifier."""

    relation_id: str
    tail_id: str
    qualifier_id: str
    value: str


class GraphExcerpt:
    """The part of the graph that one shard's documents name."""

    def __init__(self, connection: DuckDBPyConnection, *, has_ids: bool) -> None:
        self.items: list[KnownItem] = []
        self.lives: dict[str, list[str]] = {}
        self.held: dict[str, list[Held]] = {}
        for item, life, held in connection.execute(sql("extract/linked")).fetchall():
            self.items.append(KnownItem(*item))
            self.lives[item[0]], self.held[item[0]] = life, [Held(*statement) for statement in held]
        labels = (GraphLabel(*row) for row in connection.execute("FROM labels").fetchall())
        self._labels = {label.name: label if has_ids else label._replace(id=None) for label in labels}

    def label(self, name: str) -> GraphLabel:
        """Return a model's label. Where the graph does not tell, go by the usual names of Wikidata's properties."""
        if name not in self._labels:
            self._labels[name] = GraphLabel(name, None, equivalent_properties({name: [name]}).get(name), [name], None)
        label = self._labels[name]
        if not label.kind and label.wikidata_id in DATES:
            return label._replace(kind="time")
        if not label.kind and label.wikidata_id in NUMBERS:
            return label._replace(kind="quantity")
        return label


@dataclass(frozen=True)
class FindLabels(TableStage):
    labels: list[str]

    name = "labels"
    made_of = ("sql/extract/labels.sql",)
    reads_whole = ("properties", "statements")

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output, labels=self.labels) as connection:
            output.add_query("labels", connection, sql("extract/labels"))


class NoGraph(TableStage):
    name = "graph"
    made_of = ()
    writes = (Item, Property, Edge, LiteralEdge, Statement)

    def run(self, inputs: Tables, output: Output) -> None:
        """Leave the tables empty."""


class IndexOfNoGraph(Index):
    def check(self, shards: Iterable[tuple[Tables, ShardRecord]]) -> None:
        """That nothing can be linked is no fault here."""
