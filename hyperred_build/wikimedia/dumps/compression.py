"""Read any stretch of a plain, gzip or bzip2 file, so that each core can take a part of one huge dump.

However a file is cut into stretches, their contents join up to the whole file's.
"""

import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import rapidgzip
from isal import igzip_lib

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.dumps import bzip2

CHUNK = 1 << 20
MAX_EXPANSION = 200
"""How many times its size a stretch may grow to, past its first 500 MB. Real dumps grow 5 to 20 times."""

_UNCHECKED_BYTES = 500_000_000
_PROBE = 1 << 16
_INFLATED = 1 << 18  # what stays in a core's cache: a whole chunk at a time takes half as long again
_GZIP_MEMBER = re.compile(rb"\x1f\x8b\x08[\x00-\x1f]")
_OTHER_FORMATS = {b"PK\x03\x04": "zip", b"7z\xbc\xaf": "7z", b"\xfd7zX": "xz", b"\x28\xb5\x2f\xfd": "zstd"}
_DAMAGE: tuple[Any, ...] = (igzip_lib.IsalError, ValueError, RuntimeError)


def compression(path: Path) -> str | None:
    """Return "bz2", "gz" or None, from the file's first bytes."""
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in _OTHER_FORMATS:
        raise BuildError(f"{path} is a {_OTHER_FORMATS[magic]} archive. Unpack it, or use a .gz or .bz2 dump.")
    if magic.startswith(b"BZh"):
        return "bz2"
    if magic.startswith(b"\x1f\x8b"):
        return "gz"
    return None


def decompress(path: Path, start: int = 0, stop: int | None = None) -> Generator[bytes]:
    """Yield, in chunks, the contents of the gzip members or bzip2 blocks that begin from byte `start` to `stop`."""
    kind, size = compression(path), path.stat().st_size
    stop = size if stop is None else stop
    with path.open("rb") as file, _damage_explained(path):
        if kind == "bz2":
            chunks = bzip2.read_blocks(file, size, start, stop)
        elif kind == "gz":
            chunks = _read_members(file, size, start, stop)
        else:
            chunks = _read_range(file, start, stop)
        written = 0
        for chunk in chunks:
            written += len(chunk)
            if written > _UNCHECKED_BYTES + MAX_EXPANSION * (file.tell() - start):
                raise bomb(path)
            yield chunk


def has_gzip_member(path: Path, start: int, stop: int) -> bool:
    with path.open("rb") as file:
        return _next_member(file, start, stop) < stop


def write_gzip_index(path: Path, index: Path, threads: int) -> None:
    """Note where decompression can resume inside a long gzip member. That takes a pass over the file, on all cores."""
    with _damage_explained(path), rapidgzip.open(str(path), parallelization=threads) as file:
        file.seek(_UNCHECKED_BYTES + MAX_EXPANSION * path.stat().st_size)
        if file.read(1):
            raise bomb(path)
        file.export_index(str(index))


def decompress_indexed(path: Path, index: Path, start: int, stop: int) -> Iterator[bytes]:
    """Like `decompress`, for a gzip file with an index: a stretch is the same share of contents as of file."""
    with _damage_explained(path), rapidgzip.open(str(path), parallelization=1) as file:
        file.import_index(str(index))
        expanded_size, size = file.size(), path.stat().st_size
        yield from _read_range(file, start * expanded_size // size, stop * expanded_size // size)


def bomb(path: Path) -> BuildError:
    return BuildError(f"{path} expands far beyond what a real dump does. It was refused as a decompression bomb.")


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise BuildError(f"{path} is truncated: its compressed data stops early. Download it again.") from None
    except _DAMAGE as error:
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise BuildError(f"{path} is corrupt or truncated ({reason}). Download it again.") from None


def _read_range(file: BinaryIO, start: int, stop: int) -> Iterator[bytes]:
    file.seek(start)
    for offset in range(start, stop, CHUNK):
        yield file.read(min(CHUNK, stop - offset))


def _read_members(file: BinaryIO, size: int, start: int, stop: int) -> Iterator[bytes]:
    offset = _next_member(file, start, stop) if start else 0
    if offset == stop:
        return
    # Read on to a member that the next stretch will recognise, or a damaged one could fall between the two.
    while offset < stop or (offset < size and _next_member(file, offset, offset + 1) != offset):
        file.seek(offset)
        member = igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP)
        while not member.eof:
            data = file.read(_PROBE) if member.needs_input else b""
            chunk = member.decompress(data, _INFLATED)
            if not (data or chunk or member.eof) and member.needs_input:
                raise EOFError
            yield chunk
        offset = file.tell() - len(member.unused_data)


def _next_member(file: BinaryIO, start: int, stop: int) -> int:
    """Return the offset of the first gzip member from `start`, or `stop` if there is none before it."""
    for offset in range(start, stop, CHUNK):
        file.seek(offset)
        window = file.read(CHUNK + _PROBE)
        for match in _GZIP_MEMBER.finditer(window):
            if match.start() < min(CHUNK, stop - offset) and _inflates(window[match.start() : match.start() + _PROBE]):
                return offset + match.start()
    return stop


def _inflates(data: bytes) -> bool:
    """Tell a gzip member, whose contents are text, from the same few bytes that happen to occur in compressed data."""
    try:
        text = zlib.decompressobj(wbits=31).decompress(data, _PROBE)
    except zlib.error:
        return False
    return bool(text) and b"\0" not in text and text.decode(errors="replace").count("\ufffd") <= 6
