"""The people and things that a document names, whether or not the graph has them, and what it shows of each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from cubere.text import Span
from hyperred_build.english.names import folded
from hyperred_build.english.proper import is_a_firm, is_a_person, labels_of, without_legal_form
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.unlinked import unlinked_names
from hyperred_build.mentions.references.phrases import defining_nouns, head_noun
from hyperred_build.mentions.references.pronouns import AGREEMENTS, GENDERS, THIRD_PERSON, Agreement
from hyperred_build.records.documents import Document, KnownItem, Mention

_TITLES = words("titles")
_CLUB_FORMS = words("club_forms")
_FIRM_NOUNS = words("firm_nouns")
_INSTITUTIONS = words("institutions")
_COLLECTIVE_NOUNS = words("collective_nouns")
_AFTER_A_TITLE = pattern("after_a_title")
_AFTER_AN_ARTICLE = pattern("after_an_article")
_SAID_OF_A_PERSON = pattern("said_of_a_person")
_SAID_OF_A_THING = pattern("said_of_a_thing")
_BEFORE_A_DEFINITION = pattern("before_a_definition")
_BEFORE_THE_SUBJECT = pattern("before_the_subject")
_COPULA = pattern("copula")
_LIST_TITLE = pattern("list_title")
_LONGEST_TITLE = len("Princess. ")


@dataclass(eq=False)
class Referent:
    """A person or a thing. One without an item can only stand in the way of another."""

    item_id: str | None = None
    is_a_person: bool | None = None
    gender: str | None = None  # a ship has one too
    nouns: set[str] = field(default_factory=set)  # that it is known to be called
    has_a_type: bool = False
    is_plural: bool = False

    def agrees(self, agreement: Agreement) -> bool:
        """Tell whether such a pronoun can stand for it."""
        if agreement == "it":
            return not self.is_a_person
        if agreement == "they":
            return not self.is_a_person and (self.is_plural or not self.nouns.isdisjoint(_COLLECTIVE_NOUNS))
        return self.gender == agreement if self.gender else self.is_a_person is not False

    def learn(self, agreement: Agreement) -> None:
        """Note that such a pronoun stood for it."""
        if agreement in GENDERS:
            self.gender = agreement
        if self.is_a_person is None:
            self.is_a_person = agreement in GENDERS

    def may_be_called(self, noun: str) -> bool:
        """Tell whether "the" and this noun can stand for it. Any firm is "the company", as may be an untyped thing."""
        if self.is_a_person:
            return False
        if noun in self.nouns:
            return True
        if noun not in _FIRM_NOUNS:
            return False
        is_unknown = not self.has_a_type and self.nouns.isdisjoint(_INSTITUTIONS)
        return is_unknown or not self.nouns.isdisjoint(_FIRM_NOUNS)


def only(referents: Sequence[Referent]) -> Referent | None:
    """Return the referent if there is just one. Several leave a doubt."""
    return referents[0] if len(set(referents)) == 1 else None


class NameMention(NamedTuple):
    start: int
    stop: int
    referent: Referent


class Referents:
    """Makes each referent when it is first asked for, since few of a document's names are ever an antecedent."""

    def __init__(self, document: Document, named: Sequence[Mention]) -> None:
        self.document, self.named = document, named
        self._spans: dict[str, list[Span]] = defaultdict(list)
        for name in named:
            self._spans[name.value].append(name.span)
        self._linked: dict[str, Referent] = {}  # by id
        self._unlinked: dict[str, Referent] = {}  # by name
        self.subject = self._subject()

    def of_item(self, item_id: str) -> Referent:
        """Return an item's referent. An item that the document does not know goes by the words of its mention."""
        if item_id not in self._linked:
            item, spans = self.document.item(item_id), self._spans[item_id]
            if spans and not (item.name or item.title):
                start, stop = spans[0]
                item = item._replace(name=self.document.text[start:stop])
            self._linked[item_id] = self._referent(item, spans)
        return self._linked[item_id]

    def unlinked_within(self, start: int, stop: int) -> list[NameMention]:
        """Return the names that the linker left in a sentence. It is read alone, since few are ever asked about."""
        sentence = Document("", self.document.text[start:stop])
        sentence.sentences = [(0, stop - start)]
        linked = [name._replace(start=name.start - start, stop=name.stop - start) for name in self.within(start, stop)]
        names = []
        for left, right in unlinked_names(sentence, linked):
            written = sentence.text[left:right]
            if written not in self._unlinked:
                self._unlinked[written] = self._referent(KnownItem("", name=written), ())
            self._learn_from_the_text(self._unlinked[written], start + left, start + right)
            names.append(NameMention(start + left, start + right, self._unlinked[written]))
        return names

    def within(self, start: int, stop: int) -> Sequence[Mention]:
        """Return the linker's mentions that begin in a stretch of the text."""
        return self.named[bisect_left(self.named, (start,)) : bisect_left(self.named, (stop,))]

    @cached_property
    def is_subject_introduced(self) -> bool:
        """Whether the first sentence has the subject in bold, or says what it is, as an encyclopedia's does."""
        document = self.document
        start, stop = document.sentences[0]
        if document.bold and document.bold[0][0] < stop:
            return True
        copula = _COPULA.search(document.text, start, stop)
        spans = self._spans[document.item_id or ""]
        return bool(copula and spans and spans[0][0] < copula.start())

    def _referent(self, item: KnownItem, spans: Sequence[Span]) -> Referent:
        if item.gender:
            return Referent(item.item_id, is_a_person=True, gender=item.gender)
        person, nouns = _described(item.name, item.title, item.is_human, tuple(item.types))
        referent = Referent(item.item_id or None, person, nouns=set(nouns), has_a_type=bool(item.types))
        for start, stop in spans:
            self._learn_from_the_text(referent, start, stop)
            # A person is called by the last word of a name, and a firm by the first.
            if referent.is_a_person is None and (item.name or "").startswith(f"{self.document.text[start:stop]} "):
                referent.is_a_person = False
        return referent

    def _learn_from_the_text(self, referent: Referent, start: int, stop: int) -> None:
        text = self.document.text
        if referent.is_a_person is not False:
            title = _AFTER_A_TITLE.search(text, max(0, start - _LONGEST_TITLE), start)
            if title:
                referent.is_a_person = True
                referent.gender = referent.gender or title.lastgroup
        if referent.is_a_person is None:
            if _SAID_OF_A_THING.match(text, stop) or _AFTER_AN_ARTICLE.search(text, max(0, start - len("the ")), start):
                referent.is_a_person = False
            elif _SAID_OF_A_PERSON.match(text, stop):
                referent.is_a_person = True
        definition = None if referent.is_a_person else _BEFORE_A_DEFINITION.match(text, stop)
        if definition:
            referent.nouns.update(defining_nouns(text, definition.end()))
            referent.is_plural |= bool(definition["plural"])

    def _subject(self) -> Referent | None:
        """Return what the document is about, which its title, its types and its first sentence describe too."""
        document = self.document
        if not (document.item_id and document.sentences) or _LIST_TITLE.match(document.title):
            return None  # a list's pronouns stand for its entries
        subject = self.of_item(document.item_id)
        if document.is_about_a_person and not is_a_firm(document.item(document.item_id)):
            subject.is_a_person = True
            return subject

        for type_id in document.types:
            type_item = document.item(type_id)
            subject.nouns.update(head_noun(name) for name in (type_item.name, *type_item.aliases) if name)
            subject.has_a_type = True
        title, _, disambiguator = document.title.removesuffix(")").partition(" (")
        if disambiguator or not title.startswith("The "):
            subject.nouns.add(head_noun(disambiguator or title))
        if self.is_subject_introduced:
            subject.is_a_person = False
            copula = _COPULA.search(document.text, *document.sentences[0])
            if copula:
                subject.nouns.update(defining_nouns(document.text, copula.end()))
                subject.is_plural = bool(copula["plural"])
        if subject.is_a_person is False and _is_called_she(document.introduction):
            subject.gender = "female"
        return subject


@lru_cache(maxsize=20_000)
def _described(
    name: str | None, title: str | None, is_human: bool | None, types: tuple[str, ...]
) -> tuple[bool | None, frozenset[str]]:
    """Return whether an item is a person, and its nouns. "The minister" is no office, but the office's holder."""
    item = KnownItem("", title, name, is_human=is_human, types=types)
    labels = labels_of(item)
    nouns = {head_noun(type_name) for type_name in types}
    nouns.update(head_noun(without_legal_form(label)) for label in labels if " " in label)
    if any(folded(label.rpartition(" ")[2]) in _CLUB_FORMS for label in labels):
        nouns.add("club")
    elif is_a_firm(item):
        nouns.add("company")
    return is_a_person(item), frozenset(nouns - _TITLES)


def _is_called_she(document: Document) -> bool:
    """Tell a ship: its second sentence opens with "she", and nothing is ever "it"."""
    if len(document.sentences) < 2:
        return False
    text = document.text
    opening = _BEFORE_THE_SUBJECT.match(text, *document.sentences[1])
    if not (opening and text.startswith(("She ", "she "), opening.end())):
        return False
    return all(AGREEMENTS[pronoun.lower()] != "it" for pronoun in THIRD_PERSON.findall(text))
