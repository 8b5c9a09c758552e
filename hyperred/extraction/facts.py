"""From one sentence's predictions to the facts that it states."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from hyperred.extraction.dropped import Drop
from hyperred.extraction.graph import GraphExcerpt, GraphLabel
from hyperred.extraction.parts import TaggedSentence
from hyperred.extraction.rows import Prediction
from hyperred.extraction.terms import AnyFact, PlainFact, ResolvedFact
from hyperred_build.engine.errors import Skip
from hyperred_build.english.proper import FUNCTION_WORDS
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.mentions.references.pronouns import PRONOUN
from hyperred_build.records.documents import Document
from hyperred_build.records.rows import MentionRow
from hyperred_build.verifier import facts as verifiers

_BETWEEN_LISTED_VALUES = pattern("between_listed_values")


def linked(
    reading: TaggedSentence, predictions: Sequence[Prediction], graph: GraphExcerpt, drop: Drop
) -> list[AnyFact]:
    """Return the predictions as facts. Of equal ones the surest stays, and so of two qualifiers for one entity."""
    facts: dict[tuple[str, ...], AnyFact] = {}
    for prediction in sorted(predictions, key=lambda prediction: -prediction.confidence):
        try:
            fact = _fact(reading, prediction, graph)
            key: tuple[str, ...] = fact.triplet
            if isinstance(fact, ResolvedFact):
                key += ("" if fact.value.kind == "item" else fact.qualifier.name, fact.value.value)
            if key in facts:
                raise Skip("a surer fact has the same parts")
        except Skip as reason:
            drop(prediction, str(reason), None)
        else:
            facts[key] = fact
    return list(facts.values())


def _fact(reading: TaggedSentence, prediction: Prediction, graph: GraphExcerpt) -> AnyFact:
    """Return a prediction with the mentions that its spans stand for. Raises Skip if they make no fact."""
    relation, head = graph.label(prediction.relation), reading.head(prediction)
    held = graph.held.get(head.value, ())
    tail = reading.tail(prediction, relation, held)
    fact: AnyFact = PlainFact(head, relation, tail, prediction)
    parts = [head, tail]
    if not prediction.is_plain:
        qualifier = graph.label(prediction.qualifier)
        value = reading.value(prediction, qualifier, tail, held)
        fact = ResolvedFact(head, relation, tail, qualifier, value, prediction)
        parts.append(value)
    if any(one.start < other.stop and other.start < one.stop for one, other in combinations(parts, 2)):
        raise Skip("parts that share words")
    if any(map(_names_nothing, parts)):
        raise Skip("words that name nothing")
    if head.value == tail.value:
        raise Skip("head and tail are one entity")
    return fact


def stated(
    facts: Sequence[AnyFact],
    assessed: Sequence[verifiers.Assessment],
    tokens: Sequence[str],
    threshold: float,
    drop: Drop,
) -> list[AnyFact]:
    """Return the facts of a sentence that the verifier passes, and that give way to no other."""
    sure = [fact for fact, (score, _) in zip(facts, assessed, strict=True) if score >= threshold]
    passed, scores = [], []
    for fact, (score, reason) in zip(facts, assessed, strict=True):
        is_stated = score >= threshold
        # One sure value shows that the relation is right, so the rest of its list need only be likely.
        if not is_stated and score >= verifiers.UNSURE_BELOW:
            is_stated = any(other in sure for other in _listed_with(fact, facts, tokens))
        if is_stated:
            passed.append(fact)
            scores.append(score)
        else:
            drop(fact.prediction, f"unstated: {reason}", score)
    kept = []
    for fact, score in zip(passed, scores, strict=True):
        objection = _conflict(fact, passed)
        if objection:
            drop(fact.prediction, objection, score)
        else:
            kept.append(fact)
    return kept


def _conflict(fact: AnyFact, facts: Sequence[AnyFact]) -> str | None:
    """Return the reason why a fact gives way to another of its sentence, if it does."""
    qualified = [other for other in facts if isinstance(other, ResolvedFact)]
    if isinstance(fact, ResolvedFact):
        return "value belongs to another tail" if _is_anothers(fact, qualified) else None
    kept = (other.triplet for other in qualified if not _is_anothers(other, qualified))
    return "stated with a qualifier" if fact.triplet in kept else None


def _is_anothers(fact: ResolvedFact, facts: Sequence[ResolvedFact]) -> bool:
    """Return whether the value is another tail's. In "A from 1950 and B from 1960", B has a start of its own."""
    labels = fact.head.value, fact.relation, fact.qualifier
    alike = [other for other in facts if (other.head.value, other.relation, other.qualifier) == labels]
    claims = Counter(other.value.start for other in alike)
    provided = {other.tail.value for other in alike if claims[other.value.start] == 1}
    return fact.tail.value in provided and any(
        other.value == fact.value and other.tail.value not in provided for other in alike
    )


def _listed_with(fact: AnyFact, facts: Sequence[AnyFact], tokens: Sequence[str]) -> list[AnyFact]:
    """Return the fact and those whose values make one list with its own, as in "as engineer, manager and director"."""
    if not isinstance(fact, ResolvedFact) or fact.value.kind != "item":
        return [fact]
    qualified = [other for other in facts if isinstance(other, ResolvedFact)]
    alike = [other for other in qualified if (other.triplet, other.qualifier) == (fact.triplet, fact.qualifier)]
    lists: list[list[ResolvedFact]] = []
    for other in sorted(alike, key=lambda other: other.value.start):
        if lists and _BETWEEN_LISTED_VALUES.match(" ".join(tokens[lists[-1][-1].value.stop : other.value.start])):
            lists[-1].append(other)
        else:
            lists.append([other])
    return list(next(listed for listed in lists if fact in listed))


def for_the_verifier(
    facts: Sequence[AnyFact], reading: TaggedSentence, document: Document, graph: GraphExcerpt
) -> list[verifiers.AlignedFact]:
    def part(mention: MentionRow) -> verifiers.Part:
        return verifiers.Part(_placed(mention), mention.value, document.item(mention.value).name)

    mentions = list(map(_placed, reading.mentions))
    alone = [
        verifiers.AlignedFact(
            fact_id=f"{reading.sentence.sentence_id}-{number}",
            tokens=reading.tokens,
            mentions=mentions,
            head=part(fact.head),
            relation=_label(fact.relation),
            tail=part(fact.tail),
            qualifier=_label(fact.qualifier) if isinstance(fact, ResolvedFact) else None,
            value=part(fact.value) if isinstance(fact, ResolvedFact) else None,
            life=graph.lives.get(fact.head.value, ()),
        )
        for number, fact in enumerate(facts)
    ]
    return verifiers.with_others(alone)


def _names_nothing(mention: MentionRow) -> bool:
    is_a_word = mention.text.lower() in FUNCTION_WORDS and not PRONOUN.fullmatch(mention.text)
    return is_unlinked(mention.value) and (is_a_word or not any(map(str.isalnum, mention.text)))


def _placed(mention: MentionRow) -> verifiers.Placed:
    return verifiers.Placed(*(getattr(mention, name) for name in verifiers.Placed._fields))


def _label(label: GraphLabel) -> verifiers.Label:
    return verifiers.Label(label.id or label.name, tuple(label.names), label.wikidata_id)
