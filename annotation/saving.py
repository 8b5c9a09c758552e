"""What to store of the work that a page sends. The page may be older than the store, or than the build."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hyperred.annotation.reviewer_view import ReviewerView
from hyperred.annotation.sample import Sample
from hyperred.annotation.tasks import SampledSentence, Task, parse_task_id
from hyperred.annotation.views import NewFact, Work
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgements import Addition, Judgement, Label, Reading, Subject

LONGEST_NOTE = 2_000

_FINAL = "An answer that you changed has become final, so it stands as it was."
_OTHER_ANSWER = "You had saved another answer here, perhaps in another tab, and it stands."
_OTHER_FLAG = "You had flagged this sentence, perhaps in another tab, and the flag stands."
_CHECK = "Your other answers are saved. Check the sentence, and save it again."
_LEFT = "The build has changed, and that sentence has left the sample. Your answers are saved, in case it comes back."
_UNWRITTEN = "The facts that you wrote for it could not be saved, so it would be asked again."


class Changes(NamedTuple):
    judgements: list[Judgement]
    additions: list[Addition]
    readings: list[Reading]
    warning: str
    has_conflict: bool  # the person must appearance at the sentence again


def changes_of(view: ReviewerView, work: Work) -> Changes:
    """Return all of the work that replaces nothing final, and no answer or flag that the page had not shown.

    Answers to facts that a rebuild has taken away are stored too, as they would have been a moment before it.
    """
    if len(work.note) > LONGEST_NOTE:
        raise BuildError(f"A note has at most {LONGEST_NOTE:,} characters.")
    sentence = view.sentences.get(work.line)
    answers: dict[Subject, Label] = {_subject(task_id): label for task_id, label in work.answers.items()}
    if not all(subject.can_be(label) for subject, label in answers.items()):
        raise BuildError("A fact without a qualifier is either correct or an invalid triplet.")
    seen = {_subject(task_id): label for task_id, label in work.seen_answers.items()}
    additions = []
    if sentence and view.reads:
        for task, addition in _written(view.sample, sentence, work.additions):
            answers[task.subject] = "correct"
            if addition:
                additions.append(addition)
    rewritten = {addition.subject for addition in additions}  # one that its writer had withdrawn is on no page

    judgements, conflicts = [], []
    for subject, label in answers.items():
        own = view.own(subject)
        if view.is_locked(subject):
            if own and own.label != label:
                conflicts.append(_FINAL)
        elif own and own.label not in (label, seen.get(subject)) and subject not in rewritten:
            conflicts.append(_OTHER_ANSWER)
        else:
            name, adjudicates = view.reviewer
            judgements.append(Judgement(subject, name, label, adjudicates, view.sample.teaches))
    if work.outcome == "complete" and view.flag(work.line) not in (None, work.seen_flag):
        conflicts.append(_OTHER_FLAG)

    is_whole = not conflicts and bool(sentence or not work.additions)
    readings = _readings(view, work) if view.reads and (is_whole or work.outcome == "flagged") else []
    if not sentence:
        warning = f"{_LEFT} {_UNWRITTEN}" if work.additions else _LEFT
        return Changes(judgements, additions, readings, warning, has_conflict=False)
    warning = " ".join([*dict.fromkeys(conflicts), _CHECK]) if conflicts else ""
    return Changes(judgements, additions, readings, warning, has_conflict=bool(conflicts))


def _readings(view: ReviewerView, work: Work) -> list[Reading]:
    """Return how the person leaves the sentence. A skip leaves a flagged one flagged, and a finished one finished."""
    name, flag = view.reviewer.name, view.flag(work.line)
    if work.outcome == "flagged":
        note = work.note.strip()
        if flag and flag != work.seen_flag:
            note = flag if note in flag else f"{flag} / {note}"
        return [Reading(work.line, name, "flagged", note)]
    if work.outcome == "complete":
        return [Reading(work.line, name, "complete")]
    if flag is not None:
        return [Reading(work.line, name, "flagged", flag)]  # stored again, so that it is the last to come back
    sentence = view.sentences.get(work.line)
    if not sentence or (view.outcome(sentence) == "complete" and not view.wanted(sentence)):
        return []
    return [Reading(work.line, name, "skipped")]


def _subject(task_id: str) -> Subject:
    subject = parse_task_id(task_id)
    if not subject or not subject.spans:
        raise BuildError(f"{task_id!r:.60} is no fact's id.")
    return subject


def _written(
    sample: Sample, sentence: SampledSentence, facts: Sequence[NewFact]
) -> Iterator[tuple[Task, Addition | None]]:
    """Yield the task for each new fact, and what to store unless the sentence has it already."""
    by_appearance = {task.appearance: task for task in sentence.tasks}
    tasks = {task.id: task for task in sentence.tasks}
    for fact in facts:
        if not {fact.relation, fact.qualifier} <= sample.properties.keys():
            raise BuildError("The build no longer has a label of a fact that you wrote. Mend that fact, or reject it.")
        relation, qualifier = sample.properties[fact.relation], sample.properties[fact.qualifier]
        added = sentence.addition([list(span) for span in fact.spans], relation, qualifier, tasks.get(fact.mends or ""))
        task = Task(added.subject, sentence.text, relation, qualifier)
        if task.appearance in by_appearance:
            yield by_appearance[task.appearance], None
        else:
            yield task, added
