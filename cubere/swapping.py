"""Swapping entities for others of their kind, so that a model learns a sentence's wording rather than its names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from random import Random
from typing import NamedTuple

from cubere.data import Sentence
from cubere.text import Span


class _Kind(NamedTuple):
    """What two entities must share for one to read well in the other's place."""

    role: str
    label: str
    is_one_word: bool
    starts_with_capital: bool
    starts_with_digit: bool


class Swapper:
    """Draws from the entities of some sentences, each as often as facts use it."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._entities: defaultdict[_Kind, list[tuple[str, ...]]] = defaultdict(list)
        for sentence in sentences:
            for (start, end), kind in _uses(sentence):
                self._entities[kind].append(sentence.tokens[start:end])

    def swapped(self, sentence: Sentence, share: float, rng: Random) -> Sentence:
        """Replace about this share of the entities in one of those sentences. Any that overlap another stay."""
        kinds: defaultdict[Span, list[_Kind]] = defaultdict(list)
        for span, kind in _uses(sentence):
            kinds[span].append(kind)
        places: list[tuple[str, ...]] = [(token,) for token in sentence.tokens]
        for (start, end), its_kinds in kinds.items():
            is_alone = sum(start < other_end and other_start < end for other_start, other_end in kinds) == 1
            if is_alone and rng.random() < share:
                places[start:end] = [()] * (end - start)
                places[start] = rng.choice(self._entities[rng.choice(its_kinds)])
        moved = list(accumulate(map(len, places), initial=0))
        facts = [fact.with_spans((moved[start], moved[end]) for start, end in fact.spans) for fact in sentence.facts]
        return Sentence(tuple(chain.from_iterable(places)), tuple(facts))


def _uses(sentence: Sentence) -> Iterator[tuple[Span, _Kind]]:
    for fact in sentence.facts:
        roles = (("head", fact.relation), ("tail", fact.relation), ("value", fact.qualifier))
        for (role, label), (start, end) in zip(roles, fact.spans, strict=False):
            initial = sentence.tokens[start][:1]
            yield (start, end), _Kind(role, label, end - start == 1, initial.isupper(), initial.isdigit())
