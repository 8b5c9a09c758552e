"""What "the city", "the Company" and the like stand for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.references.authors import Authors, is_an_authors_noun
from hyperred_build.mentions.references.discourse import Discourse
from hyperred_build.mentions.references.phrases import DefiniteDescription
from hyperred_build.mentions.references.referents import Referent, only
from hyperred_build.mentions.references.sentences import NumberedSentence
from hyperred_build.records.documents import Mention, Role

GUESSED = 0.5
"""The closeness of a noun that the text never applied to its subject, as "the ship" is of a ferry."""

_REACH = 3  # sentences
_POSSESSIVE = pattern("possessive")
_ACTION = pattern("action")
_ATTRIBUTE_NOUNS = words("attribute_nouns")


def resolve_description(
    discourse: Discourse, authors: Authors, sentence: NumberedSentence, description: DefiniteDescription
) -> Iterator[Mention]:
    """Yield the description's mention if it stands for an item, and note in its sentence what it stands for."""
    start, stop, noun = description
    if noun in authors.terms:
        referent: Referent | None = authors.terms[noun]
    elif is_an_authors_noun(noun) and "we" in authors.authors:
        referent = authors.meant_by("we", start, [*reversed(discourse.earlier), sentence])
    else:
        referent = _called(discourse, sentence, noun.lower(), start)

    is_subject = not sentence.resolved_subject and sentence.is_the_subjects_place(start, stop)
    role: Role | None = None if is_subject and not _POSSESSIVE.match(sentence.text, stop) else "oblique"
    if referent:
        if not referent.is_a_person:  # a defined term may be one: the "Executive"
            referent.learn("it")
            sentence.referred.setdefault("it", referent)
        if is_subject:
            sentence.resolved_subject = referent
        if referent.item_id:
            yield Mention(start, stop, "item", referent.item_id, "description", role)
    elif is_subject and _is_a_guess_at_the_subject(discourse, sentence, description):
        discourse.guessed_nouns.add(noun)
        yield Mention(start, stop, "item", discourse.document.item_id or "", "description", role, GUESSED)


def _called(discourse: Discourse, sentence: NumberedSentence, noun: str, offset: int) -> Referent | None:
    """Return the only thing that a noun fits, in the likeliest place that has any."""
    recent = list(islice(discourse.earlier, _REACH))
    if not any(referent.may_be_called(noun) for referent in _items_in_reach(discourse, [sentence, *recent])):
        return None
    for referents in _places_to_look(discourse, sentence, recent, noun, offset):
        fitting = [referent for referent in referents if referent and referent.may_be_called(noun)]
        if fitting:
            return only(fitting)
    return None


def _items_in_reach(discourse: Discourse, sentences: Iterable[NumberedSentence]) -> Iterator[Referent]:
    """Yield the referents that could give a mention. Unless one fits, the unlinked names need not be sought."""
    if discourse.subject:
        yield discourse.subject
    for sentence in sentences:
        yield from sentence.referred.values()
        for name in sentence.linked_names:
            yield name.referent


def _places_to_look(
    discourse: Discourse, sentence: NumberedSentence, recent: Sequence[NumberedSentence], noun: str, offset: int
) -> Iterator[Iterable[Referent | None]]:
    """Yield the groups of referents that a description may mean, the likeliest first."""
    subject = discourse.subject
    if recent and not (subject and sentence.opens_a_paragraph):
        yield [discourse.topic(recent[0], "it")]
    if subject:
        if recent and noun not in subject.nouns:
            yield recent[0].unnamed
        yield [subject]
    yield sentence.called(noun, before=offset)
    for earlier in recent:
        yield [discourse.topic(earlier, "it")]
        yield [*earlier.called(noun), *earlier.referred.values(), *earlier.unnamed]


def _is_a_guess_at_the_subject(
    discourse: Discourse, sentence: NumberedSentence, description: DefiniteDescription
) -> bool:
    """Tell a noun that comes from nowhere and acts, in an introduction that has said what its subject is."""
    start, stop, noun = description
    text = sentence.text
    if not (discourse.earlier and discourse.prior(sentence, "it") and discourse.referents.is_subject_introduced):
        return False
    is_one_word = noun.islower() and text[start:stop].partition(" ")[2] == noun
    is_a_kind = noun not in _ATTRIBUTE_NOUNS and not noun.endswith(("s", "ly", "est"))
    if not (is_one_word and is_a_kind and _ACTION.match(text, stop)):
        return False
    return noun in discourse.guessed_nouns or not re.compile(rf"(?i)\b{noun}\b").search(text, 0, sentence.start)
