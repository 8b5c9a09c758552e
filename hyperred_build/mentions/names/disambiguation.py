"""From all that a document's words could name to what they do name."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

from cubere.text import Span
from hyperred_build.english.proper import TITLES, is_a_person
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.candidates import Candidate, opening_name
from hyperred_build.mentions.names.matching import Words
from hyperred_build.mentions.names.short_forms import NAMESAKE, short_forms
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Coverage, Document, Mention

_MOST_NAMESAKES = 50
"""A name that more items bear is no evidence for the names around it."""

Rivals = Mapping[Span, frozenset[str]]
"""The items that each span may stand for."""


@dataclass(frozen=True)
class Neighbours:
    """The items that share a statement with each item."""

    of_item: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def among(self, rivals: Set[str], context: Set[str]) -> Counter[str]:
        """Return how many neighbours each rival has in a context. The work grows only with the smaller of the two."""
        counts: Counter[str] = Counter()
        if len(context) < len(rivals):
            for item_id in context:
                counts.update(self.of_item.get(item_id, frozenset()) & rivals)
        else:
            for item_id in rivals:
                if shared := self.of_item.get(item_id, frozenset()) & context:
                    counts[item_id] = len(shared)
        return counts


@lru_cache(maxsize=256)
def merged(*namesakes: frozenset[str]) -> frozenset[str]:
    """Return the union of sets of items. It is cached, since thousands may bear a name that is in every document."""
    return frozenset().union(*namesakes)


class Disambiguation:
    """Links one document. Its links and bold names stand, and the longest name goes before those within it.

    The evidence for an item is that the editors' links or the subject's statements have it, or that it shares a
    statement with something else that the document names.
    """

    def __init__(
        self,
        document: Document,
        marked: Sequence[Mention],
        candidates: Sequence[Candidate],
        neighbours: Neighbours,
        titled: frozenset[str] = frozenset(),
    ) -> None:
        self.document = document
        self.ambiguous: set[Span] = set()
        self.within_longer_names: set[Span] = set()
        self._marked = marked
        self._candidates = candidates
        self._neighbours = neighbours
        self._related = frozenset(document.related)
        self._linked = frozenset(name.value for name in marked)
        self._expected = self._related | self._linked

        self._sure = {*self._linked, *_evidence(candidate.item_ids for candidate in candidates if candidate.is_sure)}
        self.subject = document.item_id or _only(_best(titled, neighbours.among(titled, self._sure - titled)))
        if self.subject:
            self._sure.add(self.subject)
            self._expected |= {self.subject}
        self._mutually_supported: set[str] = set()
        if neighbours.of_item:
            self._sure |= self._likely_bearers()
            self._mutually_supported = self._supporting_one_another()
            self._sure |= self._mutually_supported

    def mentions(self, text: Words) -> list[Mention]:
        """Return the document's names and their short forms. One span can stand for two items."""
        rivals = self._whole_names()
        named = self._chosen({span: item_ids for span, item_ids in rivals.items() if len(item_ids) == 1}, self._marked)
        named += self._chosen(
            {span: item_ids for span, item_ids in rivals.items() if len(item_ids) > 1}, [*self._marked, *named]
        )
        # Where a name and a link to the same item begin together, the editor's span stands.
        named = sorted({(name.start, name.value): name for name in (*named, *self._marked)}.values())

        shortened = self._short_forms(text, named)
        named = [name for name in named if name.span not in shortened]
        named += self._chosen(shortened, named, are_short=True)
        self.ambiguous -= {name.span for name in named}
        return sorted(named)

    def _whole_names(self) -> Rivals:
        """Return the spans that are whole names, each with the items that bear it.

        A common noun is found at the end of another too, as "asthma" is in "severe asthma", if the graph supports it.
        """
        text = self.document.text
        link_spans = (link.span for link in self.document.links)
        marked = Coverage(len(text), [*link_spans, *(name.span for name in self._marked)])
        bearers = self._bearers(marked)
        taken = bytearray(len(text))
        longest = []
        for start, stop in sorted(bearers, key=lambda span: (span[0] - span[1], span)):
            if not any(taken[start:stop]):
                taken[start:stop] = b"\1" * (stop - start)
                longest.append((start, stop))

        known, spelling = Coverage(len(text), [*marked.spans, *longest]), Spelling(text)
        whole = {}
        for span in sorted(longest):
            some = islice(bearers[span], _MOST_NAMESAKES)
            is_personal = any(is_a_person(self.document.item(item_id)) is not False for item_id in some)
            if not marked.around(span) and spelling.is_within_a_name(span, known, is_a_person=is_personal):
                self.within_longer_names.add(span)
            else:
                whole[span] = bearers[span]
        for span, item_ids in bearers.items():
            outer = known.at[span[0]]
            if not outer or outer not in whole or outer[1] != span[1]:
                continue
            if not _is_a_kind_of(text[outer[0] : outer[1]], text[span[0] : span[1]]):
                continue
            if self._neighbours.among(item_ids, self._sure) and not spelling.is_within_a_name(span, known):
                whole[span] = item_ids
        return whole

    def _bearers(self, marked: Coverage) -> Rivals:
        candidates = list(self._candidates)
        if self.subject and not marked.at[0]:
            candidates += opening_name(self.document.text, self.document.item(self.subject))
        exact = {candidate.span for candidate in candidates if candidate.is_sure and not candidate.adds_names}
        namesakes = defaultdict(list)
        for candidate in candidates:
            if not (candidate.adds_names and candidate.span in exact):
                item_ids = self._beside_links(candidate.span, self._supported(candidate), marked)
                if item_ids:
                    namesakes[candidate.span].append(item_ids)
        return {span: merged(*sets) for span, sets in namesakes.items()}

    def _supported(self, candidate: Candidate) -> frozenset[str]:
        """Return those of a candidate's items for which there is as much evidence as its spelling needs."""
        item_ids = candidate.item_ids
        if candidate.likeness == "uncapitalised":
            return item_ids & self._mutually_supported
        if not candidate.is_sure or (candidate.adds_names and len(item_ids) > _MOST_NAMESAKES):
            item_ids = (item_ids & self._expected).union(self._neighbours.among(item_ids, self._sure))
        if candidate.adds_names:
            allowed = (True,) if candidate.needs_a_person else (True, None)
            return frozenset(item_id for item_id in item_ids if is_a_person(self.document.item(item_id)) in allowed)
        return item_ids

    def _beside_links(self, span: Span, item_ids: frozenset[str], marked: Coverage) -> frozenset[str]:
        """Return the items that a name may stand for although it shares words with a link or a bold name.

        An expected name may cover a link, or all of it but a number: editors often link the name of an office or a
        prize to a neighbouring page, such as the assembly or that year's award. The words then stand for both items.
        """
        text, (start, stop) = self.document.text, span
        for other in marked.around(span):
            uncovered = f"{text[other[0] : start]} {text[stop : other[1]]}"
            if other in self.document.bold or not pattern("only_a_number").fullmatch(uncovered):
                return frozenset()
            item_ids = (item_ids & (self._related if other == span else self._expected)) - {self.subject}
        return item_ids

    def _likely_bearers(self) -> set[str]:
        """Return, of the many who bear a common name, the few who have a neighbour in the document."""
        namesakes = {candidate.item_ids for candidate in self._candidates if candidate.is_sure}
        common = (item_ids for item_ids in namesakes if len(item_ids) > _MOST_NAMESAKES)
        return _evidence(frozenset(self._neighbours.among(item_ids, self._sure)) for item_ids in common)

    def _supporting_one_another(self) -> set[str]:
        """Return the items of doubtful names that are neighbours within a sentence.

        A text on drugs or foods may have no proper name. There, "aspirin" and "stroke" support each other. Only this
        shows that the graph's "Aspirin" is a common noun, where a proper name beside "target" shows nothing of Target.
        """
        doubtful = defaultdict(list)
        for candidate in self._candidates:
            if not (candidate.is_sure or candidate.adds_names):
                doubtful[self._sentence(candidate.span)].append(candidate.item_ids)
        supported: set[str] = set()
        for item_ids in map(_evidence, doubtful.values()):
            supported.update(self._neighbours.among(item_ids, item_ids))
        return supported

    def _short_forms(self, text: Words, named: Sequence[Mention]) -> Rivals:
        """Return the short forms. A surname or initials go before another item of the graph that has that name."""
        ambiguous = Coverage(len(self.document.text), list(self.ambiguous))
        linked_as = {name.span: name.value for name in named}
        shortened = {}
        for span, bearers, is_personal in short_forms(self.document, text, named, self.subject):
            overrules = is_personal or self.document.text[span[0] : span[1]].isupper()
            is_open = span not in linked_as or (overrules and linked_as[span] not in bearers)
            if is_open and ambiguous.around(span) <= {span}:
                shortened[span] = bearers
        return shortened

    def _chosen(self, rivals: Rivals, named: Sequence[Mention], *, are_short: bool = False) -> list[Mention]:
        """Return a mention for each span whose item can be told, and note the others as ambiguous.

        The subject goes before all other items.
        """
        narrowed = self._narrowed(rivals, named, are_short)
        mentions: list[Mention] = []
        for span, item_ids in rivals.items():
            chosen = narrowed[span]
            if self.subject and self.subject in item_ids:
                chosen = frozenset({self.subject})
            elif are_short and (len(chosen) > 1 or NAMESAKE in chosen):
                chosen = frozenset()
            elif len(chosen) > 1:
                chosen = self._of_equals(span, chosen)
            mentions += (Mention(*span, "item", item_id, self._source(item_id, are_short)) for item_id in chosen)
            if not chosen:
                self.ambiguous.add(span)
        return mentions

    def _of_equals(self, span: Span, item_ids: frozenset[str]) -> frozenset[str]:
        """Return all expected items, for the verifier to choose, or else the only one whose very name is written."""
        if not item_ids.isdisjoint(self._expected):
            return item_ids & self._expected
        if len(item_ids) > _MOST_NAMESAKES:
            return frozenset()
        exact = item_ids & merged(*self._exact_bearers[span])
        return exact if len(exact) == 1 else frozenset()

    def _narrowed(self, rivals: Rivals, named: Sequence[Mention], are_short: bool) -> Rivals:
        """Return each span's items that have most neighbours in its sentence, and of those, in the document.

        All bearers of a short form were named, so only its own sentence can tell them apart.
        """
        if not self._neighbours.of_item or all(len(item_ids) == 1 for item_ids in rivals.values()):
            return rivals
        by_sentence: dict[int, set[str]] = defaultdict(set)
        for span, item_ids in rivals.items():
            by_sentence[self._sentence(span)] |= _evidence([item_ids])
        for name in named:
            by_sentence[self._sentence(name.span)].add(name.value)
        anywhere = set() if are_short else {self.subject or "", *(name.value for name in named)}
        in_the_document = {
            item_ids: self._neighbours.among(item_ids, anywhere - item_ids) for item_ids in {*rivals.values()}
        }
        narrowed = {}
        for span, item_ids in rivals.items():
            in_the_sentence = self._neighbours.among(item_ids, by_sentence[self._sentence(span)] - item_ids)
            narrowed[span] = _best(_best(item_ids, in_the_sentence), in_the_document[item_ids])
        return narrowed

    def _source(self, item_id: str, is_short: bool) -> str:
        if is_short and is_a_person(self.document.item(item_id)) is not False:
            return "surname"
        if item_id == self.subject:
            return "subject"
        if is_short:
            return "short"
        if item_id in self._related:
            return "statement"
        return "repeat" if item_id in self._linked else "name"

    def _sentence(self, span: Span) -> int:
        return bisect_right(self._sentence_starts, span[0])

    @cached_property
    def _exact_bearers(self) -> Mapping[Span, list[frozenset[str]]]:
        bearers = defaultdict(list)
        for candidate in self._candidates:
            if candidate.is_exact:
                bearers[candidate.span].append(candidate.item_ids)
        return bearers

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [start for start, _ in self.document.sentences]


def _is_a_kind_of(outer: str, inner: str) -> bool:
    """Tell "severe asthma" and "asthma" from "prime minister" or "loss of weight" and their ends."""
    modifiers = outer.removesuffix(f" {inner}")
    is_a_common_noun = inner.rpartition(" ")[2].islower() and inner not in TITLES
    return modifiers != outer and is_a_common_noun and words("prepositions").isdisjoint(modifiers.split())


def _evidence(namesakes: Iterable[frozenset[str]]) -> set[str]:
    """Return the items of those names that few items bear."""
    return {item_id for item_ids in namesakes if len(item_ids) <= _MOST_NAMESAKES for item_id in item_ids}


def _best(rivals: frozenset[str], counts: Counter[str]) -> frozenset[str]:
    """Return the rivals with the highest count, or all of them if none has any."""
    counted = counts.keys() & rivals
    if not counted:
        return rivals
    highest = max(counts[item_id] for item_id in counted)
    return frozenset(item_id for item_id in counted if counts[item_id] == highest)


def _only(item_ids: frozenset[str]) -> str | None:
    return next(iter(item_ids)) if len(item_ids) == 1 else None
