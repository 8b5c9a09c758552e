"""Where a folder keeps what its reviewers said.

It cannot be made again, so no build writes to it. SQLite keeps it: a change is on disk when its transaction ends, whole
or not at all, and several processes can write at once.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from hyperred_build.engine.database import sql
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgements import Addition, Judgement, Options, Reading, Record, Subject

_VERSIONS = ("annotate/judgements_version_1", "annotate/judgements_version_2")
"""Each script makes its format version of the one before, so a new file goes through them all."""

FORMAT_VERSION = len(_VERSIONS)

_JUDGE = """
INSERT INTO judgements (fact_id, spans, annotator, label, adjudicates, teaches, is_final) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET label = excluded.label, adjudicates = excluded.adjudicates, judged_at = CURRENT_TIMESTAMP
WHERE excluded.adjudicates OR NOT (is_final OR adjudicates) AND label != excluded.label"""

_FINALISE_RULED_ON = """
UPDATE judgements SET is_final = 1
WHERE NOT is_final AND NOT adjudicates
    AND (fact_id, spans) IN (SELECT fact_id, spans FROM judgements WHERE adjudicates)"""


@dataclass(frozen=True)
class JudgementLog:
    """A person has one judgement of each subject and one reading of each sentence, and a new one replaces it."""

    folder: BuildFolder

    @property
    def path(self) -> Path:
        return self.folder.annotations / "judgements.sqlite"

    def read(self) -> Record:
        if not self.path.exists():
            return Record(Options())
        with self._transaction() as database:
            judgements = database.execute(
                "SELECT fact_id, spans, annotator, label, adjudicates, teaches, is_final "
                "FROM judgements ORDER BY number"
            )
            additions = database.execute("SELECT fact FROM additions ORDER BY 1")
            readings = database.execute("SELECT line, annotator, outcome, note FROM readings ORDER BY number")
            return Record(
                Options(**dict(database.execute("SELECT name, value FROM options"))),
                [
                    Judgement(Subject(fact_id, spans), annotator, label, *map(bool, flags))
                    for fact_id, spans, annotator, label, *flags in judgements
                ],
                [Addition(**json.loads(fact)) for (fact,) in additions],
                [Reading(*row) for row in readings],
            )

    def add(
        self, judgements: Iterable[Judgement], additions: Iterable[Addition] = (), readings: Iterable[Reading] = ()
    ) -> None:
        """Store these together. A final judgement gives way to nothing but its giver's own ruling."""
        with self._transaction(writing=True) as database:
            database.executemany(_JUDGE, ((*subject, *rest) for subject, *rest in judgements))
            database.execute(_FINALISE_RULED_ON)
            database.executemany(
                "INSERT OR IGNORE INTO additions VALUES (?, ?)",
                ((addition.fact_id, json.dumps(addition._asdict())) for addition in additions),
            )
            database.executemany("REPLACE INTO readings (line, annotator, outcome, note) VALUES (?, ?, ?, ?)", readings)

    def finalise(self, annotator: str, subjects: Iterable[Subject]) -> None:
        with self._transaction(writing=True) as database:
            database.executemany(
                "UPDATE judgements SET is_final = 1 "
                "WHERE fact_id = ? AND spans = ? AND annotator = ? AND NOT adjudicates",
                ((*subject, annotator) for subject in subjects),
            )

    def remember(self, options: Options) -> None:
        with self._transaction(writing=True) as database:
            database.executemany("REPLACE INTO options VALUES (?, ?)", options._asdict().items())

    def replace_sample(self, lines: Collection[str]) -> set[str]:
        """Note which sentences the sample has now, and return those that it had."""
        with self._transaction(writing=True) as database:
            earlier = {line for (line,) in database.execute("SELECT line FROM sample")}
            if earlier != set(lines):
                database.execute("DELETE FROM sample")
                database.executemany("INSERT INTO sample VALUES (?)", ((line,) for line in lines))
        return earlier

    @contextmanager
    def _transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database, database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("BEGIN IMMEDIATE" if writing or _version(database) < FORMAT_VERSION else "BEGIN")
                if _version(database) > FORMAT_VERSION:
                    raise BuildError(f"{self.path} was written by a newer hyperred. Upgrade to open it.")
                for script in _VERSIONS[_version(database) :]:
                    for statement in sql(script).split(";\n"):  # executescript would end the transaction
                        database.execute(statement)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise BuildError(f"The judgements in {self.path} cannot be used: {error}.") from None


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
