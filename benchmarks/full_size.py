"""The SQL stages on generated tables of the full dumps' size: python -m benchmarks.full_size [SCALE]"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.measuring import Cost, disk_of, least_cpu, measured, show
from benchmarks.multiply import ARTICLES
from hyperred_build.dataset.publish import publish
from hyperred_build.dataset.recipe.toml import recipe_of
from hyperred_build.dataset.selection import Select
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts
from hyperred_build.engine.run import Run
from hyperred_build.engine.stage import LEAST_MEMORY, Shard, TableStage
from hyperred_build.engine.tables import TableFile, Tables
from hyperred_build.pipeline import building, remembered_splits
from hyperred_build.pipeline.joins import Align, Candidates, Index, Prefilter
from hyperred_build.pipeline.plan import Plan
from hyperred_build.settings import Settings
from hyperred_build.verifier.linear import QuickVerifier
from hyperred_build.verifier.stage import Verify

PARTS = 375
"""Wikipedia's 24 GB in segments of 64 MB."""

SERIAL = ("index", "select", "publish")
"""What runs once, on whole tables."""

_SMALLER = 100
"""So many times smaller tables still hold the part that is timed."""

_WHOLE = (
    "pages",
    "redirects",
    "items",
    "property_records",
    "edges",
    "statement_records",
    "sentences",
    "mentions",
    "links",
    "alignments",
)
_OF_THE_FIRST_PART = {
    "pages": "FROM pages WHERE page_id < getvariable('part')",
    "sentences": "FROM sentences WHERE page_id < getvariable('part')",
    "mentions": "SELECT * EXCLUDE (page_id) FROM placed WHERE page_id < getvariable('part')",
    "links": "FROM links WHERE document_id[7:]::BIGINT < getvariable('part')",
}


def generate(folder: Path, scale: float, part: int) -> tuple[dict[str, list[TableFile]], dict[str, list[TableFile]]]:
    """Return the whole tables, and those of one part, which has so many articles."""
    with duckdb.connect(config={"memory_limit": "1GB", "threads": 1}) as database:
        database.execute("SET VARIABLE scale = ?", [scale])
        database.execute("SET VARIABLE part = ?", [part])
        database.execute(Path(__file__).with_suffix(".sql").read_text())

        def written(name: str, query: str) -> list[TableFile]:
            database.sql(query).write_parquet(str(folder / name), compression="zstd")
            return [TableFile(folder / name, name)]

        whole = {name: written(name, f"FROM {name}") for name in _WHOLE}
        whole["articles"] = written("articles", "SELECT *, item(page_id) AS item_id FROM pages")
        whole["scores"] = written("scores", "SELECT fact_id, 1.0::DOUBLE AS score, '' AS reason FROM alignments")
        return whole, {name: written(f"first {name}", query) for name, query in _OF_THE_FIRST_PART.items()}


def run_full_size(work: Path, scale: float) -> dict[str, float]:
    """Return the CPU seconds that each SQL stage would spend on whole tables of full size, over all parts.

    They lie on the line through two sizes of table. The part is the same at both, so its own work is left out.
    """
    part = round(ARTICLES * scale / PARTS)
    small = _run_stages(work / "small", scale / _SMALLER, part)
    seconds = {}
    for stage, cost in _run_stages(work / "scaled", scale, part).items():
        cpu = max(0, cost.cpu - small[stage].cpu) / (scale - scale / _SMALLER)
        result = f"{cost.cpu:.2f} s of CPU and {cost.memory / 1e9:.1f} GB, so {cpu:.1f} s on tables of full size"
        show(f"`{stage}`{'' if stage in SERIAL else ', one part'}", result, "under 4 GB")
        seconds[stage] = cpu * (1 if stage in SERIAL else PARTS)
    return seconds


def _run_stages(work: Path, scale: float, articles: int) -> dict[str, Cost]:
    work.mkdir()
    memory = max(int(Settings().memory * scale), LEAST_MEMORY)  # so that smaller tables spill too
    settings = Settings.load(out=work / "build", min_count=1, workers=1, memory=memory)
    folder = BuildFolder(settings.folder)
    whole, part = generate(work, scale, articles)
    sample = building.build(Plan.for_build(out=work / "sample", or_sample=True))  # a report wants every stage's counts
    counts = {name: Counts(*map(Counter, stage.values())) for name, stage in sample.stages.items()}
    costs: dict[str, Cost] = {}

    def run(stage: TableStage, tables: dict[str, list[TableFile]]) -> dict[str, list[TableFile]]:
        shard = Shard(stage, *stage.shards(Tables(tables)), folder)
        with measured() as costs[stage.name]:
            record = shard.run()
        if stage.name not in SERIAL:
            costs[stage.name].cpu = least_cpu(shard.run)
        counts[stage.name] = Counts.total([record])
        return {name: [TableFile(folder.table_file(name, record.fingerprint), name)] for name in record.files}

    with folder.claimed():
        whole |= run(Index(settings), whole)
        for stage in (Candidates(settings), Prefilter(settings), Align(settings), Verify(settings, QuickVerifier())):
            part |= run(stage, whole | part)
        whole |= remembered_splits.gather(folder, settings, {}).files
        whole |= remembered_splits.follow_renames(folder, settings, folder.describe(), Run(folder)).files
        whole |= run(Select(settings), part | whole)
        with measured() as costs["publish"], folder.replacing() as aside:
            report = publish(folder, aside, settings, recipe_of(folder.describe()), Tables(whole), counts)
    show(f"Tables of {scale:g} times the full size", f"{report.facts:,} facts, {disk_of(work) / 1e9:.1f} GB of disk")
    return costs


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        run_full_size(Path(directory), float(sys.argv[1]) if sys.argv[1:] else 1)
