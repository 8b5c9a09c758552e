"""What a live build has fetched, kept so that nothing is asked for twice."""

import sqlite3
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hyperred_build.errors import BuildError

FORMAT_VERSION = 1

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS answers (kind TEXT, key TEXT, revision_id INTEGER, body BLOB, PRIMARY KEY (kind, key));
CREATE TABLE IF NOT EXISTS requests (wiki TEXT PRIMARY KEY, sent INTEGER);
PRAGMA user_version = {FORMAT_VERSION};
"""


class Answer(NamedTuple):
    revision_id: int = 0  # 0 for what has no revision, such as a category's listing or a missing page
    body: bytes = b""  # JSON, or nothing if there is no such page or entity


class Store:
    """Answers by kind and key. Each batch is a transaction, so an interruption loses only the requests in flight."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path)
        if self._database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            self.close()
            raise BuildError(f"{path} was written by a newer hyperred. Upgrade to open it.")
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def revision_id(self, kind: str, key: str) -> int | None:
        """Return the revision that is held, or None if the key was never asked for."""
        row = self._database.execute("SELECT revision_id FROM answers WHERE kind = ? AND key = ?", (kind, key))
        return next((revision_id for (revision_id,) in row), None)

    def body(self, kind: str, key: str) -> bytes:
        row = self._database.execute("SELECT body FROM answers WHERE kind = ? AND key = ?", (kind, key))
        return zlib.decompress(row.fetchone()[0])

    def save(self, kind: str, answers: Mapping[str, Answer]) -> None:
        rows = [(kind, key, answer.revision_id, zlib.compress(answer.body)) for key, answer in answers.items()]
        with self._database:
            self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    def add_requests(self, wiki: str, sent: int) -> int:
        """Count requests, and return how many the folder has cost over all of its runs."""
        with self._database:
            total = self._database.execute(
                "INSERT INTO requests VALUES (?, ?) ON CONFLICT (wiki) DO UPDATE SET sent = sent + excluded.sent "
                "RETURNING sent",
                (wiki, sent),
            )
            return int(total.fetchall()[0][0])
