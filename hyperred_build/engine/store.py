"""Answers that took a request to get, kept in SQLite so that nothing is asked for twice."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from hyperred_build.engine.errors import BuildError

# With an exclusive lock the log needs no shared memory, so it works on a network's disk. A commit then survives a
# kill without waiting for the disk, and a power cut loses at most the last few.
_SETUP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS answers (kind TEXT, key TEXT, revision_id INTEGER, body BLOB, PRIMARY KEY (kind, key));
CREATE TABLE IF NOT EXISTS requests (wiki TEXT PRIMARY KEY, sent INTEGER);
CREATE TABLE IF NOT EXISTS uses (kind TEXT, document TEXT, key TEXT, PRIMARY KEY (kind, document, key));
"""
_SAVE, _USE = "REPLACE INTO answers VALUES (?, ?, ?, ?)", "REPLACE INTO uses VALUES (?, ?, ?)"
# A row that is replaced gets the highest rowid, so rowids are in the order of last use.
_FORGET = """
BEGIN;
CREATE TEMP TABLE past AS
SELECT id, kind, key
FROM (SELECT rowid AS id, *, row_number() OVER (PARTITION BY kind, document ORDER BY rowid DESC) AS age FROM uses)
WHERE age > {kept};
DELETE FROM uses WHERE rowid IN (SELECT id FROM past);
DELETE FROM answers WHERE (kind, key) IN (SELECT kind, key FROM past EXCEPT SELECT kind, key FROM uses);
DROP TABLE past;
COMMIT;
"""


class Answer(NamedTuple):
    revision_id: int = 0  # 0 for what has no revision, such as a category's listing or a missing page
    body: bytes = b""  # JSON, or nothing if there is no such page or entity


class AnswerStore:
    """Answers by kind and key, for any thread. Each batch is a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._turn = threading.Lock()

    def close(self) -> None:
        with self._turn:
            self._database.close()

    def revision_id(self, kind: str, key: str) -> int | None:
        """Return the revision that is held, or None if the key was never asked for."""
        rows = self._execute("SELECT revision_id FROM answers WHERE kind = ? AND key = ?", kind, key)
        return rows[0][0] if rows else None

    def body(self, kind: str, key: str) -> bytes:
        rows = self._execute("SELECT body FROM answers WHERE kind = ? AND key = ?", kind, key)
        return zlib.decompress(rows[0][0]) if rows else b""

    def save(self, kind: str, answers: Mapping[str, Answer]) -> None:
        rows = ((kind, key, answer.revision_id, zlib.compress(answer.body)) for key, answer in answers.items())
        self._execute_for(_SAVE, rows)

    def save_all_of(self, other: "AnswerStore") -> None:
        self._execute_for(_SAVE, other._execute("SELECT * FROM answers"))
        self._execute_for(_USE, other._execute("SELECT * FROM uses ORDER BY rowid"))

    def note_uses(self, kind: str, keys: Mapping[str, str]) -> None:
        """Note the answer that each of these documents has just used."""
        self._execute_for(_USE, ((kind, *use) for use in keys.items()))

    def forget_all_but(self, kept: int) -> None:
        """Delete each answer that every document that used it has since followed with `kept` others."""
        with self._turn:
            self._database.executescript(_FORGET.format(kept=kept))

    def add_requests(self, wiki: str, sent: int) -> int:
        """Count requests, and return how many the folder has cost over all of its runs."""
        add = "INSERT INTO requests VALUES (?, ?) ON CONFLICT DO UPDATE SET sent = sent + excluded.sent RETURNING sent"
        return int(self._execute(add, wiki, sent)[0][0])

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._turn, self._database:
            return self._database.execute(statement, values).fetchall()

    def _execute_for(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._turn, self._database:
            self._database.executemany(statement, rows)


@contextmanager
def open_store(path: Path, version: int, *, read_only: bool = False) -> Iterator[AnswerStore]:
    """Open a store for one process to write, or for many to read while none writes. Readers take no lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        address = path.absolute().as_uri() + ("?immutable=1" if read_only else "")
        database = sqlite3.connect(address, uri=True, check_same_thread=False)
        with closing(AnswerStore(database)) as store:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if database.execute("PRAGMA user_version").fetchone()[0] > version:
                raise BuildError(f"{path} was written by a newer hyperred. Upgrade to open it.")
            if not read_only:
                database.executescript(f"{_SETUP} PRAGMA user_version = {version};")
            yield store
    except sqlite3.Error as error:
        raise BuildError(f"{path}: {error}. If the file is damaged, delete it to ask for its answers again.") from None
