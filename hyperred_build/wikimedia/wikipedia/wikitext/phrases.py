"""The wording of templates that need more than their arguments filled in."""

from collections.abc import Callable
from decimal import Decimal

from babel import Locale
from babel.dates import get_month_names

from hyperred_build.wikimedia.wikipedia.wikitext.call import Call
from hyperred_build.wikimedia.wikipedia.wikitext.convert import convert
from hyperred_build.wikimedia.wikipedia.wikitext.formats import ordinal, season, state
from hyperred_build.wikimedia.wikipedia.wikitext.marks import SOUND

_ENGLISH = Locale("en")
_OLD_LANGUAGES = {"grc": "Ancient Greek", "grc-gre": "Greek", "gr": "Greek", "hbo": "Biblical Hebrew"}
_EAST_ASIAN_SCRIPTS = {
    "c": "Chinese",
    "s": "simplified Chinese",
    "t": "traditional Chinese",
    "p": "pinyin",
    "w": "Wade–Giles",
    "l": "lit.",
    "hangul": "Korean",
    "hanja": "Hanja",
    "rr": "RR",
}
_RUPEE_SCALES = {
    "": "",
    "k": "thousand",
    "l": "lakh",
    "m": "million",
    "c": "crore",
    "b": "billion",
    "t": "trillion",
    "lc": "lakh crore",
}
_PRICE_SCALES = {"trillion": 12, "billion": 9, "million": 6}


def last(call: Call) -> str:
    return call.get("text") or call.positional[-1]


def in_language(call: Call) -> str:
    """`{{langx|de|Zürich}}` and `{{lang-de|Zürich}}` read "German: Zürich"."""
    if call.name.startswith("lang-"):
        code, texts = call.name.removeprefix("lang-"), call.positional
    else:
        code, *texts = call.positional
    text, romanised, meaning = _padded(texts, 3)
    language = _OLD_LANGUAGES.get(code) or _ENGLISH.languages.get(code.partition("-")[0])
    label = call.get("label") or language
    return _labelled(
        ", ",
        ("" if not label or label == "none" else f"{label}:", text or call.get("text")),
        ("romanized:", romanised or call.get("translit")),
        ("lit.", meaning or call.get("lit", "translation")),
    )


def east_asian(call: Call) -> str:
    forms = ((f"{label}:".replace(".:", "."), call.get(key)) for key, label in _EAST_ASIAN_SCRIPTS.items())
    return _labelled("; ", *forms) or call.get(1)


def nihongo(call: Call) -> str:
    """The English name, then its Japanese forms in brackets."""
    first, *others = filter(None, call.positional)
    return f"{first} ({', '.join(others)})" if others and call.name != "nihongo foot" else first


def joined(call: Call) -> str:
    return "".join(call.positional)


def spaced(call: Call) -> str:
    return " ".join(call.positional)


def sound(call: Call) -> str:
    """A pronunciation, which is removed together with its label."""
    return SOUND


def date(call: Call) -> str:
    year, month, day = map(call.get, (1, 2, 3))
    if not month.isdigit():
        return " ".join(filter(None, (day, month, year))) if year.isdigit() else year
    name = get_month_names("wide", locale=_ENGLISH)[int(month)]
    if not day:
        return f"{name} {year}"
    day_first = call.get("df").lower() != "us" if call.name in ("as of", "asof") else bool(call.get("df"))
    return f"{int(day)} {name} {year}" if day_first else f"{name} {int(day)}, {year}"


def as_of(call: Call) -> str:
    opening = "Since" if call.get("since") else "As of"
    if call.get("bare"):
        opening = ""
    words = (opening.lower() if call.get("lc") else opening, call.get("pre"), date(call))
    return call.get("alt") or " ".join(filter(None, words)) + call.get("post")


def fraction(call: Call) -> str:
    *whole, numerator, denominator = call.positional if call.get(2) else ["1", call.get(1)]
    return " ".join([*whole, f"{numerator}/{denominator}"])


def congressional_district(call: Call) -> str:
    code, number, wording = map(call.get, (1, 2, 3))
    district = ordinal(number) if number.isdigit() else "at-large"
    title = f"{state(code)}'s {district} congressional district"
    return f"[[{title}|{wording if len(wording) > 1 else title}]]"  # a single letter selects a layout for tables


def ship(call: Call) -> str:
    """`{{ship|HMS|Vey|1901}}` and `{{HMS|Vey|1901}}` read "HMS Vey", and with the layout 2, "Vey"."""
    arguments = call.positional if call.name == "ship" else [call.name.upper(), *call.positional]
    prefix, name, *options = arguments
    identifier, layout = _padded(options, 2)
    full_name = f"{prefix} {name}"
    title = f"{full_name} ({identifier})" if identifier else full_name
    wording = name if layout == "2" else full_name
    return f"[[{title}|{wording}]]"


def ship_class(call: Call) -> str:
    name, kind, layout = map(call.get, (1, 2, 3))
    title = f"{name}-class {kind}"
    wording = {"4": f"{name} class", "5": name}.get(layout, title)
    return f"[[{title}|{wording}]]"


def league_season(call: Call) -> str:
    """`{{nbay|2003}}` reads "2003–04", and with `start` or `end`, one of the years."""
    year = call.get(1)
    return {"start": year, "end": str(int(year) + 1)}.get(call.get(2), season(year))


def rupees(call: Call) -> str:
    """The amount alone. Its worth in dollars depends on a rate that is in no dump."""
    amounts = call.positional
    scale = amounts.pop() if amounts[-1].isalpha() else ""
    return f"₹{''.join(amounts)} {_RUPEE_SCALES[scale.lower()]}".strip()


def price(call: Call) -> str:
    amount = Decimal(f"{float(call.get(1).replace(',', '')):.15g}")
    for word, power in _PRICE_SCALES.items():
        if amount.adjusted() >= power:
            return f"{float(amount.scaleb(-power)):.3g} {word}"
    return f"{amount:,f}"


def percentage(call: Call) -> str:
    part = float(call.get(1).replace(",", ""))
    whole = float((call.get(2) or "100").replace(",", ""))
    decimals = min(int(call.get(3) or 0), 10)
    return f"{100 * part / whole:.{decimals}f}%"


def author_and_year(call: Call) -> str:
    *authors, year = call.positional if call.name == "harvtxt" else (call.get("last", "last1"), call.get("year"))
    return f"{' & '.join(authors)} ({year})"


def _padded(arguments: list[str], length: int) -> list[str]:
    """Return exactly so many arguments, with "" for those that are missing."""
    return (arguments + [""] * length)[:length]


def _labelled(separator: str, *forms: tuple[str, str]) -> str:
    return separator.join(f"{label} {text}".strip() for label, text in forms if text)


FUNCTIONS: dict[str, Callable[[Call], str]] = {
    function.__name__: function
    for function in (
        as_of,
        author_and_year,
        congressional_district,
        convert,
        date,
        east_asian,
        fraction,
        in_language,
        joined,
        last,
        league_season,
        nihongo,
        percentage,
        price,
        rupees,
        ship,
        ship_class,
        sound,
        spaced,
    )
}
"""What a table of templates can name as a `function`."""
