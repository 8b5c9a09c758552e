"""Every occurrence of some names in a text, in one pass."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress, count
from typing import Literal, NamedTuple, Self

from ahocorasick_rs import AhoCorasick, Implementation

from hyperred_build.english.names import WORD, folded_text
from hyperred_build.english.proper import PERSONAL_NAME, without_legal_form
from hyperred_build.english.variants import variants

_AROUND_WORDS = re.compile(f"({WORD.pattern})")
_MOST_WORDS_OF_A_SHORT_NAME = 4

Entry = tuple[str, frozenset[str]]
"""A name, and the ids of the items that bear it."""

Fidelity = Literal["exact", "variant", "shortened"]
"""A name is as the graph has it, or written in another way, or without its "The" or "Ltd"."""


class Form(NamedTuple):
    keys: str
    name: str
    fidelity: Fidelity


class Match(NamedTuple):
    start: int
    stop: int
    name: str  # as the graph has it, or the variant that matched
    item_ids: frozenset[str]
    fidelity: Fidelity


class Words:
    """A text's words, and their keys in one string."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = _AROUND_WORDS.split(text)  # a gap, a word, a gap and so on
        offsets = list(accumulate(map(len, pieces)))
        self.written, self.starts, self.stops = pieces[1::2], offsets[:-1:2], offsets[1::2]
        self.keys = _keys(self.written)
        self._tabs = list(accumulate((len(key) + 1 for key in self.keys.split("\t")[1:]), initial=0))

    @cached_property
    def personal_names(self) -> list[re.Match[str]]:
        return list(PERSONAL_NAME.finditer(self.text))

    def span(self, left: int, right: int) -> tuple[int, int]:
        """Return the characters of the text for a stretch of `keys` that begins and ends with a tab."""
        first = bisect_left(self._tabs, left)
        last = bisect_left(self._tabs, right - 1) - 1
        return self.starts[first], self.stops[last]

    def spelt_as(self, names: Collection[str]) -> Iterator[tuple[int, int]]:
        """Yield the longest of some short names that stands letter for letter at each word, and none within it."""
        firsts = {word[0] for word in map(WORD.match, names) if word}
        reached = 0
        for number in compress(count(), map(firsts.__contains__, self.written)):
            start = self.starts[number]
            stops = self.stops[number : number + _MOST_WORDS_OF_A_SHORT_NAME]
            stop = next((stop for stop in reversed(stops) if self.text[start:stop] in names), None)
            if stop and start >= reached:
                reached = stop
                yield start, stop


class NameIndex:
    """Aho-Corasick over whole words, without their case, accents and punctuation.

    It keeps no name, since a graph may have a million. `entry` gives back the name in a row, with its items.
    """

    def __init__(
        self, names: Iterable[str], entry: Callable[[int], Entry], forms: Callable[[str], Sequence[Form]]
    ) -> None:
        self._entry = entry
        self._forms = forms
        self._rows = array("l")
        self._form_numbers = bytearray()
        self._automaton = AhoCorasick(
            self._patterns(names), store_patterns=False, implementation=Implementation.NoncontiguousNFA
        )

    @classmethod
    def of(cls, bearers: Mapping[str, Iterable[str]]) -> Self:
        """Return an index of a few names, each with the ids of its items. It finds them only in all their words."""
        names = list(bearers)
        return cls(names, lambda row: (names[row], frozenset(bearers[names[row]])), as_given)

    def find(self, words: Words) -> Iterator[Match]:
        for number, left, right in self._automaton.find_matches_as_indexes(words.keys, overlapping=True):
            yield self._match(number, *words.span(left, right))

    def look_up(self, name: str) -> Iterator[Match]:
        """Yield the matches that run from the first word of a text to its last."""
        keys = _keys(WORD.findall(name))
        for number, left, right in self._automaton.find_matches_as_indexes(keys, overlapping=True):
            if right - left == len(keys):
                yield self._match(number, 0, len(name))

    def _match(self, number: int, start: int, stop: int) -> Match:
        name, item_ids = self._entry(self._rows[number])
        form = self._forms(name)[self._form_numbers[number]]
        return Match(start, stop, form.name, item_ids, form.fidelity)

    def _patterns(self, names: Iterable[str]) -> Iterator[str]:
        for row, name in enumerate(names):
            for number, form in enumerate(self._forms(name)):
                if form.keys.strip():
                    self._rows.append(row)
                    self._form_numbers.append(number)
                    yield form.keys


@lru_cache(maxsize=20_000)
def as_given(name: str) -> Sequence[Form]:
    return [Form(_keys(WORD.findall(name)), name, "exact")]


@lru_cache(maxsize=20_000)
def with_variants(name: str) -> Sequence[Form]:
    """Return a name as it is given, as it is also written, and without its "The" or "Ltd"."""
    forms = [Form(_keys(WORD.findall(name)), name, "exact")]
    for variant in sorted(set(variants(name)) - {name}):
        forms.append(Form(_keys(WORD.findall(variant)), variant, "variant"))
    shorter = without_legal_form(name)
    if shorter != name:
        forms.append(Form(_keys(WORD.findall(shorter)), name, "shortened"))
    return forms


def _keys(words: Iterable[str]) -> str:
    """Return what all spellings of some words share, with a tab before each and after the last."""
    return folded_text("\t".join(["", *words, ""])).replace("&", "and")
