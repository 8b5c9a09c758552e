import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from hyperred.annotation.entries import Question
from hyperred.annotation.exchange import export_questions
from hyperred_build.records.judgements import LABELS, Judgement, Subject


@pytest.fixture
def sheet(annotate, tmp_path):
    """An exported spreadsheet's rows, with the header, in which Ada has given each label twice."""
    annotate("--export", tmp_path / "tasks.csv", "--annotator", "Ada")
    header, *rows = read(tmp_path / "tasks.csv")
    for row, label in zip(rows, LABELS * 2, strict=True):
        row[header.index("label")] = label
    return [header, *rows]


def read(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def save(path, rows, encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes((before + text.getvalue()).encode(encoding))
    return path


def changed(sheet, row, column, value):
    sheet[row - 1][sheet[0].index(column)] = value
    return sheet


@pytest.mark.parametrize(
    "saved_as",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "mac-roman", "lineterminator": "\r"},
        {"delimiter": "\t", "quoting": csv.QUOTE_ALL},
        {"delimiter": ";", "before": "sep=;\r\nBatch 1, March;;\r\n;;\r\n"},
    ],
)
def test_a_csv_imports_as_excel_saves_it(annotate, store, tasks, sheet, tmp_path, saved_as):
    assert "[tail: Örby Prize]" in sheet[1][1]
    assert "6 new" in annotate("--import", save(tmp_path / "ada.csv", [*sheet, [""] * 11, []], **saved_as))
    assert store.read().judgements == [
        Judgement(task.subject, "ada", label) for task, label in zip(tasks, LABELS * 2, strict=True)
    ]


def test_a_csv_imports_as_people_type_it(annotate, store, tasks, tmp_path):
    typed = [" Correct ", "INVALID_TRIPLET", "3", ""]
    rows = [(label, task.subject.fact_id.upper()) for label, task in zip(typed, tasks, strict=False)]
    path = save(tmp_path / "bo.csv", [("Label ", "Fact ID"), *rows, rows[0]])
    assert "3 new, 1 repeated, 1 left blank" in annotate("--import", path, "--annotator", "Bo")
    assert store.read().judgements == [
        Judgement(task.subject, "bo", label) for task, label in zip(tasks, LABELS, strict=False)
    ]


@pytest.mark.parametrize(
    ("column", "value", "problem"),
    [
        ("label", "corect", "'corect' is no label"),
        ("task", "1.23457E+19", "is no task or fact of this build"),
        ("task", "0" * 20, "is no task or fact of this build"),
        ("annotator", "", "no annotator is named"),
        ("annotator", "Zoë", "not in UTF-8"),
    ],
)
def test_a_bad_row_is_named_and_no_file_is_imported(annotate, store, sheet, tmp_path, column, value, problem):
    good = save(tmp_path / "good.csv", sheet[:3])
    bad = save(tmp_path / "bad.csv", changed(sheet, 6, column, value), "cp1252")
    error = annotate("--import", good, bad, fails=True)
    assert "bad.csv, row 6: " in error and problem in error
    assert store.read().judgements == []


def test_an_ambiguous_or_unreadable_file_is_refused(annotate, store, sheet, tmp_path):
    def error(rows, *options, **saved_as):
        return annotate("--import", save(tmp_path / "a.csv", rows, **saved_as), *options, fails=True)

    assert "save it as 'CSV UTF-8'" in error(sheet, encoding="utf-16")
    assert "has the column 'label' twice" in error([[*row, row[7]] for row in sheet])
    assert "holds no judgement" in error(sheet[:1])
    assert "row 2 has a quote that is not closed" in error(
        [["task", "label"], ['"open', "1"], ["x", "1"]], quoting=csv.QUOTE_NONE, quotechar="'"
    )
    assert "another label in" in error([*sheet, [*sheet[1][:7], "3", "ADA"]])
    assert "several annotators" in error(changed(sheet, 2, "annotator", "bo"), "--annotator", "cy")
    assert "No such file" in annotate("--import", tmp_path / "absent.csv", fails=True)
    assert store.read().judgements == []


def test_a_second_import_says_what_it_changed(annotate, store, sheet, tmp_path):
    annotate("--import", save(tmp_path / "a.csv", sheet))
    changed(sheet, 2, "label", "3")
    changed(sheet, 3, "task", sheet[2][0].partition(":")[0] + ":0-1_2-3_4-5")
    printed = annotate("--import", save(tmp_path / "a.csv", sheet))
    assert "1 changed, 1 of spans that have since changed, to be judged again, 4 already stored" in printed
    assert store.read().judgements[0].label == "invalid qualifier"


def test_two_sheets_leave_their_disputes_for_a_third(annotate, store, sheet, tmp_path):
    annotate("--import", save(tmp_path / "a.csv", sheet))
    annotate("--import", save(tmp_path / "b.csv", changed(sheet, 2, "label", "2")), "--annotator", "bo")
    assert "No fact" in annotate("--export", tmp_path / "c.csv", "--annotator", "bo", fails=True)
    annotate("--export", tmp_path / "c.csv", "--annotator", "cy")
    disputes = read(tmp_path / "c.csv")
    assert [(row[0], row[7], row[9]) for row in disputes[1:]] == [
        (f"{sheet[1][0]}:dispute", "", "correct / invalid triplet")
    ]

    save(tmp_path / "c.csv", changed(disputes, 2, "label", "3"))
    assert "may hold someone's work" in annotate("--export", tmp_path / "c.csv", fails=True)
    assert "6 settled" in annotate("--import", tmp_path / "c.csv")
    assert [case.verdict for case in store.read().cases.values()].count("invalid qualifier") == 3


def test_disputes_come_first_or_alone_and_their_own_annotators_cannot_settle_them(annotate, store, tasks, tmp_path):
    store.add(Judgement(tasks[3].subject, name, label) for name, label in zip(("ada", "bo"), LABELS, strict=False))
    assert "5 facts to judge, 1 to settle" in annotate("--export", tmp_path / "all.csv")
    assert [bool(row[9]) for row in read(tmp_path / "all.csv")[1:]] == [True] + [False] * 5
    annotate("--export", tmp_path / "few.json", "--disputes")
    (exported,) = json.loads((tmp_path / "few.json").read_text())
    assert "said correct / invalid triplet" in exported["data"]["html"]

    ruling = save(tmp_path / "ruling.csv", [("task", "label"), (exported["data"]["task"], "3")])
    assert "1 not stored, as an annotator cannot" in annotate("--import", ruling, "--annotator", "bo")
    assert "1 settled" in annotate("--import", ruling, "--annotator", "cy")
    second_thought = save(tmp_path / "again.csv", [("task", "label"), (tasks[3].id, "1")])
    assert "1 not stored, as the earlier answer is final" in annotate("--import", second_thought, "--annotator", "bo")
    assert store.read().case(tasks[3].subject).verdict == "invalid qualifier"


def test_unsure_leaves_its_fact_open_and_the_rest_is_imported(annotate, store, sheet, tmp_path):
    for row, word in enumerate(("Unsure", "?", "don't know"), 2):
        changed(sheet, row, "label", word)
    assert "3 new, 3 unsure" in annotate("--import", save(tmp_path / "a.csv", sheet))
    assert len(store.read().judgements) == 3


@pytest.mark.parametrize("name", ["@ada", "=ada", "+ada", "-ada"])
def test_a_name_like_a_formula_comes_back_as_the_same_person(annotate, store, tasks, tmp_path, name):
    annotate("--export", tmp_path / "a.csv", f"--annotator={name}")
    store.add([Judgement(tasks[0].subject, name, "correct")])
    filled = save(tmp_path / "a.csv", changed(read(tmp_path / "a.csv"), 2, "label", "1"))
    assert "1 already stored" in annotate("--import", filled)


def test_an_import_names_the_answers_that_no_figure_uses(annotate, built, store, tasks, tmp_path):
    store.add(Judgement(tasks[0].subject, name, "correct") for name in ("ada", "bo"))
    of_train = built.column("SELECT fact_id FROM facts WHERE split = 'train'")[0]
    rows = [("task", "label"), (tasks[0].id, "2"), (of_train, "1"), (tasks[1].id, "1")]
    printed = annotate("--import", save(tmp_path / "a.csv", rows), "--annotator", "cy")
    assert "1 of facts that others had settled, which the figures leave out, 1 of train, which only" in printed
    assert "1 new" in printed and "no longer apply" not in printed


def test_exported_text_stays_text(tasks, tmp_path):
    task = replace(tasks[0], sentence="=1+1 <img><b> 1950", subject=Subject.of("abc", (0, 4), (4, 7), (10, 11)))
    for name in ("a.csv", "a.json"):
        export_questions(tmp_path / name, [Question(task, [])], None)
    assert read(tmp_path / "a.csv")[1][2] == "'=1+1"
    assert "&lt;img&gt;</mark>&lt;b&gt;" in json.loads((tmp_path / "a.json").read_text())[0]["data"]["html"]


def test_label_studio_tasks_come_back_as_judgements(annotate, store, tasks, tmp_path):
    annotate("--export", tmp_path / "tasks.json")
    exported = json.loads((tmp_path / "tasks.json").read_text())
    view = ElementTree.parse(tmp_path / "tasks.interface.xml")
    shown, choices = view.find("HyperText"), view.find("Choices")
    assert "Örby Prize" in exported[0]["data"][shown.get("value").removeprefix("$")]
    assert choices.get("toName") == shown.get("name")

    def annotation(user, choice, **fields):
        value = {"choices": [choices[choice].get("value")]}
        result = {"from_name": choices.get("name"), "to_name": shown.get("name"), "type": "choices", "value": value}
        return {"completed_by": user, "was_cancelled": False, "result": [result]} | fields

    exported[0]["annotations"] = [annotation(7, 1), annotation({"id": 8, "email": "Bo@example.org"}, 1)]
    exported[1] |= {"annotations": [annotation(7, 0, was_cancelled=True)], "predictions": [annotation(None, 0)]}
    path = tmp_path / "project.json"
    path.write_text(json.dumps(exported))
    assert "2 new, 5 left blank" in annotate("--import", path)
    assert store.read().judgements == [
        Judgement(tasks[0].subject, name, "invalid triplet") for name in ("7", "bo@example.org")
    ]

    exported[2]["annotations"] = [annotation(None, 0)]
    path.write_text(json.dumps(exported))
    assert "project.json, task 3: no annotator" in annotate("--import", path, fails=True)
    path.write_text(json.dumps(exported)[:-9])
    assert "not Label Studio's JSON export" in annotate("--import", path, fails=True)
