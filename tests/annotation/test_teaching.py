import json
import shutil

import pytest

from hyperred.annotation.refit import Refit
from hyperred.annotation.review import Review
from hyperred.annotation.sample import draw
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgements import Judgement, Options
from hyperred_build.verifier.teaching import Measures
from tests.annotation.reviewing import ADA, answer, tasks_of
from tests.publishing.reading import card
from tests.world import AWARD, WHEN, Built, World, export

MOCKED = "SELECT count(*) FROM facts WHERE sentence LIKE '%, in jest,%'"


@pytest.fixture(scope="module")
def _jesters(tmp_path_factory):
    """Half of the prizes were won in jest, which the shipped verifier sees no harm in."""
    world = World(tmp_path_factory.mktemp("jesters"))
    world.laureates(30)
    for number in range(30):
        text = f"Tom Orr{number} lampooned, in jest, the [[Orby Prize]] in 1950."
        world.state(world.item(f"Tom Orr{number}", text), AWARD, "Q1000", {WHEN: "1950"})
    return world.build(threshold=0.3)


@pytest.fixture
def built(_jesters, tmp_path):
    return Built(shutil.copytree(_jesters.out, tmp_path / "build"))


def judge_truly(review):
    for sentence in review.sample.aligned:
        answer(review, ADA, sentence, "invalid triplet" if "jest" in sentence.text else "correct")


def test_teaching_offers_a_seeded_sample_of_train_and_leaves_the_other_sample_alone(built, store, tasks):
    offered = [task.subject.fact_id for task in tasks_of(store, 25)]
    assert len(offered) == 25 and set(offered) <= set(built.column("SELECT fact_id FROM offered WHERE split = 'train'"))
    assert 5 < sum("jest" in task.sentence for task in tasks_of(store, 25)) < 20  # whatever their scores
    assert [task.subject.fact_id for task in tasks_of(store, 10)] == offered[:10]
    judge_truly(Review(store, 5))
    assert Review(store, 3).turn(ADA).left == 3
    assert (tasks_of(store), draw(store).change) == (tasks, "")


def test_a_refit_changes_the_next_export_and_can_be_forgotten(built, store, annotate):
    before, scores = built.exported, built.rows("SELECT fact_id, score FROM aligned_facts")
    judge_truly(Review(store, 100))
    printed = " ".join(annotate("--refit").split())
    assert "cross-validated refitted 42 100.0% 100.0% 100.0%" in printed
    assert built.column(MOCKED) != [0] == export(built.out).column(MOCKED)
    assert "refitted to judgements of train" in card(built)

    annotate("--forget-refit")
    assert export(built.out).rows("SELECT fact_id, score FROM aligned_facts") == scores
    assert built.exported == before


def test_dev_and_test_only_measure_a_refit_even_after_a_new_deal(built, store, annotate):
    weights = store.folder.annotations / "verifier.json"
    store.remember(Options(annotators=1))
    judge_truly(Review(store))
    assert "there are 0. Those of dev and test only measure it" in annotate("--refit", fails=True)
    judge_truly(Review(store, 30))
    assert "dev and test, never fitted to refitted 18" in " ".join(annotate("--refit").split())
    fitted = weights.read_bytes()
    store.add(Judgement(task.subject, "ada", "correct") for task in tasks_of(store))
    assert "On dev and test they do worse" in annotate("--refit")
    assert weights.read_bytes() == fitted

    export(built.out, resplit=True, seed=7)
    taught = set(json.loads(fitted)["documents"])
    assert len(taught) == 30 and taught.isdisjoint(built.column("SELECT title FROM facts WHERE split <> 'train'"))


def test_a_refit_that_gains_nothing_is_not_stored(store, annotate):
    tasks = tasks_of(store, 100)
    jests = [task for task in tasks if "jest" in task.sentence][:1]
    sound = [task for task in tasks if "jest" not in task.sentence][:12]
    store.add(Judgement(task.subject, "ada", "correct", teaches=True) for task in sound)
    store.add(Judgement(task.subject, "ada", "invalid triplet", teaches=True) for task in jests)
    assert "nothing was changed" in annotate("--refit")
    assert not (store.folder.annotations / "verifier.json").exists()


@pytest.mark.parametrize(("f1", "log_loss", "is_kept"), [(0.8, 0.3, True), (0.7, 0.3, False), (0.9, 0.5, False)])
def test_a_refit_must_lower_the_log_loss_and_hold_f1(f1, log_loss, is_kept):
    shipped = Measures(100, 0.8, 0.8, f1=0.8, log_loss=0.4)
    assert Refit((shipped, shipped._replace(f1=f1, log_loss=log_loss)), None).is_better == is_kept


@pytest.mark.parametrize(("text", "problem"), [('{"hyperred_format": 99}', "newer hyperred"), ("{", "--forget-refit")])
def test_newer_or_damaged_weights_stop_an_export_until_they_are_forgotten(built, store, annotate, text, problem):
    store.folder.annotations.mkdir()
    (store.folder.annotations / "verifier.json").write_text(text)
    with pytest.raises(BuildError, match=problem):
        export(built.out)
    annotate("--forget-refit")
    export(built.out)
