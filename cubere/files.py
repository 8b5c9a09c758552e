"""Writing files so that a kill never leaves half of one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cubere.errors import CubeREError


def check_output(out: Path | None, source: Path | None) -> None:
    """Refuse to write over the input, a folder or a device."""
    if out and out.exists() and (not out.is_file() or (source and out.samefile(source))):
        raise CubeREError(f"--out must be a file other than the input, which {out} is not")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    """Write a JSON file that people can read too."""
    with replacing(path) as partial:
        partial.write_text(json.dumps(content, indent=2) + "\n")
