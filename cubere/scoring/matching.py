"""When a predicted fact is a gold one."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from cubere.data import NO_VALUE, Fact, Sentence
from cubere.storage.provenance import Written
from cubere.text import Span

Part = Span | str
"""A head, a tail or a value: its tokens, or the words in which an answer gave it."""

_PLAIN_MARKS = str.maketrans("‐‒–—―−‘’ʼ“”", "------'''\"\"")


class ScoredFact(NamedTuple):
    """A fact whose parts may be words."""

    head: Part
    relation: str
    tail: Part
    qualifier: str
    value: Part

    @property
    def parts(self) -> tuple[Part, Part, Part]:
        return self.head, self.tail, self.value

    @property
    def labels(self) -> tuple[str, str]:
        return self.relation, self.qualifier

    @property
    def triplet(self) -> "ScoredFact":
        return ScoredFact(self.head, self.relation, self.tail, "", "")


class WordedAnswer(NamedTuple):
    """What is claimed in words of the sentence with these tokens."""

    tokens: tuple[str, ...]
    facts: tuple[ScoredFact, ...]


class SentenceFacts(NamedTuple):
    """A sentence, with all that was predicted of it and all its gold."""

    sentence: Written
    found: list[ScoredFact]
    wanted: list[ScoredFact]

    @property
    def triplets(self) -> "SentenceFacts":
        return SentenceFacts(
            self.sentence, [claim.triplet for claim in self.found], [claim.triplet for claim in self.wanted]
        )


class Outcome(NamedTuple):
    """Predictions that are right, those that are not, and the gold facts that none of them is."""

    correct: list[ScoredFact]
    false: list[ScoredFact]
    missed: list[ScoredFact]


class MatchRule(NamedTuple):
    """A way to compare facts. Their labels must always be the same."""

    identify: Callable[[Written, Part], Hashable]
    """Parts with one identity are one, so facts that differ in nothing else count once."""
    forgives_boundaries: bool = False

    def judge(self, case: SentenceFacts) -> Outcome:
        """Sort a sentence's facts into correct, false and missed. Predictions and gold facts pair one to one."""
        found = self._distinct(case.sentence, case.found)
        wanted = self._distinct(case.sentence, case.wanted)
        if self.forgives_boundaries:
            pairs = pair_up(list(found.values()), list(wanted.values()), _overlap)
        else:
            pairs = {found[key]: wanted[key] for key in found if key in wanted}
        reached = set(pairs.values())
        false = [claim for claim in found.values() if claim not in pairs]
        missed = [claim for claim in wanted.values() if claim not in reached]
        return Outcome(list(pairs), false, missed)

    def _distinct(self, sentence: Written, claims: list[ScoredFact]) -> dict[Hashable, ScoredFact]:
        distinct: dict[Hashable, ScoredFact] = {}
        for claim in claims:
            identities = tuple(self.identify(sentence, part) for part in claim.parts)
            distinct[claim.labels, identities] = claim
        return distinct


def fold(text: str) -> str:
    """Drop what a faithful copy of some words may change: case, spaces, and the style of accents, quotes and dashes."""
    normal = unicodedata.normalize("NFKC", "".join(text.split()))
    return "".join(normal.casefold().translate(_PLAIN_MARKS).split())  # NFKC can bring in new spaces


def wording(sentence: Written, part: Part) -> str:
    """Return a part's words, folded and without a final stop, which may be its own ("F.C.") or the sentence's."""
    if isinstance(part, str):
        words = part
    else:
        start, end = part
        words = "".join(sentence.tokens[start:end])
    return fold(words).removesuffix(".")


MATCHES = {
    "spans": MatchRule(lambda _, part: part),
    "overlap": MatchRule(lambda _, part: part, forgives_boundaries=True),
    "words": MatchRule(wording),
    "entities": MatchRule(lambda sentence, part: part if isinstance(part, str) else sentence.mentions(part)),
}


def cases(predicted: Iterable[Sentence | WordedAnswer], gold: Iterable[Sentence]) -> list[SentenceFacts]:
    """Bring predictions and gold together by their tokens, so that order and repeats change nothing."""
    sentences: dict[tuple[str, ...], Written] = {}
    found: defaultdict[tuple[str, ...], list[ScoredFact]] = defaultdict(list)
    wanted: defaultdict[tuple[str, ...], list[ScoredFact]] = defaultdict(list)
    for sentence in gold:
        sentences.setdefault(sentence.tokens, Written.of(sentence))
        wanted[sentence.tokens] += _claims(sentence.facts)
    for answer in predicted:
        sentences.setdefault(answer.tokens, Written(answer.tokens))
        found[answer.tokens] += _claims(answer.facts)
    return [SentenceFacts(sentence, found[tokens], wanted[tokens]) for tokens, sentence in sentences.items()]


def pair_up(
    found: Sequence[ScoredFact], wanted: Sequence[ScoredFact], likeness: Callable[[ScoredFact, ScoredFact], float]
) -> dict[ScoredFact, ScoredFact]:
    """Pair claims one to one for the most likeness in all. Those with none stay single."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and exact matches do without

    if not found or not wanted:
        return {}
    grid = [[likeness(claim, gold) for gold in wanted] for claim in found]
    chosen = zip(*linear_sum_assignment(grid, maximize=True), strict=True)
    return {found[row]: wanted[column] for row, column in chosen if grid[row][column]}


def share_a_token(one: Part, other: Part) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    (start, end), (other_start, other_end) = one, other
    return start < other_end and other_start < end


def _overlap(claim: ScoredFact, gold: ScoredFact) -> float:
    """Return 1 for facts whose parts overlap, else 0. An exact pair gets a little more, and so is preferred."""
    if claim == gold:
        return 1 + 1e-6
    overlaps = claim.labels == gold.labels and all(map(share_a_token, claim.parts, gold.parts))
    return 1 if overlaps else 0


def _claims(facts: Iterable[Fact | ScoredFact]) -> list[ScoredFact]:
    """Return the facts as they are scored. A plain one has no words for a value, like an answer that gives none."""
    claims = [ScoredFact(*fact) for fact in facts]
    return [claim.triplet if claim.value == NO_VALUE else claim for claim in claims]
