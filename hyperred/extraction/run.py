"""One extraction: its stages, on a folder of their own, and then the output."""

import shutil
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from cubere.errors import require_training_extra
from cubere.storage.files import replacing
from hyperred.extraction.comparing import Compare
from hyperred.extraction.dropped import DroppedFact, dropped_statement, write_dropped
from hyperred.extraction.formats import FORMATS
from hyperred.extraction.formats.statements import Statements
from hyperred.extraction.graph import FindLabels, IndexOfNoGraph, NoGraph
from hyperred.extraction.predicting import Predict, loaded
from hyperred.extraction.request import Request
from hyperred.extraction.resolving import Resolve
from hyperred.extraction.sources import ReadSources
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.executors import Executor, run_here
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.overlap import run_overlapped
from hyperred_build.engine.run import Run
from hyperred_build.engine.stage import Stage
from hyperred_build.engine.tables import Tables
from hyperred_build.mentions.stages import LinkItems
from hyperred_build.pipeline import assembly, migrations
from hyperred_build.pipeline.building import held, prepared
from hyperred_build.pipeline.earlier import GRAPH_STAGES
from hyperred_build.pipeline.joins import Index
from hyperred_build.records.inputs import is_own_graph
from hyperred_build.records.rows import counts_in_words


@dataclass(frozen=True)
class Extracted:
    """What an extraction wrote, and what it left out."""

    files: list[Path]
    statements: int
    documents: int
    known: dict[str, int]  # all the statements that were found, by what the graph has of them
    dropped: dict[str, int]  # files, documents, sentences, facts and statements, by reason


def extract(request: Request, execute: Executor = run_here) -> Extracted:
    """Reuse each shard that a stopped run finished. The build is only read, and is not held meanwhile."""
    require_training_extra()
    if not request.built:
        return _extract(request, None, execute)
    stages = [stage.name for stage in (*assembly.reading(request.built), *assembly.linking(request.built))]
    scratch = request.settings.folder.with_name(f".build-{uuid.uuid4().hex}")
    try:
        return _extract(request, migrations.readable(BuildFolder(request.built.folder), stages, scratch), execute)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _extract(request: Request, build: BuildFolder | None, execute: Executor) -> Extracted:
    asked, settings = request.asked, request.settings
    given, before = _up_to_the_links(request, build)
    is_own = is_own_graph(given.files)
    if is_own and request.format == "quickstatements":
        raise BuildError(f"QuickStatements needs Wikidata's ids, and the graph of {asked.build} is your own.")
    predict = Predict(settings, asked.model.resolve(), asked.min_confidence)
    verifier = assembly.verifier(settings.model_copy(update={"out": build and build.root}), reads_all=True)
    resolve = Resolve(settings, assembly.coreference(settings), verifier, bool(asked.build))
    is_whole = bool(build and build.describe().has_every_item)
    compare = Compare(settings, asked.new, is_own, is_whole)
    try:
        prepared([*before, resolve, predict])
        labels = FindLabels(settings, [*predict.load().relations, *predict.load().qualifiers])
        with held(BuildFolder(settings.folder)) as folder:
            run = Run(folder, execute, given, describe=counts_in_words)
            link = [stage for stage in before if isinstance(stage, LinkItems)]
            run.run([*(stage for stage in before if stage not in link), labels])
            if settings.dask:  # whose workers each load their own model
                run.run([*link, predict, resolve])
            else:  # one model, in this process, fills a GPU or all the cores
                run_overlapped(run, link, predict, resolve)
            run.run([compare])
            extracted = _write(request, run, is_wikidata=not is_own)
            if not asked.work:
                shutil.rmtree(folder.root, ignore_errors=True)
    except (BuildError, OSError, duckdb.Error):
        if all(file.path.exists() for files in given.files.values() for file in files):
            raise
        raise BuildError(
            f"The build in {asked.build} was changed or moved while it was being read. Nothing was written. "
            "Run the command again: it reuses the work that still applies."
        ) from None
    finally:
        loaded.cache_clear()
    return extracted


def _up_to_the_links(request: Request, folder: BuildFolder | None) -> tuple[Tables, list[Stage[Any]]]:
    """Return the build's tables that will do as they are, and the stages that make the rest."""
    settings, built = request.settings, request.built
    linking = assembly.linking(settings)
    if not (built and folder):
        index = IndexOfNoGraph(settings, is_own_corpus=True)
        return Tables({}), [ReadSources(settings), NoGraph(settings), index, *linking[1:]]
    description = folder.require_finished()

    def tables_of(*stages: str) -> Tables:
        shards = {name: description.shards[name] for name in stages if name in description.shards}
        return Run(folder, done={name: folder.require_shards(name, listed) for name, listed in shards.items()}).tables

    graph = tables_of(*GRAPH_STAGES)
    if request.asked.input:
        lexicon = Tables({"earlier_lexicon": tables_of(Index.name).files["lexicon"]})
        return graph | lexicon, [ReadSources(settings), *linking]
    read = graph | tables_of(assembly.corpus(built).name)
    if settings.linker != built.linker or any(description.code.get(stage.name) != stage.code() for stage in linking):
        return read, linking
    return read | tables_of(*(stage.name for stage in linking)), []


def _dropped_facts(statements: Statements) -> Iterator[DroppedFact]:
    yield from (DroppedFact(**row) for row in statements.tables.rows("dropped_facts"))
    for statement in statements.tables.rows("not_new"):
        yield from dropped_statement(statement, "not known to be new")
    for statement, reason in statements.dropped:
        yield from dropped_statement(statement, reason)


def _write(request: Request, run: Run, *, is_wikidata: bool) -> Extracted:
    tables, counts = run.tables, run.counts
    statements = Statements(tables, is_wikidata)
    with ExitStack() as stack:
        FORMATS[request.format].write(statements, *(stack.enter_context(replacing(path)) for path in request.files))
        if request.asked.dropped:
            path = stack.enter_context(replacing(request.asked.dropped))
            write_dropped(_dropped_facts(statements), path, as_csv=request.asked.dropped.suffix.lower() == ".csv")
    dropped = Counter(reason for _, reason in statements.dropped)
    for stage in counts.keys() & {ReadSources.name, Predict.name, Resolve.name, Compare.name}:
        dropped += counts[stage].dropped
    return Extracted(
        files=request.files,
        statements=tables.count("extracted") - len(statements.dropped),
        documents=counts[Predict.name].read["documents"],
        known=counts[Compare.name].to_json()["in"],
        dropped=dict(sorted(dropped.items(), key=lambda entry: (-entry[1], entry[0]))),
    )
