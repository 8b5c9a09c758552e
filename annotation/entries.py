"""What goes into other tools' files, and what comes back."""

from typing import NamedTuple

from hyperred.annotation.tasks import DISPUTE, Task
from hyperred_build.records.judgements import Label


class Question(NamedTuple):
    task: Task
    dispute: list[Label]  # the answers to settle, if there are any

    @property
    def id(self) -> str:
        return self.task.id + DISPUTE if self.dispute else self.task.id


class Entry(NamedTuple):
    """A judgement as it was typed, not yet checked."""

    place: str  # such as "ada.csv, row 7"
    task: str
    annotator: str
    label: str
