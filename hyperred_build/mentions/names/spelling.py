"""Whether words that match a name are written as that name, and as no part of a longer one."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from cubere.text import Span
from hyperred_build.english.names import WORD, folded, is_a_rank, opens_a_compound
from hyperred_build.english.proper import BUSINESSES, INSTITUTIONS, LEGAL_FORMS, ORDINARY, TITLES
from hyperred_build.mentions.names.automaton import Occurrence
from hyperred_build.records.documents import Coverage

Likeness = Literal["sure", "doubtful"]
"""A doubtful name is linked only if a statement ties it to something else that the document names."""

_BREAKS = re.compile(r"[,;:!?()\[\]/|\"“”—\n\t]|(?<=\w{3})\. ")
_A_CODE = re.compile(r"[A-Za-z]+(?:\d\w*|\+\+|#)")  # p53, C++
_BEFORE_A_SUFFIX = re.compile(r",(?= \S{2,5}$)")  # Acme, Inc.
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:][\"”')]? +|\n[\W\d]*)[\"“(]?\Z")
_WORD_BEFORE = re.compile(r"(?<![\w'’°])(?P<word>[^\W\d_]\w*)(?P<joint>[ -]|(?<=\b[A-Z])\. | of (?:the )?| & )\Z")
_WORD_AFTER = re.compile(r"(?P<joint> of (?:the )?| & | (?:d[aeiou]|v[ao]n) |[ -])(?P<word>[^\W\d_]\w*)")
_LEGAL_FORM = re.compile(r",? ((?:[A-Z]\.){2,3}|\w+)")
_NO_NAME = re.compile(r"(?:ed|ing|ly|wards|^(?:Born|Built|Held|Known|Made|Set|Written))\Z")
_OF_A_COUNTRY = ("an", "ish", "ese", "ch")
_OF_A_PERSON = (*_OF_A_COUNTRY, "ist", "eer", "ect", "ant", "yst")
_REACH = 50


class Spelling:
    def __init__(self, text: str) -> None:
        self.text = text

    def likeness(self, found: Occurrence) -> Likeness | None:
        """Allow "prime minister" for "Prime Minister", but not "milk" for "Milk", "us" for "US" or "Orby. Bank"."""
        written, name = self.text[found.start : found.stop], found.name
        words = [folded(word) for word in WORD.findall(written)]
        is_common = all(word in ORDINARY or word.isdigit() for word in words)
        if self.text.startswith(name, found.start) and _A_CODE.fullmatch(name):
            return "sure"
        if len(written) < 2 or not _marks(_BEFORE_A_SUFFIX.sub("", written)) <= _marks(name):
            return None
        if is_common and not (written == name and (name.isupper() or (len(words) > 1 and name.istitle()))):
            return None
        if name.isupper() and len(folded(name)) <= 4:
            return "sure" if written.isupper() else None
        if written.islower() or (len(words) > 1 and written[1:].islower() and written != name):
            is_proper = not name.islower() and (len(words) == 1 or name.startswith(("The ", "A ", "An ")))
            is_refused = (is_proper or len(written) < 4) and words[-1] not in TITLES
            return None if is_refused or opens_a_compound(self.text, found.stop) else "doubtful"
        if len(words) > 1:
            return "doubtful" if is_common else "sure"
        is_as_given = found.is_whole and not name.islower() and written.isupper() <= name.isupper()
        return "sure" if is_as_given and not self.may_be_a_common_word(found.start, written) else "doubtful"

    def completed(self, found: Occurrence) -> Span:
        """Leave out "the". Take in a mark that ends the name, as in "Zingo!", or a legal form that it lacks."""
        start = found.start + len("the ") * self.text.startswith("the ", found.start)
        stop, last = found.stop, folded(found.name.rpartition(" ")[2])
        form = _LEGAL_FORM.match(self.text, stop)
        if form and folded(form[1]) in LEGAL_FORMS and last not in LEGAL_FORMS and form[1] not in ("spa", "co"):
            return start, form.end() if form[1][0].isupper() or form[1] == "plc" else stop
        marks = found.name[len(found.name.rstrip("!?)+#")) :]
        return start, stop + len(marks) * self.text.startswith(marks, stop)

    def may_be_a_common_word(self, start: int, word: str) -> bool:
        """Tell whether a word may owe its capital to the start of a sentence."""
        is_first = _OPENS_A_SENTENCE.search(self.text, max(0, start - _REACH), start)
        return bool(is_first and (_NO_NAME.search(word) or word.lower() in self._words))

    def is_within_a_name(self, span: Span, known: Coverage, *, is_a_person: bool = False) -> bool:
        """Spot "Orby" in "Orby Savings Bank", "Tom Orby" and "Bank of Orby", but not in "Orby Mayor Ada Orr"."""
        start, stop = span
        own = [folded(word) for word in WORD.findall(self.text[start:stop])]
        before = _WORD_BEFORE.search(self.text, max(0, start - _REACH), start)
        if before and len(before["joint"]) == 1 and is_a_rank(before["word"]) and not is_a_person:
            return True  # deputy mayor
        if self.text[start:stop].islower():
            return False
        is_an_office = not TITLES.isdisjoint(own) and not is_a_person
        for neighbour in self._capitalised(before, _WORD_AFTER.match(self.text, stop)):
            word, other = folded(neighbour["word"]), known.at[neighbour.start("word")]
            if " of " in neighbour["joint"]:
                if neighbour is before:
                    goes_on = word in INSTITUTIONS or not (other or word in TITLES or len(own) > 1 or word[-1] == "s")
                else:
                    goes_on = own[-1] in INSTITUTIONS or not (other or is_a_person or (is_an_office and len(own) > 2))
            elif is_an_office:  # "British Prime Minister Ada Orr"
                goes_on = not (other or (word.endswith(_OF_A_COUNTRY) if neighbour is before else _is_personal(word)))
            else:
                is_another = other and len(own) + self.text.count(" ", *other) > 1 and _is_personal(word)
                is_described = neighbour is before and is_a_person and len(own) > 1 and word.endswith(_OF_A_PERSON)
                is_an_honour = is_a_person and len(own) > 1 and neighbour["word"].isupper() and len(word) > 1
                goes_on = not (word in TITLES or is_another or is_described or is_an_honour)
            if goes_on:
                return True
        return False

    def _capitalised(self, *neighbours: re.Match[str] | None) -> Iterator[re.Match[str]]:
        for each in neighbours:
            if each and each["word"][0].isupper():
                word = each["word"]
                is_ordinary = word.lower() in ORDINARY and word not in ("New", "First")
                if "." in each["joint"] or not (is_ordinary or self.may_be_a_common_word(each.start("word"), word)):
                    yield each

    @cached_property
    def _words(self) -> set[str]:
        return set(WORD.findall(self.text))


def _marks(text: str) -> set[str]:
    return set(_BREAKS.findall(text))


def _is_personal(word: str) -> bool:
    return word not in INSTITUTIONS and word not in BUSINESSES and word not in LEGAL_FORMS
