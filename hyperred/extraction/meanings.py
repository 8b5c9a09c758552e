"""What a statement's words mean: an entity, a date or an amount, and where the source has them."""

from collections.abc import Sequence

from cubere.text import token_spans
from hyperred.extraction.keys import is_a_name, is_a_new_name, unlinked_key
from hyperred.extraction.rows import Meaning, NamedProperty, QualifierValue
from hyperred.extraction.sources import Offsets
from hyperred.extraction.terms import AnyFact, ResolvedFact
from hyperred_build.mentions.amounts import likely_units
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.records.documents import Document
from hyperred_build.records.rows import MentionRow, SentenceRow


def statement_of(
    facts: Sequence[AnyFact], sentence: SentenceRow, document: Document, offsets: Offsets
) -> tuple[Meaning, NamedProperty, Meaning, list[QualifierValue]]:
    """Return the head, the relation and the tail that these facts share, and the qualifier of each."""
    first = facts[0]
    head, tail = (_meaning(mention, sentence, document, offsets) for mention in (first.head, first.tail))
    head = head._replace(is_named=bool(head.value) or is_a_new_name(head.name, document))
    qualifiers = [
        QualifierValue(
            NamedProperty(fact.qualifier.id, fact.qualifier.name), _meaning(fact.value, sentence, document, offsets)
        )
        for fact in facts
        if isinstance(fact, ResolvedFact)
    ]
    return head, NamedProperty(first.relation.id, first.relation.name), tail, qualifiers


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
