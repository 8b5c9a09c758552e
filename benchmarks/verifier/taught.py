"""What `hyperred annotate --teach` and `--refit` gain, with the broad data's labels in a reviewer's place.

The reader has learned from such labels already. So the simulated reviewer differs from them in one way, as a real one
might: a win does not state a nomination.
"""

from collections import defaultdict
from collections.abc import Mapping

from benchmarks.verifier.builds import THRESHOLD, Aligned, Built
from benchmarks.verifier.reference import Reference
from benchmarks.verifier.splits import number_of
from hyperred_build.verifier import teaching
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.reader.last_layer import Verdict
from hyperred_build.verifier.teaching import Judged

JUDGEMENTS = 200
_NOMINATED = "P1411"


def print_gains(builds: Mapping[str, Built], reference: Reference) -> None:
    """Teach with half of the held-out articles and measure on the others, each way round."""
    labelled = sorted(reference.labelled(builds, "held out"), key=lambda pair: pair[0].fact.fact_id)  # a random order
    facts = [Judged(aligned.fact, _strictly(aligned, verdict), aligned.title) for aligned, verdict in labelled]
    learner = teaching.reader_learner(LearnedVerifier(), facts)
    halves = [[judged for judged in facts if number_of(judged.document) // 5 % 2 == half] for half in (0, 1)]
    scores = defaultdict(list)
    for pool, measured in (halves[::-1], halves):
        by_doubt = sorted(zip(pool, learner([], pool), strict=True), key=lambda pair: abs(pair[1] - 0.5))
        for name, chosen in {"before": [], "random": pool, "least sure": [judged for judged, _ in by_doubt]}.items():
            scores[name] += learner(chosen[:JUDGEMENTS], measured)
    for name, scored in scores.items():
        print(name, teaching.measure(halves[0] + halves[1], scored, THRESHOLD))


def _strictly(aligned: Aligned, verdict: Verdict) -> Verdict:
    is_only_a_win = aligned.fact.relation.property_id == _NOMINATED and "nomin" not in aligned.sentence
    return "invalid triplet" if is_only_a_win else verdict
