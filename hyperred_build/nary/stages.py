"""The stages that follow a build's `link` stage to an n-ary dataset. Their queries are in `sql/<stage>/`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from duckdb import DuckDBPyConnection
from pydantic import Field

from cubere.data import SPLITS
from cubere.nary.data import NO_RELATION
from hyperred_build.dataset.groups import Member, group_articles
from hyperred_build.engine import database
from hyperred_build.engine.errors import NoFacts
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output, SqlStage, Stage, TableStage
from hyperred_build.engine.tables import Tables, arrow_table
from hyperred_build.mentions.stages import Tag
from hyperred_build.nary.definitions import Pattern
from hyperred_build.nary.graphs import document_graph, load_parser
from hyperred_build.pipeline import assembly
from hyperred_build.settings import Settings

BOUNDS = {"most_items": 30, "most_tokens": 1000, "most_negatives": 20, "most_paragraphs": 10}
"""A paragraph's items and tokens, the negatives that it offers, and the paragraphs that one tuple keeps."""

_LARGEST_GROUP = 10


class NarySettings(Settings):
    """A build's settings, and what the further stages need."""

    patterns: list[Pattern]
    patterns_were_chosen: bool = True
    negatives_per_fact: float = Field(30, ge=0, le=1000)
    parser: str = "en_core_web_sm"
    split_by: Literal["article", "tuple"] = "article"


@dataclass(frozen=True)
class NarySqlStage(SqlStage):
    settings: NarySettings = field(compare=False)

    made_of = ("hyperred_build/nary", "hyperred_build/dataset/groups.py", "sql/nary/macros.sql")

    @contextmanager
    def connect(self, inputs: Tables, output: Output, **variables: Any) -> Iterator[DuckDBPyConnection]:
        variables |= {"seed": self.settings.seed, "negatives": self.settings.negatives_per_fact, **BOUNDS}
        with super().connect(inputs, output, **variables) as connection:
            connection.register("patterns", arrow_table(self.settings.patterns, Pattern))
            connection.execute(database.sql("nary/macros"))
            yield connection


class MatchStatements(NarySqlStage):
    """Narrow Wikidata to the statements that the definitions name."""

    name = "nary/match"
    depends_on = ("patterns",)
    reads_whole = ("edges", "statements")
    defines = ("matches", "fillers")


class FindArticles(NarySqlStage):
    """Find the articles that may hold a candidate, whether or not the build's own prefilter passed them."""

    name = "nary/gate"
    reads_by_part = ("articles", "links")
    reads_whole = ("fillers", "lexicon")
    defines = ("open_articles", "linked_items")


class Retag(Tag):
    name = "nary/tag"
    tags = ("open_articles",)
    reads_by_part = tuple(table for table in Tag.reads_by_part if table != "other_articles")


class Tuples(NarySqlStage):
    """Find each paragraph's facts, and the negatives that it offers."""

    name = "nary/tuples"
    depends_on = ("patterns", "seed")
    reads_by_part = ("articles", "sentences", "mentions")
    reads_whole = ("matches", "fillers")
    defines = ("paragraphs", "paragraph_items", "fitting_tuples", "true_tuples", "offered_tuples")

    def check(self, shards: Iterable[tuple[Tables, ShardRecord]]) -> None:
        if not Counts.total(record for _, record in shards).written["true_tuples"]:
            raise NoFacts


class SplitByArticle(NarySqlStage):
    """Split by article, keeping the folder's split assignments, and keep each three items to one split."""

    name = "nary/deal"
    depends_on = ("split_by", "seed", "splits_from", "test_after")
    reads_whole = ("offered_tuples", "ledger")
    defines = ("article_splits", "tuple_splits", "placed_tuples", "next_ledger")

    def files(self) -> Iterable[Path]:
        return []  # the split assignments have what `splits_from` gave

    def run(self, inputs: Tables, output: Output) -> None:
        if self.settings.splits_from:
            open_splits = ["train"]
        elif self.settings.test_after:
            open_splits = ["train", "dev"]
        else:
            open_splits = list(SPLITS)
        with self.connect(inputs, output, open_splits=open_splits, largest_group=_LARGEST_GROUP) as connection:
            shared_facts = database.fetch_rows(connection.execute(database.sql("nary/deal/shared_facts")))
            connection.register("members", arrow_table(group_articles(shared_facts, _LARGEST_GROUP), Member))
            self.define_tables(connection, output)


class SplitByTuple(NarySqlStage):
    """Split by tuple alone, as Wiki-90k is. A paragraph may then be in every split."""

    name = "nary/scatter"
    depends_on = ("split_by", "seed")
    reads_whole = ("offered_tuples",)
    defines = ("placed_tuples",)


class SampleExamples(NarySqlStage):
    """Keep every fact and a bounded number of negatives."""

    name = "nary/sample"
    depends_on = ("seed", "negatives_per_fact")
    reads_whole = ("offered_tuples", "placed_tuples", "paragraphs")
    defines = ("nary_examples",)


class WrittenExample(NamedTuple):
    split: str
    relation: str
    entities: str  # JSON


class WrittenGraph(NamedTuple):
    document_id: str
    paragraph: int
    sentences: str  # JSON, once for all of the examples
    examples: list[WrittenExample]


@dataclass(frozen=True)
class Parse(TableStage):
    """Parse the paragraphs that have an example, and no others."""

    settings: NarySettings = field(compare=False)

    name = "nary/parse"
    made_of = ("hyperred_build/nary", "cubere/nary/data.py", "cubere/text")
    libraries = ("duckdb", "spacy")
    depends_on = ("parser",)
    reads_by_part = ("paragraphs",)
    reads_whole = ("nary_examples",)

    def files(self) -> Iterable[Path]:
        return [load_parser(self.settings.parser).path]

    def prepare(self) -> None:
        load_parser(self.settings.parser)

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output) as connection:
            rows = connection.execute(database.sql("nary/parse/wanted")).fetchall()
            output.counts.read["paragraphs"] = len(rows)
            connection.register("parsed", arrow_table(self._graphs(rows), WrittenGraph))
            output.add_query("graphs", connection, "FROM parsed")

    def _graphs(self, rows: Iterable[tuple[Any, ...]]) -> Iterator[WrittenGraph]:
        for document_id, paragraph, sentences, examples in rows:
            graph = document_graph(sentences, load_parser(self.settings.parser))
            written = []
            for example in examples:
                entities = _json(graph.entities(example["item_ids"]))
                written.append(WrittenExample(example["split"], example["relation"] or NO_RELATION, entities))
            yield WrittenGraph(document_id, paragraph, _json(graph.sentences), written)


def finding(settings: NarySettings) -> list[Stage[Any]]:
    """Return the stages that find the facts."""
    return [
        MatchStatements(settings),
        FindArticles(settings),
        Retag(settings, assembly.coreference(settings)),
        Tuples(settings),
    ]


def stages(settings: NarySettings) -> list[Stage[Any]]:
    split = SplitByArticle if settings.split_by == "article" else SplitByTuple
    return [*finding(settings), split(settings), SampleExamples(settings), Parse(settings)]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
