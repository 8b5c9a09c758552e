"""Who speaks in a text: its author, or within a quotation the speaker. And the terms that it defines in brackets."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from cubere.text import Span
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.references.referents import NameMention, Referent, Referents, only
from hyperred_build.mentions.references.sentences import NumberedSentence

Voice = Literal["we", "I"]

_PLURAL_FIRST_PERSON = words("plural_first_person")
_AUTHORS_NOUNS = words("authors_nouns")
_ORGANISATION_NOUNS = words("organisation_nouns")
_QUOTATION = pattern("quotation")
_SPEECH_VERB = pattern("speech_verb")
_BEFORE_A_LISTENER = pattern("before_a_listener")
_QUOTED_TERM = pattern("quoted_term")
_TERMS_AFTER_A_NAME = pattern("terms_after_a_name")
_TERMS_BEFORE_A_NAME = pattern("terms_before_a_name")
_BEFORE_THE_AUTHORS_NAME = pattern("before_the_authors_name")
_MOST_TERMS = 100


def voice_of(pronoun: str) -> Voice:
    return "we" if pronoun.lower() in _PLURAL_FIRST_PERSON else "I"


def is_an_authors_noun(noun: str) -> bool:
    """Tell "Company" and "Group", by which a firm calls itself if it gives them a capital."""
    return noun.istitle() and noun.lower() in _AUTHORS_NOUNS


class Authors:
    """Learns from each sentence in turn who "we" and "I" are, and what its defined terms stand for."""

    def __init__(self, referents: Referents) -> None:
        self.text = referents.document.text
        self.authors: dict[Voice, Referent] = {}
        self.terms: dict[str, Referent] = {}
        subject = referents.subject
        if subject and _may_be_an_organisation(subject):
            self.authors["we"] = subject
        if subject and subject.is_a_person is not False and not referents.is_subject_introduced:  # as in a biography
            self.authors["I"] = subject

    def learn(self, sentence: NumberedSentence) -> None:
        """Note a sentence's definitions: Acme Ltd ("we" or the "Seller"), or "My name is Ada Orr"."""
        for name, terms in self._definitions(sentence):
            for term in _QUOTED_TERM.findall(terms):
                if term.lower() in _PLURAL_FIRST_PERSON:
                    self.authors["we"] = name.referent
                elif not term.islower() and len(self.terms) < _MOST_TERMS:
                    self.terms[term] = name.referent
                    if is_an_authors_noun(term):
                        self.authors.setdefault("we", name.referent)
        introduction = _BEFORE_THE_AUTHORS_NAME.match(self.text, sentence.start, sentence.stop)
        if introduction and not self.is_quoted(sentence.start):
            for name in sentence.names:
                if name.start == introduction.end() and name.referent.is_a_person is not False:
                    self.authors["I"] = name.referent

    def defined_terms(self, sentence: NumberedSentence) -> Iterator[re.Match[str]]:
        """Yield each use of a defined term, with its article. The group `term` has the term alone."""
        if self.terms:
            terms = "|".join(map(re.escape, sorted(self.terms, key=len, reverse=True)))
            use = re.compile(rf"""(?<![\w"“‘-])(?:[Tt]he )?(?P<term>{terms})(?![\w-]| [A-Z]| of [A-Z])""")
            yield from use.finditer(self.text, sentence.start, sentence.stop)

    def meant_by(self, voice: Voice, offset: int, sentences: Sequence[NumberedSentence]) -> Referent | None:
        """Return who "we" or "I" is at an offset, given the sentences up to there and the next."""
        quotation = self._quotation_at(offset)
        if not quotation:
            author = self.authors.get(voice)
            if author and author.is_a_person is None:  # a subject without a type is what it first speaks as
                author.is_a_person = voice == "I"
            return author if author and author.is_a_person == (voice == "I") else None
        start, stop = quotation
        for sentence in sentences:
            if sentence.start < start < sentence.stop:
                attribution = sentence.start, start
            elif sentence.start < stop < sentence.stop:
                attribution = stop, sentence.stop
            else:
                continue
            if _SPEECH_VERB.search(self.text, *attribution):
                return self._speaker(voice, sentence, attribution)
        return None

    def is_quoted(self, offset: int) -> bool:
        return self._quotation_at(offset) is not None

    def _speaker(self, voice: Voice, sentence: NumberedSentence, attribution: Span) -> Referent | None:
        """Return the only person, or for "we" the only organisation, that the words around a quotation name."""
        start, stop = attribution
        named = [
            name.referent
            for name in sentence.names
            if start <= name.start < stop
            and not self.is_quoted(name.start)
            and not _BEFORE_A_LISTENER.search(self.text, start, name.start)
        ]
        if voice == "I":
            return only([referent for referent in named if referent.is_a_person is not False])
        return only(
            [referent for referent in named if referent.is_a_person is False and _may_be_an_organisation(referent)]
        )

    def _definitions(self, sentence: NumberedSentence) -> Iterator[tuple[NameMention, str]]:
        """Yield each name that a sentence gives terms for, with the words that hold those."""
        if not _QUOTED_TERM.search(self.text, sentence.start, sentence.stop):
            return
        before = _TERMS_BEFORE_A_NAME.search(self.text, sentence.start, sentence.stop)
        defined_until = sentence.start
        for name in sentence.names:
            after = _TERMS_AFTER_A_NAME.match(self.text, name.stop, sentence.stop)
            if before and name.start == before.end():
                yield name, before[0]
            elif after and name.start >= defined_until:  # not Delaware, in: Acme, a firm of Delaware (the "Seller")
                defined_until = after.end()
                yield name, after["terms"]

    def _quotation_at(self, offset: int) -> Span | None:
        begun = bisect_right(self._quotations, (offset, offset))
        if begun and offset < self._quotations[begun - 1][1]:
            return self._quotations[begun - 1]
        return None

    @cached_property
    def _quotations(self) -> list[Span]:
        return [quotation.span() for quotation in _QUOTATION.finditer(self.text)]


def _may_be_an_organisation(referent: Referent) -> bool:
    """A paper about a drug says "we" too, so a thing of a known type must be of a type that has a voice."""
    return not referent.is_a_person and (not referent.has_a_type or not referent.nouns.isdisjoint(_ORGANISATION_NOUNS))
