"""The templates that carry prose, and those known to carry none.

Dumps hold no Lua and no rendered text, so each template's output is restated here as wikitext.
"""

import re
from collections.abc import Callable

from hyperred_build.text import phrases
from hyperred_build.text.call import Call
from hyperred_build.text.convert import convert
from hyperred_build.text.marks import SOUND

_TABLE: dict[str, str | Callable[[Call], str]] = {
    # Names, separated by "|": a format with the positional arguments, or a function.
    "snd|spnd|snds|sndash|spndash|spaced ndash|spaced en dash|spaced en dash space|dash|nsndns": " – ",
    "ndash|endash|en dash|--": "–",
    "mdash|emdash|em dash|nsmdns|mdashb": "—",
    "nbsp|nbs|sp|space|spaces|thinsp|thin space|hair space|hairsp|hsp|br|break": " ",
    "nbhyph|hyphen": "-",
    "'|`|apostrophe": "&#39;",
    "'s": "&#39;s",
    '-"|"-': '"',
    "'\"|' \"|single+double": '&#39;"',
    "\"'|\" '|double+single": '"&#39;',
    "=": "&#61;",
    "!": "&#124;",
    "\\": " / ",
    "·|dot|middot|sdot": " · ",
    "pi": "π",
    "times": "×",
    "plural form": "pl.",
    "sic": "{1}{2} &#91;sic&#93;",
    "nowrap|nobr|no wrap|nowr|nobreak|small|smaller|big|large|larger|em|strong|var|mvar|math|char|sub|sup|code|mono|u|"
    "noitalic|nobold|sc|smallcaps|small caps|abbr|tooltip|dfn|dfni|vanchor|visible anchor|proper name|num|overline|"
    "iast|iast3|rtgs|nq|nastaliq|script/hebrew|script/arabic|grc-transl|grc-tr|date|year|pslink|avoid wrap": "{1}",
    "not a typo|notatypo|typo|as written|linktext|chem|chem2|gaps": lambda call: "".join(call.positional),
    "lang|wikt-lang|script|color|colour|font color|resize|transl|tlit|translit|transliteration": phrases.last,
    "citation needed span|cn span|cns|clarify span|quote|blockquote|bquote|cquote": lambda call: call.get("text", 1),
    "langx|lang-|native name": phrases.in_language,
    "zh|lang-zh|chinese|korean": phrases.east_asian,
    "nihongo|nihongo2|nihongo3|nihongo4|nihongo foot": phrases.nihongo,
    "lit|lit.|literal|literally|literal translation": "lit. {1}",
    "translation|trans": "transl. {1}",
    "gloss|gcl": "&#39;{1}&#39;",
    "angbr|angle bracket|gph": "⟨{1}⟩",
    "née|nee": "née {1}",
    "né": "né {1}",
    "aka|a.k.a.": "a.k.a. {1}",
    "numero": "No. {1}",
    "circa|c.|ca|ca.|c": lambda call: phrases.period("c.", call),
    "floruit|fl.|fl": lambda call: phrases.period("fl.", call),
    "reign|r.": lambda call: phrases.period("r.", call),
    "bce|bc|ce": lambda call: f"{call.get(1)} {call.name.upper()}",
    "birth date|death date|start date|end date|birth date and age|death date and age|start date and age|bda|dob|"
    "film date|dts|birth-date|death-date|start-date|end-date|birth year|death year|birth year and age": phrases.date,
    "as of|asof": phrases.as_of,
    "oldstyledate": "{1} &#91;O.S. {3}&#93; {2}",
    "oldstyledatedy": "{1} {2} &#91;O.S. {3}&#93;",
    "oldstyledateny": "{1} &#91;O.S. {2}&#93;",
    "nfl year|nfly|mlb year|mlby|baseball year|by|escyr|fy": "{1}",
    "convert|cvt": convert,
    "formatnum:": phrases.grouped_number,
    "val": lambda call: f"{call.get(1)}{'×10^' + call.get('e') if call.get('e') else ''} {call.get('u', 'ul')}",
    "frac|sfrac|fraction": phrases.fraction,
    "us$|usd|us dollar": "US${1}",
    "gbp|£": "£{1}",
    "eur|euro|€": "€{1}",
    "a$|aud|ca$|cad|nz$|hk$|sek|nok|dkk|chf|inr|jpy|cny": lambda call: f"{call.name.upper()} {call.get(1)}",
    "win-loss record|win–loss record": lambda call: "–".join(filter(None, map(call.get, "wld"))),
    "nyse|nasdaq|lse|tsx|asx|tyo|sehk|fwb|bse|nse": phrases.ticker,
    "ushr|uscongressionaldistrict": phrases.congressional_district,
    "ill|illm|interlanguage link|interlanguage link multi": lambda call: f"[[{call.get(1)}|{call.get('lt', 1)}]]",
    "section link|slink": "{1} § {2}",
    "ship": lambda call: phrases.ship(*call.positional),
    "hms|uss|ss|rms|mv|hmas|hmcs|sms": lambda call: phrases.ship(call.name.upper(), *call.positional),
    "flag|flagcountry|flagu": "[[{1}]]",
    "bibleref|bibleref2|bibleverse": lambda call: " ".join(call.positional[:2]),
    "harvtxt|harvs": phrases.author_and_year,
    "post-nominals|postnominals|post-nominal|postnom|post-nom": lambda call: " ".join(call.positional),
}
_RENDERERS = {name: renderer for names, renderer in _TABLE.items() for name in names.split("|")}

_PRONUNCIATION = re.compile(r"ipa.*|respell.*|pronunciation|pron(-\w+)?|audio.*|listen|.*-ipa|.*-pron")
_SILENT = re.compile(
    # Notes and references
    r"(sfn|efn|refn|cref|ref\b|harv|cite\b|citation|note|#tag:ref).*|r|rp|reference page"
    r"|.*(-fn|/fn|cite ref| citation)"
    # Editors' requests
    r"|.*(needed|needs|inline|\?|verif|source|quotation).*|cn|pn|facts?|fix|clarify|dubious|discuss|vague|opinion"
    r"|who|whom|whose|when|where|which|why|how|what|(by|according to) whom|dead link|overcite|excessive citations"
    r"|update.*|or|sps"
    # Layout and page furniture
    r"|anchors?|toc.*|clear.*|-|zwsp|zwj|wbr|shy|ltr|lrm|rlm|px\d|coord.*|flagicon|div col.*|r from .*|infobox.*"
    r"|use .*|short description|(defaultsort|displaytitle):|italic title|.* sidebar"
)


def template_name(written: str) -> str:
    """Return the key for a name as an editor wrote it. A magic word keeps its colon and loses its argument."""
    name = " ".join(written.replace("_", " ").split()).lower().removeprefix("template:")
    word, colon, _ = name.partition(":")
    return word + colon if word != "#tag" else name


def is_rendered(name: str) -> bool:
    return _renderer(name) is not None


def is_silent(name: str) -> bool:
    return not is_rendered(name) and _SILENT.fullmatch(name) is not None


def expand(call: Call) -> str | None:
    """Return the wikitext that a template call stands for, or None if that is unknown."""
    renderer = _renderer(call.name)
    if renderer is None:
        return "" if is_silent(call.name) else None
    if isinstance(renderer, str):
        return renderer.format(call.name, *map(call.get, (1, 2, 3)))
    try:
        return renderer(call)
    except (ValueError, LookupError, TypeError, ArithmeticError):  # arguments of a form that the renderer lacks
        return None


def _renderer(name: str) -> str | Callable[[Call], str] | None:
    if name in _RENDERERS:
        return _RENDERERS[name]
    if name.startswith("lang-"):
        return _RENDERERS["lang-"]
    return SOUND if _PRONUNCIATION.fullmatch(name) else None
