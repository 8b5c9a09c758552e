"""What each command of the command line does."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hyperred_build.settings import Settings

if TYPE_CHECKING:
    from hyperred_build.dataset.report import Report


def demo(out: str | None) -> None:
    """Build the bundled sample, and show some of its facts."""
    settings = Settings.load(out=out).or_sample()
    _summarise(_build_here(settings), settings.folder)
    print("\nSome of the facts:\n")
    query(settings.folder, "examples", [], "table")
    folder = as_typed(settings.folder)
    print(
        "\nNext, try:\n"
        f"  hyperred query {folder} labels\n"
        f"  hyperred query {folder} entity 'Marie Curie'\n"
        f"  hyperred query {folder} \"SELECT sentence, value FROM facts WHERE qualifier = 'end time'\"\n"
        f"  hyperred annotate {folder}\n"
        "  hyperred build --category 'Nobel laureates in Physics' --contact YOUR_EMAIL --out physics\n"
        "  hyperred serve    # and in a second terminal: prefect deployment run build-hyperred"
    )


def build(**options: Any) -> None:
    """Build a dataset from dumps, or from live Wikipedia."""
    settings = Settings.load(**options)
    if os.environ.get("PREFECT_API_URL") or settings.dask:
        from flows.build import run_through_prefect

        report = run_through_prefect(settings)
    else:
        report = _build_here(settings)
    _summarise(report, settings.folder)


def export(out: Path, **options: Any) -> None:
    """Select and export a build's facts again, with other settings."""
    from hyperred_build import pipeline

    _summarise(pipeline.export(out, **options), out)


def query(out: Path, query: str | None, arguments: list[str], output_format: str) -> None:
    """Run SQL or a named query on a build."""
    from hyperred_build.query import WRITERS, named_queries, run_query

    if query is None:
        WRITERS[output_format](["name", "rows"], named_queries().items(), sys.stdout)
    else:
        run_query(out, query, arguments, output_format, sys.stdout)


def serve(port: int) -> None:
    """Start a Prefect server on loopback, and serve the deployments."""
    from flows.server import serve_on_loopback

    serve_on_loopback(port)


def _build_here(settings: Settings) -> "Report":
    from flows.training import check_trainable, train_on_build
    from hyperred_build import pipeline
    from hyperred_build.executors import process_pool

    if settings.train:
        check_trainable(settings)
    with process_pool(settings.worker_count) as execute:
        report = pipeline.build(settings, execute)
    return train_on_build(settings) if settings.train else report


def _summarise(report: "Report", out: Path) -> None:
    from flows.summary import score_table, split_table
    from hyperred_build.query import write_table

    if loss := report.where_facts_were_lost():
        print(f"\n{loss}", file=sys.stderr)
        return
    print(f"\n{report.facts:,} facts are in {as_typed(out / 'dataset')} and {as_typed(out / 'hyperred.duckdb')}\n")
    write_table(*split_table(report), sys.stdout)
    print(f"\nOpen {as_typed(out / 'report.html')} to see what was kept and dropped.")
    if report.training:
        print(f"\nThe model is in {as_typed(out / 'model')}\n")
        write_table(*score_table(report.training), sys.stdout)


def as_typed(path: Path) -> str:
    path = path.absolute()
    return shlex.quote(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))
