"""Documents and their mentions, and the two seams that find mentions of items."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from cubere.text import Span, sentence_spans
from hyperred_build.engine.collaborator import Collaborator, Context
from hyperred_build.records.rows import Kind, Section
from hyperred_build.records.titles import without_disambiguator

Gender = Literal["male", "female"]
Role = Literal["start", "end", "life", "ordinal", "oblique", "aside"]

_RECENT_TEXTS = 4
"""Taggers copy a document to give it more items. The copies share what was worked out from its text."""

_BORN = re.compile(r"[^.]{0,200}[(;] ?born ")
_PREFIXED = re.compile(r"[A-Z]{2,5} ")  # as a ship's name is
_CUES_WITHIN = 3000
_CUE = re.compile(
    r"\b(?:(?P<person>[Hh]e|[Ss]he|His|Her)|(?P<thing>Its?|(?<=, )it)) "
    r"|[.\n] ?(?:The (?P<noun>[a-z]+)|(?!(?:He|She|His|Her|Its?) )(?P<name>\w+)(?= [a-z]))"
)


class Mention(NamedTuple):
    """Characters of an article's text that stand for an item's id or a normalised value."""

    start: int
    stop: int
    kind: Kind
    value: str
    source: str  # the tagger
    role: Role | None = None  # what the wording around it shows
    closeness: float = 1.0  # to the item's name or the exact value, from 0 to 1
    units: tuple[str, ...] = ()  # the items that a number's written unit can be
    rounds: tuple[float, float] | None = None  # the least and the greatest amount that a rounded figure can stand for
    period: int | None = None  # where the range starts of which a date is one end

    @property
    def span(self) -> Span:
        return self.start, self.stop


class KnownItem(NamedTuple):
    """What the graph says of an item that a document may mention."""

    item_id: str
    title: str | None = None
    name: str | None = None
    aliases: Sequence[str] = ()
    gender: Gender | None = None
    is_human: bool | None = None  # None if it has no type
    types: Sequence[str] = ()  # their names


class EditorLink(NamedTuple):
    start: int
    stop: int
    item_id: str | None  # None if the page that it points to has no item

    @property
    def span(self) -> Span:
        return self.start, self.stop


@dataclass
class Document:
    title: str
    text: str
    item_id: str | None = None
    links: Sequence[EditorLink] = ()
    bold: Sequence[Span] = ()
    related: Sequence[str] = ()  # the items in the subject's statements
    items: Mapping[str, KnownItem] = field(default_factory=dict, repr=False)
    sought: Sequence[str] = ()  # those of `related` that are in a qualified statement
    qualifying: Sequence[str] = ()  # those that are a qualifier's value
    types: Sequence[str] = ()  # those that the subject is an instance of
    sections: Sequence[Section] = ()
    id: str = ""

    def item(self, item_id: str) -> KnownItem:
        try:
            return self.items[item_id]  # a ChainMap's `get` would search twice
        except KeyError:
            return KnownItem(item_id)

    @cached_property
    def is_about_a_person(self) -> bool:
        """Go by Wikidata's type or gender. Where it has neither, go by how the introduction is worded."""
        subject = self.item(self.item_id or "")
        if subject.gender or subject.is_human is not None:
            return bool(subject.gender or subject.is_human)
        return _reads_as_a_life(self.title, self.text)

    @cached_property
    def sentences(self) -> list[Span]:
        return list(_sentences(self.text, *(link.span for link in self.links), *self.bold))

    @cached_property
    def introduction(self) -> "Document":
        """What comes before the first section, as a document of its own. With nothing there, it is all of this one."""
        text = self.text[: self.sections[0].start].rstrip() if self.sections else ""
        if not text:
            return self
        links = [link for link in self.links if link.stop <= len(text)]
        bold = [(start, stop) for start, stop in self.bold if stop <= len(text)]
        return replace(self, text=text, links=links, bold=bold, sections=())


def with_introduction_apart(document: Document, find: Callable[[Document], Iterable[Mention]]) -> list[Mention]:
    """Find mentions so that those of the introduction are the same whether or not sections follow it."""
    introduction = document.introduction
    later = () if introduction is document else find(document)
    return [*find(introduction), *(mention for mention in later if mention.start >= len(introduction.text))]


@lru_cache(maxsize=_RECENT_TEXTS)
def _sentences(text: str, *keep_whole: Span) -> tuple[Span, ...]:
    return tuple(sentence_spans(text, keep_whole))


@lru_cache(maxsize=_RECENT_TEXTS)
def _reads_as_a_life(title: str, text: str) -> bool:
    """Go by what first stands for the subject: "he", "she" or a surname, or else "it" or "the film"."""
    if _BORN.match(text):
        return True
    if text.startswith("The ") or _PREFIXED.match(title):
        return False
    *given, surname = without_disambiguator(title).split() or [""]
    for cue in _CUE.finditer(text, 0, _CUES_WITHIN):
        if cue["person"] or (given and cue["name"] == surname):
            return True
        if cue["thing"] or (cue["noun"] and f" {cue['noun']}" in text[: cue.start()]):
            return False
    return False


class Coverage:
    """Finds the span that covers a character, in constant time."""

    def __init__(self, length: int, spans: list[Span]) -> None:
        self.spans = spans
        self.at: list[Span | None] = [None] * (length + 1)
        for start, stop in spans:
            self.at[start:stop] = [(start, stop)] * (stop - start)

    def around(self, span: Span) -> set[Span]:
        """Return the spans in which this one begins or ends."""
        start, stop = span
        return {covering for covering in (self.at[start], self.at[stop - 1]) if covering}


class Linker(Collaborator, ABC):
    method = "link"

    @abstractmethod
    def link(self, documents: Sequence[Document], context: Context) -> Iterable[Iterable[Mention]]:
        """Give each document's mentions of items, in the order of the documents."""


class Coreference(Collaborator, ABC):
    method = "resolve"

    @abstractmethod
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterable[Iterable[Mention]]:
        """Given each document's names, give the pronouns and descriptions that stand for an item."""
