"""What the words of a document could name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cubere.text import Span
from hyperred_build.english.names import folded
from hyperred_build.english.proper import TITLES, is_a_person, labels_of
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.matching import NameIndex, Words
from hyperred_build.mentions.names.spelling import Likeness, Spelling
from hyperred_build.records.documents import KnownItem, Mention

_NAME_WORD = pattern("word_of_a_personal_name")


class Candidate(NamedTuple):
    span: Span
    item_ids: frozenset[str]
    likeness: Likeness
    is_exact: bool = False  # its words are those of the graph's name
    adds_names: bool = False  # the text has middle names that the graph lacks
    needs_a_person: bool = False  # and nothing in it shows that they are a person's

    @property
    def is_sure(self) -> bool:
        return self.likeness == "sure"


def find_candidates(text: Words, index: NameIndex, marked: Sequence[Mention] = ()) -> list[Candidate]:
    """Return each stretch of a text that is written as one of the index's names. They may overlap.

    A match that only repeats what an editor marked is passed over.
    """
    spelling = Spelling(text.text)
    candidates = []
    marked_as = {name.span: frozenset({name.value}) for name in marked}
    for match in index.find(text):
        if marked_as.get((match.start, match.stop)) == match.item_ids:
            continue
        likeness = spelling.likeness(match)
        if likeness:
            candidates.append(Candidate(spelling.completed(match), match.item_ids, likeness, match.fidelity == "exact"))
    for name in text.personal_names:
        if name[0].count(" ") > 1 and name.span() not in marked_as:
            candidates += _with_middle_names(text.text, name, index)
    return candidates


def opening_name(text: str, subject: KnownItem) -> Iterator[Candidate]:
    """Yield the subject's name as a document first defines it: "Katherine Lucy Orr is a" for Kate Orr."""
    opening = pattern("opening_name").match(text)
    name_words = _name_words(text, *opening.span("name")) if opening else []
    if not (opening and name_words):
        return
    written = [folded(word[0]) for word in name_words]
    has_life_dates = pattern("life_dates").match(text, opening.end("name"))
    for label in labels_of(subject):
        own = [folded(word) for word in _NAME_WORD.findall(label.replace(",", ""))]
        if not own:
            continue
        has_both_ends = own[-1] in written and any(word[0] == own[0][0] for word in written if word != own[-1])
        shares_a_name = not TITLES.issuperset({*own} & {*written})
        is_the_person = len(written) > 1 and (has_both_ends or (has_life_dates and shares_a_name))
        if own[: len(written)] == written or (is_the_person and is_a_person(subject) is not False):
            yield Candidate((name_words[0].start(), name_words[-1].end()), frozenset({subject.item_id}), "sure")


def _with_middle_names(text: str, name: re.Match[str], index: NameIndex) -> Iterator[Candidate]:
    """Yield "Ada M. Orr" and "Ada Mary Orr" for "Ada Orr". An initial or a date of birth shows that it is a person.

    Only with such a date may the given name be a later one, as in "Mary Ada Orr (born 1950)".
    """
    possessive = pattern("possessive").match(text, name.end() - len("'s"))
    stop = possessive.start() if possessive else name.end()
    name_words = _name_words(text, name.start(), stop)
    if len(name_words) < 3:
        return
    last = name_words[-1]
    has_life_dates = bool(pattern("life_dates").match(text, stop))
    given_names = name_words[:-1] if has_life_dates else name_words[:-2]
    for number, given in enumerate(given_names):
        middle = name_words[number + 1 : -1]
        surnames = [last[0], text[middle[-1].start() : last.end()]] if middle else [last[0]]
        has_initials = bool(middle) and all(len(folded(word[0])) == 1 for word in middle)
        is_sure = has_initials or (has_life_dates and number == 0)
        needs_a_person = not (is_sure or has_life_dates or pattern("definition").match(text, stop))
        likeness: Likeness = "sure" if is_sure else "doubtful"
        span = (name_words[0] if has_life_dates else given).start(), last.end()
        for surname in surnames:
            for match in index.look_up(f"{given[0]} {surname}"):
                if match.fidelity != "shortened":
                    yield Candidate(span, match.item_ids, likeness, adds_names=True, needs_a_person=needs_a_person)


def _name_words(text: str, start: int, stop: int) -> list[re.Match[str]]:
    """Return the words of a person's name, without the likes of "Sir" before it and "Jr" or "OBE" after."""
    found = list(_NAME_WORD.finditer(text, start, stop))
    while len(found) > 2 and (found[-1][0].isupper() or folded(found[-1][0]) in words("surname_suffixes")):
        found.pop()
    if len(found) > 2 and folded(found[0][0]) in TITLES:
        return found[1:]
    return found
