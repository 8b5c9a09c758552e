"""What the graph says of some items, for a collaborator that finds out which ones as it reads."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from hyperred_build.engine.database import sql
from hyperred_build.records.documents import KnownItem

ITEM_TABLES = ("lexicon", "edges", "meanings")


def known_items(connection: DuckDBPyConnection, item_ids: Iterable[str]) -> dict[str, KnownItem]:
    return {row[0]: KnownItem(*row) for row in rows_about(connection, sql("known_items"), item_ids)}


def rows_about(connection: DuckDBPyConnection, query: str, item_ids: Iterable[str]) -> list[tuple[Any, ...]]:
    """Run a query to which these items are the table `wanted`."""
    connection.register("wanted", pa.table({"item_id": pa.array(item_ids, pa.string())}))
    return connection.execute(query).fetchall()
