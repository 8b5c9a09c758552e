"""Characters that stand in the text while it is tidied, so that spans need no bookkeeping until the end."""

import re

LINK_END = "\ufdd0"
BOLD = "\ufdd1"  # switches bold on or off
UNRENDERED = "\ufdd2"  # something that a reader sees, and that could not be rendered
SOUND = "\ufdd3"  # a pronunciation
SEAM = "\ufdd4"  # keeps neighbouring apostrophes from being read as one run of quote markup

_FIRST_LINK = 0xF0000
LINK_STARTS = "\U000f0000-\U000fffff"
"""A range for character classes. Each link opens with a character of its own, which gives its number."""

ANY = re.compile(f"[{LINK_END}-{SEAM}{LINK_STARTS}]")


def link_start(number: int) -> str:
    return chr(_FIRST_LINK + number)


def link_number(mark: str) -> int:
    return ord(mark) - _FIRST_LINK
