"""Invented documents of business and science, each with the rows of a graph that it states and that it does not.

All cases share one build, so a row counts only where it aligns with its own case's documents.
"""

import csv
import json
from pathlib import Path

import pytest

import hyperred

CASES = {case["name"]: case for case in json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))}

NEED_THE_READER = (
    "denial-",
    "finding-",
    "hedge-",
    "reversed-",
    "respectively-",
    "others-",
    "namesake-model-number",
    "fiscal-quarter",
)
"""The cases whose names begin so have false rows that align, which only a verifier can refuse."""

PARTS_SHARE_WORDS = pytest.mark.xfail(reason="a head within its own tail does not align", strict=True)
NAMES = [pytest.param(name, marks=PARTS_SHARE_WORDS) if name == "nested-names" else name for name in CASES]


def statement_id(name, row):
    """Return one id for the rows of a triplet, unless their qualifier repeats."""
    graph = CASES[name]["graph"]
    is_repeated = any(other[:4] == graph[row][:4] for other in graph[:row])
    first = next(number for number, other in enumerate(graph) if other[:3] == graph[row][:3])
    return f"{name}-{row if is_repeated else first}"


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def kept_rows(folder, verify):
    """Build all the cases, and return the numbers of each one's rows that align and are not refused."""
    rows, entities = [], {}
    for name, case in CASES.items():
        (folder / "documents" / name).mkdir(parents=True)
        for file, text in case["documents"].items():
            (folder / "documents" / name / file).write_text(text, encoding="utf-8")
        rows += ([statement_id(name, number), *row] for number, row in enumerate(case["graph"]))
        entities |= {entity["id"]: entity for entity in case["entities"] or ()}
    columns = "id", "name", "type", "gender"
    hyperred.build(
        documents=folder / "documents",
        graph=write_csv(folder / "graph.csv", ("statement", "head", "relation", "tail", "qualifier", "value"), rows),
        entities=write_csv(
            folder / "entities.csv", columns, (map(entity.get, columns) for entity in entities.values())
        ),
        out=folder / "out",
        min_count=1,
        workers=1,
        verify=verify,
    )
    facts = hyperred.sql(
        folder / "out",
        "SELECT split_part(document_id, '/', 1), statement_id, qualifier FROM aligned_facts "
        "WHERE coalesce(dropped, '') NOT LIKE 'unstated%'",
    ).fetchall()
    return {
        name: {
            number for number, row in enumerate(case["graph"]) if (name, statement_id(name, number), row[3]) in facts
        }
        for name, case in CASES.items()
    }


@pytest.fixture(scope="module")
def aligned(tmp_path_factory):
    return kept_rows(tmp_path_factory.mktemp("aligned"), "none")


@pytest.mark.parametrize("name", NAMES)
def test_stated_rows_align_and_misread_ones_do_not(aligned, name):
    case = CASES[name]
    assert aligned[name] >= set(case["kept"])
    assert name.startswith(NEED_THE_READER) or aligned[name].isdisjoint(case["rejected"])


@pytest.mark.slow
def test_the_reader_keeps_the_stated_rows_alone_in_nearly_all_cases(tmp_path):
    kept = kept_rows(tmp_path, "learned")
    failed = [
        name
        for name, case in CASES.items()
        if not (kept[name].issuperset(case["kept"]) and kept[name].isdisjoint(case["rejected"]))
    ]
    assert len(failed) <= 6, failed
