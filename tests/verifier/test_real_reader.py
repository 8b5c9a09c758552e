"""The shipped reader, with the base model from the Hub."""

import csv
import json
import subprocess
import sys

import pytest

from hyperred_build.verifier.reader.merged import ADAPTER
from tests.world import Built

NO_TRIPLET, NO_QUALIFIER = "unstated: triplet not stated", "unstated: qualifier not stated"
DEAL = "Brindle acquired Osk in 2011."
SALES = "Turnover was $4 million and $6 million in 2011 and 2012, respectively."
ROLES = "Ada Vey has worked for Brindle as engineer, manager and director, but never as treasurer."
LATE = "Tom Orr did not join Brindle until 2014."

CASES = [
    (DEAL, ("Brindle", "bought", "Osk", "date", "2011"), None),
    (DEAL, ("Osk", "bought", "Brindle", "date", "2011"), NO_TRIPLET),
    (DEAL, ("Brindle", "sold", "Osk", "date", "2011"), NO_TRIPLET),
    (SALES, ("Turnover", "amounts to", "$6000000", "year", "2012"), None),
    (SALES, ("Turnover", "amounts to", "$4000000", "year", "2012"), NO_QUALIFIER),
    *((ROLES, ("Ada Vey", "WORKS_FOR", "Brindle", "role", role), None) for role in ("engineer", "manager", "director")),
    (LATE, ("Tom Orr", "WORKS_FOR", "Brindle", "from", "2014"), None),
    (LATE, ("Tom Orr", "WORKS_FOR", "Brindle", "to", "2014"), NO_QUALIFIER),
    ("Tarn was rumoured to have bought Osk in 2015.", ("Tarn", "bought", "Osk", "date", "2015"), NO_TRIPLET),
]


def test_what_the_project_fitted_is_small():
    assert ADAPTER.stat().st_size < 5_000_000


@pytest.mark.slow
def test_the_reader_reads_direction_lists_and_hearsay_without_torch(tmp_path):
    texts = dict.fromkeys(text for text, _, _ in CASES)
    (tmp_path / "texts.jsonl").write_text("\n".join(json.dumps({"id": text, "text": text}) for text in texts))
    with (tmp_path / "graph.csv").open("w", newline="") as file:
        rows = [(f"s{number}", *fact) for number, (_, fact, _) in enumerate(CASES)]
        csv.writer(file).writerows([("statement", "head", "relation", "tail", "qualifier", "value"), *rows])
    program = """import sys, hyperred
hyperred.build(documents="texts.jsonl", graph="graph.csv", out="out", min_count=1, verify="learned")
sys.exit("torch" in sys.modules)"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    reasons = "SELECT statement_id, if(dropped LIKE 'unstated%', dropped, NULL) FROM aligned_facts"
    assert dict(Built(tmp_path / "out").rows(reasons)) == {f"s{number}": case[2] for number, case in enumerate(CASES)}
