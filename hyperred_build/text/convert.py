"""`{{convert|12|km|mi}}` reads "12 kilometres (7.5 mi)"."""

import re
from math import floor, log10
from typing import NamedTuple

from hyperred_build.text.call import Call


class Unit(NamedTuple):
    singular: str
    plural: str
    symbol: str
    size: float  # in the SI unit of its dimension
    counterpart: str  # what it is converted to when the call names nothing
    zero: float = 0.0


_UNITS = {
    code: unit
    for codes, unit in {
        "km": Unit("kilometre", "kilometres", "km", 1000, "mi"),
        "m": Unit("metre", "metres", "m", 1, "ft"),
        "cm": Unit("centimetre", "centimetres", "cm", 0.01, "in"),
        "mm": Unit("millimetre", "millimetres", "mm", 0.001, "in"),
        "mi miles": Unit("mile", "miles", "mi", 1609.344, "km"),
        "nmi": Unit("nautical mile", "nautical miles", "nmi", 1852, "km"),
        "yd": Unit("yard", "yards", "yd", 0.9144, "m"),
        "ft feet": Unit("foot", "feet", "ft", 0.3048, "m"),
        "in": Unit("inch", "inches", "in", 0.0254, "mm"),
        "km2 km² sqkm": Unit("square kilometre", "square kilometres", "km2", 1e6, "sqmi"),
        "m2 m² sqm": Unit("square metre", "square metres", "m2", 1, "sqft"),
        "ha": Unit("hectare", "hectares", "ha", 1e4, "acre"),
        "sqmi mi2": Unit("square mile", "square miles", "sq mi", 2_589_988.110336, "km2"),
        "sqft ft2": Unit("square foot", "square feet", "sq ft", 0.09290304, "m2"),
        "acre acres": Unit("acre", "acres", "acres", 4046.8564224, "ha"),
        "kg": Unit("kilogram", "kilograms", "kg", 1, "lb"),
        "g": Unit("gram", "grams", "g", 0.001, "oz"),
        "lb lbs": Unit("pound", "pounds", "lb", 0.45359237, "kg"),
        "oz": Unit("ounce", "ounces", "oz", 0.028349523125, "g"),
        "km/h kph": Unit("kilometre per hour", "kilometres per hour", "km/h", 1 / 3.6, "mph"),
        "mph": Unit("mile per hour", "miles per hour", "mph", 0.44704, "km/h"),
        "kn": Unit("knot", "knots", "kn", 1852 / 3600, "km/h"),
        "C °C": Unit("°C", "°C", "°C", 1, "F", 273.15),
        "F °F": Unit("°F", "°F", "°F", 5 / 9, "C", 459.67 * 5 / 9),
    }.items()
    for code in codes.split()
}
_RANGES = {"-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "or": " or ", "by": " by ", "x": " × "}
_NUMBER = re.compile(r"[-−]?\d[\d,]{0,20}(\.\d{1,20})?")


def convert(call: Call) -> str:
    """Word the measure and its conversion. With a unit that is not in the table, keep the measure as written."""
    first, *rest = call.positional
    amounts, joint = [first], ""
    if rest[0] in _RANGES:
        joint, amounts, rest = _RANGES[rest[0]], [first, rest[1]], rest[2:]
    code, *options = filter(None, rest)
    if len(options) > 1 and options[1] in _UNITS and _NUMBER.fullmatch(options[0]):  # 6 ft 2 in
        return f"{first} {code} {options[0]} {options[1]}"
    if code not in _UNITS or not all(map(_NUMBER.fullmatch, amounts)):
        return f"{joint.join(amounts)} {code}"

    source = _UNITS[code]
    target = _UNITS.get(next((option for option in options if not _NUMBER.fullmatch(option)), source.counterpart))
    decimals = next((int(option) for option in options if _NUMBER.fullmatch(option)), None)
    measures = [(joint.join(_format(_value(amount), max(0, _decimals(amount))) for amount in amounts), source)]
    if target:
        converted = (_converted(amount, source, target, decimals, call.get("sigfig")) for amount in amounts)
        measures.append((joint.join(converted), target))
    if "flip" in (call.get("order"), call.get("disp")):
        measures.reverse()

    abbreviate = call.get("abbr") or ("on" if call.name == "cvt" else "out")
    main, *other = (
        _with_unit(number, unit, call, short=abbreviate in ("on", side))
        for (number, unit), side in zip(measures, ("in", "out"), strict=False)
    )
    if not other:
        return main
    return f"{main} or {other[0]}" if call.get("disp") == "or" else f"{main} ({other[0]})"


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
        return f"{number} {unit.symbol}"
    if call.get("adj", "sing") in ("on", "mid"):
        words = f"{number} {unit.singular}".replace(" ", "-")
    else:
        words = f"{number} {unit.singular if number == '1' else unit.plural}"
    return words.replace("metre", "meter") if call.get("sp") == "us" else words


def _value(amount: str) -> float:
    return float(amount.replace(",", "").replace("−", "-"))


def _decimals(amount: str) -> int:
    """Return the decimal places of "1.25", or minus the trailing zeros of "1,200"."""
    whole, point, fraction = amount.replace(",", "").partition(".")
    return len(fraction) if point else len(whole.rstrip("0") or "0") - len(whole)


def _format(number: float, decimals: int) -> str:
    return f"{round(number, decimals):,.{max(decimals, 0)}f}".replace("-", "−")
