"""From one sentence's predictions to the facts that it states."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from hyperred.extraction.graph import Excerpt, Label
from hyperred.extraction.parts import Reading
from hyperred.extraction.rows import Prediction
from hyperred.extraction.terms import Fact
from hyperred_build.engine.errors import Skip
from hyperred_build.english.proper import FUNCTION_WORDS
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.mentions.references.pronouns import PRONOUN
from hyperred_build.records.documents import Document
from hyperred_build.records.rows import MentionRow
from hyperred_build.verifier import facts as verifiers


def linked(reading: Reading, predictions: Sequence[Prediction], graph: Excerpt, dropped: Counter[str]) -> list[Fact]:
    """Of facts that come to the same keep the surest, and so of two qualifiers for one entity."""
    facts: dict[tuple[str, ...], Fact] = {}
    for prediction in sorted(predictions, key=lambda each: -each.confidence):
        relation, qualifier = graph.label(prediction.relation), graph.label(prediction.qualifier)
        try:
            head = reading.head(prediction)
            held = graph.held.get(head.value, ())
            tail = reading.tail(prediction, relation, held)
            value = reading.value(prediction, qualifier, tail, held)
            if any(a.start < b.stop and b.start < a.stop for a, b in combinations((head, tail, value), 2)):
                raise Skip("parts that share words")
            if any(map(_names_nothing, (head, tail, value))):
                raise Skip("words that name nothing")
            if head.value == tail.value:
                raise Skip("head and tail are one entity")
            role = "" if value.kind == "item" else qualifier.name
            if (key := (head.value, relation.name, tail.value, role, value.value)) in facts:
                raise Skip("a surer fact has the same parts")
        except Skip as reason:
            dropped[str(reason)] += 1
        else:
            facts[key] = Fact(head, relation, tail, qualifier, value, prediction.confidence)
    return list(facts.values())


def is_anothers(fact: Fact, facts: Sequence[Fact]) -> bool:
    """In "A from 1950 and B from 1960", B has a start of its own, so the one that it shares with A is A's."""
    labels = fact.relation, fact.qualifier
    like = [each for each in facts if each.head.value == fact.head.value and (each.relation, each.qualifier) == labels]
    claims = Counter(each.value.start for each in like)
    provided = {each.tail.value for each in like if claims[each.value.start] == 1}
    return fact.tail.value in provided and any(
        each.value == fact.value and each.tail.value not in provided for each in like
    )


def for_the_verifier(
    facts: Sequence[Fact], reading: Reading, document: Document, graph: Excerpt
) -> Iterator[verifiers.AlignedFact]:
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
            qualifier=_label(fact.qualifier),
            value=part(fact.value),
            life=graph.lives.get(fact.head.value, ()),
        )
        for number, fact in enumerate(facts)
    ]
    return (replace(fact, others=[other for other in alone if other is not fact]) for fact in alone)


def _names_nothing(mention: MentionRow) -> bool:
    is_a_word = mention.text.lower() in FUNCTION_WORDS and not PRONOUN.fullmatch(mention.text)
    return is_unlinked(mention.value) and (is_a_word or not any(map(str.isalnum, mention.text)))


def _placed(mention: MentionRow) -> verifiers.Placed:
    return verifiers.Placed(*(getattr(mention, name) for name in verifiers.Placed._fields))


def _label(label: Label) -> verifiers.Label:
    return verifiers.Label(label.id or label.name, tuple(label.names), label.wikidata_id)
