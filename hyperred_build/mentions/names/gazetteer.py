"""The linker for text without links: it looks for every name and alias of the graph."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.database import sql
from hyperred_build.english.proper import LEGAL_FORMS, is_an_office
from hyperred_build.mentions.lookup import ITEM_TABLES, known_items, rows_about
from hyperred_build.mentions.names.automaton import Automaton
from hyperred_build.mentions.names.choice import Choice, spotted
from hyperred_build.mentions.names.loose import adds_no_name, loose_names
from hyperred_build.records.documents import Document, Linker, Mention

_held: dict[tuple[Any, ...], Automaton] = {}
"""This process's automaton, under a checksum of its names. It outlasts a shard."""


@dataclass(frozen=True)
class Gazetteer(Linker):
    """Whole names, their short forms, and loose names for the items in the statements of those that are named."""

    most_names: int = field(default=1_100_000, compare=False)  # beyond this, only those that a batch could hold

    reads = (*ITEM_TABLES, "statements")

    def link(self, documents: Sequence[Document], context: Context) -> Iterator[list[Mention]]:
        with context.connect() as connection:
            automaton = self._automaton(connection, documents)
            found = [spotted(document, automaton) for document in documents]
            wanted = {item_id for each in found for item_id in each.item_ids}
            wanted.update(filter(None, (document.item_id for document in documents)))
            items = known_items(connection, wanted)
            neighbours = {
                one: set(others) for one, others in rows_about(connection, sql("gazetteer/neighbours"), wanted)
            }

            documents = [replace(each, items=ChainMap(items, each.items)) for each in documents]  # type: ignore[arg-type]
            choices = [Choice(*pair, neighbours, context.dropped) for pair in zip(documents, found, strict=True)]
            named = [choice.mentions() for choice in choices]

            sought: dict[str, dict[str, bool]] = defaultdict(dict)
            heads = {name.value for names in named for name in names}
            for head_id, item_id, is_qualifying in rows_about(connection, sql("gazetteer/sought"), heads):
                sought[head_id][item_id] = is_qualifying
            items |= known_items(connection, {item_id for each in sought.values() for item_id in each} - items.keys())
        for choice, names in zip(choices, named, strict=True):
            yield sorted([*names, *_loose_names(choice, names, sought)])

    def check(self, failed: int, asked: int) -> None:
        """The stage is over, so let the later ones have the memory."""
        _held.clear()

    def _automaton(self, connection: DuckDBPyConnection, documents: Sequence[Document]) -> Automaton:
        connection.execute(f"CREATE OR REPLACE TEMP VIEW names AS {sql('gazetteer/names')}")
        [extent] = connection.execute(sql("gazetteer/extent")).fetchall()
        if extent[0] > self.most_names:
            texts = [text for each in documents for text in (each.title, each.text)]
            connection.register("texts", pa.table({"text": pa.array(texts, pa.string())}))
            connection.execute("SET VARIABLE optional_words = ?", [["the", "and", *LEGAL_FORMS]])
            connection.execute(sql("gazetteer/macros"))
            return Automaton(connection.sql(sql("gazetteer/names_in_texts")).to_arrow_table())
        if extent not in _held:
            _held.clear()
            _held[extent] = Automaton(connection.sql("FROM names").to_arrow_table(20_000))
        return _held[extent]


def _loose_names(choice: Choice, named: Sequence[Mention], sought: dict[str, dict[str, bool]]) -> Iterator[Mention]:
    """Yield the phrases that leave words out of a name or reorder them. Only an office's may add a name to it."""
    document = choice.document
    stated = [each for head_id in sorted({name.value for name in named}) for each in sought.get(head_id, {}).items()]
    document = replace(
        document,
        item_id=choice.subject,
        sought=list(dict.fromkeys([*document.sought, *(item_id for item_id, _ in stated)])),
        qualifying=[*document.qualifying, *(item_id for item_id, is_qualifying in stated if is_qualifying)],
    )
    spoken_for = choice.unsettled | {name[:2] for name in named}
    for mention in loose_names(document, named):
        is_open = mention[:2] not in spoken_for and adds_no_name(document, mention)
        if is_open or is_an_office(document.item(mention.value)):
            yield mention
