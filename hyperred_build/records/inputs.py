"""The two kinds of stage that a build starts with."""

from collections.abc import Container
from typing import ClassVar

from hyperred_build.engine.stage import InputsT, Stage
from hyperred_build.engine.tables import table_of
from hyperred_build.records.rows import Equivalent
from hyperred_build.settings import Settings

WIKIPEDIA_ARTICLES = "articles of Wikipedia"
"""What those among the user's documents are counted as, which has the card credit them."""


class Corpus(Stage[InputsT]):
    """Writes the documents: the tables `pages` and `redirects`."""

    settings: Settings
    is_own: ClassVar[bool]  # the user's documents, and not Wikipedia's articles


class Graph(Stage[InputsT]):
    """Writes the knowledge graph: the tables `items`, `property_records`, `edges` and `statement_records`."""

    settings: Settings

    def has_every_item(self) -> bool | None:
        """Return False for the part of Wikidata that a live build fetched, and None if that is no longer known."""
        return True


def is_own_graph(tables: Container[str]) -> bool:
    """Return whether the graph with these tables is the user's, whose ids are not Wikidata's.

    The tables tell, and not the stage, since a build can take either kind of graph from an earlier build.
    """
    return table_of(Equivalent) in tables
