"""The figures of the written splits, and the paper's figures to set them beside."""

import glob
import hashlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from cubere.data import CATEGORIES
from hyperred_build.engine.database import sql

PAPER_SPLITS = {
    "train": (39_840, 39_978, 32_539, 31.91, 1.67),
    "dev": (1_000, 1_220, 1_912, 30.30, 1.71),
    "test": (4_000, 4_796, 5_842, 30.06, 1.69),
}
"""Table 5: sentences, distinct facts, distinct entities, words a sentence and words an entity."""

PAPER_DATASETS = {
    "HyperRED": (39_840, 1_000, 4_000, 44_372, 62, 44),
    "TACRED": (37_311, 10_233, 6_277, 68_586, 41, 0),
    "NYT24": (56_196, 5_000, 5_000, 17_624, 24, 0),
    "NYT29": (63_306, 7_033, 4_006, 18_479, 29, 0),
}
"""Table 2: sentences in train, dev and test, distinct facts, relations and qualifiers."""

PAPER_CATEGORIES = {"Time": 0.48, "Quantity": 0.19, "Role": 0.12, "Part-whole": 0.11, "Location": 0.09}
"""Table 1."""

_CATEGORY_OF_KIND = {"time": "Time", "quantity": "Quantity"}


class SplitStatistics(msgspec.Struct):
    sha256: str
    sentences: int
    negatives: int  # sentences without a fact
    facts: int
    distinct_facts: int  # distinct wordings
    entities: int  # distinct wordings
    words_per_sentence: float
    words_per_entity: float
    relations: dict[str, int]
    qualifiers: dict[str, int]


def describe_splits(
    connection: DuckDBPyConnection, files: Mapping[str, Path]
) -> tuple[dict[str, SplitStatistics], int]:
    """Return each file's figures, and the distinct facts of all together. SQL counts them, as it can spill to disk."""
    connection.execute(sql("publish/written"))
    splits = {split: _describe(connection, path) for split, path in files.items()}
    patterns = [glob.escape(str(path)) for path in files.values()]
    query = "SELECT count(DISTINCT wording) FROM written_facts(?)"
    ((distinct_facts,),) = connection.execute(query, [patterns]).fetchall()
    return splits, distinct_facts


def count_repeated_wordings(connection: DuckDBPyConnection, files: Mapping[str, Path]) -> int:
    patterns = {split: [glob.escape(str(files[split]))] for split in ("train", "test")}
    return int(connection.execute(sql("publish/repeats"), patterns).fetchall()[0][0])


def count_categories(connection: DuckDBPyConnection) -> dict[str, int]:
    """Count facts by the paper's category of their qualifier. One that the paper lacks goes by its kind of value."""
    counts: Counter[str] = Counter()
    query = "SELECT qualifier, value_kind, count(*) FROM facts WHERE qualifier IS NOT NULL GROUP BY ALL"
    for qualifier, kind, facts in connection.sql(query).fetchall():
        counts[CATEGORIES.get(qualifier) or _CATEGORY_OF_KIND.get(kind, "Other")] += facts
    return {category: counts[category] for category in (*PAPER_CATEGORIES, "Other")}


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))


def _describe(connection: DuckDBPyConnection, path: Path) -> SplitStatistics:
    (row,) = connection.execute(sql("publish/statistics"), {"files": [glob.escape(str(path))]}).fetchall()
    figures = {column[0]: value for column, value in zip(connection.description, row, strict=True)}
    for labels in ("relations", "qualifiers"):
        figures[labels] = commonest_first(figures[labels] or {})
    with path.open("rb") as file:
        return SplitStatistics(sha256=hashlib.file_digest(file, "sha256").hexdigest(), **figures)
