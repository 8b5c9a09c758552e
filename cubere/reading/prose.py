"""From a document's blocks to its prose: a paragraph a line, with single spaces and no marks."""

import re
import unicodedata
from typing import NamedTuple

from cubere import abbreviations
from cubere.reading.blocks import Parsed
from cubere.reading.hyphens import BROKEN_WORD, WRAP, Hyphens
from cubere.reading.traced import Traced
from cubere.text import SENTENCE_OPENERS

_INVISIBLE = re.compile(rf"\xad(?:{WRAP})?|[\0\u200b\ufeff]")
_WRAP_AFTER_A_DASH = re.compile(rf"(?<=\w[-–—]){WRAP}(?!(?:and|or) )")  # unlike "pre- and post-war"
_ODD_SPACE = re.compile(r"\s\s+|[^\S ]")
_WORD_WITH_ACCENTS = re.compile(r"[^\s!-/:-@\[-`{-~\u2010-\u2027]+")
_NUMBERS = r"\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,20}"
_CITATION = re.compile(
    rf"""\.["”’)]?(?P<mark>(?P<bracketed>(?: ?\[{_NUMBERS}])++)|{_NUMBERS}|[⁰¹²³⁴-⁹]+)(?= ["“(]?(?P<next>[A-Z]\w*)|$)"""
)
_LAST_WORD = re.compile(r"""(?:[^\s("“-]*[^\s\d]|(?<![^\s(–-])(?P<year>1[5-9]\d\d|20\d\d))$""")
_NUMBERED = frozenset("art chap eq para ref sec ver".split())  # "Art.5 GDPR"


class Prose(NamedTuple):
    traced: Traced
    source: str  # the document as it was written, or the prose itself where the file is no text
    sections: list[tuple[int, str]]  # where each begins in the prose, and its heading
    fields: dict[str, str]  # the title, url and subject that the document gives itself

    @property
    def text(self) -> str:
        return self.traced.text


def prose_of(parsed: Parsed) -> Prose:
    """Return the paragraphs, items and cells. A heading opens a section, or as the first of level 1 is the title."""
    hyphens = Hyphens(" ".join(block.text.text for block in parsed.blocks))
    fields = dict(parsed.fields)
    pieces: list[Traced | str] = []
    sections: list[tuple[int, str]] = []
    length, is_first = 0, True
    for block in parsed.blocks:
        text = _tidied(block.text, hyphens)
        if not text:
            continue
        if block.level == 1 and is_first:
            fields.setdefault("title", text.text)
        elif block.level:
            sections.append((length, text.text))
        else:
            pieces += ("\n", text) if pieces else (text,)
            length += len(text) + 1
        is_first = False
    if "page title" in fields:  # which often adds the site's name to the heading
        fields.setdefault("title", fields.pop("page title"))
    traced = Traced.join(pieces)
    if parsed.source is None:
        return Prose(Traced.of(traced.text), traced.text, sections, fields)
    return Prose(traced, parsed.source, sections, fields)


def _tidied(text: Traced, hyphens: Hyphens) -> Traced:
    text = text.sub(_INVISIBLE, "").strip()
    if not unicodedata.is_normalized("NFC", text.text):
        text = text.sub(_WORD_WITH_ACCENTS, lambda word: unicodedata.normalize("NFC", word[0]))
    if not text.text.isprintable():  # so it may have a line break
        text = _with_words_mended(text, hyphens).sub(_WRAP_AFTER_A_DASH, "")
    return _without_citations(text.sub(_ODD_SPACE, " "))


def _with_words_mended(text: Traced, hyphens: Hyphens) -> Traced:
    def mended(word: re.Match[str]) -> Traced | str:
        return text[word.start() : word.end("start")] if hyphens.is_one_word(word["start"], word["end"]) else word[0]

    return text.sub(BROKEN_WORD, mended)


def _without_citations(text: Traced) -> Traced:
    """Return the text without the numbers that follow a full stop, which would hide the sentence's end."""

    def kept(match: re.Match[str]) -> Traced | str:
        return text[match.start() : match.start("mark")] if _is_a_citation(match) else match[0]

    return text.sub(_CITATION, kept)


def _is_a_citation(match: re.Match[str]) -> bool:
    """Tell "in 2011.14 Her" and "trials.3,4 Some" from "rose 3.5 Points", "No.10 Downing Street" and "Fig.2"."""
    if match["bracketed"] or not match["mark"][0].isdecimal():
        return True
    last = _LAST_WORD.search(match.string, max(0, match.start() - 40), match.start())
    if not last:
        return False
    if match["next"] in SENTENCE_OPENERS and last[0] not in ("No", "no"):
        return True
    if last["year"]:
        return match.string.endswith((" in ", " since ", " until "), 0, last.start())
    is_abbreviated = last[0] in abbreviations.OTHERS or last[0].lower() in _NUMBERED
    return last[0][-1] in ")%" or (len(last[0]) > 3 and last[0][-1].islower() and not is_abbreviated)
