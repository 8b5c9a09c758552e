"""A project that is moved or copied, and documents that are renamed."""

import json
import shutil

import pytest

from hyperred.annotation.sample import draw
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.pipeline.plan import Plan
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Judgement, Options
from tests.world import Built, build, export


@pytest.fixture(scope="module")
def _project(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "notes").mkdir()
    for number in range(10):
        (project / f"notes/{number}.txt").write_text(f"Eva Dorn{number} joined Acme in 1930.")
    rows = [f"Eva Dorn{number},employer,Acme,start time,1930" for number in range(10)]
    (project / "graph.csv").write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
    (project / "published.json").write_text(json.dumps({"tokens": ["Another", "sentence"], "relations": []}))
    (project / "build.toml").write_text("min_count = 1\nverify = 'none'")
    inputs = {"documents": "notes", "graph": "graph.csv", "exclude": "published.json", "config": "build.toml"}
    build(out=project / "out", **{name: project / path for name, path in inputs.items()})
    return project


@pytest.fixture
def copy(_project, tmp_path):
    return shutil.copytree(_project, tmp_path / "deeper" / "copy")


def test_a_copied_project_reads_its_own_files_and_can_then_be_moved(_project, copy, tmp_path):
    (_project / "build.toml").write_text("min_count = 99")
    (copy / "notes/0.txt").unlink()
    (copy / "published.json").write_text(json.dumps({"tokens": ["Other", "words"], "relations": []}))
    built = build(out=copy / "out")
    assert len(built.facts("facts")) == 9
    assert built.column(f"SELECT count(*) FROM '{copy}/out/splits/excluded.parquet'") == [2]
    moved = copy.rename(tmp_path / "moved")
    settings = Plan.for_build(out=moved / "out").settings
    assert (settings.documents, settings.graph) == ([moved / "notes"], [moved / "graph.csv"])


def test_a_folder_that_moves_alone_keeps_its_inputs(_project, tmp_path):
    out = shutil.copytree(_project / "out", tmp_path / "alone")
    assert Plan.for_build(out=out).settings.documents == [_project / "notes"]


@pytest.mark.slow
def test_a_renamed_document_keeps_its_split_and_its_judgements(copy):
    built, notes = Built(copy / "out"), copy / "notes"
    store = JudgementLog(BuildFolder(built.out))
    store.remember(Options(annotators=1))
    store.add(Judgement(task.subject, "ada", "correct") for sentence in draw(store).aligned for task in sentence.tasks)
    facts = "SELECT fact_id, sentence, split FROM facts ORDER BY ALL"
    before = export(built.out, verified=True).rows(facts)
    assert len(before) == 10
    for prefix in ("a", "b"):
        for path in list(notes.iterdir()):
            path.rename(notes / f"{prefix}{path.name}")
        assert build(out=built.out).rows(facts) == before
    assert draw(store).lapsed(store.read()) == 0

    # A document under its first name has its facts' ids by right, and the renamed copy gives them back.
    shutil.copy(notes / "ba0.txt", notes / "0.txt")
    ids = build(out=built.out).column("SELECT fact_id FROM aligned_facts")
    assert len(set(ids)) == len(ids) == 11
