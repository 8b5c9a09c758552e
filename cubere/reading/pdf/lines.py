"""The lines of a page, in the order in which the file draws them. Word, browsers and TeX draw in reading order."""

import ctypes
import math
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from statistics import mode
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from cubere.reading.superscripts import superscript
from cubere.reading.traced import Traced

# These count in ems, which are font sizes.
_OFF_THE_LINE = 0.6  # further than any superscript is raised
_RAISED = 0.15
_BETWEEN_WORDS = 0.1
_BETWEEN_CELLS = 2.0

_SMALLER = 0.9
_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi\b", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_FINAL_HYPHEN = (0x2, 0xFFFE)  # PDFium's codes for one at a line's end


class Line(NamedTuple):
    """A line, or the part of one that lies in one cell of a table. Lengths are in points."""

    text: str
    left: float
    right: float
    baseline: float  # above the foot of the page
    size: float
    is_bold: bool
    first_word: float  # its width
    from_the_edge: float  # at the top or the foot, as a share of the page's height


class _Character(NamedTuple):
    text: str  # with the space after it, if there is one
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


def lines_of(page: pypdfium2.PdfPage) -> list[Line]:
    rows: list[list[_Character]] = []
    with closing(page), closing(page.get_textpage()) as text_page:
        for character in _characters(text_page, page.get_rotation()):
            if rows and _follows(character, rows[-1][-1]):
                rows[-1].append(character)
            else:
                rows.append([character])
        height = page.get_height()
    return [_line(cell, height) for row in rows for cell in _cells(row)]


def _characters(page: pypdfium2.PdfTextPage, rotation: int) -> Iterator[_Character]:
    """Yield the characters that stand upright, unlike those of a watermark or of a stamp in the margin."""
    matrix, box, font = pdfium.FS_MATRIX(), pdfium.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    cosine, sine = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
    handle, last, is_spaced = page.raw, None, False
    for index in range(page.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        text = "-" if code in _FINAL_HYPHEN else chr(min(code, sys.maxunicode))
        if text.isspace():
            is_spaced = True
            continue
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        along, across = matrix.a * cosine + matrix.b * sine, matrix.b * cosine - matrix.a * sine
        if abs(across) > 0.1 * along or unicodedata.category(text) in ("Cc", "Cs"):
            continue
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        pdfium.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        left, baseline = x.value * cosine + y.value * sine, y.value * cosine - x.value * sine
        width = abs((box.right - box.left) * cosine + (box.top - box.bottom) * sine)
        size = round(abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d), 1)
        if last:  # PDFium also puts a space where the baseline merely shifts
            is_joined = abs(baseline - last.baseline) > _RAISED * size and left - last.right < _BETWEEN_WORDS * size
            yield last._replace(text=f"{last.text} ") if is_spaced and not is_joined else last
        is_spaced = False
        last = _Character(text, left, left + width, baseline, size or 1.0, bool(_BOLD.search(font.value)))
    if last:
        yield last


def _follows(character: _Character, previous: _Character) -> bool:
    em = max(character.size, previous.size)
    is_level = abs(character.baseline - previous.baseline) < _OFF_THE_LINE * em
    return is_level and character.left > previous.left - em


def _cells(row: Sequence[_Character]) -> list[list[_Character]]:
    """Return a row cut at its wide gaps, unless all its gaps are equal, as in a justified line of few words."""
    gaps = [following.left - character.right for character, following in pairwise(row) if character.text[-1] == " "]
    is_justified = len(gaps) > 1 and max(gaps) < 1.1 * min(gaps)
    cells = [[row[0]]]
    for previous, character in pairwise(row):
        if not is_justified and character.left - previous.right > _BETWEEN_CELLS * previous.size:
            cells.append([])
        cells[-1].append(character)
    return cells


def _line(characters: Sequence[_Character], page_height: float) -> Line:
    size = mode(character.size for character in characters)
    baseline = mode(character.baseline for character in characters if character.size == size)

    def is_raised(character: _Character) -> bool:
        return character.size < _SMALLER * size and character.baseline > baseline + _RAISED * size

    text = ""
    for raised, run in groupby(characters, is_raised):
        words = "".join(character.text for character in run)
        text += superscript(Traced.of(words), text).text if raised else words
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text.strip())
    first, last = characters[0], characters[-1]
    first_word_end = next((character for character in characters if character.text[-1] in " -"), last).right
    is_bold = all(character.is_bold for character in characters if character.text[0].isalpha()) and first.is_bold
    height = baseline % page_height / page_height  # a turned page counts from its other corner
    return Line(
        text, first.left, last.right, baseline, size, is_bold, first_word_end - first.left, min(height, 1 - height)
    )
