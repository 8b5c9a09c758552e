"""A fact as the reader gets it: a premise, which is its sentence, and a hypothesis, which is the fact in words.

premise     @ Sayle @ joined * Vantor * in ^ 2008 ^.
hypothesis  @ Sayle employer * Vantor Group, start time ^ 2008
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cubere.text.joining import join_tokens
from hyperred_build.english.equivalents import DATES, USUAL_NAMES, in_words
from hyperred_build.verifier.facts import AlignedFact, Label, Part, is_qualified

UNNAMED = "related to"
"""What stands for a property of which the graph has only an id."""

_MARKS = "@*^"  # of the head, the tail and the value
_WORD = re.compile(r"\w{3,}")
_BARE_ID = re.compile(r"[A-Za-z]{0,2}\d+")
_MOST_PART_TOKENS = 20


class Term(NamedTuple):
    """A head, tail or value, in tokens."""

    start: int
    stop: int
    name: str | None = None  # the graph's, where the reader is to compare it with the sentence's words


class Claim(NamedTuple):
    """A fact in its sentence. Without a qualifier, it is a plain triplet."""

    tokens: tuple[str, ...]
    head: Term
    relation: str
    tail: Term
    qualifier: str | None = None
    value: Term | None = None

    @property
    def is_plain(self) -> bool:
        return self.value is None

    @property
    def terms(self) -> list[Term]:
        return [self.head, self.tail, self.value] if self.value else [self.head, self.tail]


def claim_of(fact: AlignedFact) -> Claim:
    head = Term(fact.head.mention.start, fact.head.mention.stop)
    triplet = Claim(tuple(fact.tokens), head, label_in_words(fact.relation), _term(fact, fact.tail))
    if not is_qualified(fact):
        return triplet
    return triplet._replace(qualifier=label_in_words(fact.qualifier), value=_term(fact, fact.value))


def label_in_words(label: Label) -> str:
    """Return a property's first name that is not an id. Those of dates get their usual one, as "to" says little."""
    usual = USUAL_NAMES.get(label.wikidata_id or "", [])
    names = usual if label.wikidata_id in DATES else [*label.names, *usual]
    return next((in_words(name) for name in names if not _BARE_ID.fullmatch(name)), UNNAMED)


def premise(claim: Claim, reach: int) -> str:
    """Return the sentence with its terms marked, without the tokens that are more than `reach` from all of them."""
    return join_tokens(_marked_tokens(claim, reach)).replace("\0", " ").replace("  ", " ").strip()


def hypothesis(claim: Claim) -> str:
    triplet = f"@ {_words(claim, claim.head)} {claim.relation} * {_words(claim, claim.tail)}"
    return f"{triplet}, {claim.qualifier} ^ {_words(claim, claim.value)}" if claim.value else triplet


def _term(fact: AlignedFact, part: Part) -> Term:
    """Return a part with the graph's name if the words may be those of another thing, as "President" may.

    An alias that shares no word with the name, such as a ticker, is taken on trust: the reader cannot know it.
    """
    mention = part.mention
    shared = set(_WORD.findall((part.name or "").lower())) & set(_WORD.findall(fact.words(part).lower()))
    return Term(mention.start, mention.stop, part.name if shared or mention.source == "loose" else None)


def _marked_tokens(claim: Claim, reach: int) -> Iterator[str]:
    """Yield the tokens to show. A NUL stands for each space beside a mark, so that joining the tokens leaves it."""
    terms = claim.terms
    is_in_a_gap = False
    for index, token in enumerate(claim.tokens):
        if not any(term.start - reach <= index < _shown_stop(term) + reach for term in terms):
            if not is_in_a_gap:
                yield "…"
            is_in_a_gap = True
            continue
        is_in_a_gap = False
        token = "•" if token in _MARKS else token  # the text's own @ must not pass for a mark
        for mark, term in zip(_MARKS, terms, strict=False):
            if index == term.start:
                token = f"\0{mark}\0{token}"
            if index == _shown_stop(term) - 1:
                token = f"{token}\0{mark}"
        yield token


def _shown_stop(term: Term) -> int:
    return min(term.stop, term.start + _MOST_PART_TOKENS)


def _words(claim: Claim, term: Term) -> str:
    return term.name or join_tokens(claim.tokens[term.start : _shown_stop(term)])
