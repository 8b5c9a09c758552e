"""The stage that reads the user's own graph."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

from cubere.console import console, warn
from cubere.storage.files import contents_hash
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables, table_of
from hyperred_build.mentions.stages import MENTIONS_MADE_OF
from hyperred_build.own.graph import notices
from hyperred_build.own.graph.cells import Notation
from hyperred_build.own.graph.files import COLUMNS, GraphFile, graph_files
from hyperred_build.own.graph.register import Register
from hyperred_build.own.graph.tables import GraphTables
from hyperred_build.own.records import require_legible
from hyperred_build.records.inputs import Graph
from hyperred_build.records.rows import Edge, Equivalent, GraphRow, Item, LiteralEdge, Property, Statement


class GraphFiles(NamedTuple):
    graph: list[GraphFile]
    entities: list[Path]

    @property
    def identity(self) -> object:
        tables = [[contents_hash(file.path), file.name, repr(file.described)] for file in self.graph]
        return [tables, list(map(contents_hash, self.entities))]


class ReadGraph(Graph[GraphFiles]):
    """One shard, since any row may name any entity."""

    name = "graph"
    made_of = ("hyperred_build/own", "hyperred_build/wikimedia", "cubere/reading", *MENTIONS_MADE_OF)
    libraries = ("openpyxl",)
    depends_on = ("date_order", "decimal_mark")
    writes = (Item, Property, Edge, LiteralEdge, Statement, Equivalent, GraphRow)

    def prepare(self) -> None:
        for path in (*(file.path for file in graph_files(self.settings.graph)), *self.settings.entities):
            require_legible(path)
            if not path.is_file():
                raise BuildError(f"{path}: {'Is a directory' if path.is_dir() else 'No such file or directory'}")

    def shards(self, tables: Tables) -> Iterable[GraphFiles]:
        return [GraphFiles(graph_files(self.settings.graph), self.settings.entities)]

    def run(self, inputs: GraphFiles, output: Output) -> None:
        notation = Notation(self.settings.date_order, self.settings.decimal_mark)
        graph = GraphTables(inputs.graph, Register(inputs.entities), notation, output.counts)
        rows = graph.rows()
        while batch := list(islice(rows, 10_000)):
            output.add(sorted(batch, key=lambda row: type(row).__name__))  # since each run of one type is one write
        found = graph.notices.rows(graph.register)
        if found:
            output.add_table(notices.TABLE, notices.Notice, found)

    def check(self, shards: Iterable[tuple[GraphFiles, ShardRecord]]) -> None:
        ((_, record),) = shards
        folder = BuildFolder(self.settings.folder)
        if notices.TABLE in record.files:
            table = folder.table_file(notices.TABLE, record.fingerprint)
            found = [notices.Notice(**row) for row in pq.read_table(table).to_pylist()]
            for message in notices.described(found, table):
                warn(message)
        properties, equivalents = (
            pq.read_table(folder.table_file(table_of(row_type), record.fingerprint)).to_pylist()
            for row_type in (Property, Equivalent)
        )
        meanings = notices.meanings([Property(**row) for row in properties], [Equivalent(**row) for row in equivalents])
        if meanings:
            console.print(meanings)
        if not (self.settings.plain_facts or Counts.total([record]).written["statement_records"]):
            raise BuildError(
                f"No row of {', '.join(map(str, self.settings.graph))} has a qualifier and its value, so there is no "
                f"hyper-relational fact to find. --plain-facts finds facts without a qualifier. {COLUMNS}."
            )
