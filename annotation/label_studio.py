"""Tasks and judgements in Label Studio's JSON."""

import json
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

import msgspec

from hyperred.annotation.entries import Entry, Question
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgements import LABELS

_COLOURS = {"head": "#dcebff", "tail": "#ffe8c2", "value": "#d0f2e2"}
_CHOICES = "".join(f'    <Choice value="{label}" hotkey="{key}"/>\n' for key, label in enumerate(LABELS, 1))
_INTERFACE = f"""<View>
  <HyperText name="fact" value="$html" inline="true"/>
  <Choices name="label" toName="fact" choice="single" required="true" showInline="true">
{_CHOICES}  </Choices>
</View>
"""


class _User(msgspec.Struct):
    email: str


class _Value(msgspec.Struct):
    choices: list[str] = []


class _Result(msgspec.Struct):
    from_name: str = ""
    value: _Value = msgspec.field(default_factory=_Value)


class _Annotation(msgspec.Struct):
    completed_by: int | str | _User | None = None
    was_cancelled: bool = False
    created_at: str = ""
    result: list[_Result] = []


class _Data(msgspec.Struct):
    task: str


class _Exported(msgspec.Struct):
    data: _Data
    annotations: list[_Annotation] = []


def task_files(path: Path, questions: Iterable[Question]) -> dict[Path, str]:
    """Return the tasks, and the labelling interface that shows them."""
    data = [
        {
            "data": {
                "task": question.id,
                "html": _html(question),
                "relation": question.task.relation.name,
                "qualifier": question.task.qualifier.name,
                "dispute": " / ".join(question.dispute),
            }
        }
        for question in questions
    ]
    return {
        path: json.dumps(data, indent=1) + "\n",
        path.with_suffix(".interface.xml"): _INTERFACE,
    }


def read_entries(path: Path) -> Iterator[Entry]:
    """Yield each task's annotations, oldest first. Skipped ones and predictions are no judgements."""
    try:
        exported = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=list[_Exported])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BuildError(f"{path} is not Label Studio's JSON export of these tasks: {error}.") from None
    for number, task in enumerate(exported, 1):
        place = f"{path}, task {number}"
        annotations = [annotation for annotation in task.annotations if not annotation.was_cancelled]
        if not annotations:
            yield Entry(place, task.data.task, "", "")
        for annotation in sorted(annotations, key=lambda annotation: annotation.created_at):
            user = annotation.completed_by
            name = user.email if isinstance(user, _User) else str(user or "")
            choices = [
                choice for result in annotation.result if result.from_name == "label" for choice in result.value.choices
            ]
            yield Entry(place, task.data.task, name, ", ".join(choices))


def _html(question: Question) -> str:
    def marked(text: str, role: str | None) -> str:
        return f'<mark style="background:{_COLOURS[role]};color:#000">{escape(text)}</mark>' if role else escape(text)

    task = question.task
    head, tail, value = task.words
    relation, qualifier = task.relation, task.qualifier
    dispute = f"<p><b>To settle:</b> the annotators said {' / '.join(question.dispute)}</p>" if question.dispute else ""
    qualified = (
        f"<p><b>{escape(qualifier.name)}</b> {marked(value, 'value')}"
        f"<br><i>{escape(qualifier.definition or '')}</i></p>"
    )
    return (
        f'<p style="font-size:1.3em">{"".join(marked(*piece) for piece in task.pieces)}</p>'
        f"<p>{marked(head, 'head')} <b>{escape(relation.name)}</b> {marked(tail, 'tail')}"
        f"<br><i>{escape(relation.definition or '')}</i></p>{qualified if value else ''}{dispute}"
    )
