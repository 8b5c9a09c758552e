"""A word's stem and class, and the words that name a property."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from Stemmer import Stemmer

from cubere.text import TOKEN

WORDS = Path(__file__).with_name("cues.toml")

_TABLE = tomllib.loads(WORDS.read_text(encoding="utf-8"))
_CLASSES = {member: name for name, members in _TABLE["classes"].items() for member in members.split()}
_DERIVED = re.compile(r"(?:ion|ment|ive|er|or|al|ance|ence|ant|ity|ly)s?$")
_UNSAID = re.compile(r"^(?:place|date) of |\(.*")  # nobody says "place" of where someone died
_STEMMER = Stemmer("english", 0)  # without a cache of its own
_AGENT = re.compile(r"(?<=\w{3})(?:er|or|e)$")

FUNCTION_WORDS = frozenset(_TABLE["function"].split())
SKIPPED = frozenset([*_TABLE["skipped"].split(), *"\"“”‘’'."])
PHRASAL: dict[str, str] = _TABLE["phrasal"]
VERBS = frozenset({"verb", "begin", "finish", "change", "hold", "gain", "give"})
DENIALS = frozenset({"negation", "failure", "refusal", "wish", "modal", "candidacy", "falsehood"})


class Word(NamedTuple):
    stem: str
    sort: str  # its class, "verb" or "word"; a function word or a mark is its own sort


class Naming(NamedTuple):
    """How a sentence can name a property."""

    phrases: frozenset[frozenset[str]]  # the roots of each name
    roots: frozenset[str]
    sorts: frozenset[str]  # of the words in those names


@lru_cache(maxsize=200_000)
def word(token: str) -> Word:
    lower = token.lower()
    if lower in FUNCTION_WORDS or not lower.isalnum():
        return Word(*[re.sub("[–—−]", "-", lower)] * 2)
    stem = _stem(lower)
    is_verb = lower in _TABLE["irregular"] or (len(lower) > 4 and lower.endswith(("ed", "ing")))
    is_derived = _DERIVED.search(lower) and lower.removesuffix("s") not in _CLASSES  # "election" is no electing
    return Word(stem, "word" if is_derived else _classes_by_stem().get(stem, "verb" if is_verb else "word"))


@lru_cache(maxsize=200_000)
def root(token: str) -> str:
    """Return a stem that "owner" shares with "owned"."""
    return _AGENT.sub("", word(token).stem)


class Named(Protocol):
    """A relation or a qualifier."""

    @property
    def names(self) -> tuple[str, ...]: ...

    def __hash__(self) -> int: ...


@cache
def naming(label: Named) -> Naming:
    names = [[token for token in TOKEN.findall(_UNSAID.sub("", name)) if is_content(token)] for name in label.names]
    phrases = frozenset(frozenset(map(root, name)) for name in names if name)
    return Naming(phrases, frozenset().union(*phrases), frozenset(word(token).sort for name in names for token in name))


def is_content(token: str) -> bool:
    lower = token.lower()
    return lower.isalpha() and lower not in FUNCTION_WORDS and lower not in SKIPPED and word(lower).sort != "be"


def _stem(lower: str) -> str:
    return str(_STEMMER.stemWord(_TABLE["irregular"].get(lower, lower)))


@cache
def _classes_by_stem() -> dict[str, str]:
    return {_stem(member): name for member, name in _CLASSES.items()}
