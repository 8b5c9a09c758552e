"""The stage that links a model's facts, verifies them, and groups them into statements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby
from typing import NamedTuple

from hyperred.extraction.dropped import Drop, DroppedFact, dropped_prediction
from hyperred.extraction.facts import for_the_verifier, linked, stated
from hyperred.extraction.graph import GraphExcerpt
from hyperred.extraction.meanings import statement_of
from hyperred.extraction.parts import TaggedSentence
from hyperred.extraction.rows import Prediction, Resolved
from hyperred.extraction.sources import Offsets
from hyperred.extraction.terms import AnyFact, statements
from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.progress import TimeLeft
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.mentions.literals import find_literals
from hyperred_build.mentions.names.fuzzy import FUZZY
from hyperred_build.mentions.names.unlinked import with_unlinked
from hyperred_build.mentions.sentences import sentence_rows
from hyperred_build.mentions.stages import read_documents
from hyperred_build.records.documents import Coreference, Document, Mention
from hyperred_build.records.rows import Extent, SentenceRow
from hyperred_build.settings import Settings
from hyperred_build.settings.types import OwnClass
from hyperred_build.verifier.facts import AlignedFact, Verifier, verify_sentences

_Predicted = dict[int, list[Prediction]]
"""A document's predictions, by the start of their sentence."""

_Dropped = dict[str, list[DroppedFact]]
"""By document, so that they are written in the documents' order, though linking runs ahead of the verifier."""


class _Proposed(NamedTuple):
    document: Document
    reading: TaggedSentence
    facts: list[AnyFact]


@dataclass(frozen=True)
class Resolve(TableStage):
    settings: Settings
    coreference: Coreference
    verifier: Verifier
    has_ids: bool

    name = "resolve"
    made_of = ("hyperred/extraction", "hyperred_build", "cubere", "sql")
    libraries = ("duckdb", "pystemmer", "stanza", "onnxruntime", "tokenizers")
    depends_on = ("threshold", "plain_facts")
    reads_by_part = ("articles", "link_targets", "known_items", "links", "predictions")
    reads_whole = ("lexicon", "statements", "labels")
    writes = (DroppedFact,)

    def shards(self, tables: Tables) -> Iterator[Tables]:
        """Only documents that were given as the input have `sources`."""
        sources = tables.files.get("sources")
        for part, inputs in enumerate(super().shards(tables)):
            yield inputs | Tables({"sources": [sources[part]]} if sources else {})

    def run(self, inputs: Tables, output: Output) -> None:
        dropped: _Dropped = {}
        with self.context(inputs, output) as context, self.verifier.for_shard(context) as verifier:
            output.add_table("resolved", Resolved, self._resolved(inputs, output, context, verifier, dropped))
        for facts in dropped.values():
            output.add(facts)
            output.counts.dropped.update(fact.reason for fact in facts)

    def _resolved(
        self, inputs: Tables, output: Output, context: Context, verifier: Verifier, dropped: _Dropped
    ) -> Iterator[Resolved]:
        predicted = _predicted(inputs)
        rows = inputs.rows("sources") if "sources" in inputs.files else ()
        sources = {row["document_id"]: row for row in rows if row["document_id"] in predicted}
        with context.connect() as connection:
            graph = GraphExcerpt(connection, has_ids=self.has_ids)
        read = [(document, row) for document, row in read_documents(inputs, graph.items) if document.id in predicted]
        output.counts.read.update(articles=len(read), facts=inputs.count("predictions"))
        articles = {document.id: row for document, row in read}
        dropped.update((document.id, []) for document, _ in read)

        tagged = self._tagged([document for document, _ in read], inputs, context)
        verified = verify_sentences(verifier, self._proposed(tagged, predicted, graph, dropped))
        time_left = TimeLeft("The verifier", len(read), "documents")
        for document, sentences in groupby(verified, lambda pair: pair[0].document):
            offsets, row = Offsets(document.text, sources.get(document.id)), articles[document.id]
            drop, numbers = partial(_drop, dropped, document), count()
            for (_, reading, facts), assessed in sentences:
                for term in statements(stated(facts, assessed, reading.tokens, self.settings.threshold, drop)):
                    meant = statement_of(term, reading.sentence, document, offsets)
                    confidence = round(min(fact.prediction.confidence for fact in term), 4)
                    text = reading.sentence.text
                    yield Resolved(row["page_id"], document.id, next(numbers), *meant, confidence, text, row["url"])
            time_left.advance()

    def _tagged(
        self, documents: Sequence[Document], inputs: Tables, context: Context
    ) -> Iterator[tuple[Document, list[Mention]]]:
        """Yield each document with its mentions. As in a build, no pronoun rests on a fuzzy match."""
        by_id = {document.id: document for document in documents}
        certain: dict[str, list[Mention]] = defaultdict(list)
        fuzzy: dict[str, list[Mention]] = defaultdict(list)
        for link in inputs.rows("links"):
            document = by_id.get(link["document_id"])
            if not document:
                continue  # the model found nothing in it
            name = Mention(
                link["start"], link["stop"], "item", link["item_id"], link["source"], None, link["closeness"]
            )
            name = _doubting_categories(name, document)
            (fuzzy if name.source == FUZZY else certain)[document.id].append(name)
        widened = [with_unlinked(document, certain[document.id]) for document in documents]
        documents, named = [document for document, _ in widened], [names for _, names in widened]
        referring = self.coreference.resolve(documents, named, context)
        for document, names, pronouns in zip(documents, named, referring, strict=True):
            yield document, [*names, *fuzzy[document.id], *pronouns, *find_literals(document)]

    def _proposed(
        self,
        tagged: Iterable[tuple[Document, list[Mention]]],
        predicted: dict[str, _Predicted],
        graph: GraphExcerpt,
        dropped: _Dropped,
    ) -> Iterator[tuple[_Proposed, list[AlignedFact]]]:
        """Yield each sentence's linked facts, and the same as the verifier reads them."""
        for document, mentions in tagged:
            readings, drop = _readings(document, mentions), partial(_drop, dropped, document)
            for start, predictions in predicted[document.id].items():
                reading = readings.get(start)
                if not reading:
                    for prediction in predictions:
                        drop(prediction, "sentence with too many mentions", None)
                    continue
                facts = linked(reading, self._verifiable(predictions, drop), graph, drop)
                yield _Proposed(document, reading, facts), for_the_verifier(facts, reading, document, graph)

    def _verifiable(self, predictions: list[Prediction], drop: Drop) -> list[Prediction]:
        """Return the predictions that the verifier may be shown. A user's own may take every fact to have a value."""
        if self.settings.plain_facts or not isinstance(self.settings.verify, OwnClass):
            return predictions
        for prediction in predictions:
            if prediction.is_plain:
                drop(prediction, "plain fact, which your verifier sees only if the build has --plain-facts", None)
        return [prediction for prediction in predictions if not prediction.is_plain]


def _drop(dropped: _Dropped, document: Document, prediction: Prediction, reason: str, score: float | None) -> None:
    dropped[document.id].append(dropped_prediction(document, prediction, reason, score))


def _predicted(inputs: Tables) -> dict[str, _Predicted]:
    predicted: dict[str, _Predicted] = defaultdict(lambda: defaultdict(list))
    for row in inputs.rows("predictions"):
        row.update({part: Extent(**row[part]) for part in ("head", "tail", "value")})
        predicted[row["document_id"]][row["start"]].append(Prediction(**row))
    return predicted


def _doubting_categories(name: Mention, document: Document) -> Mention:
    """The graph may know "Best Actor" as one prize's alias, but every ceremony has such a prize."""
    words, whole = document.text[name.start : name.stop], document.item(name.value).name or ""
    if name.source != "link" and whole.endswith(f" for {words}"):
        return name._replace(source=FUZZY, closeness=len(words) / len(whole))
    return name


def _readings(document: Document, mentions: Iterable[Mention]) -> dict[int, TaggedSentence]:
    readings = []
    for row in sentence_rows(document, 0, (), mentions, Counter()):
        if isinstance(row, SentenceRow):
            readings.append(TaggedSentence(row, []))
        else:
            readings[-1].mentions.append(row)
    return {reading.sentence.start: reading for reading in readings}
