"""The stage that compares the statements with the graph, and gives them their published shape."""

from collections.abc import Iterable
from dataclasses import dataclass

from hyperred_build.engine.database import sql
from hyperred_build.engine.stage import Output, SqlStage
from hyperred_build.engine.tables import Tables, schema_of
from hyperred_build.english.units import CURRENCY_CODES, MUST_BE_WRITTEN, ONE
from hyperred_build.records.rows import LiteralEdge, PartlyRead

_OPTIONAL = {"literal_edges": LiteralEdge, "partly_read": PartlyRead}
"""The tables that a graph lacks if an earlier release read it. Only Wikidata has statements that are partly read."""


@dataclass(frozen=True)
class Compare(SqlStage):
    """One shard, so that the graph's largest tables are read once."""

    new: bool
    is_own_graph: bool
    has_every_item: bool  # or only those that a live build fetched

    name = "extract"
    made_of = ("hyperred_build/english", "sql/align/macros.sql")
    reads_whole = ("resolved", "items", "edges", "statement_records")
    defines = ("known", "extracted", "edits", "not_new")

    def shards(self, tables: Tables) -> Iterable[Tables]:
        return [inputs | tables.among(*_OPTIONAL) for inputs in super().shards(tables)]

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(
            inputs,
            output,
            new=self.new,
            is_own_graph=self.is_own_graph,
            has_every_item=self.has_every_item,
            has_literals="literal_edges" in inputs.files,
            has_partly_read="partly_read" in inputs.files,
            units_to_write=MUST_BE_WRITTEN,
            no_unit=ONE,
            currency_ids=list(CURRENCY_CODES),
            currency_codes=list(CURRENCY_CODES.values()),
        ) as connection:
            for table in _OPTIONAL.keys() - inputs.files.keys():
                connection.register(table, schema_of(_OPTIONAL[table]).empty_table())
            connection.execute(sql("align/macros"))
            connection.execute(sql("extract/macros"))
            self.define_tables(connection, output)
