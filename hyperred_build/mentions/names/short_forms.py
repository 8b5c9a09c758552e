"""What an item is called once it has been named: "Orr", "Acme", or the initials that followed its name in brackets."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from cubere.text import Span
from hyperred_build.english import rules
from hyperred_build.english.names import folded
from hyperred_build.english.proper import (
    ORDINARY,
    TITLES,
    is_a_firm,
    is_a_person,
    labels_of,
    openings,
    surnames,
)
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.matching import Words
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Coverage, Document, KnownItem, Mention

NAMESAKE = ""
"""Stands among a short form's bearers for a person whom the graph lacks."""

_NO_NAME = ORDINARY | TITLES
_MOST_NAMINGS = 50


class ShortForm(NamedTuple):
    span: Span
    bearers: frozenset[str]
    is_personal: bool


class _Naming(NamedTuple):
    """A full name, from which on a short form can stand for its item."""

    start: int
    item_id: str
    is_personal: bool


def short_forms(document: Document, words: Words, named: Sequence[Mention], subject: str | None) -> Iterator[ShortForm]:
    """Yield each short form with those who were named before it: in its own paragraph, or failing that anywhere.

    The subject counts as named in every paragraph. An item that the document does not know goes by its mention's words.
    The named mentions must be in order.
    """
    text = document.text
    namings = _namings(document, [Mention(0, 0, "item", subject, "subject"), *named] if subject else named)
    known = Coverage(len(text), [name.span for name in named])
    marked = {name.span for name in named if name.source in ("link", "bold")}
    spans = [span for span in words.spelt_as(namings) if known.around(span) <= {span} and span not in marked]
    if not spans:
        return
    spelling = Spelling(text)
    for surname, start in _namesakes(words, spelling, known, namings):
        insort(namings[surname], _Naming(start, NAMESAKE, is_personal=True), key=attrgetter("start"))

    paragraphs = [0, *(line_break.start() for line_break in re.finditer("\n", text))]
    for start, stop in spans:
        listed = namings[text[start:stop]]
        earlier = _earlier(listed, start, paragraphs[bisect_right(paragraphs, start) - 1])
        if listed[0].item_id == subject and listed[0].start == 0:
            earlier = [listed[0], *earlier]
        is_personal = any(naming.is_personal for naming in earlier)
        if not earlier or _is_another_thing(text, start, stop, is_personal):
            continue
        if not spelling.is_within_a_name((start, stop), known, is_a_person=is_personal):
            yield ShortForm((start, stop), frozenset(naming.item_id for naming in earlier), is_personal)


def _namings(document: Document, named: Sequence[Mention]) -> dict[str, list[_Naming]]:
    """Return each short form of the named items, with where their names stand."""
    namings = defaultdict(list)
    personal = set()
    for name in named:
        written = document.text[name.start : name.stop]
        if written.islower() and name.source == "link":
            continue  # it describes its target without naming it
        item = document.item(name.value)
        forms = _forms(item if item.name or item.title else item._replace(name=written), written)
        if written and (defined := _defined_beside(document.text, name)):
            forms[defined] = False
        for form, is_personal in forms.items():
            # After "Ada Orr", the word "Orr" brings in nothing new, though the graph has a film of that name.
            if form != written or form not in personal:
                namings[form].append(_Naming(name.start, name.value, is_personal))
            if is_personal:
                personal.add(form)
    return namings


def _forms(item: KnownItem, written: str) -> dict[str, bool]:
    """Return an item's short forms, and whether each is a person's."""
    person = is_a_person(item)
    if item.title and person is None:
        person = False  # Wikidata types nearly every person, and "Aston Villa" only looks like one
    of_a_firm = person is None or (not person and is_a_firm(item))
    labels = labels_of(item)
    if person and " " in written:
        labels.append(written)
    forms: dict[str, bool] = {}
    for label in labels:
        forms |= _forms_of_a_name(label, person, of_a_firm)
    return forms


@lru_cache(maxsize=20_000)
def _forms_of_a_name(name: str, person: bool | None, of_a_firm: bool) -> Mapping[str, bool]:
    forms: dict[str, bool] = {}
    if not person:
        forms |= dict.fromkeys(openings(name, of_a_firm=of_a_firm), False)
    if person is not False:
        forms |= dict.fromkeys(surnames(name), True)
    if person:  # The first word is a family name in much of Asia, and how monarchs are known.
        forms[name.partition(" ")[0]] = True
    surname = next(surnames(name)) if person else ""  # which may be a title too, as "King" is
    return {
        form: is_personal
        for form, is_personal in forms.items()
        if _can_be_a_name(form) or (form == surname and folded(form) in TITLES)
    }


def _can_be_a_name(form: str) -> bool:
    is_ordinary = not form.isupper() and folded(form) in _NO_NAME
    return len(form) > 1 and not (form.islower() or form.isdigit() or is_ordinary)


def _defined_beside(text: str, name: Mention) -> str | None:
    """Return the quoted name or the initials that follow a name in brackets, or that precede its own brackets."""
    if text.startswith(")", name.stop):
        before = pattern("initials_before_brackets").search(text, max(0, name.start - 20), name.start)
        return before["initials"] if before and _abbreviates(before["initials"], text[name.start : name.stop]) else None
    given = pattern("short_form_in_brackets").match(text, name.stop)
    if not given:
        return None
    if term := given["quoted"]:
        return term if _can_be_a_name(term) and _is_its_term(text, name, term) else None
    return given["initials"] if _abbreviates(given["initials"], text[name.start : name.stop]) else None


def _is_its_term(text: str, name: Mention, term: str) -> bool:
    """Tell `Acme, a unit of Brill Ltd ("Brill")` from `Acme, a unit of Brill Ltd (the "Seller")`, which is Acme's."""
    written = text[name.start : name.stop]
    if term.split()[0] in written or _abbreviates(term, written) or term.lower() in rules.words("terms_for_an_owner"):
        return True
    return not pattern("before_a_name_in_an_apposition").search(text, max(0, name.start - 130), name.start)


def _abbreviates(short: str, name: str) -> bool:
    """Tell "OSB" after "Orby Savings Bank" from "UK": its letters are the name's, in order, from the first on."""
    letters = iter(name.lower())
    is_initials = sum(map(str.isupper, short)) > 1 and short[0] == name.removeprefix("The ")[:1].upper()
    return is_initials and all(letter in letters for letter in short.lower() if letter.isalpha())


def _namesakes(words: Words, spelling: Spelling, known: Coverage, forms: Container[str]) -> Iterator[tuple[str, int]]:
    """Yield the surname and the start of each unlinked personal name that ends in one of the forms."""
    for name in words.personal_names:
        given, _, last = name[0].rpartition(" ")
        surname, word_before = pattern("possessive").sub("", last), given.rpartition(" ")[2]
        if surname not in forms or known.at[name.start() + len(given) + 1]:
            continue
        follows_no_name = folded(word_before) in _NO_NAME and "." not in word_before
        if not follows_no_name and not spelling.may_be_a_common_word(name.start(), given):
            yield surname, name.start()


def _earlier(namings: Sequence[_Naming], start: int, paragraph_start: int) -> Sequence[_Naming]:
    """Return the latest namings before a place: those of its paragraph, if it has any."""
    until = bisect_left(namings, max(start, 1), key=attrgetter("start"))
    recent = max(0, until - _MOST_NAMINGS)
    in_the_paragraph = max(recent, bisect_left(namings, paragraph_start, key=attrgetter("start")))
    return namings[in_the_paragraph:until] or namings[recent:until]


def _is_another_thing(text: str, start: int, stop: int, is_personal: bool) -> bool:
    """Tell "in Zingo" from the firm, and "the Orr equation" from the person."""
    if pattern("possessive").match(text, stop) or text[start:stop].isupper():
        return False
    is_one_surname = is_personal and " " not in text[start:stop]
    before = pattern("before_no_person") if is_one_surname else pattern("before_a_place")
    return bool(before.search(text, max(0, start - 8), start))
