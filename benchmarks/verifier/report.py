"""The verifiers' figures, as docs/quality.md gives them."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.verifier import figures
from benchmarks.verifier.builds import THRESHOLD
from benchmarks.verifier.curriculum import DOMAINS, Curriculum
from benchmarks.verifier.passages import PassageFact, built_passages
from benchmarks.verifier.splits import Split
from benchmarks.verifier.written import read_sentences
from hyperred_build.verifier.facts import Verifier
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.linear import QuickVerifier
from hyperred_build.verifier.reader.claims import Claim
from hyperred_build.verifier.reader.last_layer import shipped_layer

NEAR_MISSES = Path(__file__).with_name("near_misses.txt")


def print_figures(curriculum: Curriculum, split: Split, work: Path) -> None:
    _print_wikipedia(curriculum, split)
    passages = list(built_passages(curriculum.data, split, work / "passages"))
    for name, verifier in {"learned": LearnedVerifier(), "quick": QuickVerifier()}.items():
        print_passages(f"Other text, {name}", verifier, passages)
    if split == "held out":
        _print_near_misses()


def _print_near_misses() -> None:
    """Each sentence has one fact, which is the listed one whether or not it is stated."""
    sentences, claims = read_sentences(NEAR_MISSES), []
    for sentence in sentences:
        ((head, relation, tail, ((qualifier, value),), _),) = sentence.stated + sentence.unstated
        head, tail, value = (sentence.terms[span_id] for span_id in (head, tail, value))
        claims.append(Claim(sentence.tokens, head, relation.labels[0], tail, qualifier.labels[0], value))
    scores = [shipped_layer().assess(encoding).score for encoding in LearnedVerifier().encode(claims)]
    count = Counter(
        (bool(sentence.stated), score >= THRESHOLD) for sentence, score in zip(sentences, scores, strict=True)
    )
    lines = [
        f"{name} kept: {figures.share(count[side, True], count[side, False])}"
        for name, side in (("true", True), ("false", False))
    ]
    _print("Near misses", lines)


def print_passages(title: str, verifier: Verifier, facts: list[PassageFact]) -> None:
    scores = figures.passage_scores(verifier, facts)
    lines = [f"at {threshold}: {figures.on_passages(facts, scores, threshold)}" for threshold in figures.THRESHOLDS]
    for domain in DOMAINS:
        its_own = [(fact, score) for fact, score in zip(facts, scores, strict=True) if fact.domain == domain]
        lines.append(f"{domain}: {figures.on_passages(*zip(*its_own, strict=True), THRESHOLD)}")
    labelled = [(score, fact.is_stated) for fact, score in zip(facts, scores, strict=True) if score is not None]
    _print(title, [*lines, *figures.calibration(labelled)])


def _print_wikipedia(curriculum: Curriculum, split: Split) -> None:
    reference, facts = curriculum.reference, figures.of_split(curriculum.builds["broad"].facts, split)
    replayed = reference.replayed_facts(curriculum.builds["replay"], split)
    verifiers = {
        "learned": LearnedVerifier(QuickVerifier()),
        "reading all": LearnedVerifier(QuickVerifier(), unsettled=(0, 1)),
        "the reader alone": LearnedVerifier(),
        "quick": QuickVerifier(),
    }
    for name, verifier in verifiers.items():
        scores = figures.scores_of(verifier, facts)
        lines = [f"at {cut}: {figures.on_broad(facts, scores, cut, reference, split)}" for cut in figures.THRESHOLDS]
        verdicts = zip(scores, map(reference.sure_verdict, facts), strict=True)
        lines += figures.calibration([(score, verdict) for score, verdict in verdicts if verdict is not None])
        lines += figures.by_relation(facts, scores, reference)
        kept = sum(score >= THRESHOLD for score in figures.scores_of(verifier, replayed))
        _print(f"Wikipedia, {name}", [*lines, f"replayed facts kept: {figures.share(kept, len(replayed) - kept)}"])


def _print(title: str, lines: Iterable[str]) -> None:
    print(title, *lines, sep="\n  ", flush=True)
