"""What a build published, read back."""

import json
from itertools import pairwise

from hyperred_build.dataset.funnel import explain, funnel
from hyperred_build.dataset.report import Report


def card(built):
    return (built.out / "dataset" / "README.md").read_text(encoding="utf-8")


def provenance(built, split):
    return [json.loads(line) for line in built.exported[f"provenance-{split}.jsonl"].splitlines()]


def page_text(built):
    return (built.out / "report.html").read_text(encoding="utf-8")


def assert_adds_up(built):
    """Each step of the funnel is the last less its drops, and the page can explain every one of those."""
    for steps in funnel(Report.read(built.out / "report.json")).values():
        assert steps[-1].size > 0 and all(explain(reason) for step in steps for reason in step.dropped)
        for before, after in pairwise(steps):
            assert before.size - sum(after.dropped.values()) == after.size
