"""Decompress any stretch of a dump that begins where a bzip2 stream or a gzip member does."""

import io
import re
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import BinaryIO

import indexed_bzip2
from isal import igzip, isal_zlib

from hyperred_build.errors import BuildError

CHUNK = 1 << 20
_PROBE = 1 << 16
_RESTART = {
    "bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    "gz": re.compile(rb"\x1f\x8b\x08[\x00-\x1f]"),
}
_BZIP2_END = 0x177245385090
_OTHER_FORMATS = {b"PK\x03\x04": "zip", b"7z\xbc\xaf": "7z", b"\xfd7zX": "xz", b"\x28\xb5\x2f\xfd": "zstd"}


def compression(path: Path) -> str | None:
    """Return "bz2", "gz" or None, from the file's first bytes."""
    with path.open("rb") as file:
        magic = file.read(4)
    if magic in _OTHER_FORMATS:
        raise BuildError(f"{path} is a {_OTHER_FORMATS[magic]} archive. Unpack it, or use a .gz or .bz2 dump.")
    return "bz2" if magic.startswith(b"BZh") else "gz" if magic.startswith(b"\x1f\x8b") else None


def next_restart(path: Path, start: int, stop: int) -> int:
    """Return the first offset from `start` at which decompression can begin, or `stop` if there is none before it."""
    kind = compression(path)
    if kind is None or start == 0:
        return start
    with path.open("rb") as file:
        for offset in range(start, stop, CHUNK):
            file.seek(offset)
            window = file.read(CHUNK + _PROBE)
            for match in _RESTART[kind].finditer(window):
                is_ours = match.start() < min(CHUNK, stop - offset)
                if is_ours and (kind == "bz2" or _inflates(window[match.start() : match.start() + _PROBE])):
                    return offset + match.start()
    return stop


def decompress(path: Path, start: int, stop: int) -> Generator[bytes]:
    """Yield the contents of the bytes from `start` to `stop`, in chunks of a bounded size."""
    if start == stop:
        return
    kind = compression(path)
    with path.open("rb") as file:
        window = _Window(file, start, stop)
        try:
            with _open(kind, window) as stream:
                while chunk := stream.read(CHUNK):
                    yield chunk
            if kind == "bz2" and not _ends_bzip2_stream(window):
                raise EOFError
        except EOFError:
            raise BuildError(f"{path} is truncated: its compressed data stops early. Download it again.") from None
        except (OSError, ValueError, RuntimeError, isal_zlib.error) as error:  # type: ignore[misc]
            raise BuildError(f"{path} is corrupt or truncated after byte {start:,}: {error}") from None


def _open(kind: str | None, window: "_Window") -> BinaryIO:
    if kind == "bz2":
        return indexed_bzip2.open(window, parallelization=1)  # type: ignore[no-any-return]
    return igzip.open(window) if kind == "gz" else window  # type: ignore[no-untyped-call, return-value]


def _ends_bzip2_stream(window: "_Window") -> bool:
    """Look for the end marker, which stands before a 32-bit checksum and up to seven bits of padding."""
    window.seek(-11, io.SEEK_END)
    tail = int.from_bytes(window.read(11))
    return any((tail >> 32 + padding) % (1 << 48) == _BZIP2_END for padding in range(8))


def _inflates(data: bytes) -> bool:
    """Tell a gzip member, whose contents are text, from the same few bytes met by chance in compressed data."""
    try:
        text = zlib.decompressobj(wbits=31).decompress(data, _PROBE)
    except zlib.error:
        return False
    return bool(text) and b"\0" not in text and text.decode(errors="replace").count("\ufffd") <= 6


class _Window(io.RawIOBase):
    """A stretch of a file, as a file of its own."""

    def __init__(self, file: BinaryIO, start: int, stop: int) -> None:
        self._file, self._start, self._stop = file, start, stop
        file.seek(start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._file.tell() - self._start

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = (self._start, self._file.tell(), self._stop)[whence]
        return self._file.seek(min(max(origin + offset, self._start), self._stop)) - self._start

    def read(self, size: int = -1) -> bytes:
        left = self._stop - self._file.tell()
        return self._file.read(left if size < 0 else min(size, left))

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        """Stay open when a decompressor closes its input: the file belongs to the caller."""
