"""The prefilter's work grows with neither the square of a document's items nor that of a hub's statements."""

import duckdb
import pytest

from hyperred_build.engine.database import sql

SIZE = 20_000
ONE_LONG_DOCUMENT = "'all'", "'head' || range", 1
ONE_HUB_IN_EVERY_DOCUMENT = "'document' || range", "'hub'", SIZE


@pytest.mark.parametrize(("document", "head", "passed"), [ONE_LONG_DOCUMENT, ONE_HUB_IN_EVERY_DOCUMENT])
def test_thousands_of_items_need_little_memory(document, head, passed):
    connection = duckdb.connect(config={"memory_limit": "200MB", "temp_directory": "", "threads": 1})
    connection.execute(f"""
        CREATE TABLE facts AS
            SELECT {document} AS document_id, {head} AS head_id, 'tail' || range AS tail_id FROM range({SIZE});
        CREATE TABLE statements AS SELECT *, 'item' AS tail_kind, 'time' AS value_kind, '2001' AS value FROM facts;
        CREATE TABLE articles AS SELECT DISTINCT document_id, NULL::TEXT AS item_id FROM facts;
        CREATE TABLE links AS
            SELECT document_id, unnest([head_id, tail_id]) AS item_id,
                0 AS start, 1 AS stop, '' AS source, 1 AS closeness
            FROM facts;
    """)
    assert len(connection.execute(sql("gate/open_articles")).fetchall()) == passed
