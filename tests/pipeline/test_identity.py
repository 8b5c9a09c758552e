"""A stage's fingerprint covers all that decides its output, and the dumps' readers little else."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import grimp
import pytest

from hyperred.extraction.comparing import Compare
from hyperred.extraction.predicting import Predict
from hyperred.extraction.resolving import Resolve
from hyperred_build.engine import database, fingerprints, stage
from hyperred_build.engine.fingerprints import source_path
from hyperred_build.engine.stage import Shard
from hyperred_build.nary import stages as nary
from hyperred_build.pipeline import assembly
from hyperred_build.settings import Settings

WIKIPEDIA, OWN = Settings(), Settings(documents="documents", graph="graph.csv")
STAGES = [
    *assembly.stages(WIKIPEDIA),
    *assembly.stages(OWN),
    *nary.stages(nary.NarySettings(patterns=[])),
    Predict(OWN, Path("model"), None),
    Resolve(OWN, assembly.coreference(OWN), assembly.verifier(OWN), True),
    Compare(OWN, False, False, False),
]

# These decide where rows go and what is said meanwhile, but not which rows there are.
PLUMBING = (
    "hyperred_build.engine",
    "hyperred_build.settings",
    "hyperred_build.records.inputs",
    "hyperred_build.records.rows",  # the fingerprint has the columns of the rows that a stage writes
    "hyperred_build.wikimedia.language",
    "hyperred_build.wikimedia.dumps.compression",
    "cubere.console",
    "cubere.errors",
    "cubere.garbage",
    "cubere.storage",
)
# These modules hold several stages, or also list the stages. What each stage reads of SQL is tested below.
SHARED_MODULES = ("hyperred_build.pipeline.joins", "hyperred_build.nary.stages")


def is_covered(path, by):
    return any(path.is_relative_to(source) for source in by.sources())


def file_of(module):
    path = source_path(module.replace(".", "/"))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("cubere", "hyperred", "hyperred_build", exclude_type_checking_imports=True, cache_dir=None)


def test_a_stage_declares_every_module_that_it_imports(imports):
    undeclared = set()
    for tested in STAGES:
        waiting = [type(part).__module__ for part in (tested, *tested.collaborators)]
        reached = set(SHARED_MODULES)
        while waiting:
            module = waiting.pop()
            if module in reached or module.startswith(PLUMBING):
                continue
            reached.add(module)
            is_only_a_folder = not imports.find_modules_directly_imported_by(module) and imports.find_children(module)
            if not (is_covered(file_of(module), tested) or is_only_a_folder):
                undeclared.add((tested.name, module))
            waiting += imports.find_modules_directly_imported_by(module)
    assert sorted(undeclared) == []


@pytest.mark.parametrize("linker", ["embedded", "gazetteer"])
def test_a_stage_declares_every_query_that_it_runs(world, monkeypatch, linker):
    read, undeclared, run = [], set(), Shard.run

    def noted(name):
        read.append(source_path(f"sql/{name}"))
        return read[-1]

    def watched(shard):
        read.clear()
        record = run(shard)
        undeclared.update((shard.stage.name, path) for path in read if not is_covered(path, shard.stage))
        return record

    monkeypatch.setattr(database, "SQL", SimpleNamespace(joinpath=noted))
    monkeypatch.setattr(Shard, "run", watched)
    world.laureates(1)
    world.build(linker=linker)
    assert read
    assert not undeclared


@pytest.mark.parametrize(
    ("edited", "readers"),
    [
        ("hyperred_build/wikimedia/wikipedia/wikitext/codes.toml", {"wikipedia"}),
        ("hyperred_build/english/templates.toml", {"wikipedia"}),
        ("hyperred_build/wikimedia/wikidata/entities.py", {"wikidata"}),
        ("hyperred_build/wikimedia/dumps/segment.py", {"wikipedia", "wikidata"}),
        ("hyperred_build/wikimedia/live/api.py", set()),
        ("hyperred_build/records/rows.py", set()),
        ("hyperred_build/mentions/dates.py", set()),
        ("hyperred_build/settings/groups.py", set()),
        ("hyperred_build/engine/stage.py", set()),
        ("sql/macros.sql", set()),
    ],
)
def test_a_dump_is_read_again_only_for_a_change_to_its_reader(edited, readers):
    assert source_path(edited).exists()
    assert {reader.name for reader in assembly.reading(WIKIPEDIA) if is_covered(source_path(edited), reader)} == readers


def test_an_edit_to_a_data_file_changes_the_code_of_the_stages_made_of_it(tmp_path, monkeypatch):
    before = {tested.name: tested.code() for tested in assembly.stages(WIKIPEDIA)}
    shutil.copytree(source_path("sql"), tmp_path / "sql")
    monkeypatch.setattr(fingerprints, "SQL", tmp_path / "sql")
    monkeypatch.setattr(stage, "source_path", source_path.__wrapped__)
    (tmp_path / "sql/align/new.sql").write_text("SELECT 1")
    changed = {tested.name for tested in assembly.stages(WIKIPEDIA) if tested.code() != before[tested.name]}
    assert changed - {"verify"} == {"align"}


def test_another_version_of_a_library_redoes_the_stages_that_use_it(monkeypatch):
    before = [tested.identity for tested in assembly.reading(WIKIPEDIA)]
    monkeypatch.setattr(stage, "library_version", lambda name: "0")
    after = [tested.identity for tested in assembly.reading(WIKIPEDIA)]
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, True]


def test_a_model_that_is_trained_again_in_its_folder_is_another(tmp_path):
    spacy = pytest.importorskip("spacy")
    spacy.blank("en").to_disk(tmp_path)

    def identity():
        stages = assembly.stages(Settings(spacy_model=str(tmp_path)))
        return next(tested.identity for tested in stages if tested.name == "tag")

    before = identity()
    assert identity() == before
    (tmp_path / "meta.json").write_text((tmp_path / "meta.json").read_text().replace("0.0.0", "0.0.1"))
    assert identity() != before
