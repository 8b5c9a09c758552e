"""From a finished build to the files in its `nary` folder."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec

from cubere.console import console, warn
from cubere.data import SPLITS
from cubere.nary.data import NO_RELATION, StoredExample, TupleEntity
from hyperred_build.dataset.carried_over import copy_database
from hyperred_build.engine import database
from hyperred_build.engine.errors import NoFacts
from hyperred_build.engine.executors import Executor, run_here
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.run import Run
from hyperred_build.nary.definitions import read_patterns
from hyperred_build.nary.stages import NarySettings, stages
from hyperred_build.nary.survey import suggest_relations
from hyperred_build.pipeline import building, migrations

FORMAT_VERSION = 1
NAME = "nary"

_USUAL_RELATIONS = "wiki-90k"
_REMEMBERED = ("patterns", "negatives_per_fact", "parser")
"""Unless a command asks otherwise, the seed and the splits are the build's, so that no article is in two."""


class TupleCounts(msgspec.Struct):
    train: int = 0
    dev: int = 0
    test: int = 0
    only_across_sentences: int = 0


class NaryReport(msgspec.Struct, kw_only=True):
    """The contents of `nary/report.json`."""

    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    tuples: dict[str, TupleCounts]  # by label
    stages: dict[str, dict[str, dict[str, int]]]

    @property
    def has_facts_in_every_split(self) -> bool:
        facts = [counts for label, counts in self.tuples.items() if label != NO_RELATION]
        return all(any(getattr(counts, split) for counts in facts) for split in SPLITS)

    def table(self) -> tuple[list[str], list[list[Any]]]:
        rows = [[label, *msgspec.structs.astuple(counts)] for label, counts in self.tuples.items()]
        return ["relation", *SPLITS, "only across sentences"], rows


def load_settings(
    out: Path, relations: str | None = None, negatives: float | None = None, **given: Any
) -> NarySettings:
    """Lay these settings over the last n-ary dataset's in `out`, and those over its build's. None is not given."""
    folder = BuildFolder(out.expanduser().absolute())
    built, usual_patterns = migrations.describe(folder).settings, read_patterns(_USUAL_RELATIONS)
    given["negatives_per_fact"] = negatives
    given["patterns"] = None if relations is None else read_patterns(relations or _USUAL_RELATIONS)
    given = {name: value for name, value in given.items() if value is not None}
    usual: dict[str, Any] = built | {"seed": built["split_seed"], "patterns": usual_patterns, "out": out}
    inherited = {name: value for name, value in _last_settings(folder).items() if name not in given}
    stated = {name: value for name, value in given.items() if value != ""}
    settings, as_usual = NarySettings.load(**usual | inherited | stated), NarySettings.load(**usual)
    unusual = [name for name in inherited if getattr(settings, name) != getattr(as_usual, name)]
    if unusual:
        console.print(f"Inherited from {folder.root / NAME}: " + "; ".join(_shown(settings, name) for name in unusual))
    were_chosen = bool(relations) or settings.patterns != usual_patterns
    return settings.model_copy(update={"patterns_were_chosen": were_chosen})


def _last_settings(folder: BuildFolder) -> dict[str, Any]:
    try:
        report = msgspec.json.decode((folder.root / NAME / "report.json").read_bytes(), type=NaryReport)
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    return {name: value for name, value in report.settings.items() if name in _REMEMBERED}


def _shown(settings: NarySettings, name: str) -> str:
    if name == "patterns":
        return f"relations = {_relation_names(settings)}"
    return f"{name.removesuffix('_per_fact')} = {getattr(settings, name)}"


def _relation_names(settings: NarySettings) -> str:
    return ", ".join(dict.fromkeys(pattern.relation for pattern in settings.patterns))


def build_nary(settings: NarySettings, execute: Executor = run_here) -> NaryReport:
    """Write the splits and add the table, reusing each shard that is already finished."""
    try:
        with building.derived(NAME, settings, stages(settings), execute) as (run, aside):
            copy_database(run.folder, aside.database)
            for assignments in run.tables.files.get("next_ledger", ()):
                aside.splits.mkdir()
                shutil.copyfile(assignments.path, aside.splits / "ledger.parquet")
            report = _publish(run, aside, settings)
    except NoFacts:
        names = _relation_names(settings)
        failure = f"No paragraph of this build mentions all three items of a fact of {names}. Nothing was changed."
        raise NoFacts(f"{failure}\n{suggest_relations(settings, execute)}") from None
    if not report.has_facts_in_every_split:
        advice = "" if settings.patterns_were_chosen else f"\n{suggest_relations(settings, execute)}"
        warn(f"A split has no fact, so no model can be both trained and scored on these files.{advice}")
    return report


def _publish(run: Run, aside: BuildFolder, settings: NarySettings) -> NaryReport:
    written, tables, own = aside.root / NAME, run.tables, stages(settings)
    written.mkdir()
    tuples = {label: TupleCounts() for label in (*(pattern.relation for pattern in settings.patterns), NO_RELATION)}
    spill = run.folder.scratch_path()
    with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
        graphs = connection.execute("FROM graphs ORDER BY document_id, paragraph")
        _write_splits(iter(graphs.fetchone, None), {split: written / f"{split}.json" for split in SPLITS})
        for relation, *numbers in connection.execute(database.sql("nary/tuple_counts")).fetchall():
            tuples[relation or NO_RELATION] = TupleCounts(*numbers)
        with database.attached(connection, aside.database):
            connection.execute("CREATE OR REPLACE TABLE build.nary_examples AS FROM nary_examples")
    report = NaryReport(
        settings=settings.model_dump(
            mode="json", include={"coref"} | {name for stage in own for name in stage.depends_on}
        ),
        tuples=tuples,
        stages={stage.name: run.counts[stage.name].to_json() for stage in own},
    )
    (written / "report.json").write_bytes(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    return report


def _write_splits(graphs: Iterable[tuple[Any, ...]], paths: Mapping[str, Path]) -> None:
    """Write each split as a JSON list with an example on each line."""
    with ExitStack() as stack:
        files = {split: stack.enter_context(path.open("wb")) for split, path in paths.items()}
        for document_id, paragraph, sentences, examples in graphs:
            for example in examples:
                record = StoredExample(
                    article=f"{document_id}#{paragraph}",
                    entities=msgspec.json.decode(example["entities"], type=list[TupleEntity]),
                    relation_label=example["relation"],
                    sentences=msgspec.Raw(sentences),
                )
                file = files[example["split"]]
                file.write((b",\n" if file.tell() else b"[\n") + msgspec.json.encode(record))
        for file in files.values():
            file.write(b"\n]\n" if file.tell() else b"[]\n")
