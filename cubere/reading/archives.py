"""The zip archives that Office's files are."""

from typing import BinaryIO
from zipfile import ZipFile

MAX_EXPANSION = 200
UNCHECKED_BYTES = 20_000_000


def is_a_bomb(file: BinaryIO) -> bool:
    """Return whether an archive expands far beyond what a real file does. No member is read past its stated size."""
    with ZipFile(file) as archive:
        members = archive.infolist()
    packed, unpacked = sum(member.compress_size for member in members), sum(member.file_size for member in members)
    return unpacked > UNCHECKED_BYTES + MAX_EXPANSION * packed
