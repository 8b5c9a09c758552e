"""What became of each row of a user's graph: the table `row_outcomes`, and its figures for the report."""

import msgspec
from duckdb import DuckDBPyConnection

from hyperred_build.engine.database import sql
from hyperred_build.engine.tables import Tables, schema_of, table_of
from hyperred_build.records.rows import GraphRow, LiteralEdge

_EXAMPLES = 4


class MissingFacts(msgspec.Struct):
    reason: str
    facts: int
    examples: list[dict[str, str | None]]


class Account(msgspec.Struct):
    """Numbers of rows. One with several qualifiers has a fact for each, and is kept if any is."""

    kept: int
    dropped: int
    never_aligned: int
    kept_in_part: int
    without_a_qualifier: int
    plain_facts_could_add: int  # not kept, though a sentence has their head and tail
    missing: list[MissingFacts] = []

    @property
    def rows(self) -> int:
        return self.kept + self.dropped + self.never_aligned


def define_rows(connection: DuckDBPyConnection, tables: Tables) -> None:
    """Give a graph that has no rows of a user's, as Wikidata has not, an empty table of them."""
    for row_type in (GraphRow, LiteralEdge):
        if table_of(row_type) not in tables.files:
            connection.register(table_of(row_type), schema_of(row_type).empty_table())


def account_for_rows(connection: DuckDBPyConnection) -> Account | None:
    """Write `row_outcomes` into the attached database, and return its figures if it has rows."""
    for name in ("align/macros", "account/macros", "account/rows"):
        connection.execute(sql(name))
    (counts,) = connection.execute(sql("account/counts")).fetchall()
    account = Account(*counts)
    if not account.rows:
        return None
    reasons = connection.execute(sql("account/reasons"), {"most": _EXAMPLES}).fetchall()
    account.missing = [MissingFacts(*reason) for reason in reasons]
    return account
