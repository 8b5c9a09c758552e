"""The tables of `dataset/assignments.py` for one run: what the folder remembers, and what the settings add to it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from cubere.data import DataError, read_sentences
from cubere.storage.files import contents_hash
from hyperred_build.dataset import assignments
from hyperred_build.dataset.assignments import Assignment, Excluded, Renamed, write_rows
from hyperred_build.dataset.recipe import splits as published_splits
from hyperred_build.dataset.report import Report
from hyperred_build.engine import database
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder, Description
from hyperred_build.engine.run import Run
from hyperred_build.engine.tables import TableFile, Tables
from hyperred_build.pipeline import migrations
from hyperred_build.settings import Settings


def gather(folder: BuildFolder, settings: Settings, earlier: dict[str, Any]) -> Tables:
    """Return `ledger`, `inherited` and `excluded` for a run, given the settings of the last one."""
    paths = {table: assignments.path_of(folder, table) for table in ("ledger", "inherited", "excluded")}
    if earlier and not settings.resplit and not all(path.is_file() for path in paths.values()):
        raise BuildError(
            f"Files in {folder.splits} are missing, so the splits cannot be kept. Restore them, or add --resplit."
        )
    copied = _copied_exclusions(paths["excluded"], earlier.get("exclude", []))
    paths["excluded"] = write_rows(folder.scratch_path(), Excluded, sorted(set(_exclusions(settings.exclude, copied))))
    if settings.resplit or not paths["ledger"].exists():
        paths["ledger"] = write_rows(folder.scratch_path(), Assignment, [])
    if not settings.splits_from:
        paths["inherited"] = write_rows(folder.scratch_path(), Assignment, [])
    else:
        source = BuildFolder(settings.splits_from)
        is_same_source = (
            not earlier or str(source.root) == earlier["splits_from"]
        )  # a recipe gave a new folder its copy
        is_still_there = source.is_finished() or _is_a_dataset(source.root)
        if not (is_same_source and paths["inherited"].exists()) or (settings.resplit and is_still_there):
            paths["inherited"] = _inherit(source, folder)
    return _as_tables(paths)


def follow_renames(folder: BuildFolder, settings: Settings, earlier: Description, run: Run) -> Tables:
    """Return the table `renamed` for a run that has aligned its facts.

    Judgements go by `fact_id`, which is a hash of the document's id among other things.
    """
    path = assignments.path_of(folder, "renamed")
    if not path.exists():
        path = write_rows(folder.scratch_path(), Renamed, [])
    selected = [shard for shard in earlier.shards.get("select", ()) if folder.finished("select", shard)]
    if selected and earlier.shards["align"] != run.fingerprints["align"]:
        tables, spill = run.tables.among("alignments"), folder.scratch_path()
        with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
            database.create_view(connection, "earlier_facts", [folder.table_file("aligned_facts", *selected)])
            database.create_view(connection, "earlier_renamed", [path])
            rows = database.fetch_rows(connection.execute(database.sql("splits/renamed")))
            path = write_rows(folder.scratch_path(), Renamed, map(Renamed._make, rows))
    return _as_tables({"renamed": path})


def unhash_keys(folder: BuildFolder, settings: Settings, run: Run) -> Tables:
    """Return those of `ledger` and `inherited` that have hashed keys of a recipe, with the known ones made plain."""
    paths = {}
    tables, spill = run.tables.among("articles", "alignments"), folder.scratch_path()
    with database.connect(tables, spill=spill, threads=settings.worker_count, memory=settings.memory) as connection:
        connection.execute(database.sql("select/macros"))
        for table in ("ledger", "inherited"):
            database.create_view(connection, "stored", [run.given.files[table][0].path])
            if database.scalar(connection, "SELECT EXISTS (FROM stored WHERE is_hashed(key))"):
                rows = database.fetch_rows(connection.execute(database.sql("recipe/unhashed")))
                paths[table] = write_rows(folder.scratch_path(), Assignment, map(Assignment._make, rows))
    return _as_tables(paths)


def has_moved_articles(folder: BuildFolder, tables: Tables) -> bool:
    """Tell whether a run's split assignments lack an article of the folder's, or have it in another split."""
    earlier = assignments.path_of(folder, "ledger")
    if not earlier.is_file():
        return True
    with database.opened(temp_directory=str(folder.scratch_path())) as connection:
        database.create_view(connection, "earlier", [earlier])
        database.create_view(connection, "ledger", [tables.files["ledger"][0].path])
        return bool(connection.execute("FROM earlier WHERE kind = 'article' EXCEPT FROM ledger").fetchone())


def _as_tables(paths: dict[str, Path]) -> Tables:
    return Tables({table: [TableFile(path, contents_hash(path))] for table, path in paths.items()})


def _is_a_dataset(path: Path) -> bool:
    return (path / "test.json").is_file() or (path / published_splits.FILE_NAME).is_file()


def _inherit(source: BuildFolder, folder: BuildFolder) -> Path:
    """Return a file in the folder's scratch space with what it inherits from a build or a published dataset."""
    if _is_a_dataset(source.root):
        return published_splits.copy_assignments(source.root, published_splits.INHERITANCE, folder.scratch_path())
    source.require_finished()
    source = migrations.readable(source, ("tag", "select"), folder.scratch_path(), with_results=True)
    report, path = Report.read(source.report), folder.scratch_path()
    is_verified = bool(report and report.is_verified)
    with assignments.results_of(source, spill=folder.scratch_path()) as results:
        assignments.write_inheritance(results, assignments.path_of(source, "ledger"), path, is_verified)
    return path


def _copied_exclusions(path: Path, sources: list[str]) -> list[Excluded]:
    """Return the folder's copy. A file that was moved along with the folder is given the path that it has now."""
    if not path.exists():
        return []
    source_named = {Path(source).name: source for source in reversed(sources)}
    rows = []
    for row in pq.read_table(path).to_pylist():
        source = row["source"]
        if source not in sources:
            source = source_named.get(Path(source).name, source)
        rows.append(Excluded(source, row["text"]))
    return rows


def _exclusions(sources: list[Path], copied: list[Excluded]) -> Iterator[Excluded]:
    """Yield each file's sentences, present and past: only taking a file out of the setting lets any back into train."""
    for source in sources:
        remembered = [row for row in copied if row.source == str(source)]
        yield from remembered
        if remembered and not source.exists():
            continue
        try:
            for sentence in read_sentences(source):
                yield Excluded(str(source), " ".join(sentence.tokens))
        except DataError as error:
            raise BuildError(f"--exclude takes HyperRED's JSON Lines: {error}") from None
        except OSError as error:
            raise BuildError(f"--exclude {source}: {error.strerror}.") from None
