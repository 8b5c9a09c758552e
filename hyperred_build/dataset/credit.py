"""Whose text and whose graph a dataset is made of, and so under which licence it stands."""

import re
from typing import NamedTuple

from hyperred_build.dataset.report import Report
from hyperred_build.records import inputs
from hyperred_build.settings import Settings

_ON_THE_HUB = re.compile(
    r"mit|apache-2\.0|bsd-[23]-clause|[al]?gpl-3\.0|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-[34]\.0|odbl|odc-by|pddl"
)


class Attribution(NamedTuple):
    is_own_corpus: bool
    has_wikipedia: bool  # both hold where documents include a copy of it
    is_own_graph: bool
    name: str  # of the sources together
    licences: list[str]  # as the Hugging Face Hub names them

    @property
    def own(self) -> str:
        """What is the user's own, in words."""
        parts = {"the documents": self.is_own_corpus, "the graph": self.is_own_graph}
        return " and ".join(part for part, is_own in parts.items() if is_own)


def credit(report: Report, settings: Settings) -> Attribution:
    """Return a dataset's sources and licences. None is claimed for the user's data unless the user has named it."""
    documents = report.stages.get("documents")
    if documents:
        articles = documents["in"].get(inputs.WIKIPEDIA_ARTICLES, 0)
        is_own_corpus, has_wikipedia = not articles or articles < documents["out"]["pages"], bool(articles)
    else:
        is_own_corpus, has_wikipedia = False, not settings.is_sample
    is_own_graph = inputs.is_own_graph(report.stages.get("graph", {}).get("out", {}))
    if has_wikipedia:
        name, licences = "documents, Wikipedia" if is_own_corpus else "Wikipedia", ["cc-by-sa-4.0"]
    elif is_own_corpus:
        name, licences = "documents", []
    else:
        name, licences = "hyperred's sample", ["mit"]
    if is_own_graph:
        name += " and a knowledge graph"
    elif not settings.is_sample:
        name += " and Wikidata"
    if is_own_corpus or is_own_graph:
        licences = _with_own_licence(licences, settings.licence or "")
    return Attribution(is_own_corpus, has_wikipedia, is_own_graph, name, licences)


def _with_own_licence(licences: list[str], own: str) -> list[str]:
    hub_name = "-".join(own.lower().split())
    if not hub_name:
        return ["unknown"]
    if not _ON_THE_HUB.fullmatch(hub_name):
        hub_name = "other"
    return licences if hub_name in licences else [*licences, hub_name]
