"""What a document has been about so far, and so what a pronoun looks back to.

A document's subject, where it has one, is a prior: each paragraph starts from it, and only another sentence's subject
can take its place.
"""

from collections import deque

from hyperred_build.english.names import WORD
from hyperred_build.english.proper import labels_of
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.mentions.references.pronouns import GENDERS, Agreement
from hyperred_build.mentions.references.referents import NameMention, Referent, Referents, only
from hyperred_build.mentions.references.sentences import NumberedSentence

_REACH = 12  # sentences
_TURNS_TO_ANOTHER_NAME = pattern("turns_to_another_name")


class Discourse:
    def __init__(self, referents: Referents) -> None:
        self.referents, self.document, self.subject = referents, referents.document, referents.subject
        self.earlier: deque[NumberedSentence] = deque(maxlen=_REACH)  # the nearest first
        self.guessed_nouns: set[str] = set()  # that were taken for the subject

    def antecedent(self, sentence: NumberedSentence, agreement: Agreement) -> Referent | None:
        """Return what a pronoun stands for by the sentences before its own, or None where they leave a doubt."""
        prior = self.prior(sentence, agreement)
        later = sentence
        for earlier in self.earlier:
            if prior and later.opens_a_paragraph:
                break
            if agreement == "it" and _TURNS_TO_ANOTHER_NAME.search(sentence.text, earlier.start, earlier.stop):
                return None
            if earlier.author and earlier.author.agrees(agreement) and agreement not in earlier.referred:
                # We bought Acme. It makes pumps.
                return only([other for other in earlier.candidates(agreement) if other is not earlier.author])
            if earlier.relative and earlier.relative.agrees(agreement):
                return earlier.relative
            if agreement in GENDERS and agreement in earlier.referred:
                return earlier.referred[agreement]
            if agreement in GENDERS and prior and earlier.names_item(prior.item_id):
                break  # The king made Orr an earl. He left.
            topic = self.topic(earlier, agreement)
            if topic:
                return None if earlier.has_several_subjects and topic is not self.subject else topic
            if agreement in earlier.referred:
                return earlier.referred[agreement]
            if agreement == "they" and earlier.topic:
                return None
            if not prior:  # one whom the last sentence only names will do
                if agreement not in GENDERS and (earlier.opens_with_a_noun or earlier.unnamed):
                    return None
                candidates = earlier.candidates(agreement)
                if candidates:
                    return only(candidates) if later is sentence else None
            later = earlier
        return prior

    def prior(self, sentence: NumberedSentence, agreement: Agreement) -> Referent | None:
        """Return the document's subject if the pronoun can stand for it. A section has too many things to be "it"."""
        if not (self.subject and self.subject.agrees(agreement)):
            return None
        is_in_a_section = sentence.start > len(self.document.introduction.text)
        return None if is_in_a_section and agreement not in GENDERS else self.subject

    def topic(self, sentence: NumberedSentence, agreement: Agreement) -> Referent | None:
        """Return the sentence's subject, if the pronoun can stand for it and it is a match for the prior."""
        topic = sentence.topic
        is_named = topic and not sentence.resolved_subject
        if is_named and sentence.opener and topic is not self.subject and self.prior(sentence, agreement):
            if self._is_the_subject_after_all(sentence, sentence.opener):
                return self.subject
            if agreement in GENDERS and not sentence.is_a_person_acting(sentence.opener):
                return None
        return topic if topic and topic.agrees(agreement) else None

    def _is_the_subject_after_all(self, sentence: NumberedSentence, opener: NameMention) -> bool:
        """Tell a name of the document's subject that the linker missed."""
        if sentence.start == self.document.sentences[0][0] and self.referents.is_subject_introduced:
            return True
        labels = [self.document.title, *labels_of(self.document.item(self.document.item_id or ""))]
        written = WORD.findall(sentence.text, opener.start, opener.stop)
        item_id = opener.referent.item_id
        return (not item_id or is_unlinked(item_id)) and set(written) <= set(WORD.findall(" ".join(labels)))
