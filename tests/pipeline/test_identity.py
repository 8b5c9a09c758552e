import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hyperred_build.engine import identity
from hyperred_build.mentions.references.pronouns import Rules
from hyperred_build.mentions.stages import Tag
from hyperred_build.nary import stages as nary
from hyperred_build.pipeline import assembly
from hyperred_build.settings import Settings

PROJECT = Path(__file__).parents[2]
ALL_STAGES = (*assembly.stages(Settings()), *nary.stages(nary.NarySettings(patterns=[])))
PRINT_IDENTITIES = """
import json
from hyperred_build.pipeline import assembly
from hyperred_build import settings
print(json.dumps({stage.name: stage.code() for stage in assembly.stages(settings.Settings())}))
"""


@pytest.fixture
def changed_by(tmp_path):
    """Edit a copy of the source. Return the stages whose code is then another."""
    for source, copy in (("hyperred_build", "hyperred_build"), ("cubere", "cubere"), ("sql", "hyperred_build/sql")):
        shutil.copytree(PROJECT / source, tmp_path / copy)

    def edit(*edits):
        for name, old, new in edits:
            path = tmp_path / "hyperred_build" / name
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new))
        printed = subprocess.run([sys.executable, "-c", PRINT_IDENTITIES], cwd=tmp_path, capture_output=True).stdout
        ours = {stage.name: stage.code() for stage in ALL_STAGES}
        return {name for name, code in json.loads(printed).items() if code != ours[name]}

    return edit


def test_an_edit_changes_the_stages_that_reach_it_and_no_others(changed_by):
    assert changed_by(
        ("mentions/sentences.py", "MAX_SENTENCE_TOKENS = ", "MAX_SENTENCE_TOKENS = 1 + "),
        ("sql/gate/counts.sql", "count(*)", "count(1)"),
        ("records/rows.py", "class Link(NamedTuple):", "class Link(NamedTuple, ):\n    weight: int"),
        ("verifier/linear.py", "PRESUMPTION = ", "PRESUMPTION = 1 + "),
    ) == {"tag", "gate", "link", "verify"}


def test_comments_messages_and_the_choice_of_files_change_no_stage(changed_by):
    assert not changed_by(
        ("wikimedia/wikidata/entities.py", '"""', '""" '),
        ("wikimedia/wikidata/entities.py", "\ndef ", "\n# A comment\ndef "),
        ("sql/index/titles.sql", "-- One row", "-- A row"),
        ("wikimedia/dumps/stage.py", "yields no", "has no"),
        ("settings.py", "The build folder.", "The folder."),
    )


def test_every_query_of_a_stage_is_in_a_fingerprint():
    reached = "".join(text for stage in ALL_STAGES for text in identity.reached_by(type(stage), "run", "writes"))
    queries = [path for stage in ALL_STAGES for path in (PROJECT / "sql" / stage.name).glob("*.sql")]
    assert len(queries) > 30
    for path in (*queries, *PROJECT.glob("sql/**/macros.sql")):
        assert path.read_text().splitlines()[-1] in reached, path


def test_a_model_that_is_trained_again_in_its_folder_is_another(tmp_path):
    spacy = pytest.importorskip("spacy")
    spacy.blank("en").to_disk(tmp_path)
    settings = Settings(spacy_model=str(tmp_path))
    before = Tag(settings, Rules()).identity
    assert Tag(settings, Rules()).identity == before
    (tmp_path / "meta.json").write_text((tmp_path / "meta.json").read_text().replace("0.0.0", "0.0.1"))
    assert Tag(settings, Rules()).identity != before
