import inspect
import shutil
import subprocess
import sys
import textwrap

import pytest

import hyperred
from hyperred.cli import main
from hyperred_build.settings import Settings
from tests.flows.conftest import PROJECT
from tests.world import Built


@pytest.fixture
def built(sample_build, tmp_path):
    return hyperred.open(shutil.copytree(sample_build.out, tmp_path / "copy"))


def test_importing_the_package_imports_nothing_heavy():
    script = "import sys, hyperred; sys.exit(bool({'pydantic', 'duckdb', 'rich'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.slow
def test_the_api_and_the_command_write_the_same_and_can_be_silent(world, tmp_path, capfd):
    world.laureates(10)
    built = hyperred.build(**world.write() | {"out": str(tmp_path / "api")}, progress=False)
    assert capfd.readouterr() == ("", "")
    assert main([*world.arguments(), "--quiet"]) == 0
    assert capfd.readouterr() == (f"\n{hyperred.open(world.out)!r}\n", "")
    assert Built(built.out).exported == Built(world.out).exported

    lines = []
    assert hyperred.build(out=built.out, progress=lines.append) == built
    assert any(line.split()[:3] == ["align", "reused", "10"] for line in lines)
    assert "every stage was reused" in lines[-1]
    assert capfd.readouterr().err == ""
    built.export()
    assert "select" in capfd.readouterr().err


def test_a_result_holds_no_lock_and_a_later_query_sees_an_export(built):
    before = built.sql("SELECT fact_id FROM facts")
    assert built.sql("SELECT count(*) FROM facts").fetchone() == (len(before),) == (built.report.facts,)
    built.export(relations="award received", progress=False)
    assert hyperred.sql(built, "SELECT DISTINCT relation FROM facts").fetchall() == [("award received",)]
    assert len(before.fetchall()) > built.report.facts


def test_rows_are_fetched_as_from_a_cursor_and_keep_their_types(built):
    rows = built.sql("SELECT sum(n), n > $1, [$2] FROM range(3) _(n) GROUP BY n ORDER BY n", 0, "a")
    assert repr(rows.fetchone()) == "(0, False, ['a'])"
    assert (len(rows.fetchall()), rows.fetchone()) == (2, None)
    assert len(list(rows)) == rows.arrow().num_rows == 3
    pytest.importorskip("pandas")
    assert "Nobel Prize" in built.sql("entity", "marie curie").df().to_csv()


def test_a_notebook_shows_text_as_text(built):
    rows = built.sql("SELECT '<b>' AS \"<i>\" FROM range(30)")
    assert "<th>&lt;i&gt;</th>" in rows._repr_html_() and "<td>&lt;b&gt;</td>" in rows._repr_html_()
    assert repr(rows).endswith("20 of 30 rows")
    assert f"{built.report.facts} facts" in built._repr_html_()
    (built.out / "report.json").unlink()
    assert "is missing" in repr(built)


def test_every_setting_is_in_the_signature():
    assert inspect.signature(hyperred.build).parameters.keys() >= Settings.model_fields.keys()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda built: hyperred.build(), "Name one with `out`"),
        (lambda built: hyperred.build(out=built, min_cuont=1), "no setting 'min_cuont'"),
        (lambda built: hyperred.open(built.out / "dataset"), "not a build folder"),
        (lambda built: built.export(min_cuont=1), "no setting 'min_cuont'"),
        (lambda built: built.export(coref="none"), "Only a build can change coref"),
        (lambda built: built.export(min_count=999), "A lower `min_count`"),
        (lambda built: built.train(min_count=1), "no setting 'min_count'"),
        (lambda built: built.nary(min_count=1), "no setting 'min_count'"),
        (lambda built: built.sql("SELECT error('late') FROM facts"), "late"),
    ],
)
def test_every_fault_is_one_exception_that_speaks_of_keywords(built, call, message):
    with pytest.raises(hyperred.Error, match=message):
        call(built)


def test_a_message_keeps_its_commands_and_paths():
    message = "`hyperred build --out x` or /tmp/a--out or --unknown"
    assert str(hyperred.Error(f"{message} (--min-count)")) == f"{message} (`min_count`)"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["script.py", "-"])
def test_workers_need_no_main_guard_and_take_the_users_own_classes(world, tmp_path, source):
    world.laureates(6)
    world.spread(2)
    inputs = {name: str(value) for name, value in world.write().items()}
    script = f"""
        import os, threading
        import hyperred
        from hyperred_build.engine.executors import process_pool

        print(hyperred.build(workers=2, progress=False, **{inputs!r}).report.facts)

        class Mine:
            def run(self):
                return os.getpid()

        with process_pool(2) as execute:
            print(os.getpid() in execute([Mine(), Mine()]))
            Mine.lock = threading.Lock()
            try:
                list(execute([Mine(), Mine()]))
            except Exception as error:
                print(error)
    """
    (tmp_path / "script.py").write_text(script := textwrap.dedent(script))
    result = subprocess.run([sys.executable, source], input=script, cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr == ""
    facts, ran_here, refusal = result.stdout.splitlines()
    assert (facts, ran_here) == ("6", "False")
    assert "cannot be sent to the workers" in refusal and "lock" in refusal


def test_the_page_on_the_api_runs_as_written(tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    first_example = (PROJECT / "docs/python.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python")
    exec(first_example, names := {})
    assert names["built"].report.settings["min_count"] == 5
