"""Tasks out to a spreadsheet or to Label Studio, and their judgements back in."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from hyperred.annotation import label_studio, spreadsheet
from hyperred.annotation.entries import Entry, Question
from hyperred.annotation.pages import render
from hyperred.annotation.sample import Sample, draw, offered_subjects
from hyperred.annotation.tasks import DISPUTE, annotator_name, parse_task_id
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import LABELS, Case, Judgement, Record, Subject

PROBLEMS_SHOWN = 10

_SPELLINGS = {label.replace(" ", ""): label for label in LABELS}
_SPELLINGS |= {str(key): label for key, label in enumerate(LABELS, start=1)}
_UNSURE = re.compile(r"\?*|un(sure|clear|certain|known|decided)|notsure|don['’]?tknow|maybe|skip(ped)?|n/?a")

Current = Mapping[str, tuple[Subject, bool]]
"""By a fact's id, its subject as it is now, and whether it is of train."""


def open_questions(sample: Sample, record: Record, annotator: str | None) -> list[Question]:
    """Return the unsettled facts that the annotator can help to settle, disputes first."""
    name = annotator_name(annotator) if annotator else ""
    questions = []
    for sentence in sample.sentences(record):
        for task in sentence.tasks:
            case = sample.case(record, task)
            if case.verdict or case.is_party(name):
                continue
            dispute = sorted(judgement.label for judgement in case.blind) if case.is_disputed else []
            questions.append(Question(task, dispute))
    return sorted(questions, key=lambda question: not question.dispute)


def export_questions(path: Path, questions: Sequence[Question], annotator: str | None) -> list[Path]:
    """Return the files that were written."""
    if path.suffix.lower() not in (".csv", ".json"):
        raise BuildError(f"{path}: name a .csv file for a spreadsheet, or a .json file for Label Studio.")
    if _is_json(path):
        texts = label_studio.task_files(path, questions)
    else:
        texts = spreadsheet.task_files(path, questions, annotator_name(annotator) if annotator else "")
    texts[path.with_suffix(".guide.html")] = render("guide-alone.html")
    try:
        for file, text in texts.items():
            if file.exists() and file.read_bytes() != text.encode():
                raise BuildError(f"{file} exists, and may hold someone's work. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        for file, text in texts.items():
            file.write_bytes(text.encode())
    except OSError as error:
        raise BuildError(f"{error.filename or path}: {error.strerror}") from None
    return list(texts)


def import_judgements(paths: Sequence[Path], store: JudgementLog, annotator: str | None) -> Counter[str]:
    """Store all of the files' judgements, or none if any is wrong. Return how many entries had each outcome."""
    entries = [entry for path in paths for entry in _read(path, annotator)]
    filled = [entry for entry in entries if entry.label.strip()]
    labelled = [entry for entry in filled if not _UNSURE.fullmatch(_folded(entry.label))]
    record = store.read()
    subjects = [parse_task_id(entry.task) for entry in labelled]
    current = offered_subjects(store.folder, {subject.fact_id for subject in subjects if subject})
    for additions in record.written.values():
        current |= {addition.fact_id: (addition.subject, False) for addition in additions}

    outcomes: Counter[str] = Counter()
    taken: list[tuple[Judgement, str]] = []
    judgements = _checked(labelled, current)
    for judgement in judgements:
        case = record.case(judgement.subject)
        refusal = _refusal(judgement, case)
        if refusal:
            outcomes[refusal] += 1
        else:
            taken.append((judgement, _novelty(judgement, case)))
    store.add(judgement for judgement, _ in taken)

    record = store.read()
    sentences = draw(store).sentences(record) if any(not judgement.teaches for judgement, _ in taken) else []
    counted = {task.subject for sentence in sentences for task in sentence.tasks}
    outcomes.update(_left_out(judgement, record, current, counted) or outcome for judgement, outcome in taken)
    unused = {"repeated": len(labelled) - len(judgements), "unsure": len(filled) - len(labelled)}
    return outcomes + Counter(unused | {"left blank": len(entries) - len(filled)})


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _folded(label: str) -> str:
    return re.sub(r"[\s_-]", "", label.lower())


def _read(path: Path, annotator: str | None) -> list[Entry]:
    try:
        entries = list((label_studio if _is_json(path) else spreadsheet).read_entries(path))
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    if not any(entry.label.strip() for entry in entries):
        raise BuildError(f"{path} holds no judgement: every label is blank.")
    if not annotator:
        return entries
    if len({entry.annotator.strip().casefold().removeprefix("'") for entry in entries} - {""}) > 1:
        raise BuildError(f"{path} names several annotators, whom --annotator would make one. Leave it out.")
    return [entry._replace(annotator=annotator) for entry in entries]


def _checked(entries: Sequence[Entry], current: Current) -> list[Judgement]:
    accepted: dict[tuple[Subject, str], tuple[Entry, Judgement]] = {}
    problems = []
    for entry in entries:
        try:
            judgement = _judgement(entry, current)
            first, earlier = accepted.setdefault((judgement.subject, judgement.annotator), (entry, judgement))
            if earlier.label != judgement.label:
                raise BuildError(f"'{judgement.annotator}' gave this fact another label in {first.place}.")
        except BuildError as error:
            problems.append(f"{entry.place}: {error}")
    if problems:
        more = [f"and {len(problems) - PROBLEMS_SHOWN} more"] if len(problems) > PROBLEMS_SHOWN else []
        raise BuildError("\n  ".join(["Nothing was imported.", *problems[:PROBLEMS_SHOWN], *more]))
    return [judgement for _, judgement in accepted.values()]


def _judgement(entry: Entry, current: Current) -> Judgement:
    subject = parse_task_id(entry.task)
    if subject is None or subject.fact_id not in current:
        raise BuildError(f"{entry.task!r:.60} is no task or fact of this build.")
    label = _SPELLINGS.get(_folded(entry.label))
    if label is None:
        raise BuildError(f"{entry.label!r:.60} is no label. Use {', '.join(LABELS)}, or 1, 2, 3, or else unsure.")
    if not entry.annotator.strip():
        raise BuildError("no annotator is named. Fill in that column, or give --annotator.")
    if "\N{REPLACEMENT CHARACTER}" in entry.annotator:
        raise BuildError("the annotator's name is not in UTF-8. Save the file as 'CSV UTF-8', or give --annotator.")
    now, teaches = current[subject.fact_id]
    if not now.can_be(label):
        raise BuildError("this fact has no qualifier, so it is either correct or an invalid triplet.")
    adjudicates = entry.task.strip().lower().endswith(DISPUTE)
    return Judgement(subject if subject.spans else now, annotator_name(entry.annotator), label, adjudicates, teaches)


def _refusal(judgement: Judgement, case: Case) -> str | None:
    earlier = case.given_by(judgement.annotator)
    if judgement.adjudicates:
        is_own = case.is_party(judgement.annotator)
        return "not stored, as an annotator cannot settle their own dispute" if is_own else None
    if earlier and (earlier.is_final or earlier.adjudicates):
        return "already stored" if earlier.label == judgement.label else "not stored, as the earlier answer is final"
    return None


def _novelty(judgement: Judgement, case: Case) -> str:
    earlier = case.given_by(judgement.annotator)
    if not earlier:
        return "new"
    is_same = (earlier.label, earlier.adjudicates) == (judgement.label, judgement.adjudicates)
    return "already stored" if is_same else "changed"


def _left_out(judgement: Judgement, record: Record, current: Current, counted: set[Subject]) -> str | None:
    """Say why a judgement that was stored is in none of the figures."""
    subject_now, _ = current[judgement.subject.fact_id]
    if judgement.subject != subject_now:
        return "of spans that have since changed, to be judged again"
    if judgement.teaches:
        return "of train, which only teach the verifier"
    if judgement.subject not in counted:
        return "of facts outside dev and test, which the figures leave out"
    case = record.case(judgement.subject)
    if not case.is_party(judgement.annotator) and len({given.label for given in case.pair}) == 1:
        return "of facts that others had settled, which the figures leave out"
    return None
