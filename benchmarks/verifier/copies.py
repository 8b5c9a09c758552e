"""Right and wrong claims, drawn by rule from sentences whose facts are all known."""

import random
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from benchmarks.verifier.written import END, START, WHEN, Sentence, Statement, Wordings
from hyperred_build.verifier.reader.claims import UNNAMED, Claim, Term
from hyperred_build.verifier.reader.last_layer import Example, Verdict

PLAIN_SHARE = 0.3
"""Of the statements that have a qualifier, how many are also asked about without it."""

_LONGER_NAMES = {
    "o": ("{} Inc.", "{} Ltd", "{} Group", "The {} Company", "{} Holdings plc", "{} Corporation", "{} International"),
    "p": ("Alex {}", "Maria {}", "{} Jr.", "Dr. {}", "J. R. {}"),
}


class Question(NamedTuple):
    """A fact by the ids of its spans. The first labels of its relation and qualifier need not be the ones asked."""

    head: str
    relation: Wordings
    tail: str
    qualifier: Wordings | None = None
    value: str | None = None


def drawn_from(sentences: Sequence[Sentence], rng: random.Random) -> Iterator[Example]:
    """Yield each listed fact once, in labels drawn at random, and a wrong copy of each stated one."""
    statements = [statement for sentence in sentences for statement in sentence.stated]
    ever_true = {label for statement in statements for label in statement.relation.labels + statement.relation.inverse}
    for sentence in sentences:
        for statement in sentence.stated:
            for question in _questions(statement, rng):
                yield _example(sentence, question, "correct", rng)
                yield from _wrong_copy(sentence, question, ever_true, rng)
            for qualifier, value in statement.unstated_qualifiers:
                yield _example(sentence, Question(*statement[:3], qualifier, value), "invalid qualifier", rng)
        for statement in sentence.unstated:
            for question in _questions(statement, rng):
                yield _example(sentence, question, "invalid triplet", rng)


def _questions(statement: Statement, rng: random.Random) -> Iterator[Question]:
    for qualifier, value in statement.qualifiers:
        yield Question(*statement[:3], qualifier, value)
    if not statement.qualifiers or rng.random() < PLAIN_SHARE:
        yield Question(*statement[:3])


def _wrong_copy(sentence: Sentence, right: Question, ever_true: Collection[str], rng) -> Iterator[Example]:
    """Yield one copy, by a rule drawn from those that give something which the sentence does not state."""
    by_rule = []
    for copies in _copies_by_rule(sentence, right, ever_true, rng):
        judged = [(copy, _verdict(sentence, copy)) for copy in copies if len({copy.head, copy.tail, copy.value}) == 3]
        if wrong := [(copy, verdict) for copy, verdict in judged if verdict != "correct"]:
            by_rule.append(wrong)
    if by_rule:
        yield _example(sentence, *rng.choice(rng.choice(by_rule)), rng)


def _copies_by_rule(sentence: Sentence, right: Question, ever_true: Collection[str], rng) -> Iterator[list[Question]]:
    def like(span_id: str) -> list[str]:
        return [other for other in sentence.terms if other[0] == span_id[0]]

    if right.head[0] == right.tail[0] or (right.tail[0] in "pol" and rng.random() < 0.5):
        yield [right._replace(head=right.tail, tail=right.head)]
    # A label that is never true anywhere would teach only that unfamiliar labels are false.
    unlike = [label for label in right.relation.unlike if label in ever_true or rng.random() < 0.25]
    yield [right._replace(relation=Wordings((label,))) for label in unlike]
    yield [right._replace(head=other) for other in like(right.head)] + [
        right._replace(tail=other) for other in like(right.tail)
    ]
    if right.value:
        for _ in range(2):  # twice as likely as the others, being the commonest fault
            yield [right._replace(value=other) for other in like(right.value)]
        if right.value[0] == right.tail[0]:
            yield [right._replace(tail=right.value, value=right.tail)]
        if right.qualifier in (START, END):
            yield [right._replace(qualifier=END if right.qualifier == START else START)]
        elif rng.random() < 0.3:
            yield [right._replace(qualifier=Wordings((label,))) for label in right.qualifier.unlike]


def _verdict(sentence: Sentence, question: Question) -> Verdict:
    """Judge by the sentence's list. What is only arguable counts as correct, so that no copy is made of it."""
    alike = [statement for statement in sentence.stated if _has_the_triplet(statement, question)]
    if not alike:
        return "invalid triplet"
    if not question.qualifier:
        return "correct"
    for qualifier, value in (pair for statement in alike for pair in statement.qualifiers):
        is_alike = not set(qualifier.labels).isdisjoint(question.qualifier.labels)
        if value == question.value and (is_alike or WHEN in (qualifier, question.qualifier)):
            return "correct"
    return "invalid qualifier"


def _has_the_triplet(statement: Statement, question: Question) -> bool:
    listed, asked = statement.relation, set(question.relation.labels)
    if (statement.head, statement.tail) == (question.head, question.tail):
        return not asked.isdisjoint(listed.labels)
    if (statement.tail, statement.head) == (question.head, question.tail):
        return not asked.isdisjoint(listed.labels if listed.is_symmetric else listed.inverse)
    return False


def _example(sentence: Sentence, question: Question, verdict: Verdict, rng: random.Random) -> Example:
    """Word a question as some graph might, which may run the other way."""
    head, relation, tail, qualifier, value = question
    label = rng.choice(relation.labels)
    can_turn = tail[0] not in "mnd" and rng.random() < 0.3
    if can_turn and (relation.inverse or relation.is_symmetric):
        head, tail, label = tail, head, rng.choice(relation.inverse or relation.labels)
    if verdict != "invalid triplet" and rng.random() < 0.02:
        label = UNNAMED
    if verdict == "correct" and qualifier == START and rng.random() < 0.1:
        qualifier = WHEN
    claim = Claim(sentence.tokens, sentence.terms[head], label, _named(sentence, tail, rng))
    if qualifier:
        claim = claim._replace(qualifier=rng.choice(qualifier.labels), value=_named(sentence, value, rng))
    return Example(claim, verdict)


def _named(sentence: Sentence, span_id: str, rng: random.Random) -> Term:
    """A graph often has a fuller name than the text."""
    term = sentence.terms[span_id]
    words = sentence.tokens[term.start : term.stop]
    is_a_short_name = span_id[0] in _LONGER_NAMES and len(words) <= 2 and all(map(str.istitle, words))
    if is_a_short_name and rng.random() < 0.15:
        return term._replace(name=rng.choice(_LONGER_NAMES[span_id[0]]).format(" ".join(words)))
    return term
