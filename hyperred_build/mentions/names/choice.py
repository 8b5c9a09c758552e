"""From all that a document's words could name to what they do name."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Set
from typing import NamedTuple

from cubere.text import Span
from hyperred_build.english.names import folded
from hyperred_build.english.proper import PERSONAL_NAME, TITLES, is_a_person, labels_of
from hyperred_build.mentions.names.automaton import Automaton
from hyperred_build.mentions.names.names import marked_names
from hyperred_build.mentions.names.short_forms import short_forms
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Coverage, Document, Mention
from hyperred_build.records.titles import without_disambiguator

Neighbours = Mapping[str, Set[str]]
"""The items that share a statement with each item."""

_A_LIFE = re.compile(r"\.?[^.()]{0,40}\((?:[^()]{0,150}[;,] )?(?:born |[^()]{0,40}\d{4}[^()]{0,60}[–-])")
_DEFINED = re.compile(r" (?:is|was) an? ")
_NAME_WORD = re.compile(r"[^\s\"“”()]+")
_OPENING = re.compile(
    rf"(?P<name>{PERSONAL_NAME.pattern}|[A-Z]\w+)\.?(?:[^.()]{{0,40}}\(|(?:,[^.()]{{0,60}})? (?:is|was) )"
)


class Spot(NamedTuple):
    span: Span
    item_id: str
    is_sure: bool
    adds_names: bool = False  # the text has middle names that the graph lacks
    needs_a_person: bool = False  # and nothing in it shows that they are a person's


class Spotted(NamedTuple):
    """What a document's words could name, and its title."""

    spots: list[Spot]
    titled: list[str]

    @property
    def item_ids(self) -> set[str]:
        return {*(spot.item_id for spot in self.spots), *self.titled}


def spotted(document: Document, automaton: Automaton) -> Spotted:
    spelling, title = Spelling(document.text), without_disambiguator(document.title)
    spots = [
        Spot(spelling.completed(found), found.item_id, likeness == "sure")
        for found in automaton.find(document.text)
        if (likeness := spelling.likeness(found))
    ]
    titled = {found.item_id for found in automaton.named(title) if Spelling(title).likeness(found) == "sure"}
    return Spotted([*spots, *_with_middle_names(document.text, automaton)], sorted(titled))


def _with_middle_names(text: str, automaton: Automaton) -> Iterator[Spot]:
    """Yield "Ada M. Orr" and "Ada Mary Orr" for "Ada Orr". An initial or a date of birth shows that it is a person.

    Only with such a date may the given name be a later one, as in "Mary Ada Orr (born 1950)".
    """
    for name in PERSONAL_NAME.finditer(text):
        stop = name.end() - (len("'s") if name[0].endswith(("'s", "’s")) else 0)
        words, is_a_life = _name_words(text, name.start(), stop), _A_LIFE.match(text, stop)
        for number, first in enumerate(words[: -1 if is_a_life else -2] if len(words) > 2 else ()):
            span = words[0 if is_a_life else number].start(), words[-1].end()
            has_initials = all(len(folded(word[0])) == 1 for word in words[number + 1 : -1])
            is_sure = bool(is_a_life and not number) or (has_initials and number < len(words) - 2)
            needs_a_person = not (is_sure or is_a_life or _DEFINED.match(text, stop))
            for surname in {words[-1][0], text[words[max(number + 1, len(words) - 2)].start() : span[1]]}:
                for found in automaton.named(f"{first[0]} {surname}"):
                    if found.is_whole:
                        yield Spot(span, found.item_id, is_sure, True, needs_a_person)


def _name_words(text: str, start: int, stop: int) -> list[re.Match[str]]:
    """Return the words of a person's name, without the likes of "Sir" before it and "Jr" or "OBE" after."""
    words = list(_NAME_WORD.finditer(text, start, stop))
    while len(words) > 2 and (words[-1][0].isupper() or folded(words[-1][0]) in ("jr", "sr")):
        words.pop()
    return words[len(words) > 2 and folded(words[0][0]) in TITLES :]


class Choice:
    """Links one document. An editor's links and bold names stand, and the longest name goes before those within it."""

    def __init__(self, document: Document, found: Spotted, neighbours: Neighbours, dropped: Counter[str]) -> None:
        self.document, self.neighbours, self.dropped = document, neighbours, dropped
        self.unsettled: set[Span] = set()
        self._spots = found.spots
        self._marked = marked_names(document)
        self._sure = {spot.item_id for spot in found.spots if spot.is_sure} | {name.value for name in self._marked}
        self.subject = document.item_id or self._best_tied(found.titled, self._sure)
        self._sure |= {self.subject} if self.subject else set()
        self._starts = [start for start, _ in document.sentences]
        self._sure |= self._tied_in_one_sentence()

    def mentions(self) -> list[Mention]:
        rivals = self._whole_names()
        named = {name[:2]: name for name in self._marked}
        self._settle({span: item_ids for span, item_ids in rivals.items() if len(item_ids) == 1}, named)
        self._settle({span: item_ids for span, item_ids in rivals.items() if len(item_ids) > 1}, named)

        marked = {name[:2] for name in self._marked}
        unsettled = Coverage(len(self.document.text), list(self.unsettled))
        shortened: dict[Span, Collection[str | None]] = {}
        for span, bearers, is_personal in short_forms(self.document, sorted(named.values()), self.subject):
            is_open = unsettled.around(span) <= {span}
            if (
                is_open
                and span not in marked
                and (span not in named or (is_personal and named[span].value not in bearers))
            ):
                shortened[span] = bearers
                named.pop(span, None)
        self._settle(shortened, named, "short")
        self.unsettled -= named.keys()
        if self.unsettled:
            self.dropped["ambiguous name that no statement settles"] += len(self.unsettled)
        return sorted(named.values())

    def _whole_names(self) -> dict[Span, Collection[str | None]]:
        """Return the spans that are whole names, each with the items that bear it."""
        text = self.document.text
        exact = {spot.span for spot in self._spots if spot.is_sure and not spot.adds_names}
        bearers: dict[Span, set[str]] = defaultdict(set)
        for spot in (*self._spots, *self._opening_name()):
            if self._is_borne_out(spot) and not (spot.adds_names and spot.span in exact):
                bearers[spot.span].add(spot.item_id)
        given = [*(name[:2] for name in self._marked), *(link[:2] for link in self.document.links)]
        taken = bytearray(len(text))
        for start, stop in given:
            taken[start:stop] = b"\1" * (stop - start)
        longest = []
        for start, stop in sorted(bearers, key=lambda span: (span[0] - span[1], span)):
            if not any(taken[start:stop]):
                taken[start:stop] = b"\1" * (stop - start)
                longest.append((start, stop))
        known, spelling = Coverage(len(text), [*given, *longest]), Spelling(text)
        whole: dict[Span, Collection[str | None]] = {}
        for span in sorted(longest):
            is_personal = any(is_a_person(self.document.item(item_id)) is not False for item_id in bearers[span])
            if spelling.is_within_a_name(span, known, is_a_person=is_personal):
                self.dropped["known name within a longer one"] += 1
            else:
                whole[span] = bearers[span]
        return whole

    def _tied_in_one_sentence(self) -> set[str]:
        """A text on drugs or foods may have no proper name. There, "aspirin" and "stroke" bear each other out."""
        doubtful: dict[int, set[str]] = defaultdict(set)
        for spot in self._spots:
            if not (spot.is_sure or spot.adds_names):
                doubtful[bisect_right(self._starts, spot.span[0])].add(spot.item_id)
        return {one for ids in doubtful.values() for one in ids if not ids.isdisjoint(self.neighbours.get(one, ()))}

    def _is_borne_out(self, spot: Spot) -> bool:
        if spot.adds_names:
            person = is_a_person(self.document.item(spot.item_id))
            if person is False or (spot.needs_a_person and not person):
                return False
        is_tied = not self._sure.isdisjoint(self.neighbours.get(spot.item_id, ()))
        return spot.is_sure or spot.item_id == self.subject or is_tied

    def _opening_name(self) -> Iterator[Spot]:
        """Yield the subject's name as a document first defines it: "Katherine Lucy Orr is a" for Kate Orr."""
        text, item = self.document.text, self.document.item(self.subject or "")
        if not (self.subject and (opening := _OPENING.match(text))):
            return
        words = _name_words(text, *opening.span("name"))
        written = [folded(word[0]) for word in words]
        for label in labels_of(item) if words else ():
            own = [folded(word) for word in _NAME_WORD.findall(label.replace(",", ""))]
            is_the_person = len(written) > 1 and (
                (own[-1] in written and any(word[0] == own[0][0] for word in written if word != own[-1]))
                or (_A_LIFE.match(text, opening.end("name")) and not TITLES.issuperset({*own} & {*written}))
            )
            if own[: len(written)] == written or (is_the_person and is_a_person(item) is not False):
                yield Spot((words[0].start(), words[-1].end()), self.subject, True)

    def _settle(
        self, rivals: Mapping[Span, Collection[str | None]], named: dict[Span, Mention], source: str = "name"
    ) -> None:
        """Add each span that is the subject's, or whose item has most ties to its sentence, or else to the rest."""
        nearby: dict[int, set[str | None]] = defaultdict(set)
        for span, item_ids in (*rivals.items(), *((span, [name.value]) for span, name in named.items())):
            nearby[bisect_right(self._starts, span[0])].update(item_ids)
        anywhere = {name.value for name in named.values()} | {self.subject}
        for span, item_ids in rivals.items():
            scopes = nearby[bisect_right(self._starts, span[0])], anywhere
            item_id = self.subject if self.subject in item_ids else None
            # Both bearers of a short form were named, so only its own sentence can tell them apart.
            item_id = item_id or self._best_tied(item_ids, *scopes[: 1 if source == "short" else 2])
            if item_id:
                named[span] = Mention(*span, "item", item_id, self._source(item_id, source))
            else:
                self.unsettled.add(span)

    def _best_tied(self, item_ids: Collection[str | None], *scopes: Set[str | None]) -> str | None:
        rivals = list(item_ids)
        for scope in scopes if len(rivals) > 1 else ():
            ties = [len((scope & self.neighbours.get(each or "", set())) - set(item_ids)) for each in rivals]
            rivals = [each for each, count in zip(rivals, ties, strict=True) if count == max(ties)]
        return rivals[0] if len(rivals) == 1 else None

    def _source(self, item_id: str, source: str) -> str:
        if source == "short" and is_a_person(self.document.item(item_id)) is not False:
            return "surname"
        return "subject" if item_id == self.subject else source
