"""Every occurrence of a graph's names in a text, in one pass."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import pyarrow as pa
from ahocorasick_rs import AhoCorasick, Implementation

from hyperred_build.english.names import folded
from hyperred_build.english.proper import without_legal_form

_WORD = re.compile(r"(?:(?:[A-Z][a-z]{1,3}|[^\W\d_])\.){2,6}|(?:[^\W_]|[\u0300-\u036f])+|&")


class Occurrence(NamedTuple):
    start: int
    stop: int
    item_id: str
    name: str  # as the graph has it
    is_whole: bool  # or it lacks the name's "The" or "Ltd"


class Automaton:
    """Aho-Corasick over whole words, without their case, accents and punctuation. No name is a Python object."""

    def __init__(self, names: pa.Table) -> None:
        """Take the columns `item_id` and `name`."""
        self._ids, self._names = (names[column].combine_chunks() for column in ("item_id", "name"))
        self._rows = array("l")  # each pattern's, with its bits inverted if it is not the whole name
        self._matcher = AhoCorasick(
            self._patterns(names["name"]), store_patterns=False, implementation=Implementation.NoncontiguousNFA
        )

    def find(self, text: str) -> Iterator[Occurrence]:
        words = list(_WORD.finditer(text))
        keys = [_key(word[0]) for word in words]
        after = {offset: number for number, offset in enumerate(accumulate((len(key) + 1 for key in keys), initial=0))}
        for pattern, left, right in self._matcher.find_matches_as_indexes(_spaced(keys), overlapping=True):
            row = self._rows[pattern]
            at = max(row, ~row)
            span = words[after[left]].start(), words[after[right - 1] - 1].end()
            yield Occurrence(*span, self._ids[at].as_py(), self._names[at].as_py(), row >= 0)

    def named(self, text: str) -> list[Occurrence]:
        """Return the items of which the text is a name, from its first word to its last."""
        return [each for each in self.find(text) if not _WORD.search(text[: each.start] + text[each.stop :])]

    def _patterns(self, names: pa.ChunkedArray) -> Iterator[str]:
        for row, name in enumerate(name for chunk in names.chunks for name in chunk.to_pylist()):
            shorter = without_legal_form(name)
            for number, form in ((row, name), (~row, shorter))[: 1 + (shorter != name)]:
                if words := _WORD.findall(form):
                    self._rows.append(number)
                    yield _spaced(map(_key, words))


def _key(word: str) -> str:
    return "and" if word == "&" else folded(word).replace(" ", "") or word


def _spaced(keys: Iterable[str]) -> str:
    return f" {' '.join(keys)} "
