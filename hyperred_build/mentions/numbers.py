"""Cardinals and ordinals, in digits or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal

from hyperred_build.mentions.article import Mention
from hyperred_build.values import quantity_value


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


_CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    first=0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", first=20, step=10)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth",
    first=1,
) | _numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", first=20, step=10)
_COUNTS = {"once": 1, "twice": 2, "thrice": 3}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_WORDS = _CARDINALS | _ORDINALS | _COUNTS

ORDINAL_WORD = f"(?:{'|'.join(_ORDINALS)})"
_TENS = "|".join(word for word, value in _CARDINALS.items() if value >= 20)
_UNITS = "|".join(word for word, value in (_CARDINALS | _ORDINALS).items() if 0 < value < 10)
_SMALL = rf"(?:(?:{_TENS})[ -](?:{_UNITS})|{'|'.join(_CARDINALS | _ORDINALS)})\b"
_SCALE = rf"(?:[ -](?:{'|'.join(_SCALES)})\b)"
_NUMBER = re.compile(
    r"(?:(?<![^\s(])[-−]|\b(?<!\d[.,]))(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,20})?"
    rf"(?:st|nd|rd|th|{_SCALE}{{1,2}})?\b(?![.,]\d)"
    rf"|\b(?=[efnostz])(?:{_SMALL}(?:{_SCALE}{{1,2}}(?:(?: and)? {_SMALL})?){{0,4}}|(?:{'|'.join(_COUNTS)})\b)",
    re.IGNORECASE | re.ASCII,
)
_PARTS = re.compile(r"[-−]?\d[\d,.]*|[a-z]+")


def find_numbers(text: str) -> Iterator[Mention]:
    for match in _NUMBER.finditer(text):
        if not text[match.start() - 1 : match.start()].isalpha() and not text[match.end() : match.end() + 1].isalpha():
            is_ordinal = _PARTS.findall(match[0].lower())[-1] in (*_ORDINALS, "st", "nd", "rd", "th")
            value = quantity_value(read_number(match[0]))
            yield Mention(*match.span(), "quantity", value, "pattern", "ordinal" if is_ordinal else None)


def read_number(written: str) -> Decimal:
    """Return the value of "1,200", "1.5 million", "21st" or "two hundred and five"."""
    total = group = Decimal(0)
    for part in _PARTS.findall(written.lower()):
        if part[-1].isdigit():
            group += Decimal(part.replace(",", "").replace("−", "-"))
        elif part in _WORDS:
            group += _WORDS[part]
        elif _SCALES.get(part, 0) >= 1000:
            total, group = (total + group * _SCALES[part] if group else total * _SCALES[part]), Decimal(0)
        elif part in _SCALES:
            group *= _SCALES[part]
    return total + group
