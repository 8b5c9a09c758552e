"""Cardinals, ordinals and fractions, in digits or in words."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import lru_cache

from hyperred_build.records.documents import Mention
from hyperred_build.records.values import quantity_value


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
_WORDS = _CARDINALS | _ORDINALS | _COUNTS
_DENOMINATORS = {"half": 2, "quarter": 4} | {word: value for word, value in _ORDINALS.items() if 2 < value <= 10}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "lakh": 10**5,
    "crore": 10**7,
}
_SHORT_SCALES = {"mn": 10**6, "mln": 10**6, "mio": 10**6, "bn": 10**9, "bln": 10**9, "tn": 10**12, "trn": 10**12}
_SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9, "cr": 10**7}  # these may as well be units, or part of a name
_MULTIPLIERS = _SCALES | _SHORT_SCALES | _SCALE_LETTERS | {"lakhs": 10**5, "crores": 10**7, "millions": 10**6}

ORDINAL_WORD = f"(?:{'|'.join(_ORDINALS)})"
_TENS = "|".join(word for word, value in _CARDINALS.items() if value >= 20)
_UNITS = "|".join(word for word, value in (_CARDINALS | _ORDINALS).items() if 0 < value < 10)
_SMALL = rf"(?:(?:{_TENS})[ -](?:{_UNITS})|{'|'.join(_CARDINALS | _ORDINALS)})\b"
_SCALE = rf"(?:[ -](?:{'|'.join(_SCALES)}|lakhs|crores|millions)\b)"
_AND_A_PART = r"(?:[ -]and[ -](?:a|one)[ -](?:half|quarter)\b)"
_PART = f"(?:{'|'.join(_DENOMINATORS)})"
_GLYPH = "[¼-¾⅐-⅞]"
_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}){1,6}"  # 1,200
    r"|\d\d?(?:,\d\d){1,6},\d{3}"  # 2,45,310
    r"|[1-9]\d{0,2}(?:['’]\d{3}){1,6}"  # 48'200
    r"|(?P<spaced>[1-9]\d{0,2}(?: \d{3}){1,6}\b)"  # 48 200
    r"|\d{1,20}|(?=\.\d))(?:\.\d{1,20})?"  # 12.5, and .57
)
_FORMS = (
    rf"(?P<fraction>(?:\d{{1,6}} ?)?{_GLYPH}|(?<![/⁄])(?:\d{{1,6}}[ +])?\d\d?[/⁄][1-9]\d?\b(?![/⁄])){_SCALE}?",  # 3 1/2
    rf"{_DIGITS}(?:st|nd|rd|th|{_AND_A_PART}?{_SCALE}{{1,2}}|{_AND_A_PART}"  # 21st, 1.5 million
    rf"| ?(?:{'|'.join(_SHORT_SCALES)})|(?P<letter> ?(?:{'|'.join(_SCALE_LETTERS)})))?\b(?![.,]\d)",  # 2bn, 2m
    rf"(?:half an?|a quarter of a|a){_SCALE}{{1,2}}",  # half a million
    rf"(?P<fraction_in_words>one[ -]{_PART}\b|(?:two|three|four|five|nine)[ -]{_PART}s\b)",  # two-thirds
    rf"{_SMALL}{_AND_A_PART}?(?:{_SCALE}{{1,2}}(?:(?: and)? {_SMALL})?){{0,4}}",  # three and a half million
    rf"(?:{'|'.join(_COUNTS)})\b",
)
_OPENINGS = "|".join(sorted({word[:3] for word in (*_WORDS, "half")}))  # spares most words a trial of every form
_NUMBER = re.compile(
    rf"(?<![a-z])(?=[-−.\daefhnostz]|{_GLYPH})"
    rf"(?:(?<![^\s($£€¥₹])[-−](?=\.?\d)|(?<![^\s($£€¥₹<=>])(?=\.\d)|\b(?<!\d[.,])(?=\d|a[ -]|{_OPENINGS})|(?={_GLYPH}))"
    rf"(?:{'|'.join(_FORMS)})",
    re.IGNORECASE | re.ASCII,
)
SCALE_LETTER = re.compile(rf" ?(?:{'|'.join(_SCALE_LETTERS)})\b", re.IGNORECASE)
_PIECE = re.compile(r"[\d.]+|[a-z]+", re.IGNORECASE)
_PARTS = re.compile(
    rf"(?P<over>\d+)[/⁄](?P<under>\d+)|(?P<digits>\.?\d(?:[\d,.'’]| (?=\d{{3}}\b))*)|(?P<glyph>{_GLYPH})|[a-z]+",
    re.ASCII,
)
_RACE_AFTER = re.compile(r"-[a-z]| ?(?:m|metres?|meters?) [a-z]")
_ORDINAL_ENDINGS = ("st", "2nd", "rd", "th")  # not the end of "thousand"
_ROUNDED = Context(prec=4)


def find_numbers(text: str) -> Iterator[Mention]:
    """Yield every reading of a figure that has several: "1/2" is also a 1 and a 2, and "5m" a 5 and five million."""
    for match in _NUMBER.finditer(text):
        start, stop = match.span()
        if text[start - 1 : start].isalpha() or text[stop : stop + 1].isalpha():
            continue
        yield _number(text, start, stop, is_fraction=bool(match["fraction_in_words"]))
        if match["letter"]:
            yield _number(text, start, match.start("letter"))
        elif match["fraction"] or match["fraction_in_words"] or (match["spaced"] and _counts_things(text, match)):
            for piece in _PIECE.finditer(text, start, stop):
                if piece[0] != match[0] and (piece[0].isdigit() or piece[0] in _WORDS):
                    yield _number(text, piece.start(), piece.end())


def has_scale_letter(written: str) -> bool:
    return written.lstrip("-−0123456789.,'’ ").lower() in _SCALE_LETTERS


@lru_cache(maxsize=20_000)
def read_number(written: str, *, is_fraction: bool = False) -> Decimal:
    """Return the value of "1,200", "1.5 million", "21st", "two hundred and five" or "3½"."""
    total = group = Decimal(0)
    spelt = re.sub(r"^a(?= (?!quarter))", "one", written.lower())
    parts = list(_PARTS.finditer(re.sub(r"and[ -]one(?=[ -](?:half|quarter))", "", spelt)))
    if is_fraction:
        numerator, denominator = parts[0][0], parts[1][0].removesuffix("s")
        return _ROUNDED.divide(_WORDS[numerator], _DENOMINATORS[denominator])
    for part in parts:
        if part["under"]:
            group += _ROUNDED.divide(int(part["over"]), int(part["under"]))
        elif part["digits"]:
            group += Decimal(re.sub(r"[^\d.]", "", part[0]))
        elif part["glyph"]:
            group += _ROUNDED.create_decimal_from_float(unicodedata.numeric(part[0]))
        elif part[0] in ("half", "quarter"):
            group += Decimal(1) / _DENOMINATORS[part[0]]
        elif part[0] in _WORDS:
            group += _WORDS[part[0]]
        elif part[0] in _MULTIPLIERS:
            scale = _MULTIPLIERS[part[0]]
            if scale < 1000:  # the hundred of "two hundred thousand"
                group *= scale
            elif group:
                total += group * scale
                group = Decimal(0)
            else:  # the million of "two thousand million"
                total *= scale
    return -(total + group) if written[0] in "-−" else total + group


def _number(text: str, start: int, stop: int, *, is_fraction: bool = False) -> Mention:
    written = text[start:stop]
    is_ordinal = not is_fraction and written.lower().endswith((*_ORDINALS, *_ORDINAL_ENDINGS))
    value = quantity_value(read_number(written, is_fraction=is_fraction))
    return Mention(start, stop, "quantity", value, "pattern", "ordinal" if is_ordinal else None)


def _counts_things(text: str, match: re.Match[str]) -> bool:
    """Tell whether a space parts two numbers, as in "3 100-metre races" and "4 400 m hurdles"."""
    return match[0].count(" ") == 1 and bool(_RACE_AFTER.match(text, match.end()))
