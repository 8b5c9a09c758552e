"""Knowing files by what they hold, and writing them so that a kill never leaves half of one."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cubere.errors import CubeREError


def contents_hash(path: Path) -> str:
    """Return a hash of a file's bytes, or of the names and bytes of a folder's files."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
        listed = [(file.relative_to(path).as_posix(), contents_hash(file)) for file in files]
        return hashlib.sha256(repr(listed).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def move_in(written: Path, destination: Path) -> None:
    """Give a finished file its name, once all of it is on the disk."""
    flush_to_disk(written)
    destination.parent.mkdir(parents=True, exist_ok=True)
    written.replace(destination)


def check_output(out: Path | None, *sources: Path | None, option: str = "--out") -> None:
    """Refuse to write over an input, a folder or a device."""
    if out and out.exists() and (not out.is_file() or any(map(out.samefile, filter(None, sources)))):
        raise CubeREError(f"{option} must be a file other than the input, which {out} is not")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure to write as an OSError that names `path`, though a library in Rust raise it as another."""
    try:
        yield
    except Exception as error:
        in_rust = re.search(r"\(os error (\d+)\)", str(error))
        number = int(in_rust[1]) if in_rust else error.errno if isinstance(error, OSError) else None
        if number is None or (isinstance(error, OSError) and error.filename):
            raise
        raise OSError(number, os.strerror(number), str(path)) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.touch()
        mode = partial.stat().st_mode  # the umask's: safetensors would leave a private file here
        with writing(path):
            yield partial
            if partial.stat().st_mode != mode:
                partial.chmod(mode)
            move_in(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    """Write a JSON file that people can read too."""
    with replacing(path) as partial:
        partial.write_text(json.dumps(content, indent=2) + "\n")
