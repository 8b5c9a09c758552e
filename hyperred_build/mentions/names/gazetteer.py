"""Every name and alias of the graph as a candidate, and what the graph says of the items that bear them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from hyperred_build.engine.collaborator import Collaborator, Context
from hyperred_build.engine.database import sql
from hyperred_build.english.proper import LEGAL_FORMS
from hyperred_build.mentions.lookup import ITEM_TABLES, known_items, rows_about
from hyperred_build.mentions.names.candidates import Candidate, find_candidates
from hyperred_build.mentions.names.disambiguation import Neighbours, merged
from hyperred_build.mentions.names.matching import Entry, NameIndex, Words, with_variants
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Document, KnownItem
from hyperred_build.records.titles import without_disambiguator

_held: dict[tuple[Any, ...], NameIndex] = {}
"""This process's index, under a checksum of its names. It outlasts a shard."""


class Lookup(NamedTuple):
    """What the graph has for one document. The last three are shared by the documents of a batch."""

    candidates: Sequence[Candidate]
    titled: frozenset[str]  # the items that its title names
    items: Mapping[str, KnownItem]
    neighbours: Neighbours
    stated: Mapping[str, Mapping[str, bool]]  # by head, its qualified statements' items, and whether each is a value


@dataclass(frozen=True)
class Gazetteer(Collaborator):
    most_names: int = field(default=1_100_000, compare=False)  # beyond this, only those that a batch could hold

    method = "look_up"
    reads = (*ITEM_TABLES, "statements")

    def look_up(self, documents: Sequence[Document], context: Context) -> list[Lookup]:
        with context.connect() as connection:
            index = self._index(connection, documents)
            found = [find_candidates(Words(document.text), index) for document in documents]
            titled = [_titled(document, index) for document in documents]
            namesakes = {candidate.item_ids for candidates in found for candidate in candidates}
            wanted = {document.item_id for document in documents if document.item_id}.union(*namesakes, *{*titled})

            rows = rows_about(connection, sql("gazetteer/neighbours"), wanted)
            neighbours = Neighbours({item_id: frozenset(others) for item_id, others in rows})
            stated: dict[str, dict[str, bool]] = defaultdict(dict)
            for head_id, item_id, is_qualifying in rows_about(connection, sql("gazetteer/sought"), wanted):
                stated[head_id][item_id] = is_qualifying
            items = known_items(connection, wanted.union(*stated.values()))
        return [Lookup(*own, items, neighbours, stated) for own in zip(found, titled, strict=True)]

    def check(self, failed: int, asked: int) -> None:
        """The stage is over, so let the later ones have the memory."""
        _held.clear()

    def _index(self, connection: DuckDBPyConnection, documents: Sequence[Document]) -> NameIndex:
        connection.execute(f"CREATE OR REPLACE TEMP VIEW names AS {sql('gazetteer/names')}")
        [extent] = connection.execute(sql("gazetteer/extent")).fetchall()
        if extent[0] > self.most_names:
            texts = [text for document in documents for text in (document.title, document.text)]
            connection.register("texts", pa.table({"text": pa.array(texts, pa.string())}))
            connection.execute("SET VARIABLE optional_words = ?", [["the", "and", *LEGAL_FORMS]])
            connection.execute(sql("gazetteer/macros"))
            return _index_of(connection, sql("gazetteer/names_in_texts"))
        if extent not in _held:
            _held.clear()
            _held[extent] = _index_of(connection, "FROM names")
        return _held[extent]


def _index_of(connection: DuckDBPyConnection, query: str) -> NameIndex:
    """Return an index of a query's names. Namesakes share one entry, so that a common name is matched once."""
    table = connection.sql(query).aggregate("name, list(item_id) AS item_ids", "name").to_arrow_table(20_000)
    names, item_ids = table["name"].combine_chunks(), table["item_ids"].combine_chunks()

    @lru_cache(maxsize=20_000)
    def entry(row: int) -> Entry:
        return names[row].as_py(), frozenset(item_ids[row].as_py())

    return NameIndex((name for chunk in table["name"].chunks for name in chunk.to_pylist()), entry, with_variants)


def _titled(document: Document, index: NameIndex) -> frozenset[str]:
    title = without_disambiguator(document.title)
    spelling = Spelling(title)
    return merged(*(match.item_ids for match in index.look_up(title) if spelling.likeness(match) == "sure"))
