"""The stage that links a model's facts, verifies them, and groups them into statements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from cubere.text import token_spans
from hyperred.extraction.dropped import Drop, DroppedFact, dropped_prediction
from hyperred.extraction.facts import conflict, for_the_verifier, linked, listed_with
from hyperred.extraction.graph import GraphExcerpt
from hyperred.extraction.keys import is_a_name, is_a_new_name, unlinked_key
from hyperred.extraction.parts import TaggedSentence
from hyperred.extraction.rows import Meaning, NamedProperty, Prediction, QualifierValue, Resolved
from hyperred.extraction.sources import Offsets
from hyperred.extraction.terms import AnyFact, ResolvedFact, statements
from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.progress import TimeLeft
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.mentions.amounts import likely_units
from hyperred_build.mentions.literals import find_literals
from hyperred_build.mentions.names.fuzzy import FUZZY
from hyperred_build.mentions.names.unlinked import is_unlinked, with_unlinked
from hyperred_build.mentions.sentences import sentence_rows
from hyperred_build.mentions.stages import read_documents
from hyperred_build.records.documents import Coreference, Document, Mention
from hyperred_build.records.rows import Extent, MentionRow, SentenceRow
from hyperred_build.settings import OwnClass, Settings
from hyperred_build.verifier.facts import UNSURE_BELOW, Verifier

_Predicted = dict[int, list[Prediction]]
"""A document's predictions, by the start of their sentence."""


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
        with self.context(inputs, output) as context, self.verifier.for_shard(context) as verifier:
            output.add_table("resolved", Resolved, self._resolved(inputs, output, context, verifier))

    def _resolved(self, inputs: Tables, output: Output, context: Context, verifier: Verifier) -> Iterator[Resolved]:
        predicted = _predicted(inputs)
        rows = inputs.rows("sources") if "sources" in inputs.files else ()
        sources = {row["document_id"]: row for row in rows if row["document_id"] in predicted}
        with context.connect() as connection:
            graph = GraphExcerpt(connection, has_ids=self.has_ids)
        read = [(document, row) for document, row in read_documents(inputs, graph.items) if document.id in predicted]
        output.counts.read.update(articles=len(read), facts=inputs.count("predictions"))
        tagged = self._tagged([document for document, _ in read], inputs, context)
        time_left = TimeLeft("The verifier", len(read), "documents")
        for (document, mentions), (_, row) in zip(tagged, read, strict=True):
            offsets = Offsets(document.text, sources.get(document.id))
            drop = partial(_drop, output, document)
            found = self._statements(document, mentions, predicted[document.id], graph, verifier, drop)
            for number, (sentence, facts) in enumerate(found):
                first, qualified = facts[0], [fact for fact in facts if isinstance(fact, ResolvedFact)]
                head, tail, *values = (
                    _meaning(mention, sentence, document, offsets)
                    for mention in (first.head, first.tail, *(fact.value for fact in qualified))
                )
                head = head._replace(is_named=bool(head.value) or is_a_new_name(head.name, document))
                relation, *qualifiers = (
                    NamedProperty(label.id, label.name)
                    for label in (first.relation, *(fact.qualifier for fact in qualified))
                )
                stated = head, relation, tail, list(map(QualifierValue, qualifiers, values))
                confidence = round(min(fact.prediction.confidence for fact in facts), 4)
                yield Resolved(row["page_id"], document.id, number, *stated, confidence, sentence.text, row["url"])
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

    def _statements(
        self,
        document: Document,
        mentions: Sequence[Mention],
        predicted: _Predicted,
        graph: GraphExcerpt,
        verifier: Verifier,
        drop: Drop,
    ) -> Iterator[tuple[SentenceRow, Sequence[AnyFact]]]:
        readings = _readings(document, mentions)
        for start, predictions in predicted.items():
            reading = readings.get(start)
            if not reading:
                for prediction in predictions:
                    drop(prediction, "sentence with too many mentions", None)
                continue
            facts = linked(reading, self._verifiable(predictions, drop), graph, drop)
            assessed = verifier.verify(for_the_verifier(facts, reading, document, graph)) if facts else []
            scored = list(zip(facts, assessed, strict=True))
            sure = [fact for fact, (score, _) in scored if score >= self.settings.threshold]
            stated, scores = [], []
            for fact, (score, reason) in scored:
                is_stated = score >= self.settings.threshold
                # One sure value shows that the relation is right, so the rest of its list need only be likely.
                if not is_stated and score >= UNSURE_BELOW:
                    is_stated = any(other in sure for other in listed_with(fact, facts, reading.tokens))
                if is_stated:
                    stated.append(fact)
                    scores.append(score)
                else:
                    drop(fact.prediction, f"unstated: {reason}", score)
            kept = []
            for fact, score in zip(stated, scores, strict=True):
                objection = conflict(fact, stated)
                if objection:
                    drop(fact.prediction, objection, score)
                else:
                    kept.append(fact)
            yield from ((reading.sentence, term) for term in statements(kept))

    def _verifiable(self, predictions: list[Prediction], drop: Drop) -> list[Prediction]:
        """Return the predictions that the verifier may be shown. A user's own may take every fact to have a value."""
        if self.settings.plain_facts or not isinstance(self.settings.verify, OwnClass):
            return predictions
        for prediction in predictions:
            if prediction.is_plain:
                drop(prediction, "plain fact, which your verifier sees only if the build has --plain-facts", None)
        return [prediction for prediction in predictions if not prediction.is_plain]


def _drop(output: Output, document: Document, prediction: Prediction, reason: str, score: float | None) -> None:
    output.counts.dropped[reason] += 1
    output.add([dropped_prediction(document, prediction, reason, score)])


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


def _meaning(mention: MentionRow, sentence: SentenceRow, document: Document, offsets: Offsets) -> Meaning:
    spans = token_spans(sentence.text)
    left, right = spans[mention.start][0], spans[mention.stop - 1][1]
    words, (start, end) = sentence.text[left:right], offsets.of(sentence.start + left, sentence.start + right)
    value: str | None = words if is_unlinked(mention.value) else mention.value
    name, key = value or words, None
    if mention.kind == "item":
        item = document.item(mention.value)
        value, name = None if is_unlinked(mention.value) else value, item.name or item.title or words
        key = value or unlinked_key(name, sentence.start + left, document)
    is_named = bool(value) or is_a_name(name)
    numeric = mention.units, mention.rounds_from, mention.rounds_to, likely_units(mention.units, document.text)
    return Meaning(mention.kind, value, name, offsets.source[start:end], start, end, is_named, *numeric, key)
