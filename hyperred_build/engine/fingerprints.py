"""Hashes of the code, SQL and data files that a stage says it is made of, and the versions of its libraries."""

import hashlib
import inspect
import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

from cubere.storage.files import contents_hash
from hyperred_build.engine.database import SQL


def json_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


@cache
def source_path(name: str) -> Path:
    """Return where a file or folder of the repository, such as `cubere/text` or `sql/align`, is installed."""
    package, _, rest = name.partition("/")
    return Path(str(SQL if package == "sql" else files(package)), rest)


@cache
def class_files(kind: type) -> list[Path]:
    """Return the files that define a stage's or a collaborator's class and its bases, but for the engine's own."""
    bases = (base for base in kind.__mro__ if base.__module__.startswith("hyperred"))
    defined_in = (Path(inspect.getfile(base)) for base in bases)
    return [path for path in defined_in if path.parent != Path(__file__).parent]


def source_hashes(paths: Iterable[Path]) -> list[str]:
    return [_hash_once(path) for path in paths]


@cache
def _hash_once(path: Path) -> str:
    """Return a hash of the source as this process first saw it, which is what it has imported."""
    return contents_hash(path)


@cache
def library_version(name: str) -> str | None:
    """Return None for an optional library that is not installed."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(name)
    except PackageNotFoundError:
        return None
