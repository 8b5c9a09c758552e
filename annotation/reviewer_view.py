"""What one person may see of a review, and what it still wants of them."""

from typing import NamedTuple

from cubere.text import token_spans
from hyperred.annotation.sample import Sample
from hyperred.annotation.tasks import SampledSentence, Task
from hyperred.annotation.views import FactView, SentenceView
from hyperred_build.records.judgements import Judgement, Outcome, Record, Subject


class Reviewer(NamedTuple):
    name: str
    adjudicates: bool = False


class ReviewerView:
    """The review as one person finds it at one moment."""

    def __init__(self, sample: Sample, record: Record, reviewer: Reviewer) -> None:
        self.sample, self.record, self.reviewer = sample, record, reviewer
        self.sentences = {sentence.line: sentence for sentence in sample.sentences(record)}
        self.reads = not (reviewer.adjudicates or sample.teaches)  # is asked whether sentences are complete
        self.readings = {
            reading.line: reading for reading in record.readings if self.reads and reading.annotator == reviewer.name
        }

    def flag(self, line: str) -> str | None:
        """Return the note with which this person has flagged a sentence, if they have."""
        reading = self.readings.get(line)
        return reading.note if reading and reading.outcome == "flagged" else None

    def outcome(self, sentence: SampledSentence) -> Outcome | None:
        reading = self.readings.get(sentence.line)
        return reading.outcome if reading else None

    def own(self, subject: Subject) -> Judgement | None:
        given = self.record.case(subject).given_by(self.reviewer.name)
        return given if given and given.adjudicates == self.reviewer.adjudicates else None

    def begun(self) -> list[str]:
        """Return the sentences in which this person has judged a fact."""
        return [
            line for line, sentence in self.sentences.items() if any(self.own(task.subject) for task in sentence.tasks)
        ]

    def is_locked(self, subject: Subject) -> bool:
        case, name = self.record.case(subject, teaches=self.sample.teaches), self.reviewer.name
        if self.reviewer.adjudicates:
            return not (self.own(subject) or (case.is_disputed and not case.is_party(name)))
        given = case.given_by(name)
        return given is not None and (given.is_final or given.adjudicates)

    def wanted(self, sentence: SampledSentence) -> int:
        """Count the people that a sentence still needs, if this person can be one of them."""
        name = self.reviewer.name
        open_tasks = [task for task in sentence.tasks if not self.own(task.subject)]
        if self.reviewer.adjudicates:
            return 1 if any(not self.is_locked(task.subject) for task in open_tasks) else 0
        cases = [self.sample.case(self.record, task) for task in open_tasks]
        lacking = [case.annotators - len(case.pair) for case in cases if not case.given_by(name)]
        if self.reads and self.outcome(sentence) != "complete":
            lacking.append(self.record.options.annotators - self.record.confirmations(sentence.line))
        return max([0, *lacking])

    def shown(self, sentence: SampledSentence) -> list[Task]:
        """Return the facts to show. What others added would give their answers away, so it waits for a second look."""
        if self.reviewer.adjudicates or self.outcome(sentence) == "complete":
            return list(sentence.tasks)
        return [task for task in sentence.tasks if not task.is_added or self.own(task.subject)]

    def sentence_view(self, sentence: SampledSentence) -> SentenceView:
        tokens = []
        reached = 0
        for start, stop in token_spans(sentence.text):
            space, word = sentence.text[reached:start], sentence.text[start:stop]
            tokens.append((space, word))
            reached = stop
        return SentenceView(
            sentence.line,
            sentence.title,
            tokens,
            list(map(self._fact_view, self.shown(sentence))),
            outcome=self.outcome(sentence),
            flag=self.flag(sentence.line),
        )

    def _fact_view(self, task: Task) -> FactView:
        own, is_locked = self.own(task.subject), self.is_locked(task.subject)
        dispute = self.record.case(task.subject).blind if self.reviewer.adjudicates and not is_locked else []
        return FactView(
            task.id,
            task.subject.token_spans,
            task.relation,
            task.qualifier,
            answer=own.label if own else None,
            is_locked=is_locked,
            dispute=sorted(judgement.label for judgement in dispute),
        )
