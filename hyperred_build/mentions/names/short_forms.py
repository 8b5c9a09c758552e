"""What an item is called once it has been named: "Orr", "Acme", or the initials that followed its name in brackets."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cubere.text import Span
from hyperred_build.english.names import WORD, folded
from hyperred_build.english.proper import (
    ORDINARY,
    PERSONAL_NAME,
    TITLES,
    is_a_firm,
    is_a_person,
    labels_of,
    openings,
    surnames,
)
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Coverage, Document, KnownItem, Mention

_IN_BRACKETS = re.compile(
    r"\.? \((?:(?:the|hereafter|abbreviated|or),? )*(?:[\"“]([A-Z][\w &-]{1,30})[\"”]|([A-Z][\w&]+))[),;]"
)
_BEFORE_A_PLACE = pattern("before_a_place")
_BEFORE_NO_PERSON = re.compile(r"\b(?:[Ii]n|[Nn]ear|[Tt]he|St\.?|Saint) \Z")
_NO_NAME = ORDINARY | TITLES
_MOST_WORDS, _MOST_NAMINGS = 4, 50


class ShortForm(NamedTuple):
    span: Span
    bearers: list[str | None]  # who may be meant. None is a namesake whom the graph lacks
    is_personal: bool


class _Naming(NamedTuple):
    start: int
    item_id: str | None
    is_personal: bool


def short_forms(document: Document, named: Sequence[Mention], subject: str | None = None) -> Iterator[ShortForm]:
    """Yield each short form with those who were named before it: in its own paragraph, or failing that anywhere.

    The subject counts as named from the start. An item that the document does not know goes by its mention's words.
    """
    text, spelling = document.text, Spelling(document.text)
    known = Coverage(len(text), [name[:2] for name in named])
    namings: dict[str, list[_Naming]] = defaultdict(list)
    for name in [*([Mention(0, 0, "item", subject, "subject")] if subject else []), *named]:
        item = document.item(name.value)
        item = item if labels_of(item) else item._replace(name=text[name.start : name.stop])
        for form, is_personal in _forms(item, text, name):
            # After "Ada Orr", the word "Orr" brings in nothing new, though the graph has a film of that name.
            if not (form == text[name.start : name.stop] and any(each.is_personal for each in namings[form])):
                namings[form].append(_Naming(name.start, name.value, is_personal))
    for stranger in PERSONAL_NAME.finditer(text) if namings else ():
        *given, last = pattern("possessive").sub("", stranger[0]).split()
        is_a_word = folded(given[-1]) in _NO_NAME and "." not in given[-1]
        is_named = known.at[stranger.start() + len(" ".join(given)) + 1] or is_a_word
        if last in namings and not is_named and not spelling.may_be_a_common_word(stranger.start(), " ".join(given)):
            namings[last].append(_Naming(stranger.start(), None, True))
    for each in namings.values():
        each.sort(key=lambda naming: naming.start)

    for span in _occurrences(text, namings):
        start, stop = span
        if not known.around(span) <= {span}:
            continue
        listed = namings[text[start:stop]]
        until = bisect_left(listed, max(start, 1), key=lambda naming: naming.start)
        paragraph = bisect_left(listed, text.rfind("\n", 0, start), key=lambda naming: naming.start)
        recent = max(0, until - _MOST_NAMINGS)
        earlier = listed[max(recent, paragraph) : until] or listed[recent:until]
        is_personal = any(naming.is_personal for naming in earlier)
        is_another_thing = (_BEFORE_NO_PERSON if is_personal else _BEFORE_A_PLACE).search(
            text, max(0, start - 8), start
        )
        if is_another_thing and not text.startswith(("'s", "’s"), stop) and not text[start:stop].isupper():
            continue
        if earlier and not spelling.is_within_a_name(span, known, is_a_person=is_personal):
            yield ShortForm(span, list(dict.fromkeys(naming.item_id for naming in earlier)), is_personal)


def _forms(item: KnownItem, text: str, name: Mention) -> Iterator[tuple[str, bool]]:
    """Yield each short form, and whether it is a person's."""
    written, person = text[name.start : name.stop], is_a_person(item)
    forms: dict[str, bool] = {}
    for label in [*labels_of(item), *([written] if person and " " in written else [])]:
        if not person:
            forms |= dict.fromkeys(openings(label, of_a_firm=person is None or is_a_firm(item)), False)
        if person is not False:
            # The first word is a family name in much of Asia, and how monarchs are known.
            forms |= dict.fromkeys((*surnames(label), *label.split()[: bool(person)]), True)
    if written and (given := _IN_BRACKETS.match(text, name.stop)) and (given[1] or _abbreviates(given[2], written)):
        forms[given[1] or given[2]] = False
    for form, is_personal in forms.items():
        is_ordinary = not form.isupper() and folded(form) in _NO_NAME
        if len(form) > 1 and not form.islower() and not is_ordinary and not form.isdigit():
            yield form, is_personal


def _abbreviates(short: str, name: str) -> bool:
    """Tell "OSB" after "Orby Savings Bank" from "UK": its letters are the name's, in order, from the first on."""
    letters = iter(name.lower())
    is_initials = sum(map(str.isupper, short)) > 1 and short[0] == name.removeprefix("The ")[0].upper()
    return is_initials and all(letter in letters for letter in short.lower() if letter.isalpha())


def _occurrences(text: str, forms: dict[str, list[_Naming]]) -> Iterator[Span]:
    """Yield the longest form at each word, and none within it."""
    words, reached = list(WORD.finditer(text)), 0
    firsts = {word[0] for form in forms if (word := WORD.match(form))}
    for number, word in enumerate(words):
        if word[0] in firsts and word.start() >= reached:
            stops = (last.end() for last in reversed(words[number : number + _MOST_WORDS]))
            if stop := next((stop for stop in stops if text[word.start() : stop] in forms), 0):
                reached = stop
                yield word.start(), stop
