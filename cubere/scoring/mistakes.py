"""What kind of mistake each false fact and each miss is."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from cubere.scoring.matching import MatchRule, Part, ScoredFact, SentenceFacts, pair_up, share_a_token, wording
from cubere.storage.provenance import Written
from cubere.text import Span

KINDS = {
    "other mention": "The gold fact, through another mention of one of its entities.",
    "boundary": "The gold fact, with words too many or too few.",
    "label": "The gold fact's entities, with another relation or qualifier.",
    "missed": "A gold fact with no false fact like it.",
    "spurious": "A predicted fact with no gold fact like it.",
}
"""From the slightest to the gravest."""

_LIKENESS = {"other mention": 3, "boundary": 2, "label": 1, "spurious": 0}


class Mistake(NamedTuple):
    """A false fact, a miss, or one of each that are alike."""

    sentence: Written
    kind: str
    predicted: ScoredFact | None
    gold: ScoredFact | None
    is_missed: bool
    """False where the gold fact is accounted for by another prediction, and this is one too many."""

    @property
    def claims(self) -> list[ScoredFact]:
        """The gold fact and the false one, as far as it has them. It is filed under the labels of both."""
        return [claim for claim in (self.gold, self.predicted) if claim]


def mistakes(case: SentenceFacts, match: MatchRule) -> Iterator[Mistake]:
    """Yield every false fact once, and every miss once."""
    _, false, missed = match.judge(case)
    kind = partial(_kind, case.sentence)

    def likeness(claim: ScoredFact, gold: ScoredFact) -> int:
        return _LIKENESS[kind(claim, gold)]

    pairs = pair_up(false, missed, likeness)
    for claim in false:
        alike = [gold for gold in case.wanted if likeness(claim, gold)]
        gold = pairs.get(claim) or max(alike, key=partial(likeness, claim), default=None)
        yield Mistake(case.sentence, kind(claim, gold) if gold else "spurious", claim, gold, claim in pairs)
    yield from (Mistake(case.sentence, "missed", None, gold, True) for gold in missed if gold not in pairs.values())


def places(sentence: Written, part: Part) -> list[Span]:
    """Return a part's tokens, or wherever the sentence has its words."""
    if not isinstance(part, str):
        return [part]
    words = wording(sentence, part)
    if not words:
        return []
    found = []
    for start in range(len(sentence.tokens)):
        for end in range(start + 1, len(sentence.tokens) + 1):
            so_far = wording(sentence, (start, end))
            if not words.startswith(so_far):
                break
            if so_far == words:
                found.append((start, end))
                break
    return found


def _kind(sentence: Written, claim: ScoredFact, gold: ScoredFact) -> str:
    """Return the kind of mistake that a false fact is, if it was meant as this gold fact."""
    all_are_same = True
    for part, gold_part in zip(claim.parts, gold.parts, strict=True):
        spans = places(sentence, part)
        mentions = [mention for span in places(sentence, gold_part) for mention in sentence.mentions(span)]
        if wording(sentence, part) == wording(sentence, gold_part) or set(spans) & set(mentions):
            continue
        if not any(share_a_token(span, mention) for span, mention in product(spans, mentions)):
            return "spurious"
        all_are_same = False
    if claim.labels != gold.labels:
        return "label"
    return "other mention" if all_are_same else "boundary"
