"""English as data: the word lists and patterns of the TOML files in this folder, which share one set of names.

A table has `words`, and perhaps `includes` (other lists), or `spellings`, which are words each with another way to
write it, or else a `pattern`. Within a pattern, `{name}` stands for another pattern or for any word of a list. Each
table has an `example`, in which «» mark what it finds first, and may have a `counterexample`, in which it finds
nothing. The tests check both.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent

_REFERENCE = re.compile(r"\{([a-z_]+)\}")


@cache
def rules() -> dict[str, dict[str, Any]]:
    """Return every table by its name. The files are parsed as one, so that a name cannot be defined twice."""
    return tomllib.loads("\n".join(path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.toml"))))


@cache
def words(name: str) -> frozenset[str]:
    rule = rules()[name]
    return frozenset(rule.get("words", "").split()).union(
        rule.get("spellings", ()), *map(words, rule.get("includes", ()))
    )


def spellings(name: str) -> dict[str, str]:
    return dict(rules()[name]["spellings"])


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(name))


def _expanded(name: str) -> str:
    rule = rules()[name]
    if "pattern" not in rule:
        longest_first = sorted(words(name), key=lambda word: (-len(word), word))
        return "|".join(map(re.escape, longest_first))
    return _REFERENCE.sub(lambda reference: f"(?:{_expanded(reference[1])})", "".join(rule["pattern"]))
