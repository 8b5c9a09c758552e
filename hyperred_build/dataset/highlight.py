"""A sentence cut at a fact's spans, so that a page can mark them in the text as it was written."""

from collections.abc import Sequence
from typing import NamedTuple

from cubere.text import token_spans


class Piece(NamedTuple):
    text: str
    role: str | None = None  # "head", "tail" or "value"


def highlight(
    sentence: str, head: Sequence[int], tail: Sequence[int], value: Sequence[int] | None = None
) -> list[Piece]:
    """Return pieces that join up to the sentence. The spans count tokens, and those of a fact never overlap."""
    tokens = token_spans(sentence)
    pieces, reached = [], 0
    spans = {"head": head, "tail": tail, "value": value}
    for (first, last), role in sorted((span, role) for role, span in spans.items() if span):
        start, stop = tokens[first][0], tokens[last - 1][1]
        pieces += [Piece(sentence[reached:start]), Piece(sentence[start:stop], role)]
        reached = stop
    return [piece for piece in (*pieces, Piece(sentence[reached:])) if piece.text]
