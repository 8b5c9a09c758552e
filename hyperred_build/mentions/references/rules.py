"""Resolves pronouns and descriptions by rule, in articles and in plain documents alike.

Each looks back, a sentence at a time, for the last thing that it can stand for. A document's subject, where it has one,
is a prior: each paragraph starts from it, and only another sentence's subject can take its place.
"""

import re
from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from hyperred_build.engine.collaborator import Context
from hyperred_build.english.names import WORD
from hyperred_build.english.proper import labels_of
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.lookup import ITEM_TABLES, known_items
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.mentions.references.authors import Authors, is_an_authors_noun, voice_of
from hyperred_build.mentions.references.descriptions import Description, descriptions
from hyperred_build.mentions.references.pronouns import (
    AGREEMENTS,
    FIRST_PERSON,
    GENDERS,
    NOMINATIVES,
    THIRD_PERSON,
    Agreement,
    is_a_numeral,
    pronoun_mention,
)
from hyperred_build.mentions.references.referents import Name, Referent, Referents, only
from hyperred_build.mentions.references.sentences import Sentence
from hyperred_build.records.documents import Coreference, Document, Mention, Role, with_introduction_apart

LONGEST_SENTENCE = 4000  # characters
PRONOUN_REACH = 12  # sentences
DESCRIPTION_REACH = 3
QUOTATION_REACH = 4
GUESSED = 0.5
"""The closeness of a noun that the text never applied to its subject, as "the ship" is of a ferry."""

_EMPTY_IT = pattern("empty_it")
_OBJECT_PRONOUN = pattern("object_pronoun")
_BEFORE_ITS_ROLE = pattern("before_its_role")
_SAME_SUBJECT = pattern("same_subject")
_OTHER_SUBJECT = pattern("other_subject")
_OTHER_POSSESSOR = pattern("other_possessor")
_TURNS_TO_ANOTHER_NAME = pattern("turns_to_another_name")
_POSSESSIVE = pattern("possessive")
_ACTION = pattern("action")
_ATTRIBUTE_NOUNS = words("attribute_nouns")
_LONGEST_LINKING_WORDS = 12  # characters


class Rules(Coreference):
    reads = ITEM_TABLES

    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterator[list[Mention]]:
        wanted = {name.value for names in named for name in names}
        wanted.update(document.item_id for document in documents if document.item_id)
        with context.connect() as connection:
            items = known_items(connection, wanted)
        for document, names in zip(documents, named, strict=True):
            yield resolve(replace(document, items=ChainMap(items, document.items)), names)  # type: ignore[arg-type]


class NoCoreference(Coreference):
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> list[list[Mention]]:
        return [[] for _ in documents]


def resolve(document: Document, named: Sequence[Mention]) -> list[Mention]:
    """Return the pronouns and descriptions that stand for an item, whose id need not be the graph's."""
    return sorted(with_introduction_apart(document, partial(_references, named=sorted(named))))


def _references(document: Document, named: Sequence[Mention]) -> Iterator[Mention]:
    return _Resolver(document, [name for name in named if name.stop <= len(document.text)]).references()


class _Resolver:
    def __init__(self, document: Document, named: Sequence[Mention]) -> None:
        self.document, self.text = document, document.text
        self.referents = Referents(document, named)
        self.subject = self.referents.subject
        self.authors = Authors(self.referents)
        spans = ((start, stop) for start, stop in document.sentences if stop - start <= LONGEST_SENTENCE)
        self.sentences = [Sentence(self.referents, start, stop) for start, stop in spans]
        self.earlier: deque[Sentence] = deque(maxlen=PRONOUN_REACH)  # the nearest first
        self.guessed_nouns: set[str] = set()

    def references(self) -> Iterator[Mention]:
        for number, sentence in enumerate(self.sentences):
            self.authors.learn(sentence)
            yield from self._of_authors(sentence, number)
            yield from self._of_others(sentence)
            self.earlier.appendleft(sentence)

    def _of_authors(self, sentence: Sentence, number: int) -> Iterator[Mention]:
        """Yield a sentence's pronouns of the first person. A quotation's speaker may be named sentences away."""
        for pronoun in FIRST_PERSON.finditer(self.text, sentence.start, sentence.stop):
            if is_a_numeral(self.text, pronoun) or sentence.is_linked(*pronoun.span()):
                continue
            voice = voice_of(pronoun[0])
            around = self.sentences[max(0, number - QUOTATION_REACH) : number + QUOTATION_REACH + 1]
            author = self.authors.meant_by(voice, pronoun.start(), around)
            if author:
                sentence.author = author
                if author.item_id:
                    yield pronoun_mention(pronoun, author.item_id, "pronoun")

    def _of_others(self, sentence: Sentence) -> Iterator[Mention]:
        """Yield a sentence's other pronouns, its defined terms and its descriptions, from left to right."""
        text, start, stop = self.text, sentence.start, sentence.stop
        found: dict[int, re.Match[str] | Description] = {}
        found |= {description.start: description for description in descriptions(text, start, stop)}
        found |= {use.start(): Description(*use.span(), use["term"]) for use in self.authors.defined_terms(sentence)}
        found |= {pronoun.start(): pronoun for pronoun in THIRD_PERSON.finditer(text, start, stop)}
        for _, reference in sorted(found.items()):
            if isinstance(reference, Description):
                yield from self._description(sentence, reference)
            elif not sentence.is_linked(*reference.span()):
                yield from self._pronoun(sentence, reference)

    def _pronoun(self, sentence: Sentence, pronoun: re.Match[str]) -> Iterator[Mention]:
        word = pronoun[0].lower()
        agreement = AGREEMENTS[word]
        if agreement in GENDERS:
            referent = self._person(sentence, pronoun, agreement)
        else:
            referent = self._thing(sentence, pronoun, agreement)
        if not referent:
            return
        referent.learn(agreement)
        sentence.referred[agreement] = referent
        if word in NOMINATIVES and sentence.is_the_subjects_place(*pronoun.span()):
            sentence.resolved_subject = sentence.resolved_subject or referent
        if referent.item_id:
            yield pronoun_mention(pronoun, referent.item_id, "pronoun")

    def _person(self, sentence: Sentence, pronoun: re.Match[str], gender: Agreement) -> Referent | None:
        """Return who "he" or "she" is. An object is not its sentence's subject, as in "Orr named him a judge"."""
        prior = self._prior(sentence, gender)
        if _OBJECT_PRONOUN.match(self.text, pronoun.start()):
            topic = self._topic(sentence, gender)
            if topic and topic is not prior:
                referent = self._antecedent(sentence, gender)
                return None if referent is topic else referent
        if gender in sentence.referred:
            return sentence.referred[gender]
        if prior and sentence.names_item(prior.item_id, before=pronoun.start()):
            return prior  # The king made Orr an earl, and he left
        if prior and sentence.is_the_subjects_place(*pronoun.span()):
            return self._antecedent(sentence, gender)  # After meeting the mayor, Tom Orr, in 1990, he left
        topic = self._topic(sentence, gender)
        if topic and (topic.gender or not prior or pronoun[0] in NOMINATIVES):  # A critic, Jo Lee, praised his play
            return topic
        referent = self._antecedent(sentence, gender)
        if pronoun.start() == sentence.start or (referent and (referent is prior or not sentence.opener)):
            return referent
        named_before = sentence.candidates(gender, before=pronoun.start())  # Acme hired Orr when she was 30
        return only(named_before) if named_before else referent

    def _thing(self, sentence: Sentence, pronoun: re.Match[str], agreement: Agreement) -> Referent | None:
        """Return what "it" or "they" is. Away from the subject's place either can be any noun, so most are left."""
        if _EMPTY_IT.match(self.text, pronoun.start()):
            return None
        is_in_the_opening = pronoun[0] == "its" and pronoun.start() < sentence.subject_start and not sentence.opener
        if is_in_the_opening or (not sentence.resolved_subject and sentence.is_the_subjects_place(*pronoun.span())):
            return self._antecedent(sentence, agreement)
        if agreement == "they":
            return None
        topic = sentence.topic
        role = self._before(_BEFORE_ITS_ROLE, pronoun) if pronoun[0] == "its" else None
        is_its_own_role = role and role["as"] and topic and topic.is_a_person is False  # Acme chose Orby as its base
        if role and not is_its_own_role:
            prior = self._prior(sentence, "it")
            named_before = [thing for thing in sentence.candidates("it", before=pronoun.start()) if thing is not topic]
            if named_before and not prior:  # She joined Acme as its treasurer
                return only(named_before)
            return prior if prior and topic else self._antecedent(sentence, "it")
        return topic if topic and topic.agrees("it") and self._continues_the_topic(sentence, pronoun) else None

    def _continues_the_topic(self, sentence: Sentence, pronoun: re.Match[str]) -> bool:
        """Accept "It left Orby, where it had its mill", but not the object in "It built it", or another clause's."""
        if _OTHER_SUBJECT.search(self.text, sentence.subject_start + 1, pronoun.end()):
            return False
        if pronoun[0] == "its":
            return not self._before(_OTHER_POSSESSOR, pronoun)
        return bool(self._before(_SAME_SUBJECT, pronoun))

    def _before(self, wording: re.Pattern[str], pronoun: re.Match[str]) -> re.Match[str] | None:
        return wording.search(self.text, max(0, pronoun.start() - _LONGEST_LINKING_WORDS), pronoun.start())

    def _antecedent(self, sentence: Sentence, agreement: Agreement) -> Referent | None:
        """Return what a pronoun stands for by the sentences before its own, or None where they leave a doubt."""
        prior = self._prior(sentence, agreement)
        later = sentence
        for earlier in self.earlier:
            if prior and later.opens_a_paragraph:
                break
            if agreement == "it" and _TURNS_TO_ANOTHER_NAME.search(self.text, earlier.start, earlier.stop):
                return None
            if earlier.author and earlier.author.agrees(agreement) and agreement not in earlier.referred:
                return only([other for other in earlier.candidates(agreement) if other is not earlier.author])
            if earlier.relative and earlier.relative.agrees(agreement):
                return earlier.relative
            if agreement in GENDERS and agreement in earlier.referred:
                return earlier.referred[agreement]
            if agreement in GENDERS and prior and earlier.names_item(prior.item_id):
                break
            topic = self._topic(earlier, agreement)
            if topic:
                return None if earlier.has_several_subjects and topic is not self.subject else topic
            if agreement in earlier.referred:
                return earlier.referred[agreement]
            if agreement == "they" and earlier.topic:
                return None
            if not prior:
                if agreement not in GENDERS and (earlier.opens_with_a_noun or earlier.unnamed):
                    return None
                candidates = earlier.candidates(agreement)
                if candidates:
                    return only(candidates)
            later = earlier
        return prior

    def _prior(self, sentence: Sentence, agreement: Agreement) -> Referent | None:
        """Return the document's subject if the pronoun can stand for it. A section has too many things to be "it"."""
        if not (self.subject and self.subject.agrees(agreement)):
            return None
        is_in_a_section = sentence.start > len(self.document.introduction.text)
        return None if is_in_a_section and agreement not in GENDERS else self.subject

    def _topic(self, sentence: Sentence, agreement: Agreement) -> Referent | None:
        """Return the sentence's subject, if the pronoun can stand for it and it is a match for the prior."""
        topic = sentence.topic
        is_named = topic and not sentence.resolved_subject
        if is_named and sentence.opener and topic is not self.subject and self._prior(sentence, agreement):
            if self._is_the_subject_after_all(sentence, sentence.opener):
                return self.subject
            if agreement in GENDERS and not sentence.is_a_person_acting(sentence.opener):
                return None
        return topic if topic and topic.agrees(agreement) else None

    def _is_the_subject_after_all(self, sentence: Sentence, opener: Name) -> bool:
        """Tell a name of the document's subject that the linker missed."""
        if sentence.start == self.document.sentences[0][0] and self.referents.is_subject_introduced:
            return True
        labels = [self.document.title, *labels_of(self.document.item(self.document.item_id or ""))]
        written = WORD.findall(self.text, opener.start, opener.stop)
        item_id = opener.referent.item_id
        return (not item_id or is_unlinked(item_id)) and set(written) <= set(WORD.findall(" ".join(labels)))

    def _description(self, sentence: Sentence, description: Description) -> Iterator[Mention]:
        start, stop, noun = description
        if sentence.is_linked(start, stop):
            return
        is_subject = not sentence.resolved_subject and sentence.is_the_subjects_place(start, stop)
        role: Role | None = None if is_subject and not _POSSESSIVE.match(self.text, stop) else "oblique"
        referent = self._called(sentence, description)
        if referent:
            if not referent.is_a_person:  # a defined term may be one: the "Executive"
                referent.learn("it")
                sentence.referred.setdefault("it", referent)
            if is_subject:
                sentence.resolved_subject = referent
            if referent.item_id:
                yield Mention(start, stop, "item", referent.item_id, "description", role)
        elif is_subject and self._is_a_guess_at_the_subject(sentence, description):
            self.guessed_nouns.add(noun)
            yield Mention(start, stop, "item", self.document.item_id or "", "description", role, GUESSED)

    def _called(self, sentence: Sentence, description: Description) -> Referent | None:
        """Return the only thing that a description fits, in the nearest place that has any."""
        noun = description.noun
        if noun in self.authors.terms:
            return self.authors.terms[noun]
        if is_an_authors_noun(noun) and "we" in self.authors.authors:
            return self.authors.meant_by("we", description.start, [*reversed(self.earlier), sentence])
        description = description._replace(noun=noun.lower())
        noun = description.noun
        recent = list(islice(self.earlier, DESCRIPTION_REACH))
        if not any(referent.may_be_called(noun) for referent in self._items_in_reach(sentence, recent)):
            return None
        for referents in self._places_to_look(sentence, description, recent):
            fitting = [referent for referent in referents if referent and referent.may_be_called(noun)]
            if fitting:
                return only(fitting)
        return None

    def _items_in_reach(self, sentence: Sentence, recent: Sequence[Sentence]) -> Iterator[Referent]:
        if self.subject:
            yield self.subject
        for nearby in (sentence, *recent):
            yield from nearby.referred.values()
            for name in nearby.linked_names:
                yield name.referent

    def _places_to_look(
        self, sentence: Sentence, description: Description, recent: Sequence[Sentence]
    ) -> Iterator[Iterable[Referent | None]]:
        """Yield the groups of referents that a description may mean, the likeliest first."""
        noun = description.noun
        if recent and not (self.subject and sentence.opens_a_paragraph):
            yield [self._topic(recent[0], "it")]
        if self.subject:
            if recent and noun not in self.subject.nouns:
                yield recent[0].unnamed
            yield [self.subject]
        yield sentence.called(noun, before=description.start)
        for earlier in recent:
            yield [self._topic(earlier, "it")]
            yield [*earlier.called(noun), *earlier.referred.values(), *earlier.unnamed]

    def _is_a_guess_at_the_subject(self, sentence: Sentence, description: Description) -> bool:
        """Tell a noun that comes from nowhere and acts, in an introduction that has defined its subject."""
        start, stop, noun = description
        if not (self.earlier and self._prior(sentence, "it") and self.referents.is_subject_introduced):
            return False
        is_new = noun in self.guessed_nouns or not re.search(rf"(?i)\b{noun}\b", self.text[: sentence.start])
        is_a_kind = noun not in _ATTRIBUTE_NOUNS and not noun.endswith(("s", "ly", "est"))
        is_one_word = noun.islower() and self.text[start:stop].partition(" ")[2] == noun
        return is_new and is_a_kind and is_one_word and bool(_ACTION.match(self.text, stop))
