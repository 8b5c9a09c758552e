"""`{{convert|12|km|mi}}` reads "12 kilometres (7.5 mi)"."""

import re
from math import floor, log10

from msgspec.structs import replace

from hyperred_build.english.units import UNITS, Unit, in_us_spelling
from hyperred_build.wikimedia.wikipedia.wikitext.call import Call

_UNITS = {
    spelt: unit
    for unit in UNITS
    for code in (*unit.names, *unit.symbols, *unit.codes)
    for spelt in (code, in_us_spelling(code))
    if unit.size
}
_MULTIPLES = {"e3": "thousand", "e6": "million", "e9": "billion"}
_COMPOUNDS = {"ftin": ("ft", "in"), "stlb": ("st", "lb"), "lboz": ("lb", "oz")}
_RANGES = {"-": "–", "–": "–", "to(-)": " to ", "and(-)": " and ", "x": " × ", "×": " × ", "+/-": " ± "} | {
    word: f" {word} " for word in ("to", "and", "or", "by")
}
_NUMBER = re.compile(r"[-−]?(\d[\d,]{0,20}(\.\d{1,20})?|\.\d{1,20})")


def convert(call: Call) -> str:
    """Word the measure and its conversions.

    One that cannot be worked out is left as a call of an unknown template, so that it is counted and marks its place.
    """
    first, *rest = filter(None, call.positional)
    amounts, joint = [first], ""
    while rest[0] in _RANGES:
        range_word, next_amount, *rest = rest
        joint = _RANGES[range_word]
        amounts.append(next_amount)
    code, *options = rest
    source = _unit(code)
    if not source or not all(map(_NUMBER.fullmatch, amounts)):
        return f"{joint.join(amounts)} {code}{_as_unknown_template(code)}"

    abbreviate = call.get("abbr") or ("on" if call.name == "cvt" else "out")
    is_flipped = "flip" in (call.get("order"), call.get("disp"))
    input_side, output_side = ("out", "in") if is_flipped else ("in", "out")
    short_input, short_output = abbreviate in ("on", input_side), abbreviate in ("on", output_side)
    written = joint.join(_format(_value(amount), max(0, _decimals(amount))) for amount in amounts)
    given = _with_unit(written, source, call, short=short_input)
    small = _unit(options[1]) if len(options) > 1 and _NUMBER.fullmatch(options[0]) else None
    if small:  # the inches of "6 ft 2 in"
        given += " " + _with_unit(options[0], small, call, short=short_input)
        amounts = [f"{_value(first) * source.size / small.size + _value(options[0]):.1f}"]
        options, source = options[2:], replace(small, to=source.to)

    named = next((option for option in options if not _NUMBER.fullmatch(option)), source.to)
    decimals = next((int(option) for option in options if _NUMBER.fullmatch(option)), None)
    measures, unknown = [], ""
    target_codes = [named] if _unit(named) else named.replace("+", " ").split()
    for target_code in target_codes:
        target = _unit(target_code)
        if target:
            numbers = (_converted(amount, source, target, decimals, call.get("sigfig")) for amount in amounts)
            measures.append(_with_unit(joint.join(numbers), target, call, short=short_output))
        elif target_code in _COMPOUNDS:
            parts = (_compound(_value(amount) * source.size, *_COMPOUNDS[target_code]) for amount in amounts)
            measures.append(joint.replace("–", " – ").join(parts))
        else:
            unknown += _as_unknown_template(target_code)
    if call.get("order") != "out" and call.get("disp") not in ("out", "output only"):
        measures.insert(1 if is_flipped else 0, given)
    main, *others = measures
    if not others:
        return main + unknown
    if call.get("disp") == "or":
        return " or ".join(measures) + unknown
    return f"{main} ({'; '.join(others)}){unknown}"


def _unit(code: str) -> Unit | None:
    """Return the unit of a code such as "km", or "e6acre" for millions of acres."""
    prefix, unit = code[:2], _UNITS.get(code[2:])
    if prefix not in _MULTIPLES or not unit:
        return _UNITS.get(code)
    multiple, power = _MULTIPLES[prefix], int(prefix.removeprefix("e"))
    name, symbol = f"{multiple} {unit.names[1]}", f"{multiple} {unit.symbols[0]}"
    return replace(unit, names=(name, name), symbols=(symbol,), size=unit.size * 10**power)


def _as_unknown_template(code: str) -> str:
    return "{{convert/" + re.sub(r"[^\w/.]", "", code) + "}}"


def _compound(base: float, large: str, small: str) -> str:
    whole, rest = divmod(round(base / _UNITS[small].size), round(_UNITS[large].size / _UNITS[small].size))
    return f"{whole:,} {large} {rest} {small}"


def _converted(amount: str, source: Unit, target: Unit, decimals: int | None, figures: str) -> str:
    """Round as Module:Convert does: about as precisely as the input, with at least two significant figures."""
    base = _value(amount) * source.size + source.zero
    result = (base - target.zero) / target.size
    magnitude = floor(log10(abs(result))) if result else 0
    if figures:
        decimals = int(figures) - 1 - magnitude
    elif decimals is None and source.zero:
        decimals = max(_decimals(amount), 2 - floor(log10(base)))
    elif decimals is None:
        decimals = max(floor(_decimals(amount) + log10(2 * target.size / source.size)), 1 - magnitude)
    return _format(result, min(decimals, 20))


def _with_unit(number: str, unit: Unit, call: Call, *, short: bool) -> str:
    if short:
        return f"{number} {unit.symbols[0]}"
    if call.get("adj", "sing") in ("on", "mid"):
        words = f"{number} {unit.names[0]}".replace(" ", "-")
    else:
        words = f"{number} {unit.names[0] if number == '1' else unit.names[1]}"
    return in_us_spelling(words) if call.get("sp") == "us" else words


def _value(amount: str) -> float:
    return float(amount.replace(",", "").replace("−", "-"))


def _decimals(amount: str) -> int:
    """Return the decimal places of "1.25", or minus the trailing zeros of "1,200"."""
    whole, point, fraction = amount.replace(",", "").partition(".")
    return len(fraction) if point else len(whole.rstrip("0") or "0") - len(whole)


def _format(number: float, decimals: int) -> str:
    return f"{round(number, decimals):,.{max(decimals, 0)}f}".replace("-", "−")
