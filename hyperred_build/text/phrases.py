"""The wording of templates that need more than a format string."""

import re
from decimal import Decimal

from babel import Locale
from babel.dates import get_month_names

from hyperred_build.text.call import Call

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
_EXCHANGES = {
    "nyse": "New York Stock Exchange",
    "nasdaq": "Nasdaq",
    "lse": "London Stock Exchange",
    "tsx": "Toronto Stock Exchange",
    "asx": "Australian Securities Exchange",
    "tyo": "Tokyo Stock Exchange",
    "sehk": "Hong Kong Stock Exchange",
    "fwb": "Frankfurt Stock Exchange",
    "bse": "Bombay Stock Exchange",
    "nse": "National Stock Exchange of India",
}
_STATES = {
    entry[:2]: entry[3:]
    for entry in (
        "AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,FL Florida,"
        "GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,"
        "MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,"
        "NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,"
        "OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,"
        "TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming,"
        "AS American Samoa,DC District of Columbia,GU Guam,MP Northern Mariana Islands,PR Puerto Rico,"
        "VI United States Virgin Islands"
    ).split(",")
}


def last(call: Call) -> str:
    return call.get("text") or call.positional[-1]


def in_language(call: Call) -> str:
    """`{{langx|de|Zürich}}` and `{{lang-de|Zürich}}` read "German: Zürich"."""
    code, *texts = [call.name[5:], *call.positional] if call.name.startswith("lang-") else call.positional
    text, romanised, meaning = [*texts, "", "", ""][:3]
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


def period(prefix: str, call: Call) -> str:
    return f"{prefix} {' – '.join(filter(None, call.positional[:2]))}".strip()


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
    opening = "" if call.get("bare") else "Since" if call.get("since") else "As of"
    words = (opening.lower() if call.get("lc") else opening, call.get("pre"), date(call))
    return call.get("alt") or " ".join(filter(None, words)) + call.get("post")


def grouped_number(call: Call) -> str:
    number = call.get(1)
    return f"{Decimal(number):,f}" if re.fullmatch(r"-?\d{1,30}(\.\d+)?", number) else number


def fraction(call: Call) -> str:
    *whole, numerator, denominator = call.positional if call.get(2) else ["1", call.get(1)]
    return " ".join([*whole, f"{numerator}/{denominator}"])


def ticker(call: Call) -> str:
    return f"[[{_EXCHANGES[call.name]}|{call.name.upper()}]]: {call.get(1)}"


def congressional_district(call: Call) -> str:
    state, number, wording = map(call.get, (1, 2, 3))
    district = _ordinal(int(number)) if number.isdigit() else "at-large"
    title = f"{_STATES.get(state.upper(), state)}'s {district} congressional district"
    return f"[[{title}|{wording if len(wording) > 1 else title}]]"  # a single letter selects a layout for tables


def ship(prefix: str, name: str, identifier: str = "", *_layout: str) -> str:
    return f"[[{prefix} {name}{f' ({identifier})' if identifier else ''}|{prefix} {name}]]"


def author_and_year(call: Call) -> str:
    *authors, year = call.positional if call.name == "harvtxt" else (call.get("last", "last1"), call.get("year"))
    return f"{' & '.join(authors)} ({year})"


def _ordinal(number: int) -> str:
    return f"{number}{ {'one': 'st', 'two': 'nd', 'few': 'rd'}.get(_ENGLISH.ordinal_form(number), 'th') }"


def _labelled(separator: str, *forms: tuple[str, str]) -> str:
    return separator.join(f"{label} {text}".strip() for label, text in forms if text)
