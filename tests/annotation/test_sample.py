import shutil

import pytest

from hyperred.annotation.review import Review
from hyperred.annotation.sample import draw
from hyperred.annotation.views import Work
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Judgement, Options
from tests.annotation.reviewing import ADA, answer, tasks_of
from tests.world import AWARD, WHEN, export


def agree(store, tasks):
    store.add(Judgement(task.subject, name, "correct") for task in tasks for name in ("ada", "bo"))


@pytest.fixture
def sample_store(sample_build, tmp_path):
    return JudgementLog(BuildFolder(shutil.copytree(sample_build.out, tmp_path / "sample")))


def test_the_sample_is_seeded_and_holds_whole_dev_and_test_sentences(sample_build, sample_store):
    everything = draw(sample_store).aligned
    held_out = set(sample_build.column("SELECT fact_id FROM facts WHERE split <> 'train'"))
    assert held_out <= {task.subject.fact_id for task in tasks_of(sample_store) if task.is_kept}
    assert {each.title for each in everything}.isdisjoint(
        sample_build.column("SELECT title FROM facts WHERE split = 'train'")
    )
    sample_store.remember(Options(sentences=3))
    assert draw(sample_store).aligned == everything[:3]
    sample_store.remember(Options(sentences=3, seed=1))
    assert draw(sample_store).aligned != everything[:3]


def test_a_verified_export_leaves_the_sample_and_train_as_they_were(sample_store):
    sample_store.remember(Options(sentences=4))
    tasks, train = tasks_of(sample_store), (sample_store.folder.dataset / "train.json").read_bytes()
    agree(sample_store, tasks)
    export(sample_store.folder.root, verified=True)
    assert (tasks_of(sample_store), draw(sample_store).change) == (tasks, "")
    assert (sample_store.folder.dataset / "train.json").read_bytes() == train


def test_the_folder_remembers_how_it_is_reviewed(annotate):
    annotate("--status", "--annotators", 1, "--sentences", 3)
    assert "Sentences that left: 0. New: 1." in annotate("--status", "--sentences", 4)
    annotate("--status", "--seed", 5)
    assert "--annotators 1 --sentences 4 --seed 5\n4 facts" in annotate("--status")


def test_a_begun_sentence_stays_in_a_smaller_sample(store, tasks):
    agree(store, tasks[-2:])
    store.remember(Options(sentences=1))
    assert tasks_of(store) == tasks[-2:]
    store.remember(Options(sentences=3))
    assert tasks_of(store) == [tasks[0], *tasks[-2:]]


def test_a_running_review_follows_a_rebuild_and_says_what_no_longer_applies(world):
    prize = world.item("Orby Prize")
    for number in range(10):
        person = world.item(f"Ada Vey{number}", f"Ada Vey{number} won the great [[Orby Prize]] in 1950.")
        world.state(person, AWARD, prize, {WHEN: "1950"})
    store = JudgementLog(BuildFolder(world.build().out))
    store.remember(Options(annotators=1))
    review = Review(store)
    moved, gone, same = review.sample.aligned
    for sentence in (moved, gone, same):
        answer(review, ADA, sentence)

    relinked = "won the [[Orby Prize|great Orby Prize]]"
    pages = [page for page in world.pages if gone.title not in page]
    world.pages = [
        page.replace("won the great [[Orby Prize]]", relinked) if moved.title in page else page for page in pages
    ]
    world.build()

    turn = review.turn(ADA)
    assert (turn.sentence.line, turn.sentence.facts[0].answer, turn.done) == (moved.line, None, 1)
    assert "Sentences that left: 1. New: 0. Judgements that no longer apply: 2." in turn.notice
    assert "no longer apply: 2" in Review(store).turn(ADA).notice
    assert review.turn(ADA, gone.line).sentence is None

    # Pages that were opened before the rebuild
    for sentence, warning in ((moved, ""), (gone, "left the sample")):
        task = sentence.tasks[0]
        work = Work(sentence.line, "complete", {task.id: "invalid triplet"}, seen_answers={task.id: "correct"})
        assert warning in review.save(ADA, work).warning
        assert store.read().case(task.subject).verdict == "invalid triplet"
