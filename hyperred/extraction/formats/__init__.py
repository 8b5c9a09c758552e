"""The files that statements are written to."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from hyperred.extraction.formats import neo4j, quickstatements, rdf
from hyperred.extraction.formats.statements import Statements
from hyperred_build.engine.errors import BuildError


class Format(NamedTuple):
    endings: tuple[str, ...]
    write: Callable[..., None]  # takes the statements, and a path for each of `files`
    files: Callable[[Path], list[Path]] = lambda out: [out]


def _write_lines(statements: Statements, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(statement) + b"\n" for statement in statements)


def _write_parquet(statements: Statements, path: Path) -> None:
    shutil.copyfile(statements.tables.files["extracted"][0].path, path)


FORMATS = {
    "jsonl": Format((".jsonl", ".ndjson", ".json"), _write_lines),
    "parquet": Format((".parquet",), _write_parquet),
    "rdf": Format((".ttl",), rdf.write),
    "rdf11": Format((), partial(rdf.write, has_triple_terms=False)),
    "neo4j": Format((".csv",), neo4j.write, neo4j.files),
    "quickstatements": Format((".qs",), quickstatements.write),
}


def format_of(out: Path) -> str:
    by_ending = {ending: name for name, listed in FORMATS.items() for ending in listed.endings}
    if name := by_ending.get(out.suffix.lower()):
        return name
    raise BuildError(
        f"The name {out.name} does not say its format. End it in {', '.join(by_ending)}, or give --format."
    )
