"""A small graph in memory, and what the gazetteer and the resolver find in a text with it."""

from collections import Counter
from contextlib import contextmanager

import duckdb

from hyperred_build.engine.collaborator import Context
from hyperred_build.mentions.names.gazetteer import Gazetteer
from hyperred_build.mentions.names.linker import NameLinker
from hyperred_build.mentions.references.rules import Rules
from hyperred_build.records.documents import Document, KnownItem


class Graph:
    """An item is its name, which is its id too, or a KnownItem. A tie is a head and a tail."""

    def __init__(self, *items, ties=()):
        listed = [KnownItem(item, name=item) if isinstance(item, str) else item for item in items]
        self.dropped = Counter()
        self.database = duckdb.connect()
        self.database.execute(
            "CREATE TABLE lexicon (item_id TEXT, title TEXT, name TEXT, aliases TEXT[], gender TEXT, is_human BOOL);"
            "CREATE TABLE edges (head_id TEXT, tail_id TEXT, relation_id TEXT DEFAULT 'tie');"
            "CREATE TABLE meanings AS SELECT 'is a' AS id, 'type' AS meaning;"
            "CREATE VIEW statements AS SELECT *, 'item' AS tail_kind, 'time' AS value_kind, '2001' AS value FROM edges"
        )
        for item in listed:
            self.database.execute("INSERT INTO lexicon VALUES (?, ?, ?, ?, ?, ?)", item[:-1])
            for name in item.types:
                self.database.execute("INSERT INTO edges VALUES (?, ?, 'is a')", [item.item_id, name])
                self.database.execute("INSERT INTO lexicon (item_id, name, aliases) VALUES (?, ?, [])", [name, name])
        for tie in ties:
            self.database.execute("INSERT INTO edges (head_id, tail_id) VALUES (?, ?)", tie)

    @contextmanager
    def connect(self):
        yield self.database

    def names(self, document, linker=None):
        [named] = NameLinker(linker or Gazetteer()).link([document], Context(None, self.dropped, self.connect))
        return named

    def linked(self, text, title="doc-1", subject=None, linker=None):
        """Return each mention's words, with its item's id if that differs."""
        return _shown(text, self.names(Document(title, text, subject), linker))

    def resolved(self, text, subject=None):
        document = Document("doc-1", text, subject)
        named = [name for name in self.names(document) if name.source != "loose"]
        [resolved] = Rules(looks_up_items=True).resolve([document], [named], Context(None, self.dropped, self.connect))
        return _shown(text, sorted(resolved))


def _shown(text, mentions):
    words = [(text[mention.start : mention.stop], mention.value) for mention in mentions]
    return [written if written == item_id else f"{written}={item_id}" for written, item_id in words]
