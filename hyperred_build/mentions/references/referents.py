"""The people and things that a plain document names, whether or not the graph has them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hyperred_build.english.names import folded
from hyperred_build.english.proper import (
    A_FIRM,
    CLUB_FORMS,
    INSTITUTIONS,
    ORDINARY,
    TITLES,
    is_a_firm,
    is_a_person,
    labels_of,
    without_legal_form,
)
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.mentions.references.descriptions import head_noun, nouns_of_a_predicate
from hyperred_build.records.documents import Coverage, Document, Gender, KnownItem, Mention

_WORD = r"(?:[A-Z]\.|[^\W\d_a-z][\w-]*)"
_PROPER = re.compile(rf"(?<![\w'’-]){_WORD}(?:(?: (?:of|&|d[aeiou]|v[ao]n))? {_WORD}){{0,8}}")
_ADDRESSED = re.compile(r"\b(?:(?P<male>Mr|Sir|Lord|King|Prince)|(?P<female>Mr?s|Miss|Dame|Lady|Queen|Princess))\.? \Z")
_DEFINED = re.compile(r"\.?(?: \([^()]*\))?(?:,| is| was| are| were) (?:an?|the|one of the) ")
_AS_A_PERSON = re.compile(
    r", who | \(born | (?:\w+ly |later |then )?(?:(?:co-)?founded|joined|married|retired|graduated|studied|served"
    r"|worked|resigned|died|ran|led|chaired|succeeded|wrote|said|was (?:born|appointed|elected|promoted|hired))\b"
)
_AS_A_THING = re.compile(
    r", which | (?:acquired|employs|merged|(?:is|was) (?:founded|established|acquired|incorporated|headquartered))\b"
)
_AN_ADJECTIVE = re.compile(r"(?:an|ish|ese|ch) [a-z]")
_BEFORE_A_PLACE = re.compile(r"\b(?:[Ii]n|[Nn]ear) \Z")


@dataclass(eq=False)
class Referent:
    """What is known of it grows as the document is read."""

    item_id: str | None  # None for a stranger, who can only stand in the way
    is_a_person: bool | None
    gender: Gender | None = None
    nouns: set[str] = field(default_factory=set)
    is_typed: bool = False

    def may_be(self, kind: str) -> bool:
        """Tell whether a "male" or "female" pronoun, or "it", can stand for it."""
        if kind == "it":
            return not self.is_a_person
        return self.is_a_person is not False and self.gender in (kind, None)

    def may_be_called(self, noun: str) -> bool:
        """Any firm is "the company", and so may a thing be of which nothing is known."""
        if self.is_a_person or noun in self.nouns:
            return not self.is_a_person
        return noun in A_FIRM and (
            not self.nouns.isdisjoint(A_FIRM) or not (self.is_typed or self.nouns & INSTITUTIONS)
        )


class Named(NamedTuple):
    start: int
    stop: int
    referent: Referent
    is_a_place: bool = False


class Referents:
    def __init__(self, document: Document, named: Sequence[Mention]) -> None:
        self.document = document
        self._known: dict[str, Referent] = {}
        self._strangers: dict[str, Referent] = {}  # by their names, and by the first and last words of those
        self._spelling = Spelling(document.text)
        self._coverage = Coverage(len(document.text), [name[:2] for name in named])

    def of_item(self, item_id: str, written: str = "") -> Referent:
        """An item that the document does not know goes by the words of its mention."""
        if item_id not in self._known:
            item = self.document.item(item_id)
            self._known[item_id] = _referent(item if labels_of(item) else item._replace(name=written), item_id)
        return self._known[item_id]

    def within(self, start: int, stop: int, names: Sequence[Mention]) -> list[Named]:
        """Return a sentence's proper names in order, and learn what it says of them. Sentences must come in order."""
        text = self.document.text
        found = [
            Named(*name[:2], self.of_item(name.value, text[name.start : name.stop]))
            for name in names
            if not text[name.start : name.stop].islower()
        ]
        found += filter(None, map(self._stranger, _PROPER.finditer(text, start, stop)))
        for number, (left, right, referent, _) in enumerate(found):
            if addressed := _ADDRESSED.search(text, max(start, left - 12), left):
                if referent.is_a_person is not False:
                    referent.is_a_person, referent.gender = True, referent.gender or addressed.lastgroup  # type: ignore[assignment]
            elif referent.is_a_person is None and _AS_A_PERSON.match(text, right, stop):
                referent.is_a_person = True
            elif referent.is_a_person is None and self._is_a_thing(referent, left, right):
                referent.is_a_person = False
            elif defined := _DEFINED.match(text, right, stop):
                referent.nouns.update(nouns_of_a_predicate(text[defined.end() : stop]))
            if _BEFORE_A_PLACE.search(text, max(start, left - 6), left):
                found[number] = found[number]._replace(is_a_place=True)
        return sorted(found, key=lambda each: each[:2])

    def _is_a_thing(self, referent: Referent, start: int, stop: int) -> bool:
        """A person is called by the last word of a name, and a firm by the first."""
        text = self.document.text
        labels = labels_of(self.document.item(referent.item_id or ""))
        is_shortened = any(label.startswith(f"{text[start:stop]} ") for label in labels)
        return is_shortened or bool(_AS_A_THING.match(text, stop))

    def _stranger(self, proper: re.Match[str]) -> Named | None:
        (start, stop), words = proper.span(), proper[0].split()
        while words and (words[0].lower() in ORDINARY or self._spelling.may_be_a_common_word(start, words[0])):
            start += len(words.pop(0)) + 1
        if not words or any(self._coverage.at[start:stop]) or folded(words[-1]) in TITLES or folded(words[0]) == "of":
            return None
        if len(words) == 1 and _AN_ADJECTIVE.search(self.document.text, stop - 3, stop + 2):
            return None
        is_titled = folded(words[0]) in TITLES
        if is_titled and "of" in words:
            return None  # an office
        name = " ".join(words)
        if name not in self._strangers:
            referent = Referent(None, True) if is_titled else _referent(KnownItem("", name=name), None)
            self._strangers |= dict.fromkeys((name, words[0] if referent.is_a_person is False else words[-1]), referent)
        return Named(start, stop, self._strangers[name])


def _referent(item: KnownItem, item_id: str | None) -> Referent:
    labels = labels_of(item)
    ends = {folded(label.rpartition(" ")[2]) for label in labels}
    nouns = {*map(head_noun, item.types), *(head_noun(without_legal_form(label)) for label in labels if " " in label)}
    if ends & CLUB_FORMS:
        nouns.add("club")
    elif is_a_firm(item):
        nouns.add("company")
    return Referent(item_id, is_a_person(item), item.gender, nouns, bool(item.types))
