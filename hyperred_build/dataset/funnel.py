"""A report's counts, arranged as the way from pages to facts."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hyperred_build.dataset.cautions import LACKING
from hyperred_build.dataset.report import Report
from hyperred_build.engine.database import SQL

FUNNEL_STAGES = ("wikipedia", "documents", "candidates", "gate", "tag", "align", "select")
"""The stages whose drops the funnel shows. The page lists the others' apart."""

_REASONS = (Path(__file__).with_name("templates") / "reasons.toml", SQL / "select" / "reasons.toml")
"""Those of the earlier stages, and selection's, which lie beside the SQL that gives them."""


class Step(NamedTuple):
    name: str
    size: int
    dropped: dict[str, int]  # on the way to this step. What joins on the way has a negative count.


class Explanation(NamedTuple):
    meaning: str
    example: str
    option: str | None = None


def funnel(report: Report) -> dict[str, list[Step]]:
    """Return the steps that count pages, those that count sentences, and those that count facts."""
    corpus, candidates, gate, tag, align, select = filter(None, map(report.stages.get, FUNNEL_STAGES))
    is_own = "documents" in report.stages
    of_sections = {reason: count for reason, count in corpus["dropped"].items() if reason.startswith("section: ")}
    unread = {reason: count for reason, count in corpus["dropped"].items() if reason not in of_sections}
    unread |= ({} if is_own else {"redirect": corpus["out"]["redirects"]}) | candidates["dropped"]
    sentences, aligned = tag["out"]["sentences"], select["in"]["alignments"]
    aligning, lines = sentences - sum(align["dropped"].values()), report.sentences - report.negatives
    unstated = {reason: count for reason, count in select["dropped"].items() if reason.startswith("unstated")}
    unselected = {reason: count for reason, count in select["dropped"].items() if reason not in (*unstated, LACKING)}
    stated = [Step("Stated by their sentence", aligned - sum(unstated.values()), unstated)]
    return {
        "Documents" if is_own else "Pages": [
            Step("Read", corpus["in"].get("pages", 0), {}),
            Step("With text" if is_own else "Articles", candidates["out"]["articles"], unread),
            Step("Could hold a fact", gate["out"]["open_articles"], gate["dropped"]),
        ],
        "Sentences": [
            Step("Tagged", sentences, of_sections | tag["dropped"]),
            Step("With an aligned fact", aligning, align["dropped"]),
            Step("With a fact in the dataset", lines, {"repeated, or all its facts dropped": aligning - lines}),
        ],
        "Facts": [
            Step("Aligned", aligned, {}),
            *(stated if report.settings["verify"] != "none" else []),
            Step(
                "In the dataset", report.facts, {"written by reviewers": -select["in"].get("additions", 0)} | unselected
            ),
        ],
    }


def explain(reason: str) -> Explanation | None:
    """Return the explanation with the longest key that the reason begins with."""
    known = _explanations()
    return known.get(max(filter(reason.startswith, known), key=len, default=""))


@cache
def _explanations() -> dict[str, Explanation]:
    explanations = {}
    for file in _REASONS:
        for key, fields in tomllib.loads(file.read_text(encoding="utf-8")).items():
            explanations[key] = Explanation(**fields)
    return explanations
