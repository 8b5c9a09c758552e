"""What a verifier is asked, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice
from typing import NamedTuple, TypeGuard, TypeVar

from duckdb import DuckDBPyConnection

from hyperred_build.engine.collaborator import Collaborator, Context
from hyperred_build.engine.database import fetch_rows, sql
from hyperred_build.records.rows import Kind

FIRMLY_REJECTED_BELOW = 0.02
"""A fact with a lower score is seldom stated. docs/quality.md has the figures for each band."""
UNSURE_FROM, UNSURE_BELOW = 0.15, 0.7
"""Between these scores, a fact may well be stated, though it is dropped by default."""

_SENTENCES_AT_ONCE = 256

T = TypeVar("T")


class Placed(NamedTuple):
    """A mention, in tokens."""

    start: int
    stop: int
    kind: Kind
    value: str
    role: str | None = None
    source: str = ""
    closeness: float = 1.0


class Part(NamedTuple):
    """A fact's head, tail or value: where the sentence has it, and what the graph has."""

    mention: Placed
    value: str  # an item's id, or a normalised value, which may be more precise than the mention's
    name: str | None = None


class Label(NamedTuple):
    """A relation or a qualifier."""

    property_id: str
    names: tuple[str, ...] = ()  # with its aliases
    wikidata_id: str | None = None  # of the property that means the same, which in Wikidata is itself

    @property
    def key(self) -> str:
        """What the linear model's weights know it by. A user's P26 need not be Wikidata's."""
        return self.wikidata_id or f"own {self.property_id}"


@dataclass(frozen=True)
class AlignedFact:
    """A fact in the sentence that may state it. A plain fact has neither a qualifier nor a value."""

    fact_id: str
    tokens: Sequence[str]
    mentions: Sequence[Placed]
    head: Part
    relation: Label
    tail: Part
    qualifier: Label | None = None
    value: Part | None = None
    life: Sequence[str] = ()  # the head's dates of birth and death
    others: Sequence["AlignedFact"] = ()  # the other facts proposed for this sentence, which compete for its words

    @property
    def parts(self) -> list[Part]:
        """The head, the tail, and the value if there is one."""
        return [self.head, self.tail, self.value] if self.value else [self.head, self.tail]

    def words(self, part: Part) -> str:
        """Return the sentence's tokens for the head, the tail or the value, joined by spaces."""
        return " ".join(self.tokens[part.mention.start : part.mention.stop])


class QualifiedFact(AlignedFact):
    """What a type checker may assume once `is_qualified` holds."""

    qualifier: Label
    value: Part
    others: Sequence["QualifiedFact"]


def is_qualified(fact: AlignedFact) -> TypeGuard[QualifiedFact]:
    return fact.value is not None


def with_others(facts: Sequence[AlignedFact]) -> list[AlignedFact]:
    """Return one sentence's facts, each with its `others`. A plain fact is no rival of one with a qualifier.

    So --plain-facts changes no other fact's score.
    """
    qualified = [fact for fact in facts if fact.value]
    return [
        replace(fact, others=[other for other in (qualified if fact.value else facts) if other is not fact])
        for fact in facts
    ]


class Reason(StrEnum):
    """Why a sentence may not state a fact that aligns with it. The reader gives only the first two."""

    NO_TRIPLET = "triplet not stated"
    NO_QUALIFIER = "qualifier not stated"
    LIFE = "date of a birth or death"
    VAGUE = "date too vague"
    PERIOD = "date does not mark this end of the period"
    CLAUSE = "value belongs to another clause"
    RELATION = "nothing says the relation"
    QUALIFIER = "nothing says the qualifier"
    SUBJECT = "said of someone else"
    DENIAL = "denied or only intended"
    NAME = "name of something else"


QUALIFIER_REASONS = frozenset(
    {Reason.NO_QUALIFIER, Reason.LIFE, Reason.VAGUE, Reason.PERIOD, Reason.CLAUSE, Reason.QUALIFIER}
)
"""The reasons that leave the triplet standing."""


class Assessment(NamedTuple):
    score: float  # the probability that the sentence states the fact
    reason: Reason  # the likeliest reason why it does not


class Verifier(Collaborator, ABC):
    method = "verify"

    @abstractmethod
    def verify(self, facts: Sequence[AlignedFact]) -> Iterable[Assessment]:
        """Assess each fact, in their order."""

    def for_shard(self, context: Context) -> AbstractContextManager["Verifier"]:
        """Provide the verifier with which to work through one shard."""
        return nullcontext(self)


def verify_sentences(
    verifier: Verifier, sentences: Iterator[tuple[T, Sequence[AlignedFact]]]
) -> Iterator[tuple[T, list[Assessment]]]:
    """Yield each sentence with its facts' assessments. The verifier gets many at once, to share among its threads."""
    while batch := list(islice(sentences, _SENTENCES_AT_ONCE)):
        facts = [fact for _, its_facts in batch for fact in its_facts]
        assessed = list(zip(facts, verifier.verify(facts), strict=True)) if facts else []
        assessments = (assessment for _, assessment in assessed)
        for sentence, its_facts in batch:
            yield sentence, list(islice(assessments, len(its_facts)))


def read_facts(connection: DuckDBPyConnection) -> Iterator[list[AlignedFact]]:
    """Yield the aligned facts of each sentence."""
    named = connection.execute(sql("verify/names")).fetchall()
    labels = {key: Label(key, tuple(names), wikidata_id) for key, names, wikidata_id in named}
    for tokens, listed, aligned in fetch_rows(connection.execute(sql("verify/facts"))):
        mentions = [Placed(*mention) for mention in listed]
        facts = []
        for fact_id, relation_id, qualifier_id, head, tail, value, life in aligned:
            triplet = _part(mentions, *head), labels[relation_id], _part(mentions, *tail)
            qualifier, its_value = (labels[qualifier_id], _part(mentions, *value)) if qualifier_id else (None, None)
            facts.append(AlignedFact(fact_id, tokens, mentions, *triplet, qualifier, its_value, life))
        yield with_others(facts)


def _part(mentions: Sequence[Placed], span: Sequence[int], kind: Kind, value: str, name: str | None) -> Part:
    """Several mentions can share a span, as a year and a number do."""
    start, stop = span
    there = (mention for mention in mentions if mention.start == start and mention.stop == stop)
    return Part(max(there, key=lambda mention: (mention.value == value, mention.kind == kind)), value, name)
