"""Fuzzy matches, which are names in other words: "Health Minister", "Best Picture", "debut for Brazil".

The subject's qualified statements name only a few items, so a phrase that shares words with one of them is worth
proposing. Whether the sentence states a fact of it is for the verifier to say.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from operator import attrgetter

from hyperred_build.english.names import RANKS, WORD, Name, ends_its_phrase, folded, names_of, opens_a_compound, root
from hyperred_build.english.rules import pattern, words
from hyperred_build.mentions.names.matching import Words
from hyperred_build.mentions.names.phrases import Phrase, Wording
from hyperred_build.records.documents import Coverage, Document, KnownItem, Mention

FUZZY = "loose"
"""The `source` under which a build stores a fuzzy match."""

_LEAST_CLOSENESS, _MOST_CLOSENESS = 0.2, 0.95
_MARGIN = 0.15
"""How much less close than the closest of a phrase's items another may be."""
_MOST_ITEMS_A_PHRASE = 4
_MOST_ITEMS_A_WORD = 40
_NEARBY = 20
_DOUBT = 0.6
_REWORDED = 0.9

_IMPLIED_HEADS = frozenset(map(root, words("implied_heads")))


def fuzzy_matches(document: Document, text: Words, named: Sequence[Mention]) -> list[Mention]:
    """Return the phrases that may stand for an item of the subject's qualified statements, and are not known to."""
    sought = {item_id: names_of(document.item(item_id)) for item_id in document.sought if item_id != document.item_id}
    if not sought:
        return []
    wording = Wording(document, text, named)
    present = set(wording.roots)
    anchors_by_item = _anchors(wording, present, sought)
    if not anchors_by_item:
        return []
    known = _Known(document, named)
    proposed: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for item_id, anchors in anchors_by_item.items():
        item, names = document.item(item_id), sought[item_id]
        possible = _fitting(names, present)
        if not possible:
            continue
        for phrase in wording.phrases(anchors, _roots(names), _joints(names)):
            span = wording.span(phrase)
            written = {wording.roots[number]: wording.words[number] for number in phrase.words}
            fitting = _fitting(possible, written.keys())
            if fitting and known.leaves_open(span, item_id, names):
                closeness = max(_closeness(wording, phrase, written, name, item) for name in fitting)
                if closeness >= _LEAST_CLOSENESS:
                    proposed[span].append(Mention(*span, "item", item_id, FUZZY, None, round(closeness, 2)))
    return sorted(mention for rivals in proposed.values() for mention in _closest(rivals))


def adds_no_name(document: Document, match: Mention) -> bool:
    """Tell "Health Minister" for the Minister of Health from "Orby Savings Bank" for the Bank of Orby."""
    own = _roots(names_of(document.item(match.value)))
    written = WORD.findall(document.text, match.start, match.stop)
    return all(root(word) in own or not root(word) or word.islower() for word in written)


def may_match_fuzzily(item: KnownItem, roots: set[str]) -> bool:
    """Tell whether a text with these roots could have a fuzzy match for the item."""
    return any(not roots.isdisjoint(_telling(name)) for name in names_of(item))


def roots_of(text: str) -> set[str]:
    return set(map(root, WORD.findall(text)))


def _roots(names: Sequence[Name]) -> set[str]:
    return {word_root for name in names for word_root in name.weights}


def _telling(name: Name) -> tuple[str, ...]:
    """Return the roots of which a phrase must have one to fit the name."""
    return name.head, name.first, name.second_head or name.head


def _fitting(names: Sequence[Name], roots: Set[str]) -> list[Name]:
    """Return the names of which these roots keep what is required, and the head or what may stand in for it."""
    return [name for name in names if (name.head in roots or _stand_in(name) in roots) and name.required <= roots]


def _stand_in(name: Name) -> str | None:
    """Return the root that can do without the head: "Picture" of an award's name, or "Orby" of "Orby United"."""
    if name.second_head:
        return name.second_head if name.head in _IMPLIED_HEADS else None
    return name.first if name.origin == "name" else None


def _joints(names: Sequence[Name]) -> set[tuple[str, str]]:
    """Return each head with its preposition. A minister is of or for health; a member is for a place."""
    joints = {(name.head, name.preposition) for name in names if name.preposition}
    return joints | {
        (head, "for") for head, preposition in joints if preposition == "of" and head not in _IMPLIED_HEADS
    }


def _anchors(wording: Wording, present: Set[str], sought: Mapping[str, Sequence[Name]]) -> dict[str, list[int]]:
    """Return, for each item, the numbers of the words that its names have too. A word of very many tells nothing."""
    bearers = defaultdict(list)
    for item_id, names in sought.items():
        if any(not present.isdisjoint(_telling(name)) for name in names):
            for word_root in _roots(names):
                bearers[word_root].append(item_id)
    anchors = defaultdict(list)
    for number, word_root in enumerate(wording.roots):
        if word_root in bearers and len(bearers[word_root]) <= _MOST_ITEMS_A_WORD:
            for item_id in bearers[word_root]:
                anchors[item_id].append(number)
    return anchors


class _Known:
    """The links and exact names, which a phrase may take in but neither cut nor contradict."""

    def __init__(self, document: Document, named: Sequence[Mention]) -> None:
        self.document = document
        spans = [*(name.span for name in named), *(link.span for link in document.links), *document.bold]
        self.coverage = Coverage(len(document.text), spans)
        self.named = sorted(named, key=attrgetter("start"))
        self.starts = [name.start for name in self.named]

    def leaves_open(self, span: tuple[int, int], item_id: str, names: Sequence[Name]) -> bool:
        start, stop = span
        text = self.document.text
        if any(
            WORD.search(text, left, start) or WORD.search(text, stop, right)
            for left, right in self.coverage.around(span)
        ):
            return False
        within = self.named[bisect_left(self.starts, start) : bisect_left(self.starts, stop)]
        if any(name.value in (item_id, self.document.item_id) for name in within):
            return False
        return not any(self._is_a_sibling(name.value, names) for name in within if name.span == span)

    def _is_a_sibling(self, other_id: str, names: Sequence[Name]) -> bool:
        """Tell another thing of the same kind from a broader or a narrower page, as [[Minister of Finance]] may be."""
        others = names_of(self.document.item(other_id))
        if not others or all(name.head != others[0].head or name.origin == "guess" for name in names):
            return False
        other_roots = others[0].weights.keys()
        is_broader = any(other_roots <= name.weights.keys() for name in names)
        is_narrower = len(names[0].weights) > 1 and names[0].weights.keys() <= other_roots
        return other_id in self.document.sought or not (is_broader or is_narrower)


def _closeness(wording: Wording, phrase: Phrase, written: dict[str, str], name: Name, item: KnownItem) -> float:
    """Return the share of their words that the two have in common, or 0 if the phrase is of something else.

    `written` has the phrase's words by their roots. A word that it leaves out counts half if it stands nearby.
    Each doubt then lowers the whole.
    """
    if wording.roots[phrase.runs[0][-1]] not in name.weights:
        return 0.0  # the Orby Prize is not Orby
    shared, extra = written.keys() & name.weights.keys(), written.keys() - name.weights.keys()
    if not RANKS.isdisjoint(extra) or not _fits(wording, phrase, name, item, shared, extra):
        return 0.0
    nearby = wording.roots[max(0, phrase.runs[0].start - _NEARBY) : phrase.runs[-1].stop + _NEARBY]
    adjectives = {stem[:3] for stem in extra if pattern("nationality").search(written[stem])}  # Finnish: Finland
    missing = {stem: weight for stem, weight in name.weights.items() if stem not in shared}
    lacks = sum(weight / (2 if stem in nearby or stem[:3] in adjectives else 1) for stem, weight in missing.items())
    common = 2 * sum(name.weights[stem] for stem in shared)
    is_replaced = bool(extra) and any(weight == 1 and stem[:3] not in adjectives for stem, weight in missing.items())
    is_unspecific = name.head in _IMPLIED_HEADS and name.second_head in missing  # "an Academy Award"
    is_reworded = any(folded(written[stem]) not in name.forms for stem in shared)
    doubts = [is_replaced, is_unspecific, name.origin == "guess"].count(True)
    closeness = _MOST_CLOSENESS * common / (common + lacks + len(extra)) * _DOUBT**doubts
    return closeness * _REWORDED if is_reworded else closeness


def _fits(wording: Wording, phrase: Phrase, name: Name, item: KnownItem, shared: set[str], extra: set[str]) -> bool:
    """Tell whether the phrase is of the same kind of thing as a name that `_fitting` gave, and keeps enough of it."""
    text, (start, stop) = wording.text, wording.span(phrase)
    if opens_a_compound(text, stop):
        return False
    has_a_capital = text[start:stop] != text[start:stop].lower()
    is_same_form = all(folded(wording.words[number]) in name.forms for number in phrase.words)
    if name.head not in shared:
        if not has_a_capital or item.is_human:
            return False
        if name.second_head:
            return True
        is_a_place = pattern("before_a_place").search(text, max(0, start - 6), start)
        return is_same_form and not is_a_place and ends_its_phrase(text, stop)
    if len(shared) > 1:
        return not (item.is_human and extra and len(shared) < len(name.weights))
    if extra:
        return False
    if has_a_capital:
        return is_same_form or bool(name.preposition and ends_its_phrase(text, stop))
    is_bare = pattern("before_a_bare_noun").search(text, max(0, start - 20), start) and ends_its_phrase(text, stop)
    return bool(name.preposition and is_same_form and is_bare and name.head not in _IMPLIED_HEADS)


def _closest(rivals: list[Mention]) -> Iterator[Mention]:
    """Yield the items that fit a phrase about as well as any, unless they are too many for it to mean one."""
    best = max(rival.closeness for rival in rivals)
    close = [rival for rival in rivals if rival.closeness >= best - _MARGIN]
    if len(close) > _MOST_ITEMS_A_PHRASE:
        close = [rival for rival in close if rival.closeness == best]
    if len(close) <= _MOST_ITEMS_A_PHRASE:
        yield from close
