"""The embedded linker: the editors' links, and further occurrences of names that the article gives reason to expect."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

from cubere.text import SENTENCE_OPENERS
from hyperred_build.english.names import is_a_rank
from hyperred_build.english.proper import labels_of, surnames
from hyperred_build.records.documents import Coverage, Document, KnownItem, Mention

_FOLDS = {"’": "'", "İ": "I", "–": "-", "‑": "-"}  # one character for one, so that offsets hold
_UNFOLDED = re.compile(f"[{''.join(_FOLDS)}]")
_LETTER = re.compile(r"[^\W\d_]")
_COMMON_WORDS = frozenset(
    "a an and as at be by for from he her him his i in is it its me no of on one or our she so that the their "
    "them they this to two up was we who with you".split()
)
_INITIALS = re.compile(r" \(([A-Z]{3,8})[),;]")
_TITLES = frozenset(
    "Admiral Archbishop Baron Bishop Captain Cardinal Chancellor Colonel Congressman Congresswoman Dame Doctor "
    "Emperor Empress General Governor Judge Justice King Lady Lord Mayor Minister Pope President Prince Princess "
    "Professor Queen Representative Saint Secretary Senator Sir".split()
)
_WORD_BEFORE = re.compile(r"\b(?P<word>\w+)(?P<joint>[ -]| of )$")
_WORD_AFTER = re.compile(r"[ -](\w)")
_WITHIN_A_NAME = re.compile(r"""[ "'“”]{0,3}(?:[A-Z]\. ){0,3}""")
_PREPOSITION = re.compile(r" (?:in|for|of) (?=[A-Z])")
_ONLY_A_NUMBER = re.compile(r"(?:(?:(?:in|of|for) )?\d+(?:st|nd|rd|th)?\b|\W)*")


class _Name(NamedTuple):
    text: str
    item_id: str
    source: str


def link_names(document: Document) -> list[Mention]:
    """Return the article's mentions of items, in order. One span can stand for two: see `_fits_the_links`."""
    links = list(_editors_links(document))
    bold = list(_bold_names(document))
    taken = Coverage(len(document.text), [*(link[:2] for link in document.links), *(name[:2] for name in bold)])
    names = [*_subject_names(document, bold), *_linked_names(document, links), *_related_names(document)]
    found = _longest(match for match in _occurrences(document.text, names) if _fits_the_links(document, match, taken))
    covered = Coverage(len(document.text), [*taken.spans, *(match[:2] for match in found)])
    found = [
        match
        for match in _joined(document, found)
        if taken.around(match[:2]) or not _is_part_of_a_longer_name(document.text, match, covered)
    ]
    # Where a name and a link to the same item begin together, the editor's span stands.
    distinct = {(mention.start, mention.value): mention for mention in (*found, *bold, *links)}
    return sorted(distinct.values())


def marked_names(document: Document) -> list[Mention]:
    """Return only what the editors marked: their links, and the subject's bold names."""
    return [*_bold_names(document), *_editors_links(document)]


def _editors_links(document: Document) -> Iterator[Mention]:
    """Yield each link to an item. A person's name ends before its possessive; a firm's, like "McDonald's", may not."""
    for start, stop, item_id in document.links:
        if item_id:
            if document.text.endswith(("'s", "’s"), start + 1, stop) and document.item(item_id).is_human:
                stop -= len("'s")
            yield Mention(start, stop, "item", item_id, "link")


def _bold_names(document: Document) -> Iterator[Mention]:
    if document.item_id:
        pieces = []
        links = Coverage(len(document.text), [link[:2] for link in document.links])
        for start, stop in document.bold:
            text = document.text[start:stop]
            if _LETTER.search(text) and not (links.at[start] and links.at[start] == links.at[stop - 1]):
                margin = ' ,;:"“”' if text[0] in '"“' and text[-1] in '"”' else " ,;:"
                trimmed = start + len(text) - len(text.lstrip(margin)), start + len(text.rstrip(margin))
                pieces.append(Mention(*trimmed, "item", document.item_id, "bold"))
        yield from _joined(document, pieces)


def _subject_names(document: Document, bold: Sequence[Mention]) -> Iterator[_Name]:
    if document.item_id:
        subject = document.item(document.item_id)._replace(title=document.title)
        for name in (*labels_of(subject), *subject.aliases, *(document.text[name.start : name.stop] for name in bold)):
            yield _Name(name, subject.item_id, "subject")
        if bold and (initials := _INITIALS.match(document.text, bold[0].stop)):
            yield _Name(initials[1], subject.item_id, "subject")
        if document.is_about_a_person:
            # The first word is a family name in much of Asia, and how monarchs are known.
            for name in (*_surnames(subject), document.title.split()[0]):
                yield _Name(name, subject.item_id, "surname")


def _linked_names(document: Document, links: Sequence[Mention]) -> Iterator[_Name]:
    bearers = defaultdict(set)
    for link in links:
        item = document.item(link.value)
        wording = document.text[link.start : link.stop]
        # Lower-case wording, as in [[1950 Orby election|elected]], describes its target without naming it.
        for name in (*labels_of(item), *([] if wording.islower() else [wording])):
            yield _Name(name, item.item_id, "repeat")
        for surname in _surnames(item) if item.is_human else ():
            bearers[surname].add(item.item_id)
    yield from (_Name(surname, people.pop(), "surname") for surname, people in bearers.items() if len(people) == 1)


def _related_names(document: Document) -> Iterator[_Name]:
    for item in map(document.item, document.related):
        for name in (*labels_of(item), *item.aliases):
            yield _Name(name, item.item_id, "statement")
            if _PREPOSITION.search(name):  # a prize in physics, a minister for health
                yield from (
                    _Name(_PREPOSITION.sub(word, name, 1), item.item_id, "statement")
                    for word in (" in ", " for ", " of ")
                )


def _surnames(person: KnownItem) -> Iterator[str]:
    return (surname for name in labels_of(person) for surname in surnames(name))


def _occurrences(text: str, names: Iterable[_Name]) -> Iterator[Mention]:
    """Look for all names in one pass: a longer article has more names, and more text for each."""
    by_key = defaultdict(list)
    for name in dict.fromkeys(names):
        by_key[_fold(name.text)].append(name)
    keys = [key for key in by_key if key not in _COMMON_WORDS and _LETTER.search(key)]
    automaton = AhoCorasick(keys, store_patterns=False, implementation=Implementation.NoncontiguousNFA)
    for number, start, stop in automaton.find_matches_as_indexes(_fold(text), overlapping=True):
        if not text[start - 1 : start].isalnum() and not text[stop : stop + 1].isalnum():
            for name in by_key[keys[number]]:
                is_code = stop - start < (4 if name.text.islower() else 2)  # such as "de" for Germany
                if not is_code and _agrees_in_case(text[start:stop], name.text):
                    yield Mention(start, stop, "item", name.item_id, name.source)


def _fold(text: str) -> str:
    return (text if text.isascii() else _UNFOLDED.sub(lambda found: _FOLDS[found[0]], text)).lower()


def _agrees_in_case(written: str, name: str) -> bool:
    """Allow "prime minister" for "Prime Minister", but not "milk" for "Milk" or "the end" for "The End"."""
    if name.isupper() or written.isupper():
        return written == name
    return not written.islower() or name.islower() or (" " in name and not name.startswith(("The ", "A ", "An ")))


def _fits_the_links(document: Document, name: Mention, taken: Coverage) -> bool:
    """Keep a name from cutting into a link or a bold name.

    It may cover a link, or all of it but a number: editors often link the name of an office or a prize to a
    neighbouring page, such as the assembly or that year's award. The wording then stands for both items.
    """
    return all(
        name.source in ("statement", "repeat")
        and _ONLY_A_NUMBER.fullmatch(document.text[start : name.start] + " " + document.text[name.stop : stop])
        and (name.source == "statement" or (start, stop) != name[:2])
        and (start, stop) not in document.bold
        for start, stop in taken.around(name[:2])
    )


def _longest(matches: Iterable[Mention]) -> list[Mention]:
    """Of overlapping names keep the first and longest. The subject's name is the subject's alone."""
    kept: list[Mention] = []
    for (start, _), group in groupby(sorted(matches, key=lambda match: (match.start, -match.stop)), lambda m: m[:2]):
        if not kept or start >= kept[-1].stop:
            first, *others = group  # the sort is stable, and the subject's names come first
            kept += [first] if first.source in ("subject", "surname") else [first, *others]
    return kept


def _joined(document: Document, mentions: Sequence[Mention]) -> list[Mention]:
    """Join the pieces of a person's name, as in William "Bill" J. Orr."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if (
            last
            and document.is_about_a_person
            and last.value == mention.value == document.item_id
            and _WITHIN_A_NAME.fullmatch(document.text, last.stop, mention.start)
        ):
            joined[-1] = last._replace(stop=mention.stop)
        else:
            joined.append(mention)
    return joined


def _is_part_of_a_longer_name(text: str, name: Mention, covered: Coverage) -> bool:
    """Spot "Orby" in "Orby Prize", "Tom Orby" or "University of Orby", unless the other word is a mention itself."""
    window = max(0, name.start - 40)
    before = _WORD_BEFORE.search(text[window : name.start])
    if before and name.source == "statement" and before["joint"] != " of " and is_a_rank(before["word"]):
        return True  # Deputy Prime Minister
    if not text[name.start].isupper():
        return False
    after = _WORD_AFTER.match(text, name.stop)
    if after and after[1].isupper() and not covered.at[after.start(1)]:
        return True
    if not before or " " in text[name.start : name.stop] or before["word"] in _TITLES:
        return False
    if name.source == "surname" and before["word"].lower() == "the" and before["joint"] == " ":
        return True  # the Dirac equation
    is_name = before["word"][0].isupper() and before["word"] not in SENTENCE_OPENERS
    return is_name and (name.source == "surname" or not covered.at[window + before.start("word")])
