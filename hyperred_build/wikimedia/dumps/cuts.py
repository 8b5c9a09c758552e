"""Cut a dump file into segments, so that every core can read a part of it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from cubere.console import console
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.wikimedia.dumps.compression import CHUNK, compression, decompress, has_gzip_member, write_gzip_index
from hyperred_build.wikimedia.dumps.files import DumpFormat
from hyperred_build.wikimedia.dumps.segment import Segment

_SMALLEST_SEGMENT = 2_000_000
_SEGMENTS_A_FILE = 64
_INDEX_LINE = re.compile(rb"\n(\d+):")

_SMALLEST_PART = 280_000
_PARTS_A_FILE = 8
"""A small corpus is cut finer, to fill the workers. Each part scans the graph's tables, so not into many more."""


def segments(path: Path, kind: DumpFormat) -> list[Segment]:
    """Cut a file evenly, at the offsets of its index if it has one. The number of workers plays no part."""
    status = path.stat()
    length = _segment_length(status.st_size, kind)
    cuts = [0]
    for offset in _stream_offsets(path) or range(0, status.st_size, length):
        if cuts[-1] + length <= offset < status.st_size:
            cuts.append(offset)
    with path.open("rb") as file:
        opening = hashlib.sha256(file.read(CHUNK)).hexdigest()
    return [
        Segment(path, start, stop, status.st_size, status.st_mtime_ns, opening)
        for start, stop in pairwise([*cuts, status.st_size])
    ]


def _segment_length(size: int, kind: DumpFormat) -> int:
    count = min(size // _SMALLEST_SEGMENT, _SEGMENTS_A_FILE)
    if kind.is_corpus:
        count = max(count, min(size // _SMALLEST_PART, _PARTS_A_FILE))
    return min(size // max(count, 1) + 1, kind.largest_segment)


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


def delete_other_indexes(folder: BuildFolder, inputs: Iterable[object]) -> None:
    """Keep the indexes of the files that a finished build read. The tables of any other are gone too."""
    used = {segment.gzip_index for segment in inputs if isinstance(segment, Segment)}
    for index in set(folder.gzip_indexes.glob("[0-9a-f]" * 32)) - used:
        index.unlink()


def _stream_offsets(dump: Path) -> Iterator[int] | None:
    """Return the offsets in a multistream dump's index, or None if no index lies beside it."""
    name = dump.name.replace("multistream", "multistream-index")
    if name == dump.name:
        return None
    for index in (dump.with_name(name.replace(".xml", ".txt")), dump.with_name(name)):
        if index.is_file():
            return _offsets(index)
    return None


def _offsets(index: Path) -> Iterator[int]:
    """Yield a sample of the offsets, which is enough to cut by: a full index has 25 million lines."""
    for chunk in decompress(index):
        for position in range(0, len(chunk), 2_000):
            line = _INDEX_LINE.search(chunk, position)
            if line:
                yield int(line[1])
