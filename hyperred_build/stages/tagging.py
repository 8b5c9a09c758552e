"""The stages that run taggers over articles."""

from collections.abc import Iterator
from typing import Any

from hyperred_build.mentions import trained
from hyperred_build.mentions.article import Article, Coreference, EditorLink, KnownItem, Linker, Mention
from hyperred_build.mentions.literals import find_literals, find_strings
from hyperred_build.mentions.names import link_names
from hyperred_build.mentions.pronouns import resolve_pronouns
from hyperred_build.mentions.sentences import sentence_rows
from hyperred_build.rows import Link, Sentence, SentenceMention
from hyperred_build.stage import Output, TableStage
from hyperred_build.tables import Tables

LINKERS: dict[str, Linker] = {"embedded": link_names}
COREFERENCE: dict[str, Coreference] = {"rules": resolve_pronouns, "none": lambda article, named: ()}


class LinkItems(TableStage):
    name = "link"
    version = 2
    depends_on = ("linker",)
    reads_by_part = ("articles", "link_targets", "known_items")
    writes = (Link,)

    def run(self, inputs: Tables, output: Output) -> None:
        link = LINKERS[self.settings.linker]
        for article, _ in read_articles(inputs):
            output.counts.read["articles"] += 1
            output.counts.dropped["link to a page without an item"] += sum(not link.item_id for link in article.links)
            output.add(
                Link(article.title, start, stop, item, source) for start, stop, _, item, source, _ in link(article)
            )


class Tag(TableStage):
    """Add dates, numbers, strings and pronouns to the links of the articles that passed the gate."""

    name = "tag"
    version = 2
    depends_on = ("coref", "spacy_model")
    reads_by_part = ("articles", "link_targets", "known_items", "open_articles")
    writes = (Sentence, SentenceMention)

    def prepare(self) -> None:
        if self.settings.spacy_model:
            trained.load_pipeline(self.settings.spacy_model)

    def run(self, inputs: Tables, output: Output) -> None:
        resolve = COREFERENCE[self.settings.coref]
        opened = {row["title"]: row for row in inputs.rows("open_articles")}
        for article, row in read_articles(inputs):
            if gate := opened.get(article.title):
                output.counts.read["articles"] += 1
                named = [Mention(kind="item", **link) for link in gate["named"]]
                mentions = [*named, *resolve(article, named), *find_literals(article)]
                mentions += find_strings(article, gate["strings"])
                if self.settings.spacy_model:
                    mentions += trained.find_entities(article, self.settings.spacy_model)
                output.add(sentence_rows(article, row["page_id"], row["holes"], mentions, output.counts.dropped))


def read_articles(inputs: Tables) -> Iterator[tuple[Article, dict[str, Any]]]:
    """Yield each article of one part of Wikipedia, with its row."""
    targets = {row["title"]: row["item_id"] for row in inputs.rows("link_targets")}
    items = {row["item_id"]: KnownItem(**row) for row in inputs.rows("known_items")}
    for row in inputs.rows("articles"):
        links = [EditorLink(link["start"], link["stop"], targets.get(link["title"])) for link in row["links"]]
        bold = [(span["start"], span["stop"]) for span in row["bold"]]
        yield Article(row["title"], row["text"], row["item_id"], links, bold, row["related"], items), row
