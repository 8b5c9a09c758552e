"""Who is shown which sentence next. The store is read afresh each time, since an import may be writing to it too."""

import time
from collections import Counter
from dataclasses import replace
from threading import Lock

from hyperred.annotation.figures import Summary, summarise
from hyperred.annotation.reviewer_view import Reviewer, ReviewerView
from hyperred.annotation.sample import Sample, draw
from hyperred.annotation.saving import Changes, changes_of
from hyperred.annotation.views import Setup, Turn, Work
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgement_log import JudgementLog

HOLD_SECONDS = 300
"""For how long a sentence on someone's screen is kept from others who would be one too many."""


class Review:
    def __init__(self, store: JudgementLog, teach: int | None = None) -> None:
        self.store = store
        self._teach = teach
        self._drawn_from = self._build_stamp()
        self._sample = draw(store, teach)
        self._notice = self._sample.change
        self._lock = Lock()
        self._on_screen: dict[Reviewer, tuple[str, float]] = {}
        self._passed: dict[Reviewer, list[str]] = {}  # the skips of those who only judge facts

    @property
    def sample(self) -> Sample:
        """The sample, which is drawn again once a build or an export has replaced the database."""
        with self._lock:
            stamp = self._build_stamp()
            if stamp != self._drawn_from:
                self._sample, self._drawn_from = draw(self.store, self._teach), stamp
                self._notice = f"The build has changed. {self._sample.change}" if self._sample.change else ""
            return self._sample

    def setup(self) -> Setup:
        """Return how the page is set up. Even where one answer is enough, two people can have given different ones."""
        sample, record = self.sample, self.store.read()
        annotators = 1 if sample.teaches else record.options.annotators
        cases = (sample.case(record, task) for sentence in sample.sentences(record) for task in sentence.tasks)
        can_have_disputes = annotators > 1 or any(case.is_disputed for case in cases)
        return Setup(annotators, sample.teaches, can_have_disputes, list(sample.relations), list(sample.qualifiers))

    def turn(self, reviewer: Reviewer, line: str | None = None, *, revisits: bool = False) -> Turn:
        """Show the sentence that is asked for, or the next, or with `revisits` the one set aside longest ago.

        The turn has no sentence when the one that is asked for has left the sample.
        """
        view = self._view_of(reviewer)
        aside = [key for key in self._set_aside(view) if key in view.sentences]
        wanted = {key: view.wanted(sentence) for key, sentence in view.sentences.items() if key not in aside}
        waiting = {key: count for key, count in wanted.items() if count}
        if not line:
            line = aside[0] if revisits and aside else self._choose(view, waiting)
        sentence = view.sentences.get(line) if line else None
        if sentence:
            self._on_screen[reviewer] = sentence.line, time.monotonic()
            shows_others = any(task.is_added and not view.own(task.subject) for task in view.shown(sentence))
            if shows_others and not reviewer.adjudicates:
                self.store.finalise(reviewer.name, (task.subject for task in sentence.tasks))
                view = self._view_of(reviewer)
        return Turn(
            annotator=reviewer.name,
            sentence=view.sentence_view(sentence) if sentence else None,
            done=len({*view.begun(), *aside} - waiting.keys()),
            left=len(waiting),
            set_aside=len(aside),
            can_see_figures=self._can_see_figures(view),
            notice=self._notice,
        )

    def save(self, reviewer: Reviewer, work: Work) -> Changes:
        """Store a person's work on a sentence, and return what was stored of it."""
        sample = self.sample
        if work.teaches != sample.teaches:  # the server was restarted, with or without --teach
            sample = replace(sample, aligned=[], teaches=work.teaches)
        with self._lock:
            view = ReviewerView(sample, self.store.read(), reviewer)
            changes = changes_of(view, work)
            self.store.add(changes.judgements, changes.additions, changes.readings)
        if not view.reads:
            passed = [line for line in self._passed.get(reviewer, ()) if line != work.line]
            self._passed[reviewer] = passed if work.outcome == "complete" else [*passed, work.line]
        return changes

    def figures(self, reviewer: Reviewer) -> Summary:
        """Return the figures. They give away the other annotator's answers, so seeing them makes one's own final."""
        view = self._view_of(reviewer)
        if not self._can_see_figures(view):
            raise BuildError("The figures would give away others' answers, so they wait until you have finished.")
        if view.record.options.annotators > 1:
            self.store.finalise(
                reviewer.name, (task.subject for sentence in view.sentences.values() for task in sentence.tasks)
            )
        return summarise(view.sample, view.record)

    def _view_of(self, reviewer: Reviewer) -> ReviewerView:
        return ReviewerView(self.sample, self.store.read(), reviewer)

    def _build_stamp(self) -> tuple[int, int] | None:
        database = self.store.folder.database
        return (database.stat().st_ino, database.stat().st_mtime_ns) if database.exists() else None

    def _set_aside(self, view: ReviewerView) -> list[str]:
        if not view.reads:
            return self._passed.get(view.reviewer, [])
        return [line for line, reading in view.readings.items() if reading.outcome != "complete"]

    def _can_see_figures(self, view: ReviewerView) -> bool:
        """Tell whether this person may see the figures. That goes by name, since anyone can change their role."""
        if view.sample.teaches:
            return False
        if view.record.options.annotators == 1:
            return True
        annotator = ReviewerView(view.sample, view.record, Reviewer(view.reviewer.name))
        if view.reviewer.adjudicates and not annotator.begun():
            return True
        aside = self._set_aside(annotator)
        return not any(annotator.wanted(sentence) for line, sentence in view.sentences.items() if line not in aside)

    def _choose(self, view: ReviewerView, waiting: dict[str, int]) -> str | None:
        """Return the first sentence that still needs someone once those now reading it have answered, or the first."""
        readers = Counter(
            line
            for other, (line, since) in list(self._on_screen.items())
            if other != view.reviewer and other.adjudicates == view.reviewer.adjudicates
            if time.monotonic() - since < HOLD_SECONDS and other.name not in view.record.outcomes(line)
        )
        still_wanted = [line for line, wanted in waiting.items() if readers[line] < wanted]
        return next(iter(still_wanted or waiting), None)
