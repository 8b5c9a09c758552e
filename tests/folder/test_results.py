import json
import shutil
from itertools import count
from pathlib import Path

import duckdb
import pytest

from cubere.storage import swap
from hyperred.cli import main
from hyperred.training import _location
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.pipeline.building import held
from hyperred_build.settings import Settings
from tests.world import Built, export


@pytest.fixture
def built(world):
    world.laureates(20)
    return world.build()


def test_a_users_tables_views_and_macros_outlive_an_export_and_a_rebuild(world, built):
    with duckdb.connect(built.out / "hyperred.duckdb") as database:
        database.execute(
            "CREATE SCHEMA mine; CREATE TABLE mine.notes (title TEXT PRIMARY KEY); INSERT INTO mine.notes VALUES ('a');"
            "CREATE MACRO twice(n) AS 2 * n; CREATE VIEW size AS SELECT twice(count(*)) FROM facts"
        )
    export(built.out, negatives=1)
    world.laureates(5, "Vey Medal")
    world.build()
    assert built.rows("FROM mine.notes, size") == [("a", 50)]


def test_an_unreadable_database_is_set_aside(built):
    (built.out / "hyperred.duckdb").write_text("damaged")
    assert len(export(built.out).facts()) == 20
    assert (built.out / "hyperred.duckdb.unreadable-1").read_text() == "damaged"


def test_the_users_section_of_the_card_and_files_beside_it_are_carried_over(world, built, capsys):
    card, own = built.out / "dataset/README.md", built.out / "dataset/.git/HEAD"
    own.parent.mkdir()
    own.write_text("mine")
    card.write_text(card.read_text() + "\n## Citation\n\nVey (2031)\n", encoding="utf-8-sig", newline="\r\n")
    for prize, facts in (("Vey Medal", 30), ("Orr Cup", 40)):
        world.laureates(10, prize)
        world.build()
        text = card.read_text()
        assert f"\n\n{facts} facts in" in text
        assert text.endswith("-->\n\n## Citation\n\nVey (2031)\n") and text.count("Citation") == 1
    assert own.read_text() == "mine"
    assert "edited" not in capsys.readouterr().err


def test_a_card_that_was_edited_elsewhere_is_kept_in_a_copy(built, capsys):
    card = built.out / "dataset/README.md"
    generated = card.read_text()
    for number, edited in enumerate([generated.replace("- wikidata", "- prizes"), "# All mine\n"], start=1):
        card.write_text(edited)
        export(built.out)
        assert (card.read_text(), (built.out / f"edited-card-{number}.md").read_text()) == (generated, edited)
        assert f"edited-card-{number}.md" in capsys.readouterr().err


class Killed(BaseException):
    pass


@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_kill_at_any_rename_leaves_one_whole_dataset(built, tmp_path, monkeypatch, can_exchange):
    (built.out / "dataset/LICENSE").write_text("mine")
    old = built.exported
    new = export(shutil.copytree(built.out, tmp_path / "new"), seed=1, resplit=True)
    exchange = swap._exchange if can_exchange else lambda *_: False

    def splits_of(exported):
        return [exported[f"{split}.json"] for split in ("train", "dev", "test")]

    for fatal in count():
        killed, calls = Built(shutil.copytree(built.out, tmp_path / str(fatal))), count()

        def mortal(rename, calls=calls, fatal=fatal):
            def call(*arguments):
                if next(calls) == fatal:
                    raise Killed
                return rename(*arguments)

            return call

        try:
            with monkeypatch.context() as patch, BuildFolder(killed.out).replacing() as aside:
                for name in ("dataset", "splits"):
                    shutil.copytree(new.out / name, aside.root / name, ignore=shutil.ignore_patterns("LICENSE"))
                shutil.copy(new.out / "report.json", aside.root)
                for name in ("rename", "replace"):
                    patch.setattr(Path, name, mortal(getattr(Path, name)))
                patch.setattr(swap, "_exchange", mortal(exchange))
        except Killed:
            pass
        else:
            break
        if can_exchange or (killed.out / "dataset").exists():
            assert splits_of(killed.exported) in (splits_of(old), splits_of(new.exported))
        with held(BuildFolder(killed.out)):
            assert (killed.exported, killed.report) == ((new.exported, new.report) if fatal else (old, built.report))
    assert fatal > 3


@pytest.mark.slow
def test_a_model_is_called_stale_until_another_is_trained_and_a_real_folder_is_kept(built, capsys, monkeypatch):
    def train(dataset, out, **recipe):
        out.mkdir(parents=True)
        return {"model": recipe["model"], "encoder": "tiny", "best_epoch": 1, "dev": None, "test": None}

    def printed(*options):
        assert main(["export", str(built.out), *options]) == 0
        return capsys.readouterr().out

    monkeypatch.setattr("cubere.training.train", train)
    (built.out / "model").mkdir()
    (built.out / "model/mine").touch()
    assert "The model is in" in printed("--train", "--model", "span")
    assert (built.out / "models/earlier-1/mine").exists()
    assert "earlier dataset" not in printed("--max-per-label", "99")
    assert "earlier dataset" in printed("--resplit", "--seed", "1")
    assert "earlier dataset" in printed() and "earlier dataset" in (built.out / "report.html").read_text()
    assert "The model is in" in (said := printed("--resplit", "--seed", "0")) and "earlier dataset" not in said
    assert "earlier dataset" in printed("--resplit", "--seed", "1")
    assert "earlier dataset" not in printed("--train")
    assert built.report["training"]["model"] == "span"


def test_a_run_that_began_with_the_papers_encoder_as_the_default_keeps_its_folder():
    def folder(**given):
        settings = Settings(**given)
        return _location(settings.model_dump(include={"seed", "model", "encoder", "epochs"}), ["a"])

    assert folder(preset="paper") == folder(encoder="paper") == "models/cubere-a2e88d46" != folder()
    assert folder(model="pipeline") == folder(model="pipeline", preset="paper")


def test_a_quiet_export_still_says_that_newer_code_would_find_other_facts(built, capsys):
    description = json.loads((built.out / "build.json").read_text())
    description["code"]["tag"] = "older"
    (built.out / "build.json").write_text(json.dumps(description))
    assert main(["export", str(built.out), "--quiet"]) == 0
    assert capsys.readouterr().err.count("The code of tag has changed") == 1
