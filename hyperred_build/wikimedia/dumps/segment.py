"""A stretch of a dump that can be read alone, and the records in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.dumps.compression import bomb, decompress, decompress_indexed

MAX_RECORD_BYTES = 20_000_000
"""The largest page or entity. The largest real ones have about 2 MB and 5 MB."""

_FORGOTTEN = b"\0forgotten"
_UNCHECKED_RECORDS = 1_000_000


@dataclass(frozen=True)
class Segment:
    """A range of a dump's compressed bytes. Together, a file's segments yield each of its records exactly once."""

    path: Path
    start: int
    stop: int
    size: int
    modified: int
    opening: str  # a hash of the file's first bytes, which tells apart files of one name, size and age
    gzip_index: Path | None = None

    @property
    def identity(self) -> object:
        return [self.path.name, self.size, self.modified, self.opening, self.start, self.stop]

    def records(self, delimiter: bytes) -> Iterator[tuple[bytes, bool]]:
        """Yield each record without its delimiter, and whether it is the file's last.

        A segment leaves everything up to its first delimiter to the segment before it, and reads on likewise.
        """
        left_to_previous = 1 if self.start else 0
        yield from islice(self._split(delimiter), left_to_previous, None)
        status = self.path.stat()
        if (status.st_size, status.st_mtime_ns) != (self.size, self.modified):
            raise BuildError(f"{self.path} changed while it was being read. Is it still downloading?")

    def _split(self, delimiter: bytes) -> Iterator[tuple[bytes, bool]]:
        pending = beyond = found = b""
        is_empty = True
        allowed = _UNCHECKED_RECORDS + self.stop - self.start
        for chunk in self._read(self.start, self.stop):
            is_empty = False
            *complete, pending = _cut(_bounded(pending) + chunk, delimiter)
            allowed -= len(complete)
            if allowed < 0:  # more than a record for each compressed byte
                raise bomb(self.path)
            yield from zip(complete, repeat(False))
        if is_empty and self.start:
            return
        for chunk in self._read(self.stop, self.size):
            beyond, found, _ = (_bounded(beyond) + chunk).partition(delimiter)
            if found:
                break
        *complete, last = (pending + beyond).split(delimiter)  # a delimiter may straddle the end
        yield from zip(complete, repeat(False))
        yield last, not found

    def _read(self, start: int, stop: int) -> Iterator[bytes]:
        if self.gzip_index:
            return decompress_indexed(self.path, self.gzip_index, start, stop)
        return decompress(self.path, start, stop)


def _cut(data: bytes, delimiter: bytes) -> list[bytes]:
    """Return `data.split(delimiter)`, but faster: `split` seeks a line break a byte at a time, and `find` does not."""
    parts, start = [], 0
    while (end := data.find(delimiter, start)) >= 0:
        parts.append(data[start:end])
        start = end + len(delimiter)
    return [*parts, data[start:]]


def _bounded(unfinished: bytes) -> bytes:
    """Forget a record that has outgrown the limit, but for its end, where its delimiter may begin."""
    return _FORGOTTEN + unfinished[-16:] if is_oversize(unfinished) else unfinished


def is_oversize(record: bytes) -> bool:
    return len(record) > MAX_RECORD_BYTES or (b"\0" in record and _FORGOTTEN in record)  # one byte is found fast
