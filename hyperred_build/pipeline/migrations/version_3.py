"""From format version 2 to 3, in which the card has a section for the user and the reader learns from examples."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cubere.console import console
from hyperred_build.dataset import assignments
from hyperred_build.dataset.report import Report
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder, Description, HashedInput
from hyperred_build.engine.replies import merged_store
from hyperred_build.engine.store import Answer
from hyperred_build.pipeline.migrations import cards, tables
from hyperred_build.records.inputs import is_own_graph
from hyperred_build.settings import Settings
from hyperred_build.verifier.facts import FIRMLY_REJECTED_BELOW
from hyperred_build.verifier.taught import read_taught, taught_examples, write_taught


def upgrade_description(description: Description, folder: BuildFolder) -> None:
    settings = Settings(**description.settings)
    description.settings = settings.remembered()  # with the default of each setting that is new
    if description.is_sample and settings.verify == "learned":
        description.settings["verify"] = "quick"  # the same verifier under today's name, so that the demo stays offline
    if not settings.is_live:
        description.settings["limit"] = None  # it did nothing
    description.has_every_item = _has_every_item(folder)
    description.versions = {stage: {"hyperred": "0.2.0 or earlier"} for stage in description.shards}
    description.hashed_inputs = list(_inputs_without_hashes(settings))


def upgrade_files(folder: BuildFolder, earlier: Description) -> None:
    _give_terms_to_facts_of_version_1(folder, earlier)
    _store_replies(folder)
    _give_examples_to_refitted_weights(folder)


def upgrade_results(folder: BuildFolder, aside: BuildFolder, description: Description) -> None:
    aside.splits.mkdir()
    if not assignments.path_of(folder, "renamed").exists():
        assignments.write_rows(assignments.path_of(aside, "renamed"), assignments.Renamed, [])
    report = Report.read(folder.report)
    if report:
        report.hyperred_format = description.hyperred_format
        report.settings = Settings(**description.settings).recorded()
        aside.report.write_bytes(report.to_bytes())
    cards.move_edits_into_own_section(folder, aside)


def remove_leftovers(folder: BuildFolder) -> None:
    """Delete what had to stay until the results were swapped in."""
    (folder.root / cards.GENERATED_CARD).unlink(missing_ok=True)


def _inputs_without_hashes(settings: Settings) -> Iterator[HashedInput]:
    """Yield the inputs by name. The files may have changed since they were read, so only a build can hash them."""
    for setting in ("wikipedia", "wikidata", "documents", "graph", "entities", "exclude", "titles", "templates"):
        named = getattr(settings, setting)
        for path in filter(None, named if isinstance(named, list) else [named]):
            yield HashedInput(setting, path.name, size=0, sha256="")


def _has_every_item(folder: BuildFolder) -> bool | None:
    """Tell whether a build has its graph whole. One with another's graph asks that build, and None means it is gone."""
    asked: list[BuildFolder] = []
    while folder.is_finished() and folder not in asked:
        asked.append(folder)
        description = folder.describe()
        if description.has_every_item is not None:
            return description.has_every_item
        if "wikidata" in description.shards:
            return bool(description.settings["wikidata"])
        if any(is_own_graph(record.files) for record in folder.records("graph")):
            return True
        folder = BuildFolder(Path(description.settings["graph"][0]))
    return None


def _give_terms_to_facts_of_version_1(folder: BuildFolder, earlier: Description) -> None:
    """Put all of a triplet's facts in one term, as version 1 did.

    It did not say how firmly it rejected a fact, so a rejected one gets the lowest score that makes no near miss.
    """
    for aligned, verified in zip(earlier.shards.get("align", ()), earlier.shards.get("verify", ()), strict=True):
        alignments, scores = folder.finished("align", aligned), folder.finished("verify", verified)
        if alignments and scores and "doubts" in scores.files:
            query = "SELECT * REPLACE (1::INTEGER AS term) FROM alignments"
            tables.write_table(folder, "align", "alignments", query, [alignments])
            query = "SELECT * REPLACE (greatest(score, getvariable('least')) AS score) FROM scores"
            tables.write_table(folder, "verify", "scores", query, [scores], least=FIRMLY_REJECTED_BELOW)


def _store_replies(folder: BuildFolder) -> None:
    """Move services' answers, which had a file each as `SERVICE-1/KEY[:3]/KEY.json`, into the folder's store."""
    for service in sorted(folder.replies.glob("*-1/")):
        console.print(f"Moving the answers in {service} into one file")
        with merged_store(folder) as store:
            for group in sorted(service.iterdir()):
                answers = {path.stem: Answer(body=path.read_bytes()) for path in group.glob("*.json")}
                store.save(service.name.removesuffix("-1"), answers)
        shutil.rmtree(service)


def _give_examples_to_refitted_weights(folder: BuildFolder) -> None:
    """Store the judged facts that the linear weights were fitted to, for the reader, before a build replaces them."""
    with suppress(BuildError):  # a damaged file is reported when it is needed, which --forget-refit must get past
        taught = read_taught(folder)
        if taught and not taught.examples:
            write_taught(folder, taught.documents, taught.weights, taught_examples(folder, taught))
