"""From the lines of a PDF's pages to its headings and paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from cubere.reading.blocks import Block
from cubere.reading.pdf.lines import Line
from cubere.reading.traced import Traced

_MARGIN = 0.13  # of a page's height, within which a running header or footer lies
_EDGE = 0.045  # within which nothing else does
_LARGER, _SMALLER = 1.1, 0.92  # than the body's font
_USUAL_LEADING = 1.25  # in ems, from one baseline to the next
_SET_APART = 1.7  # ems
_LONGEST_HEADING = 200

_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:/|of) ?\d+)?\W*", re.IGNORECASE)
_OWN_NUMBER = re.compile(r"^\d{1,3}\b|\b\d{1,3}(?= ?(?:/|of) ?\d+$|$)")
_STOP = re.compile(r"""[.!?:;,]["'”’)\]]*$""")
_BULLET = re.compile(r"[•◦▪■●○‣\ue000-\uf8ff]\s*|\d\d?(?=[A-Z][a-z]+ )")  # or a footnote's number
_ITEM = re.compile(rf"{_BULLET.pattern}|(?:[-–*]|\(?\d{{1,2}}[.)]|\(?[a-z]\))\s")


def blocks_of(pages: Sequence[Sequence[Line]]) -> list[Block]:
    characters_by_size: Counter[float] = Counter()
    for page in pages:
        for line in page:
            characters_by_size[line.size] += len(line.text)
    if not characters_by_size.total():
        return []
    ((body_size, _),) = characters_by_size.most_common(1)
    lines = _with_footnotes_last(_without_running_lines(pages, body_size), body_size)
    cells = {line for pair in pairwise(lines) if _are_level(*pair) for line in pair}
    blocks = []
    for paragraph in _paragraphs(lines):
        first, text = paragraph[0], "\n".join(line.text for line in paragraph)
        is_large = first.size >= _LARGER * body_size
        stands_out = is_large or (first.is_bold and first not in cells)
        level = 0
        if stands_out and len(text) <= _LONGEST_HEADING and (text.endswith("?") or not _STOP.search(text)):
            level = 1 if is_large else 2
        bullet = _BULLET.match(text)
        blocks.append(Block(Traced.of(text[bullet.end() :] if bullet else text), level))
    return blocks


def _without_running_lines(pages: Sequence[Sequence[Line]], body_size: float) -> list[list[Line]]:
    """Return the pages without their numbers, and without what a margin repeats from page to page."""
    repeats = Counter(key for page in pages for key in {_as_repeated(line) for line in page if _opens(line)})

    def is_surely_running(line: Line) -> bool:
        if line.from_the_edge < _EDGE and line.size < _SMALLER * body_size:
            return True
        return line.from_the_edge < _MARGIN and repeats[_as_repeated(line)] >= max(2, 0.75 * len(pages))

    def may_be_running(line: Line) -> bool:
        """As a chapter's name is, or a single page's number. Such a line counts only if it is set apart."""
        is_repeated = repeats[_as_repeated(line)] > 1 or bool(_PAGE_NUMBER.fullmatch(line.text))
        return line.from_the_edge < _MARGIN and is_repeated

    kept = []
    for page in pages:
        running = {line for band in _bands(page) if all(map(may_be_running, band)) for line in band}
        kept.append([line for line in page if line.text and not (line in running or is_surely_running(line))])
    return kept


def _opens(line: Line) -> bool:
    """Return False for a line that plainly goes on with a sentence."""
    return not (line.text[:1].islower() and line.text.count(" ") > 3)


def _bands(page: Sequence[Line]) -> list[list[Line]]:
    """Return the lines in groups, from the foot of the page up, with white space between one group and the next."""
    bands: list[list[Line]] = []
    for line in sorted(page, key=lambda line: line.baseline):
        below = bands[-1][-1] if bands else None
        if below and line.baseline - below.baseline < _SET_APART * min(line.size, below.size):
            bands[-1].append(line)
        else:
            bands.append([line])
    return bands


def _as_repeated(line: Line) -> tuple[str, int]:
    """Return what a running line has in common on all pages: its place, and its words but for the page's number."""
    return line.text if _STOP.search(line.text) else _OWN_NUMBER.sub("", line.text), round(line.baseline)


def _with_footnotes_last(pages: Sequence[Sequence[Line]], body_size: float) -> list[Line]:
    """Return all the lines, with the small print at a page's foot moved to the end, where it breaks no sentence."""
    body: list[Line] = []
    notes: list[Line] = []
    for page in pages:
        lowest = min((line.baseline for line in page if line.size >= _SMALLER * body_size), default=-1e9)
        for line in page:
            (notes if line.baseline < lowest - 0.5 * body_size else body).append(line)
    return body + notes


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Yield the runs of lines of which each wraps into the next."""
    margins = _right_margins(lines)
    pairs = [(line, following) for line, following in pairwise(lines) if _could_wrap(line, following, margins)]
    leadings = [_leading(line, following) for line, following in pairs if following.text[0].islower()]
    usual_leading = median_low([leading for leading in leadings if leading > 0] or [_USUAL_LEADING])
    paragraph = list(lines[:1])
    for line, following in pairwise(lines):
        is_unfinished = not _STOP.search(line.text) or following.text[0].islower()
        slack = 1.35 if is_unfinished else 1.15  # a superscript makes its line taller
        if not (_could_wrap(line, following, margins) and _leading(line, following) <= slack * usual_leading):
            yield paragraph
            paragraph = []
        paragraph.append(following)
    if paragraph:
        yield paragraph


def _right_margins(lines: Sequence[Line]) -> dict[tuple[int, float], float]:
    """Return how far lines reach, by where they start and by their size."""
    margins: dict[tuple[int, float], float] = defaultdict(float)
    for line in lines:
        margins[_column(line)] = max(margins[_column(line)], line.right)
    return margins


def _column(line: Line) -> tuple[int, float]:
    return round(line.left / 10), line.size


def _could_wrap(line: Line, following: Line, margins: dict[tuple[int, float], float]) -> bool:
    """Return whether the two look alike, and the second's first word would not have fitted on the first."""
    if _are_level(line, following) or abs(line.size - following.size) > 0.5 or _BULLET.match(following.text):
        return False
    if following.text[0].islower() and not (_ITEM.match(following.text) or line.text.endswith(".")):
        return True
    if line.is_bold != following.is_bold or (_ITEM.match(following.text) and _STOP.search(line.text)):
        return False
    is_below = _leading(line, following) > 0
    if is_below and not (following.left < line.right and line.left < following.right):
        return False
    margin = max(margins[_column(line)], margins[_column(following)] if is_below else 0)
    start, size = _column(line)
    outer_margin = max(margins.get((start - indent, size), 0) for indent in range(6))
    is_narrow = margin - line.left < max(12 * line.size, 0.8 * (outer_margin - line.left))  # as cells and items are
    return not is_narrow and line.right + following.first_word + line.size > margin


def _are_level(line: Line, following: Line) -> bool:
    return abs(_leading(line, following)) < 0.5


def _leading(line: Line, following: Line) -> float:
    """Return the ems from one baseline down to the next, which is negative into a new column or page."""
    return (line.baseline - following.baseline) / line.size
