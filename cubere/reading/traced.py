"""Text that remembers where in its source each character came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cubere.text import Span


class Stretch(NamedTuple):
    """Some characters in a row, and their span in the source.

    If the two are equally long, they correspond one to one. Otherwise each character stands for the whole span, as
    "&" does for "&amp;".
    """

    length: int
    start: int
    stop: int

    def part(self, first: int, last: int) -> "Stretch":
        if self.length == self.stop - self.start:
            return Stretch(last - first, self.start + first, self.start + last)
        return Stretch(last - first, self.start, self.stop)


class Traced:
    """A string that can be sliced, joined and rewritten without losing its offsets into the source."""

    def __init__(self, text: str, stretches: Sequence[Stretch]) -> None:
        self.text, self.stretches = text, stretches

    @classmethod
    def of(cls, source: str) -> "Traced":
        return cls.standing_for(source, (0, len(source)))

    @classmethod
    def standing_for(cls, text: str, span: Span) -> "Traced":
        return cls(text, [Stretch(len(text), *span)] if text else [])

    @classmethod
    def join(cls, pieces: Iterable["Traced | str"]) -> "Traced":
        """Return the pieces in a row. A plain string stands for nothing, just after the piece before it."""
        texts: list[str] = []
        stretches: list[Stretch] = []
        for piece in pieces:
            if isinstance(piece, str):
                position = stretches[-1].stop if stretches else 0
                piece = cls.standing_for(piece, (position, position))
            texts.append(piece.text)
            stretches += piece.stretches
        return cls("".join(texts), stretches)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, characters: slice) -> "Traced":
        start, stop, _ = characters.indices(len(self))
        if start >= stop:
            return Traced("", [])
        stretches = []
        for index in range(self._stretch_at(start), self._stretch_at(stop - 1) + 1):
            stretch, offset = self.stretches[index], self._offsets[index]
            stretches.append(stretch.part(max(start - offset, 0), min(stop - offset, stretch.length)))
        return Traced(self.text[start:stop], stretches)

    def span(self, start: int, stop: int) -> Span:
        """Return the span in the source of one or more characters."""
        stretches = self[start:stop].stretches
        return stretches[0].start, stretches[-1].stop

    def sub(self, pattern: re.Pattern[str], replacement: "str | Callable[[re.Match[str]], Traced | str]") -> "Traced":
        """Return the text with each match replaced. A plain string stands for what it replaces."""
        pieces, position = [], 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                pieces.append(self[position : match.start()])
                pieces.append(Traced.standing_for(new, self.span(*match.span())) if isinstance(new, str) else new)
                position = match.end()
        return Traced.join([*pieces, self[position:]]) if pieces else self

    def strip(self) -> "Traced":
        return self[len(self) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def lines(self) -> list["Traced"]:
        """Return the lines, with their ends."""
        lines, position = [], 0
        for line in self.text.splitlines(keepends=True):
            lines.append(self[position : position + len(line)])
            position += len(line)
        return lines

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate((stretch.length for stretch in self.stretches), initial=0))

    def _stretch_at(self, position: int) -> int:
        return bisect_right(self._offsets, position) - 1
