"""Pronouns and descriptions in plain documents, which may have no subject, and may move from one topic to the next."""

import re
from bisect import bisect_left
from collections import ChainMap, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from hyperred_build.engine.collaborator import Context
from hyperred_build.english.names import VERB
from hyperred_build.english.proper import A_FIRM
from hyperred_build.mentions.lookup import ITEM_TABLES, known_items
from hyperred_build.mentions.references.descriptions import definite_nouns
from hyperred_build.mentions.references.pronouns import (
    EMPTY_IT,
    FRONTED,
    GENDERS,
    LONGEST_SENTENCE,
    OBJECT,
    PRONOUN,
    RELATIVE,
    SUBJECT_SLOT,
    continues_the_topic,
    follows_an_opening,
    pronoun_mention,
)
from hyperred_build.mentions.references.referents import Named, Referent, Referents
from hyperred_build.records.documents import Coreference, Document, Mention

_KINDS = ("male", "female", "it")
_TITLE = re.compile(r"(?:[A-Z]\w*\.? ){0,4}")  # Chief Executive Ada Orr
_A_VERB = re.compile(rf" {VERB}")
_ANOTHER_ONE = re.compile(r"(?<! is )(?<! was )(?<! as )(?<!, )\b(?:[Aa]n?|[Aa]nother) ((?:[\w-]+ ?){1,3})")
_AS_ITS = re.compile(r"\b(?:is|was|been|became|remains|as) its\Z")
_JOINED = re.compile(r",? and ")
_A_NOUN = re.compile(r"(?:(?:The|the|An?|an?|This) )[a-z]")
_SENTENCES_BACK = 3


class Topics(Coreference):
    reads = ITEM_TABLES

    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterator[list[Mention]]:
        wanted = {name.value for names in named for name in names} | {each.item_id or "" for each in documents}
        with context.connect() as connection:
            items = known_items(connection, wanted)
        for document, names in zip(documents, named, strict=True):
            yield follow_topics(replace(document, items=ChainMap(items, document.items)), names)  # type: ignore[arg-type]


def follow_topics(document: Document, named: Sequence[Mention]) -> list[Mention]:
    """Return the pronouns and descriptions that stand for a named item, whose id need not be the graph's."""
    named = sorted(named)
    reader = _Reader(document, named)
    return [
        mention
        for start, stop in document.sentences
        if stop - start <= LONGEST_SENTENCE
        for mention in reader.read(start, stop, named[bisect_left(named, (start,)) : bisect_left(named, (stop,))])
    ]


@dataclass
class _Sentence:
    start: int
    stop: int
    slot: int  # where its subject stands
    names: Sequence[Named]
    opener: Named | None  # the name that is its subject
    before: Mapping[str, Referent | None]  # the focus that it found
    topic: Referent | None = None
    referred: list[Referent] = field(default_factory=list)  # by its pronouns and descriptions


class _Reader:
    """Keeps, for each kind of pronoun, who or what was last a sentence's subject. None is a stranger, or a doubt."""

    def __init__(self, document: Document, named: Sequence[Mention]) -> None:
        self.text = document.text
        self.referents = Referents(document, named)
        self.subject = self.referents.of_item(document.item_id) if document.item_id else None
        self.focus: dict[str, Referent | None] = {}
        self.earlier: deque[list[Referent]] = deque(maxlen=_SENTENCES_BACK)  # what each sentence mentioned
        self.last_topic: Referent | None = None
        self._turn_to(self.subject)

    def read(self, start: int, stop: int, mentions: Sequence[Mention]) -> list[Mention]:
        text = self.text
        if text[start - 1 : start] == "\n":
            self._turn_to(self.subject)
        names = self.referents.within(start, stop, mentions)
        slot = SUBJECT_SLOT.match(text, start, stop).end()  # type: ignore[union-attr]
        sentence = _Sentence(start, stop, slot, names, self._opener(names, start, slot, stop), dict(self.focus))
        if opener := sentence.opener:
            sentence.topic = opener.referent
            self._turn_to(opener.referent)
            if _JOINED.match(text, opener.stop) and opener.referent is not self.subject:  # Ada Orr and Tom Lee met
                self.focus |= {kind: None for kind in _KINDS if self.focus.get(kind) is opener.referent}
        pronouns = [
            pronoun
            for pronoun in PRONOUN.finditer(text, start, stop)
            if not any(name.start <= pronoun.start() < name.stop for name in mentions)
        ]
        # The subject first: "she" shows that the name before it is not "the company", and the other way round.
        people = self._pronouns(sentence, (each for each in pronouns if each[0].lower() in GENDERS), self._person)
        described = self._descriptions(sentence)
        resolved = [
            *(chain(described, people) if self._opens_with_a_noun(sentence) else chain(people, described)),
            *self._pronouns(sentence, (each for each in pronouns if each[0].lower() in ("it", "its")), self._thing),
        ]
        self._finish(sentence)
        return resolved

    def _pronouns(
        self,
        sentence: _Sentence,
        pronouns: Iterable[re.Match[str]],
        resolve: Callable[[_Sentence, re.Match[str]], Referent | None],
    ) -> Iterator[Mention]:
        for pronoun in pronouns:
            if meant := resolve(sentence, pronoun):
                sentence.referred.append(meant)
                if pronoun[0].lower() in ("he", "she", "it") and self._opens(sentence, pronoun):
                    sentence.topic = meant
                if meant.item_id:
                    yield pronoun_mention(pronoun, meant.item_id, "pronoun")

    def _descriptions(self, sentence: _Sentence) -> Iterator[Mention]:
        text, start = self.text, sentence.start
        for left, right, noun in definite_nouns(text, start, sentence.stop):
            is_named = any(name.start < right and left < name.stop for name in sentence.names)
            if not is_named and (meant := self._called(noun, sentence.names, left)):
                is_topic = not sentence.topic and (left <= sentence.slot or FRONTED.fullmatch(text, start, left))
                if is_topic:
                    meant.is_a_person = False
                    sentence.topic = self.focus["it"] = meant
                sentence.referred.append(meant)
                if meant.item_id:
                    is_plain = is_topic and not text.startswith(("'s", "’s"), right)
                    yield Mention(left, right, "item", meant.item_id, "description", None if is_plain else "oblique")
        if not (sentence.topic or self.subject) and self._opens_with_a_noun(sentence):
            self.focus["it"] = None

    def _opens_with_a_noun(self, sentence: _Sentence) -> bool:
        return any(_A_NOUN.match(self.text, max(sentence.start, sentence.slot - back)) for back in (0, len("The ")))

    def _opens(self, sentence: _Sentence, pronoun: re.Match[str]) -> bool:
        is_first = pronoun.start() in (sentence.start, sentence.slot)
        return not sentence.topic and (is_first or follows_an_opening(self.text, sentence.start, pronoun))

    def _opener(self, names: Sequence[Named], start: int, slot: int, stop: int) -> Named | None:
        """Return the name that is the sentence's subject. In "Acme CEO Ada Orr said" it is the last."""
        verb = _A_VERB.search(self.text, slot, stop)
        at_the_slot = [
            name
            for name in names
            if name.start <= slot < name.stop or (slot < name.start and _TITLE.fullmatch(self.text, slot, name.start))
        ]
        fronted = (
            name
            for name in names
            if FRONTED.fullmatch(self.text, start, name.start) and _A_VERB.match(self.text, name.stop)
        )
        is_a_pronoun = PRONOUN.match(self.text, slot)
        if at_the_slot and not is_a_pronoun and (not verb or at_the_slot[0].start < verb.start()):
            return at_the_slot[-1]
        return None if is_a_pronoun else next(fronted, None)

    def _person(self, sentence: _Sentence, pronoun: re.Match[str]) -> Referent | None:
        """A pronoun teaches its bearer's gender. An object is not the subject, as in "Orr named him a judge"."""
        kind, opener = GENDERS[pronoun[0].lower()], sentence.opener
        meant = self.focus.get(kind)
        if OBJECT.match(self.text, pronoun.start()):
            if opener and meant is opener.referent:
                meant = self.focus[kind] = sentence.before.get(kind)
            return meant if meant and meant.may_be(kind) and meant is not sentence.topic else None
        if not opener or meant is not opener.referent:
            people = _fitting((name for name in sentence.names if name.stop < pronoun.start()), kind)
            is_held = meant and meant.may_be(kind) and (not opener or meant is self.subject)
            if people and not is_held:  # Acme hired Orr when she was 30
                meant = self.focus[kind] = _only(people)
        if not (meant and meant.may_be(kind)):
            return None
        meant.is_a_person, meant.gender = True, kind
        return meant

    def _thing(self, sentence: _Sentence, pronoun: re.Match[str]) -> Referent | None:
        """Away from the subject's place, "it" can be any noun."""
        meant, topic = self.focus.get("it"), sentence.topic
        if EMPTY_IT.match(self.text, pronoun.start()):
            return None
        if topic and topic.is_a_person and _AS_ITS.search(self.text, max(0, pronoun.start() - 12), pronoun.end()):
            things = _fitting((name for name in sentence.names if name.stop < pronoun.start()), "it")
            meant = _only(things) if things else meant  # she joined Acme as its treasurer
        elif self._opens(sentence, pronoun):
            if meant and meant.may_be("it"):
                meant.is_a_person = False
        elif not (topic is meant and continues_the_topic(self.text, sentence.start, pronoun)):
            return None
        return meant if meant and meant.may_be("it") else None

    def _called(self, noun: str, names: Sequence[Named], offset: int) -> Referent | None:
        """Return the topic if the noun fits it, or else the only thing that it fits in the nearest sentence."""
        if (topic := self.focus.get("it")) and topic.may_be_called(noun):
            return topic
        here = [name.referent for name in names if name.stop <= offset and (not name.is_a_place or noun not in A_FIRM)]
        for referents in (here, [self.subject] if self.subject else [], *reversed(self.earlier)):
            if fitting := [each for each in dict.fromkeys(referents) if each.may_be_called(noun)]:
                return _only(fitting)
        return None

    def _finish(self, sentence: _Sentence) -> None:
        """Let the sentence's only person be "he" or "she" if its subject cannot be, and its only thing "it"."""
        names, topic = sentence.names, sentence.topic
        for kind in _KINDS:
            held = each if (each := self.focus.get(kind)) and each.may_be(kind) else None
            fitting = _fitting(names, kind)
            if held and (held in (topic, self.subject) or held in sentence.referred):
                if kind == "it" and held.is_a_person is None and any(each.is_a_person is False for each in fitting):
                    self.focus[kind] = held if held is self.subject else None
            elif fitting:
                is_contested = kind != "it" and held and held is self.last_topic and fitting != [held]
                self.focus[kind] = None if is_contested else _only(fitting)
        if relative := RELATIVE.match(self.text, sentence.start, sentence.stop):
            kin = (name.referent for name in names if 0 <= name.start - relative.end() <= len(", who was "))
            self.focus[relative.lastgroup or ""] = next(kin, None)
        unnamed = [
            Referent(None, False, nouns=set(other[1].split()), is_typed=True)
            for other in _ANOTHER_ONE.finditer(self.text, sentence.start, sentence.stop)
        ]
        held = self.focus.get("it")
        if held and held not in (topic, self.subject) and any(held.may_be_called(n) for u in unnamed for n in u.nouns):
            self.focus["it"] = None
        self.last_topic = topic
        named = (name.referent for name in names if not name.is_a_place or name.referent.nouns)
        self.earlier.append([*named, *sentence.referred, *unnamed])

    def _turn_to(self, topic: Referent | None) -> None:
        if topic:
            self.focus |= {kind: topic for kind in _KINDS if topic.may_be(kind)}


def _fitting(names: Iterable[Named], kind: str) -> list[Referent]:
    """Return those whom a kind of pronoun can stand for. It seldom stands for where something happened."""
    fitting = (name for name in names if name.referent.may_be(kind))
    return list(dict.fromkeys(name.referent for name in fitting if name.referent.is_a_person or not name.is_a_place))


def _only(referents: Sequence[Referent]) -> Referent | None:
    return referents[0] if len(referents) == 1 else None
