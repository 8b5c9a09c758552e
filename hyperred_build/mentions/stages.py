"""The stages that find the mentions in documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.mentions.literals import find_literals, find_strings
from hyperred_build.mentions.sentences import sentence_rows
from hyperred_build.mentions.services import trained
from hyperred_build.records.documents import Coreference, Document, EditorLink, KnownItem, Linker, Mention
from hyperred_build.records.rows import Link, MentionRow, Section, SentenceRow
from hyperred_build.settings import Settings

_PAPERS_PRONOUNS = ("He", "She", "It", "They")

MENTIONS_MADE_OF = (
    "hyperred_build/mentions",
    "hyperred_build/english",
    "hyperred_build/records",
    "cubere/text",
    "cubere/abbreviations.py",
    "sql/gazetteer",
    "sql/known_items.sql",
)


@dataclass(frozen=True)
class LinkItems(TableStage):
    linker: Linker

    name = "link"
    made_of = MENTIONS_MADE_OF
    libraries = ("duckdb", "pystemmer")
    reads_by_part = ("articles", "link_targets", "known_items")
    writes = (Link,)

    def run(self, inputs: Tables, output: Output) -> None:
        documents = [document for document, _ in read_documents(inputs)]
        output.counts.read["articles"] = len(documents)
        with self.context(inputs, output) as context:
            for document, named in zip(documents, self.linker.link(documents, context), strict=True):
                context.dropped["link to a page without an item"] += sum(not link.item_id for link in document.links)
                output.add(Link(document.id, *name[:2], name.value, name.source, name.closeness) for name in named)


@dataclass(frozen=True)
class Tag(TableStage):
    """Add dates, numbers, strings and pronouns to the links of the documents that passed the gate."""

    settings: Settings
    coreference: Coreference

    name = "tag"
    made_of = MENTIONS_MADE_OF
    libraries = ("duckdb", "pystemmer", "spacy", "stanza")
    tags: ClassVar[tuple[str, ...]] = ("open_articles", "other_articles")  # the tables that list its documents
    reads_by_part = (*tags, "articles", "link_targets", "known_items", "linked_items")
    depends_on = ("spacy_model", "spacy_only", "pronouns")
    writes = (SentenceRow, MentionRow)

    def files(self) -> Iterable[Path]:
        return [trained.load_pipeline(self.settings.spacy_model).path] if self.settings.spacy_model else []

    def prepare(self) -> None:
        self.files()

    def run(self, inputs: Tables, output: Output) -> None:
        opened = {row["document_id"]: row for table in self.tags for row in inputs.rows(table)}
        linked = [KnownItem(**row) for row in inputs.rows("linked_items")]
        read = [(document, row) for document, row in read_documents(inputs, linked) if document.id in opened]
        documents = [document for document, _ in read]
        named = [[Mention(kind="item", **link) for link in opened[document.id]["named"]] for document in documents]
        certain = [[name for name in names if name.source != "loose"] for names in named]
        output.counts.read["articles"] = len(documents)
        with self.context(inputs, output) as context:
            resolved = self.coreference.resolve(documents, certain, context)
            for (document, row), names, pronouns in zip(read, named, resolved, strict=True):
                mentions = [*names, *self._references(document, pronouns, context), *self._literals(document)]
                mentions += find_strings(document, opened[document.id]["strings"])
                output.add(sentence_rows(document, row["page_id"], row["holes"], mentions, context.dropped))

    def _references(self, document: Document, resolved: Iterable[Mention], context: Context) -> Iterator[Mention]:
        for reference in resolved:
            if self.settings.pronouns == "all" or document.text[reference.start : reference.stop] in _PAPERS_PRONOUNS:
                yield reference
            else:
                context.dropped["pronoun that HyperRED does not use"] += 1

    def _literals(self, document: Document) -> list[Mention]:
        literals = list(find_literals(document))
        model, alone = self.settings.spacy_model, self.settings.spacy_only
        if not model:
            return literals
        entities = list(trained.find_entities(document, literals, model, alone=alone))
        return entities if alone else literals + entities


def read_documents(inputs: Tables, more_items: Iterable[KnownItem] = ()) -> Iterator[tuple[Document, dict[str, Any]]]:
    """Yield each document of one part of the corpus, with its row."""
    targets = {row["title"]: row["item_id"] for row in inputs.rows("link_targets")}
    known = (KnownItem(**row) for row in inputs.rows("known_items", KnownItem._fields))
    items = {item.item_id: item for item in (*more_items, *known)}
    for row in inputs.rows("articles"):
        document = Document(
            **{name: row[name] for name in ("title", "text", "item_id", "related", "sought", "qualifying", "types")},
            id=row["document_id"],
            links=[EditorLink(link["start"], link["stop"], targets.get(link["title"])) for link in row["links"]],
            bold=[(span["start"], span["stop"]) for span in row["bold"]],
            sections=[Section(**section) for section in row["sections"]],
            items=items,
        )
        yield document, row
