"""Precision, recall and calibration, on Wikipedia and on other text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from benchmarks.verifier.builds import THRESHOLD, Aligned
from benchmarks.verifier.passages import PassageFact
from benchmarks.verifier.reference import Reference
from benchmarks.verifier.splits import Split, split_of_article
from hyperred_build.verifier.facts import FIRMLY_REJECTED_BELOW, UNSURE_BELOW, UNSURE_FROM, Verifier

THRESHOLDS = sorted({0, 0.5, THRESHOLD, 0.8, 0.9})
_BANDS = (0, FIRMLY_REJECTED_BELOW, UNSURE_FROM, UNSURE_BELOW, 0.9, 1.01)
_COMMON = 50
"""Labelled facts from which a relation has a line of its own."""


def of_split(facts: Iterable[Aligned], split: Split) -> list[Aligned]:
    return [aligned for aligned in facts if split_of_article(aligned.title) == split]


def scores_of(verifier: Verifier, facts: Sequence[Aligned]) -> list[float]:
    return [assessment.score for assessment in verifier.verify([aligned.fact for aligned in facts])]


def on_broad(
    facts: Sequence[Aligned], scores: Sequence[float], threshold: float, reference: Reference, split: Split
) -> str:
    """Return the precision of the kept facts that have a label, and the recall of all that the articles state."""
    kept = [aligned for aligned, score in zip(facts, scores, strict=True) if score >= threshold]
    labels = Counter(map(reference.verdict, kept))
    stated = {key for key, is_stated in reference.in_article.items() if is_stated and split_of_article(key[0]) == split}
    found = stated & {aligned.key for aligned in kept}
    precision, recall = share(labels[True], labels[False]), share(len(found), len(stated - found))
    return f"precision {precision}, recall {recall}, {labels[None]} kept without a label"


def by_relation(facts: Sequence[Aligned], scores: Sequence[float], reference: Reference) -> Iterator[str]:
    labelled = [
        (aligned.fact.relation.names[0], reference.verdict(aligned), score >= THRESHOLD)
        for aligned, score in zip(facts, scores, strict=True)
        if reference.verdict(aligned) is not None
    ]
    sizes = Counter(relation for relation, _, _ in labelled)
    groups: dict[str, Counter[tuple[bool | None, bool]]] = {}
    for relation, is_stated, is_kept in labelled:
        groups.setdefault(relation if sizes[relation] >= _COMMON else "the rest", Counter())[is_stated, is_kept] += 1
    for name, count in groups.items():
        precision, kept = share(count[True, True], count[False, True]), share(count[True, True], count[True, False])
        yield f"{name}: precision {precision}, stated facts kept {kept}"


def passage_scores(verifier: Verifier, facts: Sequence[PassageFact]) -> list[float | None]:
    """Return each fact's best score, or None if it did not align."""
    return [max((score for score, _ in verifier.verify(fact.aligned)), default=None) for fact in facts]


def on_passages(facts: Sequence[PassageFact], scores: Sequence[float | None], threshold: float) -> str:
    """Return the share kept of all the stated facts, and of the planted ones that align."""
    stated = [score or 0 for fact, score in zip(facts, scores, strict=True) if fact.is_stated]
    planted = [score for fact, score in zip(facts, scores, strict=True) if not fact.is_stated and score is not None]
    true, false = (sum(score >= threshold and score > 0 for score in side) for side in (stated, planted))
    return f"stated kept {share(true, len(stated) - true)}, planted kept {share(false, len(planted) - false)}"


def calibration(labelled: Sequence[tuple[float, bool]]) -> Iterator[str]:
    for low, high in pairwise(_BANDS):
        band = [(score, is_stated) for score, is_stated in labelled if low <= score < high]
        stated, mean = sum(is_stated for _, is_stated in band), sum(score for score, _ in band) / max(1, len(band))
        yield f"scores from {low}, {mean:.2f} on average: stated {share(stated, len(band) - stated)}"


def share(part: int, rest: int) -> str:
    return f"{part / max(1, part + rest):.3f} of {part + rest}"
