import re
import shutil
from datetime import date

import pytest

import hyperred
from hyperred.cli import main
from hyperred_build.engine.errors import BuildError
from hyperred_build.pipeline.plan import Plan
from hyperred_build.settings import Settings
from tests.publishing.reading import assert_adds_up
from tests.world import World, build, export


@pytest.fixture
def built(world):
    world.laureates(10)
    return world.build()


def test_a_build_starts_from_the_folders_settings_and_says_so(world, built, capsys):
    export(built.out, max_per_statement=3, negatives=1, model="span")
    capsys.readouterr()
    world.build(negatives=2)
    printed = capsys.readouterr().err
    assert re.search(r"Inherited from .*max_per_statement = 3", printed)
    assert "Changed: negatives from 1.0 to 2.0\n" in printed
    settings = Plan.for_build(out=built.out).settings
    assert (settings.max_per_statement, settings.model, settings.wikipedia) == (3, "span", [world.wikipedia])
    assert Plan.for_build(out=built.out, max_per_statement="").settings.max_per_statement == 10


def test_what_concerns_one_run_is_not_remembered(world, built):
    world.build(resplit=True, overwrite=True)
    settings = Plan.for_build(out=built.out).settings
    assert (settings.resplit, settings.overwrite) == (False, False)
    assert "contact" not in Settings(contact="ada@orby.ac.uk").remembered()


def test_a_file_applies_when_it_is_named_and_its_values_then_stay(built, tmp_path):
    config = tmp_path / "export.toml"
    config.write_text("preset = 'paper'\nmax_per_statement = 7\nnegatives = 1")
    expected = {"verify": "none", "max_per_statement": 7, "negatives": 2, "linker": "embedded"}
    assert export(built.out, config=config, negatives=2).report["settings"].items() >= expected.items()
    config.write_text("max_per_statement = 4")
    assert Plan.for_build(out=built.out).settings.model_dump().items() >= expected.items()
    named = Plan.for_build(config, out=built.out).settings
    assert (named.max_per_statement, named.verify) == (4, "none")


@pytest.mark.parametrize(
    ("given", "needed"),
    [
        ({"depth": 2}, "--depth applies only with --category"),
        ({"refresh": True}, "--category or --titles"),
        ({"date_order": "day-first"}, "your own tables"),
        ({"licence": "mit"}, "--documents or --graph"),
        ({"corenlp_url": "http://127.0.0.1:1"}, "--coref corenlp"),
        ({"complete_only": True, "verify": "none"}, "a verifier"),
        ({"documents": "notes", "wikipedia": "", "sections": "all"}, "Wikipedia as the corpus"),
    ],
)
def test_a_given_setting_that_cannot_apply_is_refused(world, given, needed):
    with pytest.raises(BuildError, match=needed):
        Plan.for_build(**world.write() | given)


def test_no_remembered_default_or_machine_wide_setting_is_refused(built, tmp_path, monkeypatch):
    export(built.out, complete_only=True)
    (tmp_path / "machine.toml").write_text("contact = 'ada@orby.ac.uk'")
    monkeypatch.setenv("HYPERRED_DEFAULTS", str(tmp_path / "machine.toml"))
    settings = Plan.for_build(out=built.out, verify="none", threshold=0.5, depth=0, refresh=False, licence="").settings
    assert settings.complete_only and settings.contact


def test_a_limit_takes_the_first_articles_of_dumps_and_every_redirect(world):
    world.laureates(6)
    world.pages = [page.replace("[[Orby Prize]]", "[[The Orby|award]]") for page in world.pages]
    world.page("The Orby", "", redirect="Orby Prize")
    world.spread(3)
    built = world.build(limit=4, verify="none")
    assert sorted(built.column("SELECT title FROM facts")) == [f"Ada Vey{number}" for number in (1, 2, 3, 4)]
    assert built.report["stages"]["wikipedia"]["dropped"] == {"beyond the limit on documents": 2}
    assert_adds_up(built)


def test_a_preset_applies_however_the_settings_are_made():
    assert Settings(preset="paper", coref="none").model_dump().items() >= {"verify": "none", "coref": "none"}.items()


@pytest.mark.parametrize("written", [2020, "2020", "2020-12", "2020-12-31", date(2020, 12, 31)])
def test_a_year_or_a_month_is_its_last_day(written):
    assert Settings.load(test_after=written).test_after == date(2020, 12, 31)


def test_other_inputs_replace_a_build_only_when_told_to(world, built, tmp_path):
    (tmp_path / "other").mkdir()
    other = World(tmp_path / "other")
    other.laureates(3, "Vey Medal")
    before = built.shard_times, built.exported
    for inputs in (other.write(), {"category": "Physics", "wikipedia_api": "http://127.0.0.1:1/api.php"}):
        with pytest.raises(BuildError, match=r"made from .*pages\.xml.*--overwrite"):
            build(**inputs | {"out": built.out})
    assert (built.shard_times, built.exported) == before
    assert len(other.build(out=built.out, overwrite=True).facts()) == 3


@pytest.mark.slow
def test_a_changed_an_added_or_a_moved_file_is_no_replacement(world, built, tmp_path):
    world.laureates(2, "Vey Medal")
    world.write()
    (tmp_path / "dumps").mkdir()
    more = World(tmp_path / "dumps")
    more.page("Orby", "Orby is a town.")
    more.wikipedia = more.folder / "more.xml"
    more.write()
    assert len(world.build(wikipedia=[world.wikipedia, more.wikipedia]).facts()) == 12
    shutil.move(world.wikipedia, more.folder)
    assert len(build(out=built.out, wikipedia=more.folder).facts()) == 12
    more.wikipedia.unlink()
    with pytest.raises(BuildError, match=r"more\.xml"):
        build(out=built.out)


def test_no_run_replaces_a_dataset_with_an_empty_one(world, built):
    before = built.exported, built.report
    for run in (lambda: export(built.out, min_count=99), lambda: world.build(min_count=99)):
        with pytest.raises(BuildError, match=r"(?s)no facts.*left as they were"):
            run()
    assert (built.exported, built.report) == before
    assert export(built.out).exported == before[0]


def test_a_run_without_facts_has_an_exit_status_of_its_own(world):
    world.laureates(2)
    assert main([*world.arguments(), "--workers=1", "--min-count=99"]) == 3
    assert main([*world.arguments(), "--wikidata=missing.json"]) == 1
    with pytest.raises(hyperred.NoFactsError):
        hyperred.export(world.out)


def test_a_path_that_duckdb_cannot_write_to_is_refused_before_any_work(world, tmp_path):
    world.laureates(1)
    with pytest.raises(BuildError, match="question mark"):
        world.build(out=tmp_path / "what?")
    assert not (tmp_path / "what?").exists()
