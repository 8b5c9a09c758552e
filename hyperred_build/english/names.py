"""The words of names, reduced to roots, and the part that each plays in its name."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from hyperred_build.records.documents import KnownItem

WORD = re.compile(r"[^\W_](?:\.(?<=[^\W\d_]\.)(?:[^\W\d_]\.){1,5}|[^\W_]*)")  # "F.C.", or letters and digits
PREPOSITIONS = frozenset("of for to in on at".split())
RANKS = frozenset("assistant deputy lieutenant shadow under vice".split())
"""Words that make another thing of what they stand with: a deputy mayor is no mayor."""

VERB = (
    r"(?:is|was|are|were|has|have|had|does|did|will|would|can|could|may|must|[a-z]+(?<!e)ed|bec[ao]me|beg[aiu]n|won"
    r"|took|lost|made|held|went|came|got|grew|ran|saw|sold|fell|rose|left|led|met|drew|gave|kept|built|bought"
    r"|split|sank)\b"
)
"""A finite verb, as far as its spelling shows."""

_JOINERS = PREPOSITIONS | frozenset("the a an and or s de del di da do du la le van von".split())
_ANOTHER_NOUN = re.compile(
    rf"[ -](?!{VERB}|(?:[a-z]+(?:ly|ing|[^s]s)|{'|'.join(sorted(_JOINERS))}|also|now|still|then|later|first|again"
    r"|itself|but|by|from|with|since|until|after|before|between|during|under|over|into|through|against|when|where|while"
    r"|which|who|that|he|she|it)\b)[^\W\d]"
)
_HYPHENATED = re.compile(r"-(?![a-z]+(?:ed|ing)\b)[a-z]")
_MOST_ALIASES, _MOST_WORDS = 30, 20
_SPELLINGS = re.compile(r"(?<=\w\wo)u(?=r$)|(?<=\w{3}en)[cs](?=e$)|\.")  # labour, defence, F.C.
_ENDINGS = re.compile(r"(?<=[a-z]{4})(?:[aeiy]|an|en|ese|ish|al|ic|or|er|(?:wo)?man|person|ship){0,3}s?$")
_EDITION = re.compile(r"\d+(?:st|nd|rd|th)|\d{4}")
_BRACKETS = re.compile(r"\([^()]*\)")
_BREAK = re.compile(r"[,:–—]| - ")
_SLIGHT = 0.25


@lru_cache(maxsize=200_000)
def folded(word: str) -> str:
    """Return a word without its case and accents, in one spelling."""
    letters = (each for each in unicodedata.normalize("NFKD", word) if not unicodedata.combining(each))
    return _SPELLINGS.sub("", (word if word.isascii() else "".join(letters)).casefold())


@lru_cache(maxsize=200_000)
def root(word: str) -> str:
    """Return what "Senator" shares with "Senate", and "Italian" with "Italy". A joining word has no root."""
    plain = folded(word)
    if plain in RANKS:
        return "deputy" if plain == "vice" else plain
    return "" if plain in _JOINERS else _ENDINGS.sub("", plain, 1)


def is_a_rank(word: str) -> bool:
    """Tell whether a word makes another office of the one after it. Serving "under" a minister does not."""
    return folded(word) in RANKS and folded(word) != "under"


def ends_its_phrase(text: str, stop: int) -> bool:
    """Tell "the city had" and "the city's" from "the city council", where the noun only describes the next."""
    return not _ANOTHER_NOUN.match(text, stop)


def opens_a_compound(text: str, stop: int) -> bool:
    """Tell "club" in "a club-record fee", which is no club. "An Orby-based firm" is still in Orby."""
    return bool(_HYPHENATED.match(text, stop))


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
    text = _BRACKETS.sub("", text)
    words = list(WORD.finditer(text))
    if len(words) > _MOST_WORDS:
        return None
    parts: list[list[str]] = [[]]
    prepositions = []
    for before, word in zip([None, *words], words, strict=False):
        is_break = word[0] in PREPOSITIONS or (before and _BREAK.search(text, before.end(), word.start()))
        if is_break and parts[-1]:
            parts.append([])
            prepositions.append(word[0] if word[0] in PREPOSITIONS else None)
        if root(word[0]):
            parts[-1].append(word[0])
    if not (content := [word for part in parts for word in part]):
        return None
    heads = [([word for word in part if not _is_a_tag(word)] or part)[-1] for part in parts if part]
    is_proper = len(heads) == 1 and content[0][0].isupper()
    weights = {
        root(word): _SLIGHT if (word != heads[0] and _is_a_tag(word)) or (is_proper and word.islower()) else 1.0
        for word in reversed(content)
    }
    ends = content[0], content[-1]
    editions = (word for word in content if _EDITION.fullmatch(word) and (word in ends or not word.isdigit()))
    return Name(
        weights,
        frozenset(map(folded, content)),
        first=next((root(word) for word in content if weights[root(word)] == 1), root(content[0])),
        head=root(heads[0]),
        second_head=root(heads[1]) if len(heads) > 1 else None,
        preposition=prepositions[0] if len(heads) > 1 else None,
        required=frozenset(RANKS.intersection(weights).union(editions)),
    )


def names_of(item: KnownItem) -> tuple[Name, ...]:
    """Return an item's names and aliases, and the names that they suggest."""
    return _names_of(item.name, item.title, *item.aliases[:_MOST_ALIASES])


@lru_cache(maxsize=20_000)
def _names_of(label: str | None, title: str | None, *aliases: str) -> tuple[Name, ...]:
    texts = list(dict.fromkeys(filter(None, (label, title, *aliases))))
    names = [
        name if text in (label, title) else name._replace(origin="alias") for text in texts if (name := parsed(text))
    ]
    guesses = filter(None, map(parsed, _suggested(texts[0], names[0]))) if names else ()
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
