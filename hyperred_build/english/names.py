"""The words of names, reduced to roots, and the part that each plays in its name."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from hyperred_build.english.rules import pattern, spellings, words
from hyperred_build.records.documents import KnownItem

WORD = pattern("word")
RANKS = words("ranks")

_IN_LATIN_LETTERS = spellings("foreign_letters") | spellings("greek_letters")
_FOREIGN_LETTER = re.compile(f"[{''.join(_IN_LATIN_LETTERS)}]")
_MOST_ALIASES = 30
_MOST_WORDS = 20
_SLIGHT = 0.25


def folded_text(text: str) -> str:
    """Return words without their case, accents and stops, in one spelling."""
    if not text.isascii():
        text = pattern("accent").sub("", unicodedata.normalize("NFKD", text)).casefold()
        text = _FOREIGN_LETTER.sub(lambda letter: _IN_LATIN_LETTERS[letter[0]], text)
    return pattern("variable_letters").sub("", text.lower())


folded = lru_cache(maxsize=200_000)(folded_text)
"""The same for one word, remembered."""


@lru_cache(maxsize=200_000)
def root(word: str) -> str:
    """Return what "Senator" shares with "Senate", and "Italian" with "Italy". A joining word has no root."""
    plain = folded(word)
    if plain in RANKS:
        return "deputy" if plain == "vice" else plain
    if plain in words("joining_words"):
        return ""
    return pattern("derivation").sub("", plain, 1)


def is_a_rank(word: str) -> bool:
    """Tell whether a word makes another office of the one after it. Serving "under" a minister does not."""
    return folded(word) in RANKS and folded(word) != "under"


def ends_its_phrase(text: str, stop: int) -> bool:
    """Tell "the city had" and "the city's" from "the city council", where the noun only describes the next."""
    return not pattern("another_noun").match(text, stop)


def opens_a_compound(text: str, stop: int) -> bool:
    """Tell "club" in "a club-record fee", which is no club. "An Orby-based firm" is still in Orby."""
    return bool(pattern("rest_of_a_compound").match(text, stop))


class Name(NamedTuple):
    """A name as roots. In "Academy Award for Best Picture" the head is "Award", and the second head "Picture"."""

    weights: Mapping[str, float]  # slight for what is often left out: "F.C.", "national football team"
    forms: frozenset[str]  # its words, folded
    first: str
    head: str
    second_head: str | None
    preposition: str | None  # after the head
    required: frozenset[str]  # its ranks, and the number of its edition
    origin: Literal["name", "alias", "guess"] = "name"


def parsed(text: str) -> Name | None:
    """Return a name as roots, or None if it has too many words or only joining ones."""
    text = pattern("bracketed").sub("", text)
    if len(WORD.findall(text)) > _MOST_WORDS:
        return None
    parts, prepositions = _parts(text)
    content = [word for part in parts for word in part]
    if not content:
        return None
    heads = [_head(part) for part in parts if part]
    has_one_part = len(heads) == 1
    is_proper = has_one_part and content[0][0].isupper()
    weights = {}
    for word in reversed(content):
        is_slight = (word != heads[0] and _is_a_tag(word)) or (is_proper and word.islower())
        weights[root(word)] = _SLIGHT if is_slight else 1.0
    ends = content[0], content[-1]
    editions = (word for word in content if pattern("edition").fullmatch(word) and (word in ends or not word.isdigit()))
    return Name(
        weights,
        frozenset(map(folded, content)),
        first=next((root(word) for word in content if weights[root(word)] == 1), root(content[0])),
        head=root(heads[0]),
        second_head=None if has_one_part else root(heads[1]),
        preposition=None if has_one_part else prepositions[0],
        required=frozenset(RANKS.intersection(weights).union(editions)),
    )


def names_of(item: KnownItem) -> tuple[Name, ...]:
    """Return an item's names and aliases, and the names that they suggest."""
    return _names_of(item.name, item.title, *item.aliases[:_MOST_ALIASES])


def _parts(text: str) -> tuple[list[list[str]], list[str | None]]:
    """Return a name's content words, cut at prepositions and marks, and the preposition at each cut."""
    parts: list[list[str]] = [[]]
    prepositions: list[str | None] = []
    reached = 0
    for word in WORD.finditer(text):
        preposition = word[0] if word[0] in words("prepositions") else None
        if parts[-1] and (preposition or pattern("break_in_a_name").search(text, reached, word.start())):
            parts.append([])
            prepositions.append(preposition)
        if root(word[0]):
            parts[-1].append(word[0])
        reached = word.end()
    return parts, prepositions


def _head(part: list[str]) -> str:
    return next((word for word in reversed(part) if not _is_a_tag(word)), part[-1])


@lru_cache(maxsize=20_000)
def _names_of(label: str | None, title: str | None, *aliases: str) -> tuple[Name, ...]:
    texts = list(dict.fromkeys(filter(None, (label, title, *aliases))))
    names = []
    for text in texts:
        if name := parsed(text):
            names.append(name if text in (label, title) else name._replace(origin="alias"))
    if not names:
        return ()
    guesses = filter(None, map(parsed, _suggested(texts[0], names[0])))
    return (*names, *(guess._replace(origin="guess", required=names[0].required) for guess in guesses))


def _suggested(text: str, name: Name) -> Iterator[str]:
    """Yield the initials, as "MLA" for a member of the Legislative Assembly, and what any legislator is called."""
    initials = "".join(word[0] for word in WORD.findall(text) if root(word)).upper()
    if len(initials) > 2 and initials.isalpha():
        yield initials
    if name.head == root("member"):
        yield from ("member of parliament", "MP")


def _is_a_tag(word: str) -> bool:
    """Tell the likes of "F.C.", "Jr" and "96"."""
    return word.isdigit() or len(folded(word)) <= (4 if word.isupper() else 2)
