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


def article_url(title: str) -> str:
    return "https://en.wikipedia.org/wiki/" + quote(title.replace(" ", "_"), safe="/:,()")


def without_disambiguator(title: str) -> str:
    """Return "Milk" for "Milk (film)"."""
    name = title.rpartition(" (")[0]
    return name if name and title.endswith(")") else title
