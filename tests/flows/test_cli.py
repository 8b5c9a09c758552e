import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from hyperred.cli import main
from hyperred_build.engine.database import opened
from tests.world import AWARD, WHEN, Built

ENDLESS = "SELECT max(hash(n)) FROM range(1e15::BIGINT) _(n)"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run


def test_the_demo_builds_the_sample_and_its_suggestions_work(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = run("demo")
    assert "award received" in output
    queries = [shlex.split(line)[1:] for line in output.splitlines() if line.startswith("  hyperred query")]
    assert len(queries) == 3
    for query in queries:
        assert len(json.loads(run(*query, "--format", "json"))) > 2


def test_a_build_imports_neither_torch_nor_prefect(tmp_path):
    script = (
        "import sys; from hyperred.cli import main; main(['demo', '--out', sys.argv[1]]);"
        "sys.exit(bool({'torch', 'prefect', 'spacy'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True).returncode == 0


def test_every_named_query_runs(run, sample_build):
    for listed in json.loads(run("query", sample_build.out, "--format", "json")):
        argument = ["marie curie"] if listed["name"] in ("aligned", "entity", "missing", "search") else []
        assert json.loads(run("query", sample_build.out, listed["name"], *argument, "--format", "json"))


def test_text_stays_text_in_sql_tables_and_spreadsheets(run, sample_build):
    assert json.loads(run("query", sample_build.out, "entity", "x' OR true --", "--format", "json")) == []
    query = "SELECT '[bold]a[/bold] :smile:', '=1+1', '-0044', -5"
    assert "[bold]a[/bold] :smile:" in run("query", sample_build.out, query)
    rows = list(csv.reader(io.StringIO(run("query", sample_build.out, query, "--format", "csv"))))
    assert rows[1][1:] == ["'=1+1", "-0044", "-5"]


@pytest.mark.parametrize(
    ("query", "message"),
    [("lables", "The names are"), ("SELECT nothing FROM facts", "nothing"), ("DROP TABLE facts", "read-only")],
)
def test_a_bad_query_is_explained(run, sample_build, query, message):
    assert message in run("query", sample_build.out, query, status=1)


@contextmanager
def after(seconds, *call):
    timer = threading.Timer(seconds, call[0], call[1:])
    timer.start()
    try:
        yield timer
    finally:
        timer.cancel()


@pytest.mark.slow
def test_ctrl_c_stops_sql_whichever_thread_has_the_work():
    for _ in range(8):
        with opened(threads=4) as database, after(60, database.interrupt) as rescue:
            with pytest.raises((RuntimeError, KeyboardInterrupt)), after(0.2, os.kill, os.getpid(), signal.SIGINT):
                database.execute(ENDLESS)
            assert not rescue.finished.wait(0.1)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_during_sql_gives_no_traceback(run, sample_build):
    with after(2, os.kill, os.getpid(), signal.SIGINT):
        assert "interrupted" in run("query", sample_build.out, ENDLESS, status=130)


def test_options_override_a_config_file_as_windows_saves_it(run, world, tmp_path):
    world.laureates(3)
    world.write()
    config = tmp_path / "build.toml"
    lines = [
        f"wikipedia = '{world.wikipedia}'",
        f"wikidata = ['{world.wikidata}']",
        "",
        "Min-Count = 2",
        "seed = 5",
        "verify = 'Learned'",
    ]
    config.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    run("build", "--config", config, "--out", world.out, "--seed", 7)
    assert Built(world.out).report["settings"].items() >= {"min_count": 2, "seed": 7}.items()


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("min_cuont = 1", "no setting 'min_cuont'"),
        ("workers = 0", "workers = 0"),
        ("memory = '99999999999PB'", "memory = "),
        ("seed = 99999999999999999999", "seed = "),
        ("test_after = 20", "a year, a month or a day"),
        ("out = ", "not TOML"),
        ("", "--out"),
    ],
)
def test_bad_settings_are_named(run, tmp_path, toml, message):
    (tmp_path / "build.toml").write_text(toml)
    assert message in run("build", "--config", tmp_path / "build.toml", status=1)


@pytest.mark.parametrize(
    ("text", "stage"),
    [("Vey won.", "gate"), ("Vey won the [[Prize]].", "align"), ("Vey won the [[Prize]] in 1950.", "select")],
)
@pytest.mark.slow
def test_an_empty_dataset_fails_says_where_the_facts_were_lost_and_can_be_queried(world, run, text, stage):
    world.state(world.item("Vey", text), AWARD, world.item("Prize"), {WHEN: "1950"})
    assert f"lost at the {stage} stage" in run(*world.arguments(), "--min-count", "10", status=3)
    assert "Vey won" in run("query", world.out, "SELECT text FROM articles")


def test_training_without_its_extra_fails_before_the_build(run, world, monkeypatch):
    monkeypatch.setattr("cubere.errors.find_spec", lambda name: None)
    world.laureates(1)
    assert "pip install" in run(*world.arguments(), "--train", status=1)
    assert not world.out.exists()
