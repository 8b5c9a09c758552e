"""An aligned fact in its sentence, and the questions that the rules ask of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import snowballstemmer

from cubere.text import TOKEN, Span
from hyperred_build.rows import Kind

_FILLER = re.compile(r"^(?:(?:has|is|place of|date of) )+| (?:at|by|for|in|of|to|with|place)$|\(.*")


@cache
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word.lower()))


def stemmed(tokens: Iterable[str]) -> str:
    return f" {' '.join(map(stem, tokens))} "


def phrases(names: Iterable[str], aliases: Iterable[str]) -> set[str]:
    """Return what a sentence would have to say for a property: an alias whole, or the core of a name ("death")."""
    return {stemmed(TOKEN.findall(phrase)) for phrase in (*(_FILLER.sub("", name) for name in names), *aliases)}


class Placed(NamedTuple):
    """A mention, in tokens."""

    start: int
    stop: int
    kind: Kind
    value: str
    role: str | None


@dataclass
class Reading:
    names: Mapping[str, set[str]]  # each property's phrases
    tokens: Sequence[str]
    mentions: Sequence[Placed]
    head: Span
    tail: Span
    value: Span
    relation_id: str
    qualifier_id: str
    value_kind: Kind
    stated_value: str
    life: Sequence[str]  # the head's dates of birth and death
    relations_of_pair: Sequence[str]  # all that align with this head and tail

    @cached_property
    def date(self) -> Placed | None:
        """The value's mention, if it is a time."""
        times = (mention for mention in self.mentions if mention.kind == "time" == self.value_kind)
        return next((mention for mention in times if mention[:2] == self.value), None)

    def says(self, property_id: str, words: Iterable[str] = ()) -> bool:
        """Tell whether the sentence has one of a property's names, or one of these words, in any inflection."""
        return any(
            phrase in self._stemmed for phrase in (*self.names[property_id], *(stemmed([word]) for word in words))
        )

    def text(self, start: int = 0, stop: int | None = None) -> str:
        """Return tokens with a space between each two. A date reads DATE and a long name NAME: neither holds a cue."""
        return " ".join(self._masked[max(start, 0) : stop])

    def between(self, first: Span, second: Span) -> str:
        return self.text(min(first[1], second[1]), max(first[0], second[0]))

    @cached_property
    def _stemmed(self) -> str:
        return stemmed(self.tokens)

    @cached_property
    def _masked(self) -> list[str]:
        masked = list(self.tokens)
        for kind, mask in (("time", "DATE"), ("item", "NAME")):
            for start, stop, *_ in (mention for mention in self.mentions if mention.kind == kind):
                if kind == "time" or (stop - start > 1 and not self.tokens[start].islower()):
                    masked[start:stop] = [mask] * (stop - start)
        return masked


def distance(first: Span, second: Span) -> int:
    return max(first[0], second[0]) - min(first[1], second[1])
