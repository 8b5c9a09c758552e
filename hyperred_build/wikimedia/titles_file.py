"""Titles and categories as people write them."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from hyperred_build.engine.errors import BuildError
from hyperred_build.records.titles import normalise_title

_ADDRESS = re.compile(r"https?://|([a-z-]+\.)+wikipedia\.org/", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"(?!en\.|simple\.|www\.|m\.)[a-z.-]+\.wikipedia\.org")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_BULLET = re.compile(r"([-*+•◦▪·–—]++|\d++\))\s++(\[[ xX]]\s++)?(?!\([a-z])|\d++\.\t\s*+")  # "- (album)" is a title
_NUMBER = re.compile(r"\d++\.\s++")
_WIKI_LINK = re.compile(r"[*#:;]*+\s*+'*+\[\[:?([^]|]*+)(\|.*?)?]]")
_MARKDOWN_LINK = re.compile(r"\[[^]]*+]\((\S+)\)")
_HEADER = re.compile(r"(page[ _]|article[ _])?(title|url)s?", re.IGNORECASE)


def read_titles(path: Path) -> list[str]:
    """Return the distinct titles in a file that has a title or an article's address on each line."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BuildError(f"{path} is not text in UTF-8. Save it as UTF-8.") from None
    if "\0" in text:
        raise BuildError(f"{path} is not text in UTF-8. Save it as UTF-8.")
    lines = {number: line.strip() for number, line in enumerate(text.split("\n"), start=1) if line.strip()}
    all_are_quoted = all(map(_QUOTED.fullmatch, lines.values()))
    titles: list[str] = []
    for number, line in lines.items():
        # A spreadsheet quotes every cell, or those with a comma or a quote. Other quotes belong to the title.
        quoted = _QUOTED.fullmatch(line)
        if quoted and (all_are_quoted or re.search('[,"]', quoted[1])):
            line = quoted[1].replace('""', '"')
        try:
            title = _title(line)
        except ValueError as error:
            raise BuildError(f"{path}, line {number}: {error}.") from None
        is_header = not titles and _HEADER.fullmatch(title)
        if title and not is_header:
            titles.append(title)
    if not titles:
        raise BuildError(f"{path} holds no titles.")
    return list(dict.fromkeys(titles))


def without_number(title: str) -> str:
    """Return "Marie Curie" for "1. Marie Curie". Only a wiki can tell whether to: it has a page "1. FC Köln"."""
    number = _NUMBER.match(title)
    return normalise_title(title[number.end() :]) if number else title


def category_title(written: str) -> str:
    """Return "Category:Physics" for that, for "physics" and for the category's address."""
    try:
        name = normalise_title(re.sub(r"(?i)^:? *category *:", "", _title(written.strip())))
    except ValueError as error:
        raise BuildError(f"--category: {error}.") from None
    if not name:
        raise BuildError(f"--category: {written!r} names no category.")
    return f"Category:{name}"


def _title(written: str) -> str:
    written = _without_mark(written)
    wiki_link = _WIKI_LINK.match(written)
    if wiki_link:
        return normalise_title(wiki_link[1])
    if written.startswith("#"):
        return ""
    if "\t" in written:
        raise ValueError(f"{written!r} has several columns. Keep only the titles")
    markdown_link = _MARKDOWN_LINK.match(written)
    if markdown_link:
        written = markdown_link[1]
    if not _ADDRESS.match(written):
        return normalise_title(written)
    address = urlsplit(written if "://" in written else f"//{written}")
    if _OTHER_LANGUAGE.fullmatch(address.hostname or ""):
        raise ValueError(f"{written} is not on the English Wikipedia")
    title = address.path.partition("/wiki/")[2] or parse_qs(address.query).get("title", [""])[0]
    if not title:
        raise ValueError(f"the address {written} has no title in it")
    return normalise_title(title)


def _without_mark(line: str) -> str:
    """Remove a list's mark where it cannot be part of a title."""
    bullet = _BULLET.match(line)
    if bullet:
        return line[bullet.end() :]
    number = _NUMBER.match(line)
    rest = line[number.end() :] if number else line
    return rest if any(link.match(rest) for link in (_WIKI_LINK, _MARKDOWN_LINK, _ADDRESS)) else line
