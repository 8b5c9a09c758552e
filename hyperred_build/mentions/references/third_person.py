"""What "he", "she", "it" and "they" stand for, by their place in their own sentence."""

import re
from collections.abc import Iterator

from hyperred_build.english.rules import pattern
from hyperred_build.mentions.references.discourse import Discourse
from hyperred_build.mentions.references.pronouns import AGREEMENTS, GENDERS, NOMINATIVES, Agreement, pronoun_mention
from hyperred_build.mentions.references.referents import Referent, only
from hyperred_build.mentions.references.sentences import NumberedSentence
from hyperred_build.records.documents import Mention

_EMPTY_IT = pattern("empty_it")
_OBJECT_PRONOUN = pattern("object_pronoun")
_BEFORE_ITS_ROLE = pattern("before_its_role")
_SAME_SUBJECT = pattern("same_subject")
_OTHER_SUBJECT = pattern("other_subject")
_OTHER_POSSESSOR = pattern("other_possessor")
_LONGEST_LINKING_WORDS = 12  # characters


def resolve_pronoun(discourse: Discourse, sentence: NumberedSentence, pronoun: re.Match[str]) -> Iterator[Mention]:
    """Yield the pronoun's mention if it stands for an item, and note in its sentence what it stands for."""
    word = pronoun[0].lower()
    agreement = AGREEMENTS[word]
    if agreement in GENDERS:
        referent = _person(discourse, sentence, pronoun, agreement)
    else:
        referent = _thing(discourse, sentence, pronoun, agreement)
    if not referent:
        return
    referent.learn(agreement)
    sentence.referred[agreement] = referent
    if word in NOMINATIVES and sentence.is_the_subjects_place(*pronoun.span()):
        sentence.resolved_subject = sentence.resolved_subject or referent
    if referent.item_id:
        yield pronoun_mention(pronoun, referent.item_id, "pronoun")


def _person(
    discourse: Discourse, sentence: NumberedSentence, pronoun: re.Match[str], gender: Agreement
) -> Referent | None:
    """Return who "he" or "she" is. An object is not its sentence's subject, as in "Orr named him a judge"."""
    prior = discourse.prior(sentence, gender)
    if _OBJECT_PRONOUN.match(sentence.text, pronoun.start()):
        topic = discourse.topic(sentence, gender)
        if topic and topic is not prior:
            referent = discourse.antecedent(sentence, gender)
            return None if referent is topic else referent
    if gender in sentence.referred:
        return sentence.referred[gender]
    if prior and sentence.names_item(prior.item_id, before=pronoun.start()):
        return prior  # The king made Orr an earl, and he left
    if prior and sentence.is_the_subjects_place(*pronoun.span()):
        return discourse.antecedent(sentence, gender)  # After meeting the mayor, Tom Orr, in 1990, he left
    topic = discourse.topic(sentence, gender)
    if topic and (topic.gender or not prior or pronoun[0] in NOMINATIVES):  # A critic, Jo Lee, praised his play
        return topic
    referent = discourse.antecedent(sentence, gender)
    if pronoun.start() == sentence.start or (referent and (referent is prior or not sentence.opener)):
        return referent
    named_before = sentence.candidates(gender, before=pronoun.start())  # Acme hired Orr when she was 30
    return only(named_before) if named_before else referent


def _thing(
    discourse: Discourse, sentence: NumberedSentence, pronoun: re.Match[str], agreement: Agreement
) -> Referent | None:
    """Return what "it" or "they" is. Away from the subject's place either can be any noun, so most are left."""
    if _EMPTY_IT.match(sentence.text, pronoun.start()):
        return None
    is_in_the_opening = pronoun[0] == "its" and pronoun.start() < sentence.subject_start and not sentence.opener
    if is_in_the_opening or (not sentence.resolved_subject and sentence.is_the_subjects_place(*pronoun.span())):
        return discourse.antecedent(sentence, agreement)
    if agreement == "they":
        return None
    topic = sentence.topic
    role = _before(_BEFORE_ITS_ROLE, pronoun) if pronoun[0] == "its" else None
    is_its_own_role = role and role["as"] and topic and topic.is_a_person is False  # Acme chose Orby as its base
    if role and not is_its_own_role:
        prior = discourse.prior(sentence, "it")
        named_before = [thing for thing in sentence.candidates("it", before=pronoun.start()) if thing is not topic]
        if named_before and not prior:  # She joined Acme as its treasurer
            return only(named_before)
        return prior if prior and topic else discourse.antecedent(sentence, "it")
    return topic if topic and topic.agrees("it") and _continues_the_topic(sentence, pronoun) else None


def _continues_the_topic(sentence: NumberedSentence, pronoun: re.Match[str]) -> bool:
    """Accept "It left Orby, where it had its mill", but not the object in "It built it", or another clause's."""
    if _OTHER_SUBJECT.search(sentence.text, sentence.subject_start + 1, pronoun.end()):
        return False
    if pronoun[0] == "its":
        return not _before(_OTHER_POSSESSOR, pronoun)
    return bool(_before(_SAME_SUBJECT, pronoun))


def _before(wording: re.Pattern[str], pronoun: re.Match[str]) -> re.Match[str] | None:
    return wording.search(pronoun.string, max(0, pronoun.start() - _LONGEST_LINKING_WORDS), pronoun.start())
