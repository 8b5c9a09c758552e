"""What people say of facts and of sentences, and the verdicts that it adds up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

Label = Literal["correct", "invalid triplet", "invalid qualifier"]
LABELS: tuple[Label, ...] = get_args(Label)

Outcome = Literal["complete", "skipped", "flagged"]


class Subject(NamedTuple):
    """What is judged: a fact as it was highlighted. With other spans it is another question."""

    fact_id: str
    spans: str  # the tokens of the head, the tail and the value, as in "0-2_4-6_7-8". A plain fact has two.

    @classmethod
    def of(cls, fact_id: str, *spans: Sequence[int] | None) -> "Subject":
        return cls(fact_id, "_".join(f"{start}-{stop}" for start, stop in filter(None, spans)))

    @property
    def is_plain(self) -> bool:
        return len(self.token_spans) == 2

    def can_be(self, label: Label) -> bool:
        return not (self.is_plain and label == "invalid qualifier")

    @property
    def token_spans(self) -> list[list[int]]:
        return [[int(edge) for edge in span.split("-")] for span in self.spans.split("_")]


class Judgement(NamedTuple):
    subject: Subject
    annotator: str
    label: Label
    adjudicates: bool = False  # given after seeing the answers that it settles
    teaches: bool = False  # of a fact of train, which teaches the verifier and measures nothing
    is_final: bool = False  # it was ruled on, or its giver has since seen what others answered


class Addition(NamedTuple):
    """A fact that a reviewer wrote, from nothing or by mending another. It is judged as any other is."""

    fact_id: str
    line: str  # the hash of its sentence's tokens
    head_id: str  # the words themselves, where they are no mention
    head_text: str
    head_span: list[int]
    tail_id: str
    tail_text: str
    tail_span: list[int]
    tail_kind: str
    relation_id: str
    relation: str
    qualifier_id: str | None = None  # a plain fact has none of these
    qualifier: str | None = None
    value: str | None = None
    value_text: str | None = None
    value_span: list[int] | None = None
    value_kind: str | None = None

    @property
    def subject(self) -> Subject:
        return Subject.of(self.fact_id, self.head_span, self.tail_span, self.value_span)


class Reading(NamedTuple):
    """How a person left a sentence."""

    line: str
    annotator: str
    outcome: Outcome
    note: str = ""


class Options(NamedTuple):
    """What a folder remembers of how it is reviewed."""

    annotators: int = 2
    sentences: int = 1000
    seed: int = 0


@dataclass
class Case:
    """The judgements of one subject, in the order in which they were given."""

    annotators: int  # how many it needs
    judgements: list[Judgement] = field(default_factory=list)

    @property
    def blind(self) -> list[Judgement]:
        return [judgement for judgement in self.judgements if not judgement.adjudicates]

    @property
    def pair(self) -> list[Judgement]:
        """The first two independent judgements, or as many as there are yet."""
        return self.blind[:2]

    @property
    def is_annotated(self) -> bool:
        return len(self.pair) >= self.annotators

    @property
    def verdict(self) -> Label | None:
        """The label on which the pair agree, or else an adjudicator's, or else that of most. None while it is open."""
        if not self.is_annotated:
            return None
        if self.pair[0].label == self.pair[-1].label:
            return self.pair[0].label
        for judgement in self.judgements:
            if judgement.adjudicates:
                return judgement.label
        ((label, votes),) = Counter(judgement.label for judgement in self.judgements).most_common(1)
        return label if 2 * votes > len(self.judgements) else None

    @property
    def is_disputed(self) -> bool:
        return self.is_annotated and self.verdict is None

    def given_by(self, annotator: str) -> Judgement | None:
        return next((judgement for judgement in self.judgements if judgement.annotator == annotator), None)

    def is_party(self, annotator: str) -> bool:
        """Return whether this is one of the pair, who cannot settle their own dispute."""
        return any(judgement.annotator == annotator for judgement in self.pair)


class Record:
    """All that a folder's reviewers have said, at one moment."""

    def __init__(
        self,
        options: Options,
        judgements: Iterable[Judgement] = (),
        additions: Iterable[Addition] = (),
        readings: Iterable[Reading] = (),
    ) -> None:
        self.options = options
        self.judgements = list(judgements)
        self.readings = list(readings)
        self.cases: dict[Subject, Case] = {}
        for judgement in self.judgements:
            self.cases.setdefault(judgement.subject, Case(options.annotators)).judgements.append(judgement)
        # Both by line. What was written stands as an addition for as long as someone calls it correct.
        self.written: defaultdict[str, list[Addition]] = defaultdict(list)
        self.additions: defaultdict[str, list[Addition]] = defaultdict(list)
        for addition in additions:
            self.written[addition.line].append(addition)
            if any(judgement.label == "correct" for judgement in self.case(addition.subject).judgements):
                self.additions[addition.line].append(addition)
        self._outcomes: defaultdict[str, dict[str, Outcome]] = defaultdict(dict)
        for reading in self.readings:
            self._outcomes[reading.line][reading.annotator] = reading.outcome

    def case(self, subject: Subject, *, teaches: bool = False) -> Case:
        """Return the judgements of a subject. To teach the verifier, one person's answer is enough."""
        found = self.cases.get(subject) or Case(self.options.annotators)
        return Case(1, found.judgements) if teaches else found

    def outcomes(self, line: str) -> dict[str, Outcome]:
        """Return how each person left a sentence."""
        return self._outcomes.get(line, {})

    def confirmations(self, line: str) -> int:
        return sum(outcome == "complete" for outcome in self.outcomes(line).values())

    def is_confirmed(self, line: str) -> bool:
        return self.confirmations(line) >= self.options.annotators and not self.is_flagged(line)

    def is_flagged(self, line: str) -> bool:
        return "flagged" in self.outcomes(line).values()
