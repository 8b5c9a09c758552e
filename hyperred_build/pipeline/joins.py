"""The SQL stages between the inputs and the aligned facts. Their queries are in `sql/<stage>/`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from cubere.console import warn
from hyperred_build.engine.database import sql
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output, SqlStage
from hyperred_build.engine.tables import Tables, arrow_table, schema_of, table_of
from hyperred_build.english.units import MUST_BE_WRITTEN, ONE
from hyperred_build.pipeline.terms import Slot, term_numbers
from hyperred_build.records.inputs import is_own_graph
from hyperred_build.records.rows import Equivalent, GraphRow, LiteralEdge
from hyperred_build.records.vocabulary import MEANINGS
from hyperred_build.settings import Settings


@dataclass(frozen=True)
class Index(SqlStage):
    """Narrow the graph to what a document can mention, once, so that each part of the corpus joins far less."""

    settings: Settings
    is_own_corpus: bool = False

    name = "index"
    made_of = ("hyperred_build/records/vocabulary.py", "sql/paper_labels.sql")
    depends_on = ("plain_facts",)
    reads_whole = ("pages", "redirects", "items", "property_records", "edges", "statement_records")
    defines = ("meanings", "superseded", "titles", "subjects", "related", "lexicon", "statements", "properties")

    def shards(self, tables: Tables) -> Iterable[Tables]:
        """Only a user's graph has `equivalents` and `graph_rows`, and only an extraction its build's lexicon."""
        optional = ["equivalents", "earlier_lexicon"]
        if self.settings.plain_facts:
            optional += ["literal_edges", "graph_rows"]
        return [inputs | tables.among(*optional) for inputs in super().shards(tables)]

    def run(self, inputs: Tables, output: Output) -> None:
        variables = {
            "is_own_corpus": self.is_own_corpus,
            "is_own_graph": is_own_graph(inputs.files),
            "plain_facts": self.settings.plain_facts,
        }
        with self.connect(inputs, output, **variables) as connection:
            connection.execute(sql("paper_labels"))
            connection.register("vocabulary", pa.table({"id": list(MEANINGS), "meaning": list(MEANINGS.values())}))
            for row_type in (Equivalent, LiteralEdge, GraphRow):
                if table_of(row_type) not in inputs.files:
                    connection.register(table_of(row_type), schema_of(row_type).empty_table())
            connection.execute("CREATE VIEW IF NOT EXISTS earlier_lexicon AS SELECT '' AS item_id LIMIT 0")
            self.define_tables(connection, output)

    def check(self, shards: Iterable[tuple[Tables, ShardRecord]]) -> None:
        counts = Counts.total(record for _, record in shards)
        if not counts.read["pages"]:
            raise BuildError("The Wikipedia input has redirects, but no articles.")
        if not counts.written["lexicon"]:
            raise BuildError(
                "The table `titles`, which maps titles to items, is empty: "
                "no item in the Wikidata input has a sitelink to the English Wikipedia, so nothing can be linked."
            )
        for reason, count in counts.dropped.items():
            if reason.startswith("subject"):
                warn(f"Documents with a {reason}: {count:,}. They are read as if they had no subject.")


class Candidates(SqlStage):
    """Give each article the items that it may mention."""

    name = "candidates"
    made_of = ()
    reads_by_part = ("pages",)
    reads_whole = ("superseded", "titles", "subjects", "related", "lexicon")
    defines = ("articles", "link_targets", "known_items")


@dataclass(frozen=True)
class Prefilter(SqlStage):
    """Find the articles in which a statement could still align. Of Wikipedia, only they are tagged further."""

    tags_others: bool = False  # the other articles that name an entity, to tell a user why a row is missing

    name = "gate"
    made_of = ()
    reads_by_part = ("articles", "links", "known_items")
    reads_whole = ("statements", "lexicon")
    defines = ("open_articles", "other_articles", "linked_items")

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output, tags_others=self.tags_others) as connection:
            self.define_tables(connection, output)


class Align(SqlStage):
    """Align statements with sentences by the paper's rule."""

    name = "align"
    made_of = (
        "hyperred_build/english/units.py",
        "hyperred_build/english/units.toml",
        "hyperred_build/pipeline/terms.py",
    )
    reads_by_part = ("sentences", "mentions")
    reads_whole = ("statements", "meanings")
    defines = ("alignments",)

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output, units_to_write=MUST_BE_WRITTEN, no_unit=ONE) as connection:
            connection.execute(sql("align/macros"))
            self.define_table("placements", connection, output)
            connection.register("terms", arrow_table(_terms(connection), _Term))
            self.define_tables(connection, output)


class _Term(NamedTuple):
    fact_id: str
    term: int


def _terms(connection: DuckDBPyConnection) -> Iterator[_Term]:
    for (rows,) in connection.execute(sql("align/slots")).fetchall():
        for row, term in zip(rows, term_numbers([Slot(**row["slot"]) for row in rows]), strict=True):
            yield from (_Term(fact_id, term) for fact_id in row["fact_ids"])
