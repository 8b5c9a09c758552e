"""Find dump files, cut them into segments that can be read independently, and read a segment's records."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from hyperred_build.errors import BuildError
from hyperred_build.folder import BuildFolder
from hyperred_build.progress import console
from hyperred_build.sources.compression import (
    CHUNK,
    bomb,
    compression,
    decompress,
    decompress_indexed,
    has_gzip_member,
    write_gzip_index,
)

MAX_RECORD_BYTES = 20_000_000
"""The largest page or entity. The largest real ones have about 2 MB and 5 MB."""

_FORGOTTEN = b"\0forgotten"
_OPENING_BYTES = 200_000
_UNCHECKED_RECORDS = 1_000_000
_SMALLEST_SEGMENT = 2_000_000
_SEGMENTS_A_FILE = 64


@dataclass(frozen=True)
class DumpFormat:
    name: str  # also the setting that lists such files
    description: str
    file_name: re.Pattern[str]
    opening: re.Pattern[bytes]
    largest_segment: int  # compressed bytes


WIKIPEDIA = DumpFormat(
    "wikipedia",
    "Wikipedia XML dump",
    re.compile(r"(?!.*multistream-index).*\.xml(-p\d+p\d+)?(\.bz2|\.gz)?", re.IGNORECASE),
    re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<mediawiki", re.DOTALL),
    64_000_000,
)
WIKIDATA = DumpFormat(
    "wikidata",
    "Wikidata JSON dump",
    re.compile(r".*\.(json|jsonl|ndjson)(\.bz2|\.gz)?", re.IGNORECASE),
    re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{.*?"id" ?: ?"[QPL]\d+"', re.DOTALL),
    512_000_000,
)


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
        yield from islice(self._split(delimiter), 1 if self.start else 0, None)
        status = self.path.stat()
        if (status.st_size, status.st_mtime_ns) != (self.size, self.modified):
            raise BuildError(f"{self.path} changed while it was being read. Is it still downloading?")

    def _split(self, delimiter: bytes) -> Iterator[tuple[bytes, bool]]:
        pending = beyond = found = b""
        is_empty, allowed = True, _UNCHECKED_RECORDS + self.stop - self.start
        for chunk in self._read(self.start, self.stop):
            is_empty = False
            *complete, pending = _cut(_bounded(pending) + chunk, delimiter)
            if (allowed := allowed - len(complete)) < 0:  # more than a record for each compressed byte
                raise bomb(self.path)
            yield from ((record, False) for record in complete)
        if is_empty and self.start:
            return
        for chunk in self._read(self.stop, self.size):
            beyond, found, _ = (_bounded(beyond) + chunk).partition(delimiter)
            if found:
                break
        *complete, last = (pending + beyond).split(delimiter)  # a delimiter may straddle the end
        yield from ((record, False) for record in complete)
        yield last, not found

    def _read(self, start: int, stop: int) -> Iterator[bytes]:
        if self.gzip_index:
            return decompress_indexed(self.path, self.gzip_index, start, stop)
        return decompress(self.path, start, stop)


def _cut(data: bytes, delimiter: bytes) -> list[bytes]:
    """Do what `data.split(delimiter)` does, which looks for a line break a byte at a time where `find` leaps."""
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


def find_dumps(locations: Sequence[Path], expected: DumpFormat) -> list[Path]:
    """Return the named files and each named folder's dumps, having checked that each opens as a dump should."""
    if not locations:
        raise BuildError(f"No {expected.description} was given. Name one with --{expected.name}.")
    found: list[Path] = []
    for location in locations:
        if location.is_dir():
            named = [path for path in sorted(location.iterdir()) if expected.file_name.fullmatch(path.name)]
            dumps = [path for path in named if not path.name.startswith(".") and not _is_other_json(path)]
            if not dumps:
                raise BuildError(f"{location} holds no {expected.description}.")
            found += dumps
        else:
            found.append(location)
    for path in found:
        _check_opening(path, expected)
    return list(dict.fromkeys(path.resolve() for path in found))


def segments(path: Path, kind: DumpFormat, restarts: Iterable[int] | None = None) -> list[Segment]:
    """Cut a file evenly, at the given offsets if its restart points are known. The number of workers plays no part."""
    status = path.stat()
    length = min(max(status.st_size // _SEGMENTS_A_FILE, _SMALLEST_SEGMENT), kind.largest_segment)
    cuts = [0]
    for offset in restarts if restarts is not None else range(0, status.st_size, length):
        if cuts[-1] + length <= offset < status.st_size:
            cuts.append(offset)
    with path.open("rb") as file:
        opening = hashlib.sha256(file.read(CHUNK)).hexdigest()
    return [
        Segment(path, *cut, status.st_size, status.st_mtime_ns, opening) for cut in pairwise([*cuts, status.st_size])
    ]


def with_gzip_index(parts: list[Segment], folder: BuildFolder, threads: int) -> list[Segment]:
    """Index a gzip file whose members are too long to share out, as when it is a single one. Wikidata's needs none."""
    first, *others = parts
    if len(others) < 3 or compression(first.path) != "gz" or has_gzip_member(first.path, first.stop, others[2].stop):
        return parts
    index = folder.gzip_indexes / hashlib.sha256(repr(first.identity).encode()).hexdigest()[:32]
    if not index.exists():
        console.print(f"Indexing {first.path.name}, so that every core can read a part of it")
        written = folder.scratch_path()
        write_gzip_index(first.path, written, threads)
        folder.move_in(written, index)
    return [replace(part, gzip_index=index) for part in parts]


def _opening(path: Path) -> bytes:
    try:
        with closing(decompress(path)) as chunks:
            opening = b""  # the first gzip member of Wikidata's dump is a lone bracket
            while len(opening) < _OPENING_BYTES and (chunk := next(chunks, None)) is not None:
                opening += chunk
            return opening[:CHUNK]
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None


def _is_other_json(path: Path) -> bool:
    """Tell such files as dumpstatus.json, which lie beside dumps, from a broken dump, which must not be passed over."""
    opening = _opening(path)
    return opening.lstrip().startswith(b"{") and not WIKIDATA.opening.match(opening)


def _check_opening(path: Path, expected: DumpFormat) -> None:
    opening = _opening(path)
    if expected.opening.match(opening):
        return
    other = WIKIDATA if expected is WIKIPEDIA else WIKIPEDIA
    if other.opening.match(opening):
        raise BuildError(f"{path} is a {other.description}, but was given as --{expected.name}. Are the two swapped?")
    if not opening.strip(b"[] \r\n"):
        raise BuildError(f"{path} is empty.")
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BuildError(f"{path} is saved as UTF-16. Save it as UTF-8.")
    raise BuildError(
        f"{path} is not a {expected.description}: it begins with {opening[:40].decode(errors='replace')!r}."
    )
