"""Whose text and whose graph a dataset is made of, and so under which licence it stands."""

import re
from typing import NamedTuple

from hyperred_build.dataset.report import Report
from hyperred_build.records import inputs
from hyperred_build.settings import Settings

_ON_THE_HUB = re.compile(
    r"mit|apache-2\.0|bsd-[23]-clause|[al]?gpl-3\.0|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-[34]\.0|odbl|odc-by|pddl"
)


class Credit(NamedTuple):
    is_own_corpus: bool
    is_own_graph: bool
    name: str  # of the sources together
    licences: list[str]  # as the Hugging Face Hub names them

    @property
    def own(self) -> str:
        return " and ".join(["the documents"] * self.is_own_corpus + ["the graph"] * self.is_own_graph)


def credit(report: Report, settings: Settings) -> Credit:
    """Claim no licence for the user's data that the user has not named."""
    is_own_corpus = "documents" in report.stages
    is_own_graph = inputs.is_own_graph(report.stages.get("graph", {}).get("out", {}))
    corpus = "documents" if is_own_corpus else "hyperred's sample" if settings.is_sample else "Wikipedia"
    graph = " and a knowledge graph" if is_own_graph else "" if settings.is_sample else " and Wikidata"
    licences = [] if is_own_corpus else ["mit" if settings.is_sample else "cc-by-sa-4.0"]
    if is_own_corpus or is_own_graph:
        named = "-".join((settings.licence or "").lower().split())
        licences = [*licences, named if _ON_THE_HUB.fullmatch(named) else "other"] if named else ["unknown"]
    return Credit(is_own_corpus, is_own_graph, corpus + graph, list(dict.fromkeys(licences)))
