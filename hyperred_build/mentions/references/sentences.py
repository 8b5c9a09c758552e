"""A sentence as the resolver sees it: where its subject stands, what it names, and what it has referred to."""

import sys
from functools import cached_property
from operator import attrgetter

from hyperred_build.english.rules import pattern
from hyperred_build.mentions.references.pronouns import PRONOUN, Agreement
from hyperred_build.mentions.references.referents import NameMention, Referent, Referents
from hyperred_build.records.documents import Mention

_BEFORE_THE_SUBJECT = pattern("before_the_subject")
_BEFORE_THE_SUBJECTS_NAME = pattern("before_the_subjects_name")
_MAY_BEGIN_A_NAME = pattern("may_begin_a_name")
_LONG_OPENING = pattern("long_opening")
_NEXT_VERB = pattern("next_verb")
_NEXT_CONJUNCT = pattern("next_conjunct")
_NOUN_AS_SUBJECT = pattern("noun_as_subject")
_NEW_SUBJECT = pattern("new_subject")
_MAY_BE_A_PERSON = pattern("may_be_a_person")
_RELATIVE_AS_SUBJECT = pattern("relative_as_subject")
_INDEFINITE_PHRASE = pattern("indefinite_phrase")
_POSSESSIVE = pattern("possessive")
_BEFORE_A_PLACE = pattern("before_a_place")
_LONGEST_GAP_TO_A_RELATIVES_NAME = len(", who was ")


class NumberedSentence:
    """Its properties are worked out only when a pronoun or a description asks for them."""

    def __init__(self, referents: Referents, start: int, stop: int) -> None:
        self.referents, self.text, self.start, self.stop = referents, referents.document.text, start, stop
        opening = _BEFORE_THE_SUBJECT.match(self.text, start, stop)
        assert opening, "the pattern matches an empty opening"
        self.subject_start = opening.end() - len(opening["article"] or "")
        self.after_the_article = opening.end()
        self.opens_a_paragraph = start == 0 or self.text[start - 1] == "\n"
        self.resolved_subject: Referent | None = None  # what a pronoun or a description in that place stands for
        self.author: Referent | None = None  # if it has them as "we" or "I"
        self.referred: dict[Agreement, Referent] = {}  # by its pronouns and descriptions

    @cached_property
    def linked(self) -> list[Mention]:
        """Its linked names, without the common nouns that name an item too: "city" in "the city"."""
        return [name for name in self.referents.within(self.start, self.stop) if not self._is_a_common_noun(name)]

    @cached_property
    def linked_names(self) -> list[NameMention]:
        proper = (name for name in self.linked if not self.text[name.start : name.stop].islower())
        return [NameMention(name.start, name.stop, self.referents.of_item(name.value)) for name in proper]

    @cached_property
    def names(self) -> list[NameMention]:
        """Its proper names, linked or not, in order."""
        unlinked = self.referents.unlinked_within(self.start, self.stop)
        return sorted([*self.linked_names, *unlinked], key=attrgetter("start", "stop"))

    @cached_property
    def opener(self) -> NameMention | None:
        """The name that is its subject. In "Acme CEO Ada Orr said" that is the last."""
        text, place = self.text, self.after_the_article
        if PRONOUN.match(text, place) or self.opens_with_a_noun:
            return None
        for link in self.linked:  # the usual case, which needs no unlinked names
            is_whole = not text[link.stop + 1 : link.stop + 2].isupper()
            if link.start <= place < link.stop and is_whole:
                return NameMention(link.start, link.stop, self.referents.of_item(link.value))
        if _MAY_BEGIN_A_NAME.match(text, place):
            verb = _NEXT_VERB.search(text, place, self.stop)
            for name in reversed(self.names):
                is_in_place = name.start <= place < name.stop
                follows_a_title = _BEFORE_THE_SUBJECTS_NAME.fullmatch(text, place, name.start)
                if is_in_place or (follows_a_title and (not verb or name.start < verb.start())):
                    return name
        if _LONG_OPENING.match(text, self.start, self.stop):
            for name in self.names:
                if _NEXT_VERB.match(text, name.stop) and _LONG_OPENING.fullmatch(text, self.start, name.start):
                    return name
        return None

    @property
    def topic(self) -> Referent | None:
        """What its subject stands for."""
        if self.resolved_subject:
            return self.resolved_subject
        return self.opener.referent if self.opener else self.new_subject

    @cached_property
    def new_subject(self) -> Referent | None:
        """Its subject, if that is new and has no name: "A driver arrived". Spelling cannot prove it a person."""
        phrase = _NEW_SUBJECT.match(self.text, self.subject_start, self.stop)
        if not phrase:
            return None
        return Referent(is_a_person=None if _MAY_BE_A_PERSON.fullmatch(phrase["noun"]) else False, has_a_type=True)

    @property
    def has_several_subjects(self) -> bool:
        return bool(self.opener and _NEXT_CONJUNCT.match(self.text, self.opener.stop))

    @property
    def opens_with_a_noun(self) -> bool:
        is_a_noun = _NOUN_AS_SUBJECT.match(self.text, self.subject_start)
        return bool(is_a_noun) and not self.is_linked(self.after_the_article, self.after_the_article + 1)

    @cached_property
    def relative(self) -> Referent | None:
        """Its subject, if that is someone's relative: "Her husband was Tom Orr"."""
        relative = _RELATIVE_AS_SUBJECT.match(self.text, self.start, self.stop)
        if not relative:
            return None
        for name in self.names:
            if 0 <= name.start - relative.end() <= _LONGEST_GAP_TO_A_RELATIVES_NAME:
                if name.referent.item_id and not name.referent.gender:
                    name.referent.is_a_person, name.referent.gender = True, relative.lastgroup
                if name.referent.gender == relative.lastgroup:
                    return name.referent
        return Referent(is_a_person=True, gender=relative.lastgroup)

    @cached_property
    def unnamed(self) -> list[Referent]:
        """The things that it brings in without a name: "a software company"."""
        phrases = _INDEFINITE_PHRASE.finditer(self.text, self.start, self.stop)
        return [Referent(is_a_person=False, nouns=set(phrase["words"].split()), has_a_type=True) for phrase in phrases]

    def names_item(self, item_id: str | None, before: int = sys.maxsize) -> bool:
        return any(name.value == item_id and name.stop <= before for name in self.linked)

    def is_linked(self, start: int, stop: int) -> bool:
        return any(name.start < stop and start < name.stop for name in self.linked)

    def is_the_subjects_place(self, start: int, stop: int) -> bool:
        """Accept "Built in 1950, its mill" and "Before 1950 it was", where only the verb shows the opening's end."""
        if start in (self.start, self.subject_start):
            return True
        is_set_off = self.text.endswith(", ", self.start, start) or _NEXT_VERB.match(self.text, stop)
        return bool(is_set_off and _LONG_OPENING.fullmatch(self.text, self.start, start))

    def is_a_person_acting(self, name: NameMention) -> bool:
        """Tell whether a name is a person's, by the graph or else by its full form, and the verb's own subject."""
        if _POSSESSIVE.match(self.text, name.stop):
            return False
        if name.referent.gender:
            return True
        return " " in self.text[name.start : name.stop] and bool(_NEXT_VERB.match(self.text, name.stop))

    def candidates(self, agreement: Agreement, before: int = sys.maxsize) -> list[Referent]:
        """Return those whom it names and such a pronoun can stand for. That is seldom where something happened."""
        names = (name for name in self.names if name.stop <= before and name.referent.agrees(agreement))
        return [name.referent for name in names if name.referent.is_a_person or not self._is_a_place(name)]

    def called(self, noun: str, before: int = sys.maxsize) -> list[Referent]:
        """Return those whom it names and a noun fits. A place of which nothing is known is not "the company"."""
        names = (name for name in self.names if name.stop <= before and name.referent.may_be_called(noun))
        return [name.referent for name in names if noun in name.referent.nouns or not self._is_a_place(name)]

    def _is_a_common_noun(self, name: Mention) -> bool:
        """Tell a type's name, even in "the Company". What an editor links to another item is meant as that item."""
        document, written = self.referents.document, self.text[name.start : name.stop]
        if name.source == "link" and name.value not in document.types:
            return False
        is_a_capitalised_type = written.lower() == document.item(name.value).name
        return written.islower() or (is_a_capitalised_type and self.text.endswith("he ", 0, name.start))

    def _is_a_place(self, name: NameMention) -> bool:
        return bool(_BEFORE_A_PLACE.search(self.text, max(self.start, name.start - len(" near ")), name.start))
