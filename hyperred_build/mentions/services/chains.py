"""From a coreference model's chains over our own tokens to pronouns that stand for items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cubere.text import Span, token_spans
from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.errors import Skip
from hyperred_build.mentions.references.pronouns import AGREEMENTS, GENDERS, THIRD_PERSON, pronoun_mention
from hyperred_build.mentions.services.annotator import Annotator
from hyperred_build.records.documents import Coreference, Document, KnownItem, Mention


class Head(NamedTuple):
    """The token that says what a phrase refers to: "mayor" in "the mayor of Orby". Both count from 0."""

    sentence: int
    token: int


Chains = list[list[Head]]


@dataclass(frozen=True)
class ModelCoreference(Coreference):
    """A model's chains: alone, or for the pronouns that the rules leave."""

    model: Annotator[Chains]
    rules: Coreference

    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> Iterator[Iterator[Mention]]:
        texts = [(document.id, tokenised(document)) for document in documents if document.sentences]
        answers = iter(self.model.answer_all(texts, context))
        by_rule = self.rules.resolve(documents, named, context)
        for document, names, resolved in zip(documents, named, by_rule, strict=True):
            chains = next(answers) if document.sentences else None
            yield filled_in(document, names, chains or [], self.model.name.lower(), resolved)


def tokenised(document: Document) -> str:
    """Return the article with a sentence on each line, and one space between tokens."""
    return "\n".join(" ".join(document.text[start:stop] for start, stop in line) for line in _tokens(document))


def checked(chains: Chains, lengths: Sequence[int], text: str) -> Chains:
    """Return the chains if they are over the tokens that were sent. Others would point at the wrong words."""
    sent = [line.count(" ") + 1 for line in text.split("\n")]
    heads = (head for chain in chains for head in chain)
    if list(lengths) != sent or not all(0 <= line < len(sent) and 0 <= token < sent[line] for line, token in heads):
        raise Skip("it changed the tokens")
    return chains


def chained_pronouns(document: Document, named: Sequence[Mention], chains: Chains, source: str) -> Iterator[Mention]:
    """Yield each pronoun with the item that its chain names.

    A chain may name several, as when it joins "Ada Vey" and "the [[mayor]]". Among those that the pronoun can stand
    for, a proper name comes before a common noun, then the last before the pronoun, then the first after it.
    """
    tokens = _tokens(document)
    for chain in chains:
        heads = sorted({tokens[sentence][token] for sentence, token in chain})
        names = [name for start, _ in heads for name in named if name.start <= start < name.stop]
        for start, stop in heads:
            pronoun = THIRD_PERSON.fullmatch(document.text, start, stop)
            if pronoun and not any(name.start <= start < name.stop for name in names):
                fitting = [name for name in names if _agrees(pronoun[0].lower(), document.item(name.value))]
                if fitting:
                    yield pronoun_mention(pronoun, _likeliest(document, fitting, start).value, source)


def filled_in(
    document: Document, named: Sequence[Mention], chains: Chains, source: str, by_rule: Iterable[Mention]
) -> Iterator[Mention]:
    """Yield what the rules resolve, and then the chains' pronouns that they leave."""
    resolved = list(by_rule)
    yield from resolved
    taken = {mention.start for mention in resolved}
    for pronoun in chained_pronouns(document, named, chains, source):
        if pronoun.start not in taken:
            yield pronoun


def _tokens(document: Document) -> list[list[Span]]:
    return [
        [(start + left, start + right) for left, right in token_spans(document.text[start:stop])]
        for start, stop in document.sentences
    ]


def _agrees(pronoun: str, item: KnownItem) -> bool:
    agreement = AGREEMENTS[pronoun]
    if agreement in GENDERS:
        return item.gender == agreement if item.gender else item.is_human is not False
    return not (item.is_human or item.gender)


def _likeliest(document: Document, names: Iterable[Mention], offset: int) -> Mention:
    return min(
        names,
        key=lambda name: (
            document.text[name.start : name.stop].islower(),
            name.start > offset,
            abs(name.start - offset),
            name.source != "link",
            name.value,
        ),
    )
