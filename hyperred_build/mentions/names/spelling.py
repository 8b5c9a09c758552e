"""Whether words that match a name are written as that name, and as no part of a longer one."""

import re
from functools import cached_property, lru_cache
from typing import Literal

from cubere.text import Span
from hyperred_build.english.names import WORD, folded, is_a_rank, opens_a_compound
from hyperred_build.english.proper import INSTITUTIONS, LEGAL_FORMS, OF_A_THING, ORDINARY, TITLES
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.matching import Match
from hyperred_build.records.documents import Coverage

Likeness = Literal["sure", "doubtful", "uncapitalised"]
"""A doubtful name is linked only if the document gives another reason to expect its item.

One word in lower case, which the graph has with a capital, needs more: see `Disambiguation`.
"""

_REACH = 50
_NO_PART_OF_A_NAME = ORDINARY - words("function_words_in_names")


class Spelling:
    def __init__(self, text: str) -> None:
        self.text = text

    def likeness(self, match: Match) -> Likeness | None:
        """Return how surely a match is its name, or None if it is not."""
        written = self.text[match.start : match.stop]
        if self.text.startswith(match.name, match.start) and pattern("code_name").fullmatch(match.name):
            return "sure"
        likeness = _likeness(written, match.name, match.fidelity != "shortened")
        if likeness != "sure" and written[1:].islower() and opens_a_compound(self.text, match.stop):
            return None
        is_one_word = written.isalnum() and not written.isupper()
        if likeness == "sure" and is_one_word and self.may_be_a_common_word(match.start, written):
            return "doubtful"
        return likeness

    def completed(self, match: Match) -> Span:
        """Return a match's span without "the", and with a mark that ends the name, or a legal form that it lacks."""
        text, start, stop = self.text, match.start, match.stop
        if text.startswith("the ", start):
            start += len("the ")
        following = pattern("word_after_a_comma").match(text, stop)
        if following and _is_a_legal_form(following[1]) and folded(match.name.rpartition(" ")[2]) not in LEGAL_FORMS:
            return start, following.end()
        marks = match.name.removeprefix(match.name.rstrip("!?)+#"))
        if text.startswith(marks, stop):
            stop += len(marks)
        return start, stop

    def may_be_a_common_word(self, start: int, word: str) -> bool:
        """Tell whether a word may owe its capital to the start of a sentence."""
        if not pattern("before_a_sentence").search(self.text, max(0, start - _REACH), start):
            return False
        return bool(pattern("adverb_or_participle").search(word)) or word.lower() in self._words

    def is_within_a_name(self, span: Span, known: Coverage, *, is_a_person: bool = False) -> bool:
        """Spot "Orby" in "Orby Savings Bank", "Tom Orby" and "Bank of Orby", but not in "Orby Mayor Ada Orr"."""
        start, stop = span
        before = pattern("word_before_a_name").search(self.text, max(0, start - _REACH), start)
        if before and len(before["joint"]) == 1 and is_a_rank(before["word"]) and not is_a_person:
            return True  # deputy mayor
        last_word = self.text[start:stop].rpartition(" ")[2]
        if folded(last_word) in LEGAL_FORMS:
            after = None  # Acme Corporation of Orby
        elif not is_a_person and pattern("model_number").match(self.text, stop):
            return not last_word.islower() or self.text[stop] == "-"
        elif last_word.islower():
            return False  # a common noun, though it may open its sentence
        else:
            after = pattern("word_after_a_name").match(self.text, stop)
        return any(
            self._lengthens(neighbour, span, known, is_a_person)
            for neighbour in (before, after)
            if neighbour and self._is_part_of_a_name(neighbour)
        )

    def _is_part_of_a_name(self, neighbour: re.Match[str]) -> bool:
        word = neighbour["word"]
        if not word[0].isupper():
            return False
        if "." in neighbour["joint"]:
            return True  # an initial
        return word.lower() not in _NO_PART_OF_A_NAME and not self.may_be_a_common_word(neighbour.start("word"), word)

    def _lengthens(self, neighbour: re.Match[str], span: Span, known: Coverage, is_a_person: bool) -> bool:
        """Tell whether a capitalised word beside a name makes one name with it."""
        start, stop = span
        own = [folded(word) for word in WORD.findall(self.text, start, stop)]
        word, is_before = folded(neighbour["word"]), neighbour.start() < start
        other_name = known.at[neighbour.start("word")]
        is_an_office = not is_a_person and not TITLES.isdisjoint(own)
        if " of " in neighbour["joint"]:
            if is_before:  # the Bank of Orby, but not the Mayor of Orby or the Friends of Orby
                return word in INSTITUTIONS or not (other_name or word in TITLES or len(own) > 1 or word.endswith("s"))
            return own[-1] in INSTITUTIONS or not (other_name or is_a_person or (is_an_office and len(own) > 2))
        if is_an_office:  # British Prime Minister Ada Orr
            stands_apart = pattern("nationality").search(word) if is_before else word not in OF_A_THING
            return not (other_name or stands_apart)
        if word in TITLES:
            return False
        if other_name and word not in OF_A_THING and (len(own) > 1 or " " in self.text[other_name[0] : other_name[1]]):
            return False  # two names side by side
        if is_a_person and len(own) > 1:
            is_an_honour = neighbour["word"].isupper() and len(word) > 1
            return not (is_an_honour or (is_before and pattern("occupation").search(word)))
        return True

    @cached_property
    def _words(self) -> set[str]:
        return set(WORD.findall(self.text))


@lru_cache(maxsize=50_000)
def _likeness(written: str, name: str, is_whole: bool) -> Likeness | None:
    """Allow "prime minister" for "Prime Minister", but not "the end" for "The End", "us" for "US" or "Orby. Bank"."""
    own = [folded(word) for word in WORD.findall(written)]
    if len(written) < 2 or not _marks(pattern("comma_before_a_suffix").sub("", written)) <= _marks(name):
        return None
    is_ordinary = all(word in ORDINARY or word.isdigit() for word in own)
    if is_ordinary and not (written == name and (name.isupper() or (len(own) > 1 and name.istitle()))):
        return None
    if name.isupper() and len(folded(name)) <= 4:
        return "sure" if written.isupper() else None
    if written.islower() or (len(own) > 1 and written[1:].islower() and written != name):
        if own[-1] in TITLES:
            return "doubtful"
        if len(written) < 4 or name.startswith(("The ", "A ", "An ")):
            return None
        if len(own) == 1 and not name.islower():
            return "uncapitalised" if is_whole and name == written.capitalize() else None
        return "doubtful"
    if len(own) > 1:
        return "doubtful" if is_ordinary else "sure"
    is_as_given = is_whole and not name.islower() and (name.isupper() or not written.isupper())
    return "sure" if is_as_given else "doubtful"


def _marks(text: str) -> set[str]:
    return set(pattern("break_between_names").findall(text))


def _is_a_legal_form(word: str) -> bool:
    """Tell "Ltd" and "plc" from "limited" and "spa"."""
    return folded(word) in LEGAL_FORMS and (word[0].isupper() or word == "plc")
