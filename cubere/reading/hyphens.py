"""Telling "treas-urer" from "well-known" where a line ends in the hyphen."""

import re
import unicodedata
from collections.abc import Container
from functools import cache, cached_property

WRAP = r"[ \t]*+[\n\r\v\f\x85\u2028\u2029]\s*+"
BROKEN_WORD = re.compile(rf"\b(?P<start>[^\W\d_]++)-{WRAP}(?=(?P<end>[^\W\d_]+))")

_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]++-[^\W\d_]+))")
_PREFIXES = frozenset("anti co ex mid multi non post pre re semi sub vice".split())


class Hyphens:
    """Goes by how a document spells its words elsewhere, and then by a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_one_word(self, start: str, end: str) -> bool:
        """Return whether the two sides of a hyphen are one word.

        "re-signed" and "resigned" are both words, so a prefix keeps its hyphen unless the document breaks other words.
        """
        if not end.islower():
            return False
        start = start.lower()
        if f"{start}-{end}" in self._spellings:
            return False
        if start + end in self._spellings:
            return True
        if _is_ambiguous(start, end):
            return self._breaks_words and start + end in _dictionary()
        return _is_broken(start, end)

    @cached_property
    def _spellings(self) -> set[str]:
        text = unicodedata.normalize("NFC", self._text).lower()
        return {*_WORD.findall(text), *_COMPOUND.findall(text)}

    @cached_property
    def _breaks_words(self) -> bool:
        sides = [(start.lower(), end) for start, end in BROKEN_WORD.findall(self._text) if end.islower()]
        return any(_is_broken(start, end) and not _is_ambiguous(start, end) for start, end in sides)


def _is_ambiguous(start: str, end: str) -> bool:
    return start in _PREFIXES and end in _dictionary()


def _is_broken(start: str, end: str) -> bool:
    """Return whether the whole is a word, or else neither side is, as with a rare name."""
    words = _dictionary()
    return start + end in words or not (start in words or start in _PREFIXES or end in words)


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en"))
