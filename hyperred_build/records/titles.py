"""Page titles in the form that Wikipedia stores them."""

import html
import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote, unquote

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


@lru_cache(maxsize=20_000)
def normalise_title(target: str) -> str:
    """Return the title of the page that a link target names, or "" for a section of the same page."""
    title = _DIRECTION_MARKS.sub("", html.unescape(unquote(target))).partition("#")[0]
    title = " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split())
    initial = title[:1].upper()
    return initial + title[1:] if len(initial) == 1 else title  # MediaWiki leaves ß alone


_KIND_OF_APPENDIX = (
    r"(?:(?:selected?|further|additional|other|general|primary|secondary|explanatory|external|related|cited) )?"
    r"(?:references?|(?:foot|end)?notes?|citations|sources|bibliograph(?:y|ies)|publications|readings?|links?"
    r"|(?:works|literature|sources) cited|see also|(?:photo |image )?gallery)"
)
_APPENDIX = re.compile(rf"{_KIND_OF_APPENDIX}(?:(?:,? and|,| &) {_KIND_OF_APPENDIX}){{0,3}}:?", re.IGNORECASE)


def article_url(title: str) -> str:
    return "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"), safe="/:,()")


def without_disambiguator(title: str) -> str:
    """Return "Milk" for "Milk (film)"."""
    name = title.rpartition(" (")[0]
    return name if name and title.endswith(")") else title


def is_an_appendix(heading: str) -> bool:
    """Return whether a heading is one such as "See also", "Selected publications" or "Notes and references"."""
    return bool(_APPENDIX.fullmatch(heading))
