"""The whole phrase around a word, as a reader would mark it."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from cubere.text import SENTENCE_OPENERS
from hyperred_build.english.names import RANKS, is_a_rank, opens_a_compound, root
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.matching import Words
from hyperred_build.records.documents import Document, Mention

_MOST_WORDS = 20
_NOT_A_NAME = SENTENCE_OPENERS | {month.capitalize() for month in words("months")}


class Phrase(NamedTuple):
    """Words by their numbers. A run is words with nothing between them: "Prime Minister" and "Spain" are two."""

    runs: list[range]

    @property
    def words(self) -> list[int]:
        return [number for run in self.runs for number in run]


class Wording:
    """An article's words, but for those that only join others, and what is already known of them."""

    def __init__(self, document: Document, text: Words, named: Iterable[Mention]) -> None:
        self.text = document.text
        roots = list(map(root, text.written))
        self.words = list(compress(text.written, roots))
        self._starts = list(compress(text.starts, roots))
        self._stops = list(compress(text.stops, roots))
        self.roots = list(filter(None, roots))
        self._qualifying = set(document.qualifying)
        self._names_from = {name.start: name for name in named}
        self._name_stops = {name.stop for name in self._names_from.values()}

    def span(self, phrase: Phrase) -> tuple[int, int]:
        return self._starts[phrase.runs[0][0]], self._stops[phrase.runs[-1][-1]]

    def phrases(
        self, anchors: Iterable[int], wanted: Container[str], joints: Collection[tuple[str, str]]
    ) -> Iterator[Phrase]:
        """Yield the phrase of each anchor, unless it only completes another name, as in "Speaker of the Senate".

        `wanted` are the roots of the names that are sought, and `joints` their heads, each with what may follow.
        """
        reached = -1
        for anchor in anchors:
            if anchor <= reached:
                continue
            runs = [self._run(self._run_start(anchor, reached), wanted)]
            start, before = runs[0].start, self._preposition(runs[0].start)
            follows_a_name = before and self._is_capital(start - 1) and self._is_capital(start)
            if (
                follows_a_name
                and before == "for"
                and start - 1 > reached
                and any(joint[1] == "for" for joint in joints)
            ):
                runs.insert(0, range(self._run_start(start - 1, reached), start))
            runs = self._continued(runs, wanted, joints)
            reached = runs[-1][-1]
            if not (follows_a_name and before == "of"):
                yield Phrase(runs)

    def _is_adjacent(self, number: int) -> bool:
        """Tell whether a word follows the one before it directly."""
        return bool(self._gap(pattern("between_adjacent_words"), number))

    def _continued(self, runs: list[range], wanted: Container[str], joints: Collection[tuple[str, str]]) -> list[range]:
        """Add what completes a phrase. A list, as in "Minister of Trade, Ports and Mines", is taken whole or not."""
        kept = len(runs)
        while runs[-1].stop - runs[0].start < _MOST_WORDS:
            joint = self._joint(runs[-1].stop)
            if not joint:
                break
            run = self._run(runs[-1].stop, wanted)
            roots = set(self.roots[run.start : run.stop])
            if not run or not roots.isdisjoint(self.roots[runs[0].start : run.start]):
                break  # "Best Picture and Best Director"
            if not self._is_capital(run[-1]) and opens_a_compound(self.text, self._stops[run[-1]]):
                break
            is_wanted = any(word_root in wanted for word_root in roots)
            name = self._names_from.get(self._starts[run.start])
            preposition = joint["preposition"]
            if preposition:
                completes = preposition == "of" or (
                    len(runs) == 1 and (self.roots[run.start - 1], preposition) in joints
                )
                if len(runs) > kept or not (is_wanted or (completes and not self._qualifies(name))):
                    break
            elif len(runs) == 1 and not (is_wanted and joint["conjunction"]):
                break
            elif not is_wanted and (name or self._preposition(run.stop) in ("of", "for", "to") or "the" in joint[0]):
                break  # "Mayor of Orby and Chief of Police"
            runs.append(run)
            if is_wanted or joint.lastgroup:
                kept = len(runs)
        return runs[:kept]

    def _run_start(self, anchor: int, reached: int) -> int:
        start = anchor
        while start - 1 > max(reached, anchor - _MOST_WORDS) and self._is_adjacent(start):
            is_named = self._stops[start - 1] in self._name_stops
            is_name = self._is_capital(start) and self._is_capital(start - 1) and not is_named
            if not is_name and not is_a_rank(self.words[start - 1]):
                break
            start -= 1
        return start

    def _run(self, start: int, wanted: Container[str]) -> range:
        stop = start
        while stop < min(len(self.words), start + _MOST_WORDS) and (stop == start or self._is_adjacent(stop)):
            is_rank = self.roots[stop] in RANKS and (stop == start or self.text.startswith("-", self._stops[stop]))
            if not (self.roots[stop] in wanted or is_rank or self._is_capital(stop)):
                break
            stop += 1
        return range(start, stop)

    def _is_capital(self, number: int) -> bool:
        """Tell whether a word has a capital because it is part of a name."""
        word, start = self.words[number], self._starts[number]
        if not word[0].isupper() or word in _NOT_A_NAME:
            return False
        is_first = pattern("before_a_sentence").search(self.text, max(0, start - 2), start)
        return not (is_first and pattern("adverb_or_participle").search(word))

    def _qualifies(self, name: Mention | None) -> bool:
        """Tell a qualifier's value, which needs a span of its own: "an Academy Award for Rocky"."""
        return name is not None and name.value in self._qualifying

    def _gap(self, between: re.Pattern[str], number: int) -> re.Match[str] | None:
        """Return a pattern's match of all that stands between a word and the one before it."""
        if not 0 < number < len(self.words):
            return None
        return between.fullmatch(self.text, self._stops[number - 1], self._starts[number])

    def _joint(self, number: int) -> re.Match[str] | None:
        return self._gap(pattern("between_parts_of_a_phrase"), number)

    def _preposition(self, number: int) -> str | None:
        joint = self._joint(number)
        return joint["preposition"] if joint else None
