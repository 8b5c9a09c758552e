import random
from math import sqrt

import pytest

from hyperred.annotation.figures import cohens_kappa, summarise, wilson_interval
from hyperred.annotation.sample import draw
from hyperred_build.records.judgements import LABELS, Judgement

CORRECT, TRIPLET, QUALIFIER = LABELS


def test_kappa_of_a_table_worked_out_on_paper():
    """They agree on 35 of 50, and by chance would on half."""
    table = {(CORRECT, CORRECT): 20, (CORRECT, TRIPLET): 5, (TRIPLET, CORRECT): 10, (TRIPLET, TRIPLET): 15}
    assert cohens_kappa([pair for pair, count in table.items() for _ in range(count)]) == pytest.approx(0.4)


def test_kappa_at_its_extremes():
    generator = random.Random(0)
    assert abs(cohens_kappa([tuple(generator.choices(LABELS, (8, 1, 1), k=2)) for _ in range(20_000)])) < 0.02
    assert cohens_kappa([(label, label) for label in LABELS]) == 1
    assert cohens_kappa([(CORRECT, TRIPLET), (TRIPLET, CORRECT)]) == -1
    assert cohens_kappa([(CORRECT, CORRECT)] * 5) is cohens_kappa([]) is None


@pytest.mark.parametrize(("successes", "trials"), [(0, 7), (1, 2), (81, 263), (300, 300)])
def test_the_intervals_edges_lie_two_standard_errors_from_the_share(successes, trials):
    low, high = wilson_interval(successes, trials)
    assert 0 <= low < high <= 1
    for edge in (low, high):
        assert abs(successes / trials - edge) == pytest.approx(1.95996 * sqrt(edge * (1 - edge) / trials), abs=1e-5)


def test_kappa_follows_people_and_not_who_answered_first(store, tasks):
    ada, bo = [CORRECT, CORRECT, CORRECT, TRIPLET], [CORRECT, TRIPLET, TRIPLET, TRIPLET]
    given = []
    for number, task in enumerate(tasks[:4]):
        pair = [Judgement(task.subject, "ada", ada[number]), Judgement(task.subject, "bo", bo[number])]
        given += pair[::-1] if number % 2 else pair
    store.add(given)
    assert summarise(draw(store), store.read()).overall[0].kappa == pytest.approx(0.2)


def test_status_prints_the_figures_overall_and_by_label(annotate, store, tasks):
    assert "6 facts: 0 settled, 0 waiting for an adjudicator, 6 waiting" in annotate("--status")
    answers = [(CORRECT, CORRECT), (CORRECT, CORRECT), (TRIPLET, TRIPLET), (CORRECT, TRIPLET), (CORRECT,)]
    store.add(
        Judgement(task.subject, name, label)
        for task, labels in zip(tasks, answers, strict=False)
        for name, label in zip(("ada", "bo"), labels, strict=False)
    )
    printed = " ".join(annotate("--status").split())
    assert "6 facts: 3 settled, 1 waiting for an adjudicator, 2 waiting" in printed
    for name in ("all facts", "award received", "point in time"):
        assert f"{name} 4 0.50 66.7% of 3 20.8% to 93.9%" in printed
