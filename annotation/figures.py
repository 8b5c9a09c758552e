"""How far a review has come, how well its annotators agree, and the build's precision and recall by their verdicts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from operator import attrgetter
from statistics import NormalDist
from typing import NamedTuple

from hyperred.annotation.sample import Sample
from hyperred.annotation.tasks import SampledSentence, Task
from hyperred_build.records.judgements import LABELS, Case, Label, Record

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    part: int
    whole: int
    interval: tuple[float, float]


@dataclass(frozen=True)
class Figures:
    name: str
    judged_twice: int
    kappa: float | None
    precision: Share | None  # the correct among the settled facts that the build keeps
    recall: Share | None  # those that it keeps among the correct facts of complete sentences


@dataclass(frozen=True)
class Flag:
    annotator: str
    note: str
    sentence: str


@dataclass(frozen=True)
class Summary:
    sentences: int
    complete: int  # confirmed, with every fact settled
    skipped: int
    facts: int
    settled: int
    disputed: int
    added: int  # settled as correct, and not aligned
    restored: int  # settled as correct, and rejected by the verifier
    flags: list[Flag]
    annotators: dict[str, int]  # judgements by each
    overall: list[Figures]
    relations: list[Figures]
    qualifiers: list[Figures]


class _Judged(NamedTuple):
    task: Task
    case: Case
    sentence: SampledSentence
    is_exhaustive: bool  # every fact that the sentence states with such labels is there


def summarise(sample: Sample, record: Record) -> Summary:
    sentences = {sentence.line: sentence for sentence in sample.sentences(record)}
    complete = {
        line
        for line, sentence in sentences.items()
        if record.is_confirmed(line) and all(sample.case(record, task).verdict for task in sentence.tasks)
    }
    relations, qualifiers = set(sample.relations), set(sample.qualifiers)
    facts = []
    for line, sentence in sentences.items():
        for task in sentence.tasks:
            is_exhaustive = line in complete and task.relation in relations and task.qualifier in qualifiers
            facts.append(_Judged(task, sample.case(record, task), sentence, is_exhaustive))
    correct = [fact.task for fact in facts if fact.case.verdict == "correct"]
    unverified = [fact for fact in facts if fact.sentence.is_unverified]
    overall = {"all facts": facts}
    if unverified != facts:
        overall["unverified dev and test"] = unverified
    return Summary(
        sentences=len(sentences),
        complete=len(complete),
        skipped=sum("skipped" in record.outcomes(line).values() for line in sentences.keys() - complete),
        facts=len(facts),
        settled=sum(bool(fact.case.verdict) for fact in facts),
        disputed=sum(fact.case.is_disputed for fact in facts),
        added=sum(task.is_added for task in correct),
        restored=sum(not (task.is_added or task.is_kept) for task in correct),
        flags=[
            Flag(reading.annotator, reading.note, sentences[reading.line].text)
            for reading in record.readings
            if reading.outcome == "flagged" and reading.line in sentences
        ],
        annotators=dict(Counter(given.annotator for fact in facts for given in fact.case.judgements).most_common()),
        # The facts that teach are no random sample, so they measure nothing.
        overall=[] if sample.teaches else _rows(overall.items()),
        relations=[] if sample.teaches else _by(attrgetter("task.relation.name"), facts),
        qualifiers=[] if sample.teaches else _by(attrgetter("task.qualifier.name"), facts),
    )


def cohens_kappa(pairs: Sequence[tuple[Label, Label]]) -> float | None:
    """Return None where kappa is undefined: with no pairs, or when both only ever gave the same one label."""
    firsts, seconds = Counter(first for first, _ in pairs), Counter(second for _, second in pairs)
    expected = sum(firsts[label] * seconds[label] for label in LABELS)
    observed = len(pairs) * sum(first == second for first, second in pairs)
    possible = len(pairs) ** 2
    return (observed - expected) / (possible - expected) if possible > expected else None


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% interval of a share. Wilson's holds for few trials and near 100%, where the usual one does not."""
    centre = successes + _Z**2 / 2
    margin = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max((centre - margin) / (trials + _Z**2), 0), min((centre + margin) / (trials + _Z**2), 1)


def _by(name_of: Callable[[_Judged], str], facts: Iterable[_Judged]) -> list[Figures]:
    groups = defaultdict(list)
    for fact in facts:
        groups[name_of(fact)].append(fact)
    return sorted(_rows(groups.items()), key=lambda row: (-(row.precision.whole if row.precision else 0), row.name))


def _rows(groups: Iterable[tuple[str, Sequence[_Judged]]]) -> list[Figures]:
    rows = (_figures(name, facts) for name, facts in groups)
    return [row for row in rows if row.judged_twice or row.precision or row.recall]


def _figures(name: str, facts: Sequence[_Judged]) -> Figures:
    # By name, not by who came first: kappa sets one person's habits against the other's.
    aligned = (fact.case.pair for fact in facts if not fact.task.is_added)
    pairs = [sorted(pair, key=attrgetter("annotator")) for pair in aligned if len(pair) == 2]
    kept = [fact for fact in facts if fact.case.verdict and fact.task.is_kept]
    findable = [fact for fact in facts if fact.case.verdict == "correct" and fact.is_exhaustive]
    return Figures(
        name,
        judged_twice=len(pairs),
        kappa=cohens_kappa([(first.label, second.label) for first, second in pairs]),
        precision=_share([fact.case.verdict == "correct" for fact in kept]),
        recall=_share([fact.task.is_kept for fact in findable]),
    )


def _share(outcomes: Sequence[bool]) -> Share | None:
    part, whole = sum(outcomes), len(outcomes)
    return Share(part, whole, wilson_interval(part, whole)) if whole else None
