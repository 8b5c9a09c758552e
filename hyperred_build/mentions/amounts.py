"""What the words around a number add to it: its unit, and how far it may be rounded."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal

from hyperred_build.english.units import CURRENCIES, ONE, RATES, UNITS, US_DOLLAR, in_us_spelling
from hyperred_build.mentions.numbers import SCALE_LETTER, find_numbers, has_scale_letter
from hyperred_build.records.documents import Mention
from hyperred_build.records.values import quantity_value

MOST_ROUNDING = Decimal("0.05")
"""How far an amount may be from the figure that stands for it, as a share of the figure."""

_PERCENT = "Q11229"


def _ids_by_wording(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    ids = defaultdict(set)
    for wording, unit_id in pairs:
        ids[wording].add(unit_id)
    return {wording: tuple(sorted(ids[wording])) for wording in sorted(ids, key=len, reverse=True)}


def _wordings_after_a_number() -> Iterator[tuple[str, str]]:
    """Yield each way to write a currency or a unit, with its id. An optional unit also stands for none."""
    for currency in CURRENCIES:
        for wording in (*currency.signs, *currency.names):
            yield wording, currency.id
    for unit in UNITS:
        for wording in (*unit.names, *unit.symbols):
            for spelt in (wording, in_us_spelling(wording)):
                yield spelt.replace("-", " "), unit.id or unit.names[0]
                if unit.optional:
                    yield spelt.replace("-", " "), ONE


_SIGNS = _ids_by_wording((sign, currency.id) for currency in CURRENCIES for sign in currency.signs)
_WORDINGS = _ids_by_wording(_wordings_after_a_number())
_OTHER_DOLLARS = {
    currency.id: re.compile(
        rf"(?<![\w.])(?:{'|'.join(re.escape(cue) for cue in (*currency.cues, *currency.signs) if cue != '$')})"
    )
    for currency in CURRENCIES
    if currency.cues
}
_SIGN = rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, _SIGNS))})"
_SIGN_BEFORE = re.compile(rf"({_SIGN}) {{0,2}}$")

# How accountants write. Each has a plain form of the same length, so that offsets hold.
_FIGURE = r"(?:\d[\d,]{0,24}(?:\.\d{1,9})?|\.\d{1,9})"
_IN_BRACKETS = re.compile(rf"\((?P<figure>{_FIGURE}(?: ?[A-Za-z]{{1,8}})?)\)")
_MINUS_AND_SIGN = re.compile(rf"[-−](?<![^\s(].)(?P<sign>{_SIGN})(?=\.?\d)")
_MM = re.compile(rf"{_SIGN} ?\(?{_FIGURE}\)? ?(?:MM|mm)\b")

_DOSE_NAMES = {unit.id or unit.names[0]: unit.names[0] for unit in UNITS if unit.dose}
_DOSE = "|".join(wording for wording, ids in _WORDINGS.items() if not _DOSE_NAMES.keys().isdisjoint(ids))
_MEASURES = {wording: name for name, wordings in (RATES.of_size | RATES.of_time).items() for wording in wordings}
_PER = rf"(?: ?/ ?| per )({'|'.join(sorted(_MEASURES, key=len, reverse=True))})\b"
DOSE_AFTER = re.compile(rf"[ -]?(?P<unit>{_DOSE})\b(?P<rates>(?:{_PER}){{0,2}})(?!/)")
# "in" is an inch only where no sentence could go on from it.
_UNIT = "|".join(re.escape(wording).replace(r"\ ", "[ -]") for wording in _WORDINGS if wording != "in")
_OTHER_END = re.compile(r"(?: ?[-–×] ?| (?:to|and|or|by) )\d[\d,.]{0,20}")
_UNIT_AFTER = re.compile(rf"[ -]?(?P<unit>{_UNIT}|in(?=[).,;]| \(\d))(?![\w/])")
_JOINED = re.compile(  # "USD5" and "12km", which would otherwise be names like "B52"
    rf"\b(?:{'|'.join(filter(str.isalpha, _SIGNS))})(?=\d)"
    rf"|(?<=\d)(?:km[2²]?|[cm]m|kg|ha|mi|ft|lbs?|mph|[kM]W|[kM]Hz|{_DOSE})\b"
)
_HEDGE = re.compile(
    r"(?:\b(?:(?P<over>over|more than|at least|in excess of|upwards of|exceed(?:s|ed|ing)?)"
    r"|(?P<under>nearly|almost|under|less than|fewer than)|about|around|approximately|approx\.|roughly|some|close to"
    r"|circa|ca?\.|estimated(?: \w+){0,3}) |~ ?)(?:[A-Z]{0,3}[^\w\s] ?|[A-Z]{3} )?$",
    re.IGNORECASE,
)
_DIGIT = re.compile("[0-9]")
_DECIMAL = re.compile(r"[\d,]*\.(\d+)")
_NOUN_AFTER = re.compile(r" (?!long|high|tall|wide|deep|thick|above|below|from|in |at |and |of |to )[a-z]")


def find_amounts(text: str, in_dates: Container[int] = ()) -> Iterator[Mention]:
    """Yield the numbers with their units, but for those that end at an offset of `in_dates`.

    A percentage is yielded as a share too: "51%" is 51 and 0.51.
    """
    if not _DIGIT.search(text):  # most sentences have none, and need no rewriting
        yield from _amounts(text, find_numbers(text), in_dates)
        return
    plain = _in_plain_notation(text)
    numbers = find_numbers(_JOINED.sub(lambda joined: " " * len(joined[0]), plain))
    for amount in _amounts(plain, numbers, in_dates):
        start = amount.start
        if plain[start] == "−" and text[start] != "−":  # the span takes in the bracket or the minus that was moved
            amount = amount._replace(start=max(text.rfind(mark, 0, start) for mark in "(-−"))
        yield amount


def _in_plain_notation(text: str) -> str:
    """Return a text of the same length, with "$ −4.2" for "$(4.2)", "$−4.2" for "-$4.2", and "$64mn" for "$64MM"."""

    def negated(brackets: re.Match[str]) -> str:
        sign = _SIGN_BEFORE.search(text, max(0, brackets.start() - 6), brackets.start())
        is_a_year = re.fullmatch(r"[12]\d{3}", brackets["figure"]) and text[brackets.start() - 1] == " "  # USD (2010)
        is_negative = (sign and not is_a_year) or text.startswith("%", brackets.end())
        return f" −{brackets['figure']}" if is_negative else brackets[0]

    if "MM" in text or "mm" in text:
        text = _MM.sub(lambda amount: amount[0][:-2] + "mn", text)
    return _MINUS_AND_SIGN.sub(r"\g<sign>−", _IN_BRACKETS.sub(negated, text))


def _amounts(text: str, numbers: Iterable[Mention], in_dates: Container[int]) -> Iterator[Mention]:
    for number in numbers:
        if number.stop - 1 in in_dates:
            continue
        if number.role == "ordinal":
            yield number
            continue
        sign = _SIGN_BEFORE.search(text, max(0, number.start - 6), number.start)
        units = _SIGNS[sign[1]] if sign else _units_after(text, number.stop)
        if _is_misread(text, number, has_sign=bool(sign), has_unit=bool(units)):
            continue
        rounds = _rounds(text, number, is_measured=bool(units) and (ONE not in units or _PERCENT in units))
        yield number._replace(units=units, rounds=rounds)
        if _PERCENT in units:
            share = quantity_value(Decimal(number.value) / 100)
            if rounds:
                least, most = rounds
                rounds = least / 100, most / 100
            yield number._replace(value=share, units=(ONE,), rounds=rounds)


def likely_units(units: Sequence[str], text: str) -> list[str]:
    """Return the units that an amount in this document is likely to have, given those that it is written with.

    A bare "$" is the US dollar, or that of any other country that the document names. A dose is its whole rate.
    """
    if units and units[0].partition(" per ")[0] in _DOSE_NAMES.values():
        return [units[0]]
    if not set(units) >= set(_SIGNS["$"]):
        return list(units)
    return [US_DOLLAR, *(currency for currency, cue in _OTHER_DOLLARS.items() if cue.search(text))]


def is_unit(words: str) -> bool:
    return words.replace("-", " ") in _WORDINGS or bool(DOSE_AFTER.fullmatch(words))


def _units_after(text: str, position: int) -> tuple[str, ...]:
    """Return the units that a number ending here may have. In "3 to 5 km", the 3 may also count something else."""
    units = _units_at(text, position)
    other_end = _OTHER_END.match(text, position)
    if units or not other_end:
        return units
    shared = _units_at(text, other_end.end())
    return (*shared, ONE) if shared else ()


def _units_at(text: str, position: int) -> tuple[str, ...]:
    dose = DOSE_AFTER.match(text, position)
    if dose and dose["rates"]:
        return _units_of_rate(dose)
    found = _UNIT_AFTER.match(text, position)
    return _WORDINGS[found["unit"].replace("-", " ")] if found else ()


def _units_of_rate(dose: re.Match[str]) -> tuple[str, ...]:
    """Return "milligram per kilogram" for "mg/kg". "20 mg/day" is also a dose of 20 mg, which "20 mg/kg" is not."""
    (unit,) = _WORDINGS[dose["unit"]]
    measures = [_MEASURES[wording] for wording in re.findall(_PER, dose["rates"])]
    rate = " per ".join([_DOSE_NAMES[unit], *measures])
    if measures[-1] not in RATES.of_time:
        return (rate,)
    return rate, rate.rpartition(" per ")[0] if len(measures) > 1 else unit


def _is_misread(text: str, number: Mention, *, has_sign: bool, has_unit: bool) -> bool:
    """Tell whether a letter was misread. It is a scale in "$5m" and "5m people", a unit in "5 m", a name in "5B"."""
    written = text[number.start : number.stop]
    if has_scale_letter(written):
        is_a_count = " " not in written and not written.endswith(("b", "B")) and _NOUN_AFTER.match(text, number.stop)
        return not (has_sign or has_unit or is_a_count)
    if has_sign:
        return bool(SCALE_LETTER.match(text, number.stop))
    return text[number.stop : number.stop + 1].isalpha() and not has_unit


def _least_round_place(value: Decimal, *, is_hedged: bool) -> int:
    """Return the place down to which a figure must have zeros to read as rounded: "about 50", "4,500", not "300"."""
    if is_hedged:
        return 10
    return 100 if abs(value) >= 1000 else 1000


def _rounds(text: str, number: Mention, *, is_measured: bool) -> tuple[float, float] | None:
    """Return the amounts that round to the figure's last place, or None if it reads as exact, as "212 goals" does."""
    written, value = text[number.start : number.stop], Decimal(number.value)
    if not value or (re.fullmatch(r"1\d{3}|20\d\d", written) and not is_measured):  # "around 1900" is a year
        return None
    hedge = _HEDGE.search(text, max(0, number.start - 40), number.start)
    last_place = Decimal(10) ** int(value.normalize().as_tuple().exponent)
    decimal = _DECIMAL.search(written)
    if decimal:
        place = abs(value) / Decimal(decimal[0].replace(",", "")).scaleb(len(decimal[1]))
    elif last_place < 1:
        place = Decimal("0.01")  # a fraction
    elif last_place >= _least_round_place(value, is_hedged=bool(hedge)):
        place = last_place
    elif is_measured:
        place = Decimal(1)
    else:
        return None
    side = hedge.lastgroup if hedge else None
    if side == "over":
        below, above = Decimal(0), place
    elif side == "under":
        below, above = place, Decimal(0)
    else:
        below = above = place / 2
    most = abs(value) * MOST_ROUNDING
    return float(value - min(below, most)), float(value + min(above, most))
