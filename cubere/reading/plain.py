"""Plain text, which may be wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from cubere.reading.blocks import Block, Parsed
from cubere.reading.traced import Traced
from cubere.reading.wrapping import unwrap

_BULLET = re.compile(r"^\s*+[-*•–]\s+(?=\S)")


def parse(content: bytes) -> Parsed:
    return parse_text(content.decode("utf-8-sig"))


def parse_text(source: str) -> Parsed:
    return Parsed(list(paragraphs(Traced.of(source).lines())), {}, source)


def paragraphs(lines: Sequence[Traced]) -> Iterator[Block]:
    """Yield a block for each line, or for each run of lines that were only wrapped. An item loses its bullet."""
    remaining = iter(lines)
    for group in unwrap(line.text for line in lines):
        text = Traced.join(islice(remaining, len(group)))
        if not text.text.isspace():
            yield Block(text.sub(_BULLET, ""))
