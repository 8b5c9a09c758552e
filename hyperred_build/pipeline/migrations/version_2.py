"""From format version 1 to 2, which added documents' ids, the verifier's scores and the folder's record of splits."""

import json
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from hyperred_build.dataset import assignments
from hyperred_build.dataset.rendering import environment, shareable_settings
from hyperred_build.dataset.report import Report
from hyperred_build.engine import database
from hyperred_build.engine.folder import BuildFolder, Derived, Description, InputFile
from hyperred_build.pipeline.migrations.cards import GENERATED_CARD
from hyperred_build.pipeline.migrations.tables import (
    add_columns,
    change_database,
    column_names,
    finished_shards,
    write_table,
)
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.files import FORMATS

_RENAMED_CHOICES = {
    "verify": {"rules": "learned", "nli": "learned"},
    "coref": {"corenlp": "corenlp-only", "stanza": "stanza-only"},
}
_RENAMED_TABLES = {"claims": "statement_records", "qualified": "statements"}
_CARD = Path(__file__).with_name("card-of-version-1.md")


def upgrade_description(description: Description, folder: BuildFolder) -> None:
    settings = description.settings
    del settings["nli_model"], settings["nli_threshold"]
    for name, renamed in _RENAMED_CHOICES.items():
        settings[name] = renamed.get(settings[name], settings[name])
    settings["split_seed"] = settings["seed"]
    del description.shards["entail"]
    description.inputs = _inputs(Settings(**settings))
    nary = json.loads(folder.description.read_bytes()).get("extension")
    if nary:
        description.derived["nary"] = Derived(nary["made_from"], shards=[])


def upgrade_files(folder: BuildFolder, earlier: Description) -> None:
    _rename_tables(folder)
    _add_document_ids(folder, earlier)
    amounts = {"units": "[]::VARCHAR[]", "rounds_from": "NULL::DOUBLE", "rounds_to": "NULL::DOUBLE"}
    add_columns(folder, earlier, "mentions", {"closeness": "1.0::DOUBLE", **amounts, "period": "NULL::BIGINT"})
    add_columns(folder, earlier, "properties", {"wikidata_id": "property_id"})
    if earlier.shards:
        _turn_doubts_into_scores(folder, earlier)


def upgrade_results(folder: BuildFolder, aside: BuildFolder, description: Description) -> None:
    settings = Settings(**description.settings)
    _write_splits(folder, aside, settings)
    _write_report_and_card(folder, aside, settings)
    change_database(folder, aside, database.sql("migrations/version_2/database"))


def _inputs(settings: Settings) -> list[InputFile]:
    """Return the input files. Version 1 has only what was typed, so a folder stands for the dumps that it holds now."""
    paths = [settings.titles] if settings.titles else []
    for kind in FORMATS.values():
        for location in getattr(settings, kind.name):
            dumps = [path for path in location.glob("[!.]*") if kind.file_name.fullmatch(path.name)]
            paths += sorted(dumps) or [location]
    return [InputFile(str(path.resolve()), path.stat().st_size if path.is_file() else 0) for path in paths]


def _with_new_names(by_table: dict[str, Any]) -> dict[str, Any]:
    return {_RENAMED_TABLES.get(table, table): value for table, value in by_table.items()}


def _rename_tables(folder: BuildFolder) -> None:
    for stage in ("wikidata", "index"):
        for record in folder.records(stage):
            for table in record.files.keys() & _RENAMED_TABLES:
                renamed = folder.table_file(_RENAMED_TABLES[table], record.fingerprint)
                renamed.parent.mkdir(exist_ok=True)
                folder.table_file(table, record.fingerprint).replace(renamed)
                counts = {section: _with_new_names(numbers) for section, numbers in record.counts.items()}
                files = _with_new_names(record.files)
                folder.save_record(stage, msgspec.structs.replace(record, files=files, counts=counts))


def _add_document_ids(folder: BuildFolder, earlier: Description) -> None:
    """Rewrite the tables that an export, an extraction or `hyperred nary` reads. An article's id is its title."""
    page_query = database.sql("migrations/version_2/pages")
    queries = {
        "pages": f"WITH old AS (FROM pages) {page_query}",
        "articles": f"WITH old AS (FROM articles) {page_query}",
        "open_articles": "SELECT *, title AS document_id FROM open_articles",
        "sentences": "SELECT *, NULL::VARCHAR AS section, title AS document_id FROM sentences",
        "aligned_facts": "SELECT *, NULL::VARCHAR AS section, title AS document_id FROM aligned_facts",
        "alignments": "SELECT * EXCLUDE (title), NULL::VARCHAR AS bound, NULL::INTEGER AS term, title AS document_id "
        "FROM alignments",
    }
    for table, query in queries.items():
        for stage, record in finished_shards(folder, earlier):
            if table in record.files and "document_id" not in column_names(folder, table, record):
                write_table(folder, stage, table, query, [record], is_sample=earlier.is_sample)


def _turn_doubts_into_scores(folder: BuildFolder, earlier: Description) -> None:
    shards = earlier.shards
    for aligned, doubted, entailed in zip_longest(shards["align"], shards["verify"], shards["entail"]):
        doubts = folder.finished("verify", doubted)
        if not doubts or "scores" in doubts.files:
            continue
        needed = [doubts, folder.finished("align", aligned)]
        query = database.sql("migrations/version_2/scores")
        if entailed:
            needed.append(folder.finished("entail", entailed))
        else:
            query = f"WITH scores AS (SELECT '' AS fact_id, 1.0 AS score LIMIT 0) {query}"
        records = [record for record in needed if record]
        if len(records) == len(needed):
            write_table(folder, "verify", "scores", query, records, nli_threshold=earlier.settings["nli_threshold"])
        else:
            folder.table_file("doubts", doubted).unlink()  # so that an export asks for a build


def _write_splits(folder: BuildFolder, aside: BuildFolder, settings: Settings) -> None:
    """Copy what `splits_from` and `exclude` did to this dataset, since their sources may have changed or gone."""
    aside.splits.mkdir()
    with assignments.results_of(folder, spill=folder.scratch_path()) as results:
        results.execute("SET VARIABLE shared_statements = ?", [settings.shared_statements])
        ledger = assignments.path_of(aside, "ledger")
        results.sql(database.sql("migrations/version_2/ledger")).order("ALL").write_parquet(str(ledger))
        assignments.write_inheritance(results, ledger, assignments.path_of(aside, "inherited"), settings.verified)
        texts = results.execute("SELECT sentence FROM aligned_facts WHERE dropped = 'excluded sentence'").fetchall()
    rows = [assignments.Excluded(str(source), text) for source in settings.exclude for (text,) in texts]
    assignments.write_rows(assignments.path_of(aside, "excluded"), assignments.Excluded, rows)


def _write_report_and_card(folder: BuildFolder, aside: BuildFolder, settings: Settings) -> None:
    """Write the card as version 1 generated it too, against which the next step finds the user's edits."""
    report = Report.read(folder.report)
    if not report:
        return
    settings_then = report.settings | {"is_sample": settings.is_sample, "is_live": settings.is_live}
    template = environment().overlay(autoescape=False).from_string(_CARD.read_text(encoding="utf-8"))
    card = template.render(report=report, settings=settings_then, shown=shareable_settings(report.settings))
    (aside.root / GENERATED_CARD).write_bytes(card.encode())
    report.settings = settings.recorded()
    report.stages["wikidata"]["out"] = _with_new_names(report.stages["wikidata"]["out"])
    report.model_is_stale = folder.model.is_symlink() and not report.training
    aside.report.write_bytes(report.to_bytes())
