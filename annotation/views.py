"""What the review page is sent, and what it sends back. Nothing here tells what the verifier thought of a fact."""

from dataclasses import dataclass, field

from hyperred.annotation.tasks import DefinedLabel
from hyperred_build.records.judgements import Label, Outcome

Span = tuple[int, int]


@dataclass(frozen=True)
class FactView:
    id: str
    spans: list[list[int]]
    relation: DefinedLabel
    qualifier: DefinedLabel
    answer: Label | None  # this person's own
    is_locked: bool
    dispute: list[Label]  # the annotators' answers, for an adjudicator alone


@dataclass(frozen=True)
class SentenceView:
    line: str
    title: str
    tokens: list[tuple[str, str]]  # each with the space before it
    facts: list[FactView]
    outcome: Outcome | None  # how this person left it
    flag: str | None  # their note, if they flagged it


@dataclass(frozen=True)
class Turn:
    annotator: str  # the name as it is stored
    sentence: SentenceView | None
    done: int
    left: int
    set_aside: int  # skipped or flagged by this person
    can_see_figures: bool
    notice: str
    warning: str = ""  # about the work that was just sent


@dataclass(frozen=True)
class Setup:
    annotators: int
    teaches: bool
    can_have_disputes: bool
    relations: list[DefinedLabel]
    qualifiers: list[DefinedLabel]


@dataclass(frozen=True)
class NewFact:
    spans: list[Span]
    relation: str
    qualifier: str
    mends: str | None = None  # the id of the fact that it began as


@dataclass(frozen=True)
class Work:
    """All that a person did to one sentence. Sending it twice does no more than sending it once."""

    line: str
    outcome: Outcome
    answers: dict[str, Label] = field(default_factory=dict)  # by the fact's id
    additions: list[NewFact] = field(default_factory=list)
    note: str = ""
    # What the page showed as this person's own. The work replaces nothing else.
    seen_answers: dict[str, Label] = field(default_factory=dict)
    seen_flag: str | None = None
    teaches: bool = False  # as the server did that showed the sentence
