"""The three JSON Lines files."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from duckdb import DuckDBPyConnection

from cubere.data import Fact, Sentence
from hyperred_build.database import fetch_rows, sql


def write_split(connection: DuckDBPyConnection, split: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(sentence.to_line() for sentence in _sentences(connection, split))


def _sentences(connection: DuckDBPyConnection, split: str) -> Iterator[Sentence]:
    executed = connection.execute(sql("publish/lines"), {"split": split})
    for tokens, rows in groupby(fetch_rows(executed), itemgetter(0)):
        facts = (
            Fact(tuple(head), relation, tuple(tail), qualifier, tuple(value))
            for _, head, relation, tail, qualifier, value in rows
        )
        yield Sentence(tuple(tokens), tuple(facts))
