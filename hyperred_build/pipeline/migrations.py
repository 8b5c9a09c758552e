"""Bring a build folder of format version 1 up to today's, with its dataset unchanged."""

import json
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec
import pyarrow.parquet as pq

from hyperred_build.dataset import ledger
from hyperred_build.dataset.rendering import render
from hyperred_build.dataset.report import Report
from hyperred_build.engine import database
from hyperred_build.engine.folder import FORMAT_VERSION, BuildFolder, Derived, Description, InputFile
from hyperred_build.engine.manifest import Counts, ShardRecord
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.files import FORMATS

_RENAMED_CHOICES = {
    ("verify", "rules"): "learned",
    ("verify", "nli"): "learned",
    ("coref", "corenlp"): "corenlp-only",
    ("coref", "stanza"): "stanza-only",
}
RENAMED_TABLES = {"claims": "statement_records", "qualified": "statements"}

_OF_A_PAGE = "*, url_of(title) AS url, title AS subject, []::STRUCT(start BIGINT, heading VARCHAR)[] AS sections"
_COLUMNS = {
    # Besides `document_id`, of the tables that an export or `hyperred nary` reads.
    "pages": _OF_A_PAGE,
    "articles": _OF_A_PAGE,
    "sentences": "*, NULL::VARCHAR AS section",
    "alignments": "* EXCLUDE (title), NULL::VARCHAR AS bound, NULL::INTEGER AS term",
    "aligned_facts": "*, NULL::VARCHAR AS section",
}


@dataclass(frozen=True)
class UpgradePages(TableStage):
    """Give a reader the pages of a version 1 folder as they are today, in its own folder, so that the other stays."""

    is_sample: bool

    name = "upgrade"
    reads_by_part = ("pages",)

    def run(self, inputs: Tables, output: Output) -> None:
        with self.connect(inputs, output, is_sample=self.is_sample) as connection:
            connection.execute(f"CREATE MACRO url_of(title) AS {database.sql('migrations/url')}")
            is_upgraded = "document_id" in connection.table("pages").columns  # by a migration that was cut short
            output.add_query("pages", connection, "FROM pages" if is_upgraded else _with_new_columns("pages"))


def migrated_settings(description: Description) -> dict[str, Any]:
    """Return a finished build's settings under today's names, without writing to its folder."""
    settings = dict(description.settings)
    if description.hyperred_format == 1:
        del settings["nli_model"], settings["nli_threshold"]
        settings |= {name: value for (name, was), value in _RENAMED_CHOICES.items() if settings[name] == was}
        settings["split_seed"] = settings["seed"]
    if description.is_sample and "reader_base" not in settings and settings["verify"] == "learned":
        settings["verify"] = "quick"  # the same verifier under today's name, so that the demo stays offline
    return settings


def migrate(folder: BuildFolder) -> None:
    """Change the folder, which must be claimed. If this is cut short, the next run goes on with it."""
    description = folder.describe()
    if description.hyperred_format == FORMAT_VERSION:
        return
    for stage in ("wikidata", "index"):
        for record in folder.records(stage):
            _rename_tables(folder, stage, record)
    with folder.replacing(description) as aside:
        if description.shards:
            _add_columns(folder, description)
            _score_doubts(folder, description)
            if nary := json.loads(folder.description.read_bytes()).get("extension"):
                description.derived["nary"] = Derived(nary["made_from"], shards=[])
            description.settings = migrated_settings(description)
            settings = Settings(**description.settings)
            description.inputs = _inputs(settings)
            _write_splits(folder, aside, settings)
            _write_report(folder, aside, settings)
        description.hyperred_format = FORMAT_VERSION


def _renamed(tables: dict[str, Any]) -> dict[str, Any]:
    return {RENAMED_TABLES.get(table, table): value for table, value in tables.items()}


def _rename_tables(folder: BuildFolder, stage: str, record: ShardRecord) -> None:
    for table in record.files.keys() & RENAMED_TABLES:
        folder.move_in(*(folder.table_file(name, record.fingerprint) for name in (table, RENAMED_TABLES[table])))
        counts = {section: _renamed(numbers) for section, numbers in record.counts.items()}
        folder.save_record(stage, msgspec.structs.replace(record, files=_renamed(record.files), counts=counts))


def _add_columns(folder: BuildFolder, description: Description) -> None:
    for stage, shards in description.shards.items():
        for record in filter(None, (folder.finished(stage, shard) for shard in shards)):
            for table in record.files.keys() & _COLUMNS:
                if "document_id" not in pq.read_schema(folder.table_file(table, record.fingerprint)).names:
                    query = _with_new_columns(table)
                    _write_table(folder, stage, table, query, [record], is_sample=description.is_sample)


def _with_new_columns(table: str) -> str:
    return f"SELECT {_COLUMNS[table]}, title AS document_id FROM {table}"


def _score_doubts(folder: BuildFolder, description: Description) -> None:
    shards = (description.shards["align"], description.shards["verify"], description.shards.pop("entail"))
    for alignments, doubts, entailed in zip_longest(*shards):
        records = [folder.finished("verify", doubts), folder.finished("align", alignments)]
        records += [folder.finished("entail", entailed)] if entailed else []
        if len(found := list(filter(None, records))) == len(records):  # if not, an export will ask for a build
            threshold = description.settings["nli_threshold"]
            _write_table(folder, "verify", "scores", database.sql("migrations/scores"), found, nli_threshold=threshold)
        elif records[0]:
            folder.table_file("doubts", doubts).unlink()


def _write_table(
    folder: BuildFolder, stage: str, table: str, query: str, records: list[ShardRecord], **variables: Any
) -> None:
    """Give the first of these shards a table, from a query on all of theirs."""
    record, output = records[0], Output(folder, ())
    with database.opened(temp_directory=str(folder.scratch_path())) as connection:
        connection.execute("CREATE VIEW scores AS SELECT '' AS fact_id, 1.0 AS score LIMIT 0")
        connection.execute(f"CREATE MACRO url_of(title) AS {database.sql('migrations/url')}")
        for name, value in variables.items():
            connection.execute(f"SET VARIABLE {name} = ?", [value])
        for each in records:
            for name in each.files:
                database.create_view(connection, name, [folder.table_file(name, each.fingerprint)])
        output.add_query(table, connection, query)
    output.counts = Counts.total([record])
    output.commit(stage, record.fingerprint, beside=record.files)


def _inputs(settings: Settings) -> list[InputFile]:
    """Version 1 has only what was typed. A folder that is still there stands for the dumps that it holds now."""
    paths = [settings.titles] if settings.titles else []
    for kind in FORMATS.values():
        for location in getattr(settings, kind.name):
            held = [path for path in location.glob("[!.]*") if kind.file_name.fullmatch(path.name)]
            paths += sorted(held) or [location]
    return [InputFile(str(path.resolve()), path.stat().st_size if path.is_file() else 0) for path in paths]


def _write_splits(folder: BuildFolder, aside: BuildFolder, settings: Settings) -> None:
    """The sources of `splits_from` and `exclude` may have changed or gone, so copy what they did to this dataset."""
    aside.splits.mkdir()
    path: dict[str, Path] = {table: aside.splits / f"{table}.parquet" for table in ledger.TABLES}
    ledger.write_entries(folder, folder, "ledger").rename(path["ledger"])
    ledger.write_entries(folder, folder, "inherited").rename(path["inherited"])
    with ledger.results_of(folder, spill=folder.scratch_path()) as results:
        texts = results.execute("SELECT sentence FROM aligned_facts WHERE dropped = 'excluded sentence'").fetchall()
    rows = [ledger.Excluded(str(source), text) for source in settings.exclude for (text,) in texts]
    ledger.write_rows(path["excluded"], ledger.Excluded, rows)


def _write_report(folder: BuildFolder, aside: BuildFolder, settings: Settings) -> None:
    if report := Report.read(folder.report):
        as_then = report.settings | {"is_sample": settings.is_sample, "is_live": settings.is_live}
        aside.generated_card.write_bytes(render("card-of-version-1.md", report, as_then).encode())
        report.hyperred_format, report.settings = FORMAT_VERSION, settings.recorded()
        report.stages["wikidata"]["out"] = _renamed(report.stages["wikidata"]["out"])
        report.model_is_stale = folder.model.is_symlink() and not report.training
        aside.report.write_bytes(report.to_bytes())
