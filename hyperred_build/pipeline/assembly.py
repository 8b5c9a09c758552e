"""From settings to stages: the one place that chooses a corpus, a graph, a linker, a coreference and a verifier."""

from typing import Any

from hyperred_build.dataset.selection import Select
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.stage import Stage
from hyperred_build.mentions.names.gazetteer import Gazetteer
from hyperred_build.mentions.names.linker import NameLinker
from hyperred_build.mentions.references.rules import NoCoreference, Rules
from hyperred_build.mentions.services.chains import ModelCoreference
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.mentions.services.neural import Stanza
from hyperred_build.mentions.services.spotlight import Spotlight, SpotlightLinker
from hyperred_build.mentions.stages import LinkItems, Tag
from hyperred_build.own.documents.stage import ReadDocuments
from hyperred_build.own.graph.stage import ReadGraph
from hyperred_build.pipeline.earlier import ReuseGraph, names_a_build
from hyperred_build.pipeline.joins import Align, Candidates, Index, Prefilter
from hyperred_build.pipeline.own_classes import OwnCoreference, OwnLinker, OwnVerifier
from hyperred_build.records.documents import Coreference, Linker
from hyperred_build.records.inputs import Corpus, Graph
from hyperred_build.settings import Settings
from hyperred_build.settings.types import OwnClass
from hyperred_build.verifier.facts import Verifier
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.linear import QuickVerifier
from hyperred_build.verifier.stage import Verify
from hyperred_build.verifier.taught import read_taught, taught_examples
from hyperred_build.wikimedia.live.fetch import Fetch
from hyperred_build.wikimedia.wikidata.stage import ReadWikidata
from hyperred_build.wikimedia.wikipedia.stage import ReadWikipedia


def stages(settings: Settings) -> list[Stage[Any]]:
    """Return the stages of a whole build, in order."""
    return [
        *reading(settings),
        *linking(settings),
        Prefilter(settings, tags_others=bool(settings.documents and settings.graph)),
        Tag(settings, coreference(settings)),
        Align(settings),
        Verify(settings, verifier(settings)),
        Select(settings),
    ]


def reading(settings: Settings) -> list[Stage[Any]]:
    """Return the stages that read the inputs."""
    readers: list[Stage[Any]] = [corpus(settings), graph(settings)]
    return [Fetch(settings), *readers] if settings.is_live else readers


def corpus(settings: Settings) -> Corpus[Any]:
    if settings.documents:
        return ReadDocuments(settings)
    return ReadWikipedia(settings, has_addresses=not settings.is_sample)


def graph(settings: Settings) -> Graph[Any]:
    if not settings.graph:
        return ReadWikidata(settings)
    return ReuseGraph(settings) if names_a_build(settings) else ReadGraph(settings)


def linking(settings: Settings) -> list[Stage[Any]]:
    return [
        Index(settings, is_own_corpus=corpus(settings).is_own),
        Candidates(settings),
        LinkItems(settings, linker(settings)),
    ]


def linker(settings: Settings) -> Linker:
    if isinstance(settings.linker, OwnClass):
        return OwnLinker(settings.linker)
    if settings.linker == "embedded":
        return NameLinker()
    if settings.linker == "gazetteer":
        return NameLinker(Gazetteer())
    server = Spotlight(settings.spotlight_url, settings.service_requests, settings.spotlight_confidence)
    spotlight = SpotlightLinker(server)
    return spotlight if settings.linker == "spotlight-only" else NameLinker(then=spotlight)


def coreference(settings: Settings) -> Coreference:
    if isinstance(settings.coref, OwnClass):
        return OwnCoreference(settings.coref)
    name, _, only = settings.coref.partition("-")
    rules = NoCoreference() if only or name == "none" else Rules(looks_up_items=bool(settings.documents))
    match name:
        case "corenlp":
            return ModelCoreference(CoreNLP(settings.corenlp_url, settings.service_requests), rules)
        case "stanza":
            return ModelCoreference(Stanza(), rules)
    return rules


def verifier(settings: Settings, *, reads_all: bool = False) -> Verifier:
    """Return the verifier as the folder has taught it. Under `none` the quick one still scores, for the report."""
    if isinstance(settings.verify, OwnClass):
        return OwnVerifier(settings.verify)
    folder = BuildFolder(settings.out) if settings.out else None
    taught = folder and read_taught(folder)
    if settings.verify != "learned":
        return QuickVerifier(taught.weights if taught else None)
    if folder and taught:
        return LearnedVerifier(examples=taught_examples(folder, taught), base=settings.reader_base)
    is_wikipedia = not (reads_all or settings.documents or settings.graph)
    return LearnedVerifier(QuickVerifier() if is_wikipedia else None, base=settings.reader_base)
