"""Resolves pronouns and descriptions by rule, in articles and in plain documents alike."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hyperred_build.engine.collaborator import Context
from hyperred_build.mentions.lookup import ITEM_TABLES, known_items
from hyperred_build.mentions.references.authors import Authors, voice_of
from hyperred_build.mentions.references.descriptions import resolve_description
from hyperred_build.mentions.references.discourse import Discourse
from hyperred_build.mentions.references.phrases import DefiniteDescription, definite_phrases
from hyperred_build.mentions.references.pronouns import FIRST_PERSON, THIRD_PERSON, is_a_numeral, pronoun_mention
from hyperred_build.mentions.references.referents import Referents
from hyperred_build.mentions.references.sentences import NumberedSentence
from hyperred_build.mentions.references.third_person import resolve_pronoun
from hyperred_build.records.documents import Coreference, Document, Mention, with_introduction_apart

LONGEST_SENTENCE = 4000  # characters
_QUOTATION_REACH = 4  # sentences between a quoted "we" and its speaker's name


@dataclass(frozen=True)
class Rules(Coreference):
    """An article comes with its items, and Wikidata is too large to ask about their types for each shard.

    A plain document comes with none, so they are looked up.
    """

    looks_up_items: bool = False

    @property
    def reads(self) -> tuple[str, ...]:  # type: ignore[override]
        return ITEM_TABLES if self.looks_up_items else ()

    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterator[list[Mention]]:
        if self.looks_up_items:
            wanted = {name.value for names in named for name in names}
            wanted.update(document.item_id for document in documents if document.item_id)
            with context.connect() as connection:
                items = known_items(connection, wanted)
            documents = [replace(document, items=ChainMap(items, document.items)) for document in documents]  # type: ignore[arg-type]
        for document, names in zip(documents, named, strict=True):
            yield resolve(document, names)


class NoCoreference(Coreference):
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> list[list[Mention]]:
        return [[] for _ in documents]


def resolve(document: Document, named: Sequence[Mention]) -> list[Mention]:
    """Return the pronouns and descriptions that stand for an item, whose id need not be the graph's."""
    return sorted(with_introduction_apart(document, partial(_references, named=sorted(named))))


def _references(document: Document, named: Sequence[Mention]) -> Iterator[Mention]:
    referents = Referents(document, [name for name in named if name.stop <= len(document.text)])
    discourse, authors = Discourse(referents), Authors(referents)
    spans = ((start, stop) for start, stop in document.sentences if stop - start <= LONGEST_SENTENCE)
    sentences = [NumberedSentence(referents, start, stop) for start, stop in spans]
    for number, sentence in enumerate(sentences):
        authors.learn(sentence)
        around = sentences[max(0, number - _QUOTATION_REACH) : number + _QUOTATION_REACH + 1]
        yield from _of_the_first_person(authors, sentence, around)
        for reference in _other_references(authors, sentence):
            if isinstance(reference, DefiniteDescription):
                if not sentence.is_linked(reference.start, reference.stop):
                    yield from resolve_description(discourse, authors, sentence, reference)
            elif not sentence.is_linked(*reference.span()):
                yield from resolve_pronoun(discourse, sentence, reference)
        discourse.earlier.appendleft(sentence)


def _of_the_first_person(
    authors: Authors, sentence: NumberedSentence, around: Sequence[NumberedSentence]
) -> Iterator[Mention]:
    for pronoun in FIRST_PERSON.finditer(sentence.text, sentence.start, sentence.stop):
        if is_a_numeral(sentence.text, pronoun) or sentence.is_linked(*pronoun.span()):
            continue
        author = authors.meant_by(voice_of(pronoun[0]), pronoun.start(), around)
        if author:
            sentence.author = author
            if author.item_id:
                yield pronoun_mention(pronoun, author.item_id, "pronoun")


def _other_references(authors: Authors, sentence: NumberedSentence) -> list[re.Match[str] | DefiniteDescription]:
    """Return a sentence's descriptions, defined terms and pronouns of the third person, from left to right."""
    text, start, stop = sentence.text, sentence.start, sentence.stop
    by_start: dict[int, re.Match[str] | DefiniteDescription] = {}
    for description in definite_phrases(text, start, stop):
        by_start[description.start] = description
    for use in authors.defined_terms(sentence):
        by_start[use.start()] = DefiniteDescription(*use.span(), use["term"])
    for pronoun in THIRD_PERSON.finditer(text, start, stop):
        by_start[pronoun.start()] = pronoun
    return [by_start[offset] for offset in sorted(by_start)]
