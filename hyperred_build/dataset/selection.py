"""The stage that chooses the dataset's facts from the aligned ones, and splits them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from hyperred_build.dataset import assignments
from hyperred_build.dataset.caps import KeptLine, lines_within
from hyperred_build.dataset.groups import Member, group_articles
from hyperred_build.dataset.reviewed import NOTHING_VERIFIED, review_tables
from hyperred_build.engine.database import SQL, fetch_rows, scalar, sql
from hyperred_build.engine.errors import BuildError, NoFacts
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.stage import Output, SqlStage
from hyperred_build.engine.tables import Tables, arrow_table
from hyperred_build.settings import Settings
from hyperred_build.settings.groups import Selection
from hyperred_build.verifier.facts import FIRMLY_REJECTED_BELOW, UNSURE_BELOW, UNSURE_FROM


@dataclass(frozen=True)
class _ReviewedTables(Tables):
    judged: str  # a hash of the review, which is no stage's table

    @property
    def identity(self) -> object:
        return [super().identity, self.judged]


class Select(SqlStage):
    settings: Settings

    name = "select"
    made_of = (
        "hyperred_build/dataset",
        "hyperred_build/records",
        "hyperred_build/verifier",
        "hyperred_build/english",
        "cubere/data.py",
        "cubere/text",
        "cubere/abbreviations.py",
        "sql/paper_labels.sql",
    )
    depends_on = tuple(name for name in Selection.model_fields if name not in ("seed", "resplit"))
    reads_whole = (
        "alignments",
        "scores",
        "open_articles",
        "sentences",
        "mentions",
        "statements",
        "lexicon",
        "properties",
        *assignments.TABLES,
    )
    defines = ("aligned_facts", "facts", "negatives", "ledger", "offered")

    def files(self) -> Iterable[Path]:
        return []  # the tables of split assignments hold copies of them

    def prepare(self) -> None:
        self._review()

    def shards(self, tables: Tables) -> Iterable[Tables]:
        judged = hashlib.sha256(repr(self._review()).encode()).hexdigest()
        return [_ReviewedTables({name: tables.files[name] for name in self.reads_whole}, judged)]

    def run(self, inputs: Tables, output: Output) -> None:
        variables = self.settings.model_dump(mode="json", include=set(self.depends_on))
        variables |= {"unsure_from": UNSURE_FROM, "unsure_below": UNSURE_BELOW, "firm_below": FIRMLY_REJECTED_BELOW}
        with self.connect(inputs, output, **variables, seed=self.settings.split_seed or 0) as connection:
            connection.execute(sql("paper_labels"))
            for role in ("relation", "qualifier"):
                ids = []
                for label in variables[f"{role}s"]:
                    ids += _property_ids(connection, role, label)
                connection.execute(f"SET VARIABLE {role}s = ?::VARCHAR[]", [ids])
            for table, (rows, row_type) in self._review().items():
                connection.register(table, arrow_table(rows, row_type))
            _run(connection, "macros", "settled", "begin", "added")
            _run(connection, *_filters())
            _assign_splits(connection)
            _cut_long_tail(connection)
            _run(connection, "superseded", "reviewable")
            if self.settings.max_per_label:
                _cap_labels(connection)
            if self.settings.verified:
                self._apply_verdicts(connection, output)
            _run(connection, "cues", "negative_candidates")
            self.define_tables(connection, output)

    def _review(self) -> dict[str, tuple[list[Any], type]]:
        return review_tables(BuildFolder(self.settings.folder), verified=self.settings.verified)

    def _apply_verdicts(self, connection: DuckDBPyConnection, output: Output) -> None:
        if not scalar(connection, "SELECT count(*) FROM kept"):  # verdicts would fill dev and test, and hide it
            raise NoFacts(
                "Train would have no facts, as when --min-count is too high. --no-verified says where they are lost. "
                "The dataset and the settings were left as they were."
            )
        _run(connection, "judged", "superseded", "leaks")
        counts = dict(connection.execute(sql("select/review_counts")).fetchall())
        if not counts["verified facts"]:
            raise BuildError(NOTHING_VERIFIED.format(self.settings.folder))
        output.counts.read.update(counts)


def _run(connection: DuckDBPyConnection, *steps: str) -> None:
    for step in steps:
        connection.execute(sql(f"select/{step}"))


def _filters() -> list[str]:
    """Return the steps that drop facts before the split: one folder's files, in the order of their names."""
    names = sorted(file.name for file in SQL.joinpath("select/filters").iterdir())
    return [f"filters/{name.removesuffix('.sql')}" for name in names if name.endswith(".sql")]


def _assign_splits(connection: DuckDBPyConnection) -> None:
    _run(connection, "pinned")
    largest = scalar(connection, "SELECT getvariable('largest_group')")
    members = group_articles(fetch_rows(connection.execute(sql("select/shared_keys"))), largest)
    connection.register("members", arrow_table(members, Member))
    _run(connection, "split", "excluded", "owners", "leaks")


def _cut_long_tail(connection: DuckDBPyConnection) -> None:
    """Drop rare labels until a round drops no fact."""
    while scalar(connection, sql("select/long_tail")):
        pass


def _cap_labels(connection: DuckDBPyConnection) -> None:
    """Apply --max-per-label. Coming after the long tail, it neither starves train nor makes a label rare."""
    rows = connection.execute(sql("select/label_allowances")).fetchall()
    allowances = {(split, label): most for split, label, most in rows}
    lines = fetch_rows(connection.execute(sql("select/label_turns")))
    connection.register("within_cap", arrow_table(lines_within(allowances, lines), KeptLine))
    _run(connection, "label_cap")


def _property_ids(connection: DuckDBPyConnection, role: str, label: str) -> list[str]:
    """Return the ids that a user means by an id, a name or "paper"."""
    if label.lower() == "paper":
        found = connection.execute(f"SELECT property_id FROM paper_labels WHERE is_{role}")
    else:
        matches = "lower(?) IN [replace(lower(x), '_', ' ') FOR x IN [property_id, name, wikidata_name]]"
        found = connection.execute(f"SELECT property_id FROM properties WHERE {matches}", [label.replace("_", " ")])
    ids = [property_id for (property_id,) in found.fetchall()]
    if ids:
        return ids
    nearest = "SELECT name FROM properties ORDER BY jaro_winkler_similarity(name, lower(?)) DESC LIMIT 1"
    suggestion = connection.execute(nearest, [label]).fetchall()[0][0]
    raise BuildError(f"No property has the id or name '{label}', given as a {role}. Did you mean '{suggestion}'?")
