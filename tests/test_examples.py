import re
import shlex
from pathlib import Path

import pytest

from hyperred.cli import main
from tests.world import Built

PROJECT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_commands_of_the_examples_do_what_their_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(PROJECT)
    monkeypatch.delenv("HYPERRED_DEFAULTS")
    page = (PROJECT / "examples/README.md").read_text().replace("\\\n", "").replace("out/company", str(tmp_path))
    build, query, export = (shlex.split(line) for line in re.findall(r"^hyperred (.*)", page, re.MULTILINE))
    built, reasons = Built(tmp_path), "SELECT DISTINCT dropped FROM aligned_facts WHERE sentence LIKE '%{}%'"

    assert main(build) == main(query) == 0
    assert built.facts("facts") >= {
        ("She", "employer", "Calder Freight", "end time", "2011"),
        ("Solvang", "award received", "Weavers' Medal", "point in time", "2019"),
        ("The company", "employees", "1,240", "point in time", "2019"),
        ("Priya Raman", "director of", "Orby Spinners", "end date", "2024"),
        ("We", "employees", "1,620", "point in time", "2024"),
    }
    assert built.column(reasons.format("did not win")) == ["unstated: triplet not stated"]
    assert built.column(reasons.format("reportedly")) == ["unstated: triplet not stated"]
    assert b"wikipedia" not in b"".join(built.exported.values()).lower()

    assert main(export) == 0
    assert built.column(reasons.format("reportedly")) == ["unstated: hearsay"]
