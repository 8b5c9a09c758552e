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


def _bytes_for(bits: int) -> int:
    """Return how many bytes it takes to hold so many bits."""
    return (bits + 7) // 8


def _lowest_bits(number: int, bits: int) -> int:
    return number & ((1 << bits) - 1)


def _middle_bytes(marker: int, shift: int) -> bytes:
    """Return the five bytes that a marker fills wholly when it starts `shift` bits into a byte."""
    return (marker << (8 - shift)).to_bytes(7)[1:6]


_PATTERNS = [(_middle_bytes(marker, shift), marker, shift) for marker in (_BLOCK, _END) for shift in range(8)]


def read_blocks(file: BinaryIO, size: int, start: int, stop: int) -> Iterator[bytes]:
    """Yield the contents of the blocks whose markers begin in the bytes from `start` to `stop`.

    Raises EOFError if the file is cut short, and ValueError if it is damaged.
    """
    markers = _markers(file, start)
    end_of_file = (8 * size, None)
    bit, marker = next(markers, end_of_file)
    if start == 0 and bit != 8 * len(_HEADER):
        raise ValueError("no bzip2 block follows the header")
    while bit < 8 * stop:
        next_bit, next_marker = next(markers, end_of_file)
        is_last = next_marker is None
        if marker == _END:
            end_of_stream = _bytes_for(bit + _MARKER_BITS + _CHECKSUM_BITS)
            if is_last and end_of_stream > size:
                raise EOFError
            expected_byte = end_of_stream if is_last else end_of_stream + len(_HEADER)
            if next_bit != 8 * expected_byte:
                raise ValueError("what follows the end of a bzip2 stream is no other stream")
        elif is_last:
            raise EOFError
        else:
            try:
                yield _decode(file, bit, next_bit)
            except (ValueError, RuntimeError):  # once in 30 TB, a block's own data looks like a marker
                next_bit, next_marker = next(markers, (next_bit, next_marker))
                yield _decode(file, bit, next_bit)
        bit, marker = next_bit, next_marker


def _markers(file: BinaryIO, start: int) -> Iterator[tuple[int, int | None]]:
    """Yield the bit offset and the value of each marker that begins at or after byte `start`."""
    for offset in count(start, _WINDOW):
        file.seek(offset)
        window = file.read(_WINDOW + 6)
        if not window:
            return
        found = []
        for pattern, marker, shift in _PATTERNS:
            position = window.find(pattern, 1)
            while 0 < position <= _WINDOW:
                around = int.from_bytes(window[position - 1 : position + 6].ljust(7, b"\0"))
                if _lowest_bits(around >> (8 - shift), _MARKER_BITS) == marker:
                    found.append((8 * (offset + position - 1) + shift, marker))
                position = window.find(pattern, position + 1)
        yield from sorted(found)


def _decode(file: BinaryIO, start: int, stop: int) -> bytes:
    """Decode the block between two bit offsets. Its own checksum serves as that of the stream made of it."""
    length = stop - start
    if not _MARKER_BITS + _CHECKSUM_BITS < length < _LONGEST_BLOCK_BITS:
        raise ValueError("a bzip2 block has an impossible length")
    file.seek(start // 8)
    whole_bytes = int.from_bytes(file.read(_bytes_for(stop) - start // 8))
    bits_after_block = 8 * _bytes_for(stop) - stop
    block = _lowest_bits(whole_bytes >> bits_after_block, length)
    checksum = _lowest_bits(block >> (length - _MARKER_BITS - _CHECKSUM_BITS), _CHECKSUM_BITS)

    # A stream is a header, the block, an end marker and the checksum, padded to a whole byte.
    stream = (block << _MARKER_BITS) | _END
    stream = (stream << _CHECKSUM_BITS) | checksum
    stream_bits = length + _MARKER_BITS + _CHECKSUM_BITS
    stream_bytes = _bytes_for(stream_bits)
    stream <<= 8 * stream_bytes - stream_bits
    with indexed_bzip2.open(io.BytesIO(_HEADER + stream.to_bytes(stream_bytes)), parallelization=1) as decoder:
        return bytes(decoder.read())
