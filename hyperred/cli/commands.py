"""What each command of the command line does: it calls the API, and prints what that returns."""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import hyperred
from hyperred import summary
from hyperred_build.settings import SAMPLE, SAMPLE_FOLDER


def demo(out: str | None, quiet: bool) -> None:
    """Build the bundled sample, and show some of its facts."""
    built = hyperred.build(out=out or SAMPLE_FOLDER, wikipedia=SAMPLE, wikidata=SAMPLE, progress=not quiet)
    _show([*summary.of_build(built.report, built.out), "Some of the facts:\n"])
    query(built.out, "examples", [], "table")
    folder = summary.as_typed(built.out)
    print(
        "\nNext, try:\n"
        f"  hyperred query {folder} labels\n"
        f"  hyperred query {folder} entity 'Marie Curie'\n"
        f"  hyperred query {folder} \"SELECT sentence, value FROM facts WHERE qualifier = 'end time'\"\n"
        f"  hyperred annotate {folder}\n"
        "  hyperred build --category 'Nobel laureates in Physics' --contact YOUR_EMAIL --out physics\n"
        "  hyperred serve    # Prefect's UI, and a command that builds through it"
    )


def build(quiet: bool, **options: Any) -> None:
    """Build a dataset from your own documents and graph, from dumps, or from live Wikipedia."""
    if os.environ.get("PREFECT_API_URL"):
        from hyperred.flows.build import build_hyperred, run_flow
        from hyperred_build.pipeline.plan import Plan

        if not Plan.for_build(**options).settings.has_input:  # of which the flow would make the sample
            raise hyperred.Error("No input was given. Name one, such as --documents and --graph, or --category.")
        built = run_flow(build_hyperred, options)
    else:
        built = hyperred.build(progress=not quiet, **options)
    _show(summary.of_build(built.report, built.out))


def export(out: Path, quiet: bool, **options: Any) -> None:
    """Select and export a build's facts again, with other settings."""
    built = hyperred.export(out, progress=not quiet, **options)
    _show(summary.of_build(built.report, built.out))


def nary(out: Path, quiet: bool, **options: Any) -> None:
    """Make a dataset of ternary facts, which may span sentences, from a build."""
    if os.environ.get("PREFECT_API_URL"):
        from hyperred.flows.build import nary_hyperred, run_flow

        report = run_flow(nary_hyperred, {"out": out, **options})
    else:
        report = hyperred.nary(out, progress=not quiet, **options)
    _show([*summary.of_nary(report, out), f"Next, try:\n  cubere nary train {summary.as_typed(out)} --out nary-model"])


def extract(quiet: bool, **options: Any) -> None:
    """Turn documents into linked statements with a trained model."""
    if os.environ.get("PREFECT_API_URL"):
        from hyperred.flows.build import extract_hyperred, run_flow

        extracted = run_flow(extract_hyperred, options)
    else:
        extracted = hyperred.extract(progress=not quiet, **options)
    _show(summary.of_extraction(extracted))


def query(out: Path, query: str | None, arguments: list[str], output_format: str) -> None:
    """Run SQL or a named query on a build."""
    from hyperred.cli.output import WRITERS
    from hyperred_build.engine.query import entity_tally, missing_tally, named_queries

    if query is None:
        WRITERS[output_format](["name", "rows"], named_queries().items(), sys.stdout)
        return
    with hyperred.open(out).stream(query, *arguments) as relation:
        WRITERS[output_format](relation.columns, relation.iter_rows(), sys.stdout)
    name = query.strip().lower()
    if name == "entity":
        print(entity_tally(out, *arguments), file=sys.stderr)
    elif name == "missing":
        print(missing_tally(out, *arguments), file=sys.stderr)


def diff(first: Path, second: Path, as_json: bool) -> None:
    """Compare two builds: their settings and inputs, and the facts gained and lost."""
    compared = hyperred.diff(first, second)
    if as_json:
        print(json.dumps(asdict(compared), ensure_ascii=False, indent=2))
    else:
        _show(summary.of_diff(compared))


def serve(port: int) -> None:
    """Start a Prefect server on loopback, and serve the deployments."""
    from hyperred.flows.server import serve_on_loopback

    serve_on_loopback(port)


def _show(parts: Iterable[str | summary.Table]) -> None:
    from cubere.console import table

    for part in parts:
        print(f"\n{part if isinstance(part, str) else table(part)}")
