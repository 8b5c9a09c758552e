"""Refuse a wiki in another language. English rules would read it without complaint, and keep "bis 1950" as a start."""

import re
from urllib.parse import urlsplit

from babel import Locale

from hyperred_build.engine.errors import BuildError

_WIKIPEDIA_HOST = re.compile(r"([a-z-]+)\.(?:m\.)?wikipedia\.org")
_DECLARED = re.compile(r"""\sxml:lang\s*+=\s*+["']([\w-]+)""")
_BASE = re.compile(r"<base>\s*+(?:https?:)?(//[\w.-]+)")
_DATABASE = re.compile(r"<dbname>\s*+([a-z_]+)wiki\s*+<")


def require_english(code: str | None, source: object) -> None:
    """Raise BuildError if a language is known and is not English, of which Simple English is a kind."""
    if code and _primary(code) not in ("en", "simple"):
        name = _name(code)
        language = f"{name} ({code})" if name else f"the language '{code}'"
        raise BuildError(f"{source} is in {language}, and hyperred reads only English. Use an English wiki.")


def language_at(address: str) -> str | None:
    """Return "de" for an address on de.wikipedia.org. Other addresses tell nothing."""
    host = _WIKIPEDIA_HOST.fullmatch(urlsplit(address).hostname or "")
    return host[1] if host and _name(host[1]) else None


def language_of_dump(header: str) -> str | None:
    """Read the language from what precedes a dump's first page.

    The database's name is the last resort, since anyone's own English wiki may be called `itwiki` or `mywiki`.
    """
    base = _BASE.search(header)
    code = language_at(base[1]) if base else None
    if code:
        return code
    declared = _DECLARED.search(header)
    if declared:
        return declared[1]
    database = _DATABASE.search(header)
    if database and not base and _name(database[1]):
        return database[1]
    return None


def _primary(code: str) -> str:
    return re.split("[-_]", code.lower())[0]


def _name(code: str) -> str | None:
    return Locale("en").languages.get(_primary(code))
