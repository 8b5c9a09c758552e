"""Telling a line break that only wraps a paragraph from one that ends a heading, an item or a sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from statistics import fmean

from cubere.text import SENTENCE_OPENERS

_FULL = 0.8
"""Of the longest line. Text that was wrapped by hand, or in a proportional font, has a ragged margin."""

_BROKEN_OFF = 0.25
"""The least share of a wrapped paragraph's full lines that plainly end within a sentence."""

_UNFINISHED = frozenset("a an and as at between but by during for from in into of on or the to with".split())
_STOP = re.compile(r"""[.!?:…]["'”’)\]]{0,3}(?:\[\d{1,3}\]){0,5}$""")
_BEFORE_A_NAME = re.compile(r"(?:[A-Z]|Dr|Mr|Mrs|Ms|St|Prof)\.")
_ITEM = re.compile(r"\s*(?:[-*•–]|\d{1,3}[.)])\s")
_HEADING = re.compile(r"#{1,6}\s|={2}")


def unwrap(lines: Iterable[str]) -> Iterator[list[str]]:
    """Group the lines that would be one had they not been wrapped. Each line is in one group, unchanged.

    A wrapped paragraph shows in lines that are full and break off within a sentence. In one, every full line runs on.
    """
    margin = 0  # of the last wrapped paragraph, which speaks for the next if that is too short to tell
    for is_blank, run in groupby(lines, str.isspace):
        block = list(run)
        if is_blank:
            yield block
            continue
        # A line of one word, such as an address, may overrun the margin.
        width = max((len(line.rstrip()) for line in block if len(line.split()) > 1), default=0)
        full = [pair for pair in pairwise(block) if _is_full(*pair, width)]
        is_prose = any(_STOP.search(word) for line in block for word in line.split())
        if is_prose and full and fmean(_breaks_off(*pair) for pair in full) >= _BROKEN_OFF:
            margin = width
        is_wrapped = is_prose and _FULL * margin <= width <= margin / _FULL
        is_list = sum(bool(_ITEM.match(line)) for line in block) > 1
        group = block[:1]
        for line, following in pairwise(block):
            is_marked = _HEADING.match(line) or _HEADING.match(following) or (is_list and _ITEM.match(following))
            if is_marked or not (_must_go_on(line, following) or (is_wrapped and _is_full(line, following, width))):
                yield group
                group = []
            group.append(following)
        yield group


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line.rstrip()) + 1 + len(following.split()[0]) > _FULL * width


def _must_go_on(line: str, following: str) -> bool:
    """Tell whether the words leave no doubt, however short the line is."""
    last, first = line.split()[-1], following.split()[0]
    if last.endswith((",", "\N{SOFT HYPHEN}")) or (last.endswith("-") and last != "-" and last[-2].isalnum()):
        return True
    if first.islower() and first[0].isalpha():
        return not line.islower() and not _STOP.search(last)
    return last in _UNFINISHED


def _breaks_off(line: str, following: str) -> bool:
    """Tell whether a line looks like neither a whole sentence nor a heading."""
    words, first = line.split(), following.split()[0]
    if _must_go_on(line, following):
        return True
    if first in SENTENCE_OPENERS or (_STOP.search(words[-1]) and not _BEFORE_A_NAME.fullmatch(words[-1])):
        return False
    return any(word.islower() and word not in _UNFINISHED for word in words)
