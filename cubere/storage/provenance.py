"""A split's sentences with what a build's provenance adds: their text, their ids, and every mention. Needs no torch."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from cubere.data import Fact, Sentence, read_lines, read_sentences
from cubere.errors import CubeREError
from cubere.text import TOKEN, Span
from cubere.text.joining import join_tokens


class LinkedFact(NamedTuple):
    """A fact in the graph's own ids."""

    statement: str | None
    head: str | None
    relation: str | None
    tail: str | None
    qualifier: str | None
    value: str | None


class _Fact(msgspec.Struct):
    statement_id: str | None
    head_id: str | None
    relation_id: str | None
    tail_id: str | None
    qualifier_id: str | None
    value: str | None
    head_span: Span
    tail_span: Span
    value_span: Span | None  # None for a plain fact

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(filter(None, (self.head_span, self.tail_span, self.value_span)))

    @property
    def ids(self) -> LinkedFact:
        return LinkedFact(
            self.statement_id, self.head_id, self.relation_id, self.tail_id, self.qualifier_id, self.value
        )


class _Article(msgspec.Struct):
    title: str


class _Mention(msgspec.Struct):
    span: Span


class _Entity(msgspec.Struct):
    mentions: list[_Mention]


class Source(msgspec.Struct):
    """A line of provenance. That of release 0.1.0 has no `entities`."""

    text: str
    articles: list[_Article]
    facts: list[_Fact]
    entities: list[_Entity] | None = None


@dataclass(frozen=True)
class Written(Sentence):
    """A sentence as it was written, as far as that is known."""

    source: Source | None = None

    @classmethod
    def of(cls, sentence: Sentence) -> "Written":
        return sentence if isinstance(sentence, Written) else cls(sentence.tokens, sentence.facts, sentence.entries)

    @cached_property
    def text(self) -> str:
        return self.source.text if self.source else join_tokens(self.tokens)

    @property
    def title(self) -> str:
        return self.source.articles[0].title if self.source and self.source.articles else ""

    @property
    def entered_facts(self) -> list[tuple[int, Fact]]:
        """Each fact after the number of its entry, which tells two terms of one office apart."""
        return list(zip(self.entries or [0] * len(self.facts), self.facts, strict=True))

    @property
    def linked_facts(self) -> list[tuple[LinkedFact, tuple[Span, ...]]]:
        """Each fact's ids and spans, but for those that have since been taken out of the split.

        A fact that the graph lacks belongs to its term's statement, or else to one named for that term.
        """
        terms = {fact.spans: (*fact[:3], entry) for entry, fact in self.entered_facts}
        rows = self.source.facts if self.source else []
        linked = [(row.ids, row.spans) for row in rows if row.spans in terms]
        statements = {term: f"{self.text} {term}" for term in terms.values()}
        statements |= {terms[spans]: fact.statement for fact, spans in linked if fact.statement}
        return [(fact._replace(statement=fact.statement or statements[terms[spans]]), spans) for fact, spans in linked]

    def mentions(self, span: Span) -> tuple[Span, ...]:
        """Return, in order, all the spans that stand for what this one does."""
        return self._mentions.get(span, (span,))

    def characters(self, span: Span) -> Span:
        return self._characters[span[0]][0], self._characters[span[1] - 1][1]

    def words(self, span: Span) -> str:
        return self.text[slice(*self.characters(span))]

    @cached_property
    def _mentions(self) -> dict[Span, tuple[Span, ...]]:
        """Entities that share a mention are one: the sentence does not tell them apart."""
        mentions: dict[Span, tuple[Span, ...]] = {}
        for entity in (self.source and self.source.entities) or ():
            spans = {other for own in entity.mentions for other in mentions.get(own.span, (own.span,))}
            mentions |= dict.fromkeys(spans, tuple(sorted(spans)))
        return mentions

    @cached_property
    def _characters(self) -> list[Span]:
        """The text has the tokens' characters in order, and differs from them only in its spaces."""
        filled = [index for index, character in enumerate(self.text) if not character.isspace()]
        starts, ends = [*filled, len(self.text)], [0, *(index + 1 for index in filled)]
        spans, seen = [], 0
        for token in self.tokens:
            first, seen = seen, seen + len("".join(token.split()))
            spans.append((starts[first], ends[seen]))
        return spans


def provenance_of(split: Path) -> Path | None:
    """Return the file that a build writes beside a split, if it is there."""
    path = split.with_name(f"provenance-{split.stem}.jsonl")
    return path if path.is_file() else None


def read_written(split: Path, provenance: Path | None = None) -> list[Written]:
    """Read a split with its provenance, if it has any. They meet by their tokens, so a part of a split will do."""
    provenance = provenance or provenance_of(split)
    lines = read_lines(provenance, _source) if provenance else ()
    sources = {tuple(TOKEN.findall(source.text)): source for _, source in lines}
    return [Written(line.tokens, line.facts, line.entries, sources.get(line.tokens)) for line in read_sentences(split)]


def require_provenance(sentences: list[Written], split: Path, purpose: str) -> None:
    """Refuse sentences whose ids and mentions are unknown."""
    if lacking := [sentence for sentence in sentences if not sentence.source]:
        raise CubeREError(
            f'{purpose} needs provenance, and {len(lacking):,} of the sentences in {split} have none, such as "'
            f'{lacking[0].text:.60}". A build writes it beside each split; name another file with --provenance'
        )


def _source(line: str) -> Source:
    try:
        return msgspec.convert(json.loads(line), Source)
    except msgspec.ValidationError as error:
        raise ValueError(f"not a line of provenance: {error}") from None
