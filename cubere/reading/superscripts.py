"""What the prose keeps of raised and lowered text: "21st", "km²" and "CO2" keep theirs, and a footnote's mark goes."""

import re

from cubere.reading.traced import Traced

CONTEXT = 12
"""How many characters before such text decide what it is."""

_POWER = re.compile(r"(?:(?<![A-Za-z])(?:[kcm]?m|ft|mi|yd)\^[23]|(?<![\w.,])10\^(?!1$)[-−]?\d\d?)$")
_MILLIONS = re.compile(r"[$£€¥][\d.,]+ ?m$")
_ENDING = re.compile(r"st|nd|rd|th", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\W\d]*|\W*(?:[a-z]|[ivx]{2,4}|TM|SM)\W*|\[.*]")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def superscript(raised: Traced, before: str) -> Traced:
    words, before = raised.strip(), before[-CONTEXT:]
    if _POWER.search(f"{before}^{words.text}") and not _MILLIONS.search(before):
        return Traced(words.text.translate(_RAISED), words.stretches)
    space = " " if raised.text[-1:].isspace() else ""
    if _ENDING.fullmatch(words.text):
        return Traced.join([words, space])
    if _NOTE_MARK.fullmatch(words.text):
        return Traced.join([space])
    return Traced.join([" ", words, " "])


def subscript(lowered: Traced, before: str) -> Traced:
    return lowered if before[-1:].isalpha() else superscript(lowered, before)
