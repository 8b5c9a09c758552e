"""Decompress a bzip2 file from any of its blocks.

Wikidata's dump is one stream, so there is no byte at which a decoder could start. Its blocks are independent, though,
and each opens with a 48-bit marker at some bit. Shifted onto a byte and wrapped, a block is a stream of its own.
"""

import io
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

import indexed_bzip2

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARKER_BITS, _CHECKSUM_BITS = 48, 32
_HEADER = b"BZh9"
_LONGEST_BLOCK_BITS = 8 * 1_200_000
_WINDOW = 1 << 19


def _middle_bytes(marker: int, shift: int) -> bytes:
    """Return the five bytes that a marker fills wholly when it starts `shift` bits into a byte."""
    return (marker << 8 - shift).to_bytes(7)[1:6]


_PATTERNS = [(_middle_bytes(marker, shift), marker, shift) for marker in (_BLOCK, _END) for shift in range(8)]


def read_blocks(file: BinaryIO, size: int, start: int, stop: int) -> Iterator[bytes]:
    """Yield the contents of the blocks whose markers begin in the bytes from `start` to `stop`.

    Raises EOFError if the file is cut short, and ValueError if it is damaged.
    """
    markers = _markers(file, start)
    bit, marker = next(markers, (8 * size, None))
    if start == 0 and bit != 8 * len(_HEADER):
        raise ValueError("no bzip2 block follows the header")
    while bit < 8 * stop:
        following = next(markers, (8 * size, None))
        if marker == _END:
            next_stream = -(-(bit + _MARKER_BITS + _CHECKSUM_BITS) // 8)
            if following[1] is None and next_stream > size:
                raise EOFError
            if following[0] != 8 * (next_stream + len(_HEADER) * (following[1] is not None)):
                raise ValueError("what follows the end of a bzip2 stream is no other stream")
        elif following[1] is None:
            raise EOFError
        else:
            try:
                yield _decode(file, bit, following[0])
            except (ValueError, RuntimeError):  # once in 30 TB, a block's own data looks like a marker
                following = next(markers, following)
                yield _decode(file, bit, following[0])
        bit, marker = following


def _markers(file: BinaryIO, start: int) -> Iterator[tuple[int, int | None]]:
    """Yield the bit offset and the value of each marker that begins at or after byte `start`."""
    for offset in count(start, _WINDOW):
        file.seek(offset)
        window = file.read(_WINDOW + 6)
        if not window:
            return
        found = []
        for pattern, marker, shift in _PATTERNS:
            position = 0
            while 0 < (position := window.find(pattern, position + 1)) <= _WINDOW:
                around = int.from_bytes(window[position - 1 : position + 6].ljust(7, b"\0"))
                if (around >> 8 - shift) % (1 << _MARKER_BITS) == marker:
                    found.append((8 * (offset + position - 1) + shift, marker))
        yield from sorted(found)


def _decode(file: BinaryIO, start: int, stop: int) -> bytes:
    """Decode the block between two bit offsets. Its own checksum serves as that of the stream made of it."""
    length = stop - start
    if not _MARKER_BITS + _CHECKSUM_BITS < length < _LONGEST_BLOCK_BITS:
        raise ValueError("a bzip2 block has an impossible length")
    file.seek(start // 8)
    block = int.from_bytes(file.read(-(-stop // 8) - start // 8)) >> -stop % 8 & (1 << length) - 1
    checksum = block >> length - _MARKER_BITS - _CHECKSUM_BITS & (1 << _CHECKSUM_BITS) - 1
    length += _MARKER_BITS + _CHECKSUM_BITS
    stream = ((block << _MARKER_BITS | _END) << _CHECKSUM_BITS | checksum) << -length % 8
    with indexed_bzip2.open(io.BytesIO(_HEADER + stream.to_bytes(-(-length // 8))), parallelization=1) as decoder:
        return bytes(decoder.read())
