"""The broad data as plain documents and a graph in CSV, on its held-out articles: python -m benchmarks.plain DATA WORK

DATA is the reference data. The files and their builds go into WORK, which benchmarks.verifier may share.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import duckdb

import hyperred
from benchmarks.verifier import figures
from benchmarks.verifier.builds import THRESHOLD, Aligned, build, read_build
from benchmarks.verifier.reference import Reference
from hyperred_build.engine.database import create_view
from hyperred_build.verifier.learned import LearnedVerifier

DOCUMENTS = {
    "subject": "item_id AS subject, title",
    "title": "title",
    "neither": "'#' || page_id AS title",
}
"""What each build's documents have besides their text. Their id is the article's title, which nothing reads."""

_GRAPH = """
SELECT
    statement_id AS statement, head_id AS head, relation_id AS relation, tail_id AS tail,
    qualifier_id AS qualifier, value
FROM statement_records
WHERE value_kind <> 'string' OR try_cast(value AS INTEGER) IS NOT NULL  -- a cell of other text would be a name
UNION ALL
SELECT NULL, head_id, relation_id, tail_id, NULL, NULL FROM edges WHERE relation_id NOT IN ('P21', 'P31')
UNION ALL
SELECT NULL, item_id, 'P569', born, NULL, NULL FROM items WHERE born IS NOT NULL
UNION ALL
SELECT NULL, item_id, 'P570', died, NULL, NULL FROM items WHERE died IS NOT NULL
ORDER BY ALL
"""
_ENTITIES = r"""
WITH types AS (
    SELECT head_id, string_agg(tail_id, '|' ORDER BY tail_id) AS type FROM edges WHERE relation_id = 'P31' GROUP BY ALL
),
named AS (SELECT *, regexp_replace(title, ' \([^()]*\)$', '') AS titled FROM items)
SELECT
    item_id AS id,
    coalesce(name, titled) AS name,
    array_to_string(list_sort(list_distinct([titled] || aliases)), '|') AS aliases,
    type,
    (SELECT gender FROM lexicon WHERE lexicon.item_id = named.item_id) AS gender
FROM named LEFT JOIN types ON head_id = item_id
UNION ALL
SELECT property_id, name, array_to_string(aliases, '|'), 'property', NULL FROM properties
ORDER BY id
"""


def write_files(dump_build: Path, folder: Path) -> None:
    """Write a build's texts without their links and bold names, and its graph as a user's tables."""
    folder.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as database:
        for table in ("articles", "items", "lexicon", "edges", "statement_records", "properties"):
            create_view(database, table, sorted((dump_build / "tables" / table).glob("*.parquet")))
        queries = {"graph.csv": _GRAPH, "entities.csv": _ENTITIES}
        for name, columns in DOCUMENTS.items():
            queries[f"{name}.jsonl"] = f"SELECT document_id AS id, text, {columns} FROM articles ORDER BY page_id"
        for name, query in queries.items():
            options = "(FORMAT json)" if name.endswith(".jsonl") else ""
            database.execute(f"COPY ({query}) TO ? {options}", [str(folder / name)])


def build_plain(folder: Path, name: str) -> Path:
    files = {"documents": f"{name}.jsonl", "graph": "graph.csv", "entities": "entities.csv"}
    inputs = {key: folder / file for key, file in files.items()}
    hyperred.build(**inputs, out=folder / name, verify="quick", overwrite=True)  # only held-out facts need reading
    return folder / name


def facts_of(out: Path) -> Sequence[Aligned]:
    """Return a build's aligned facts under their articles' titles, as the labels have them."""
    titles = dict(hyperred.open(out).sql("SELECT title, document_id FROM articles").fetchall())
    return [aligned._replace(title=titles[aligned.title]) for aligned in read_build(out).facts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()

    reference, plain = Reference(options.data), options.work / "plain"
    dumps = build(options.data / "broad", options.work / "broad")
    write_files(dumps, plain)
    for name in DOCUMENTS:
        facts = figures.of_split(facts_of(build_plain(plain, name)), "held out")
        scores = figures.scores_of(LearnedVerifier(), facts)
        print(f"{name}: {figures.on_broad(facts, scores, THRESHOLD, reference, 'held out')}", flush=True)


if __name__ == "__main__":
    main()
