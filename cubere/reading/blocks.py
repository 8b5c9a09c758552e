"""What every kind of document is parsed into."""

from collections.abc import Sequence
from typing import NamedTuple

from cubere.errors import CubeREError
from cubere.reading.traced import Traced


class Block(NamedTuple):
    """A paragraph, an item, a cell or a heading. A line break in it is only a wrap."""

    text: Traced
    level: int = 0  # of a heading, from 1


class Parsed(NamedTuple):
    blocks: Sequence[Block]
    fields: dict[str, str]  # the title, url and subject that the document gives itself
    source: str | None = None  # what offsets count in, or None where the file is no text


class Unreadable(CubeREError):
    """A document yields no prose. The message is the reason under which it is counted."""
