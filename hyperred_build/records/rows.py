"""The rows that Python stages write. Each class is one Parquet table; SQL defines the others, in `sql/`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from hyperred_build.engine.tables import rows_of

Kind = Literal["item", "time", "quantity", "string"]


class PageLink(NamedTuple):
    start: int
    stop: int
    title: str


class Extent(NamedTuple):
    start: int
    stop: int


class Section(NamedTuple):
    start: int
    heading: str


@rows_of("pages")
class Page(NamedTuple):
    """A document as its corpus gives it. Offsets count the characters of `text`."""

    document_id: str  # for Wikipedia, the title
    page_id: int
    revision_id: int | None
    title: str
    url: str | None
    subject: str | None  # the title, id or name of the item that it is about
    text: str
    sections: list[Section]  # what comes before the first is the introduction
    links: list[PageLink]
    bold: list[Extent]
    holes: list[int]
    origin: str  # the part of the input that it came from


@rows_of("redirects")
class Redirect(NamedTuple):
    title: str
    target: str


@rows_of("property_records")
class Property(NamedTuple):
    property_id: str
    name: str | None
    aliases: list[str]
    description: str | None


@rows_of("equivalents")
class Equivalent(NamedTuple):
    """A property or an item of a user's graph, and the one of Wikidata's that means the same."""

    id: str
    wikidata_id: str


@rows_of("graph_rows")
class GraphRow(NamedTuple):
    """A row of a user's table with one of its qualifiers, or alone if it has none: where it is, and how it was read."""

    file: str  # within the folder that holds all the graph's tables
    sheet: str | None  # where a workbook has several
    row: int  # as a spreadsheet numbers it, or the line of JSON Lines
    head: str  # these five as they were typed
    relation: str
    tail: str
    qualifier: str | None = None
    value: str | None = None
    statement_id: str | None = None  # these as in `statement_records`, as far as the row was read
    head_id: str | None = None
    relation_id: str | None = None
    tail_kind: Kind | None = None
    tail_id: str | None = None
    qualifier_id: str | None = None
    value_kind: Kind | None = None
    value_id: str | None = None
    dropped: str | None = None  # why it was not read to its end


# The dump yields many millions of the next four. Structs are quicker to make, and the garbage collector skips them.
@rows_of("items")
class Item(Struct, frozen=True, gc=False):
    item_id: str
    title: str | None
    name: str | None
    aliases: list[str]
    born: str | None
    died: str | None


@rows_of("edges")
class Edge(Struct, frozen=True, gc=False):
    """An item-valued statement, with or without qualifiers, of an item that has an article."""

    head_id: str
    relation_id: str
    tail_id: str


@rows_of("literal_edges")
class LiteralEdge(Struct, frozen=True, gc=False):
    """The same with a time or a quantity as its tail."""

    head_id: str
    relation_id: str
    tail_kind: Kind
    tail_id: str  # its normalised form
    tail_unit: str | None


@rows_of("partly_read")
class PartlyRead(Struct, frozen=True, gc=False):
    """A statement of an item with an article that the other tables lack, being deprecated, or lack a qualifier of."""

    head_id: str
    relation_id: str
    tail_id: str


@rows_of("statement_records")
class Statement(Struct, frozen=True, gc=False):
    """A statement with one value of one of its qualifiers."""

    statement_id: str
    head_id: str
    relation_id: str
    qualifier_id: str
    tail_kind: Kind
    tail_id: str  # for a time or a quantity, its normalised form
    tail_precision: int | None
    tail_calendar: str | None
    tail_unit: str | None
    value_kind: Kind
    value: str
    value_precision: int | None
    value_calendar: str | None
    value_unit: str | None


@rows_of("links")
class Link(NamedTuple):
    """Characters of a document that name an item."""

    document_id: str
    start: int
    stop: int
    item_id: str
    source: str
    closeness: float


@rows_of("sentences")
class SentenceRow(NamedTuple):
    sentence_id: str
    page_id: int
    title: str
    start: int  # in the article's text
    text: str
    tokens: list[str]
    incomplete: bool  # it lost a formula or an unknown template
    document_id: str
    section: str | None


@rows_of("mentions")
class MentionRow(NamedTuple):
    sentence_id: str
    start: int  # in tokens
    stop: int
    text: str
    kind: Kind
    value: str
    role: str | None
    source: str
    closeness: float
    units: list[str]  # the items that a number's written unit can be
    rounds_from: float | None  # the amounts that a rounded figure can stand for
    rounds_to: float | None
    period: int | None  # the first token of the range of which a date is one end


@rows_of("scores")
class FactScore(NamedTuple):
    fact_id: str
    score: float  # the probability that the sentence states the fact
    reason: str  # the likeliest reason why it does not


COUNTED: dict[str, tuple[str, str]] = {
    "pages": ("document", "documents"),
    "redirects": ("redirect", "redirects"),
    "entities": ("entity", "entities"),
    "items": ("entity", "entities"),
    "lexicon": ("entity that a document can name", "entities that a document can name"),
    "edges": ("statement between entities", "statements between entities"),
    "statement_records": ("qualifier value", "qualifier values"),
    "articles": ("document", "documents"),
    "links": ("mention of an entity", "mentions of entities"),
    "open_articles": ("document that could hold a fact", "documents that could hold a fact"),
    "sentences": ("sentence", "sentences"),
    "mentions": ("mention", "mentions"),
    "alignments": ("aligned fact", "aligned facts"),
    "scores": ("fact scored", "facts scored"),
    "facts": ("fact kept", "facts kept"),
    # Extraction
    "labels": ("label of the model", "labels of the model"),
    "predictions": ("predicted fact", "predicted facts"),
    "resolved": ("statement found", "statements found"),
    "extracted": ("statement kept", "statements kept"),
    # The n-ary dataset
    "matches": ("statement that fits a definition", "statements that fit a definition"),
    "paragraphs": ("paragraph", "paragraphs"),
    "offered_tuples": ("candidate tuple", "candidate tuples"),
    "placed_tuples": ("tuple with a split", "tuples with a split"),
    "nary_examples": ("example", "examples"),
    "graphs": ("paragraph parsed", "paragraphs parsed"),
}
"""The tables whose sizes mean something to a user, with the words for one row and for several."""


def counts_in_words(rows_by_table: Mapping[str, int]) -> list[str]:
    """Return phrases such as "127 aligned facts". Tables that only serve a later stage have none."""
    return [
        f"{rows_by_table[table]:,} {singular if rows_by_table[table] == 1 else plural}"
        for table, (singular, plural) in COUNTED.items()
        if table in rows_by_table
    ]
