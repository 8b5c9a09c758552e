import random
from dataclasses import replace

import pytest

from hyperred.annotation.review import Review
from hyperred.annotation.reviewer_view import Reviewer
from hyperred.annotation.views import NewFact, Work
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgements import LABELS, Options, Reading
from tests.annotation.reviewing import ADA, BO, CY, answer, find, span_of, the_end
from tests.world import END, OFFICE

RULING_CY = Reviewer("cy", adjudicates=True)


def test_nothing_that_an_annotator_is_sent_depends_on_the_others_answer(review):
    first, seen = review.sample.aligned[0], []
    for label in LABELS:
        answer(review, ADA, first, label)
        answer(review, BO, first)
        seen.append([review.turn(BO), review.turn(BO, first.line)])
    assert seen[0] == seen[1] == seen[2]
    assert [turn.sentence.facts[0].answer for turn in seen[0]] == [None, "correct"]


def test_only_a_third_person_settles_a_dispute_and_then_its_answers_are_final(review, store):
    agreed, disputed, *_ = review.sample.aligned
    for sentence, label in ((agreed, "correct"), (disputed, "invalid triplet")):
        answer(review, ADA, sentence)
        answer(review, BO, sentence, label)
    assert review.turn(Reviewer("ada", adjudicates=True)).sentence is None
    assert review.turn(Reviewer("ada", adjudicates=True), disputed.line).sentence.facts[0].dispute == []
    turn = review.turn(RULING_CY)
    assert (turn.sentence.line, turn.left) == (disputed.line, 1)
    assert turn.sentence.facts[0].dispute == ["correct", "invalid triplet"]

    answer(review, RULING_CY, disputed, "invalid qualifier")
    assert "become final" in review.save(BO, Work(disputed.line, "complete", {disputed.tasks[0].id: "correct"})).warning
    assert store.read().case(disputed.tasks[0].subject).verdict == "invalid qualifier"


def test_a_surplus_blind_answer_leaves_a_dispute_that_its_giver_may_settle(review, store):
    first = review.sample.aligned[0]
    for reviewer, label in zip((ADA, BO, CY), LABELS[::-1], strict=True):
        answer(review, reviewer, first, label)
    assert store.read().case(first.tasks[0].subject).is_disputed
    answer(review, RULING_CY, first, "invalid triplet")
    assert store.read().case(first.tasks[0].subject).verdict == "invalid triplet"


def test_the_figures_wait_for_an_annotator_in_either_role_and_then_make_their_answers_final(review):
    first, *others = review.sample.aligned
    answer(review, ADA, first)
    for role in (ADA, Reviewer("ada", adjudicates=True)):
        assert not review.turn(role).can_see_figures
        with pytest.raises(BuildError, match="until you have finished"):
            review.figures(role)
    assert review.figures(RULING_CY).annotators == {"ada": 1}
    for sentence in others:
        answer(review, ADA, sentence)
    assert not review.turn(ADA, first.line).sentence.facts[0].is_locked
    review.figures(Reviewer("ada", adjudicates=True))
    assert review.turn(ADA, first.line).sentence.facts[0].is_locked


def test_a_third_annotator_is_not_shown_a_sentence_that_two_are_reading(review):
    first, second, *_ = (sentence.line for sentence in review.sample.aligned)
    assert [review.turn(reviewer).sentence.line for reviewer in (ADA, BO, CY)] == [first, first, second]


def test_what_is_skipped_or_flagged_goes_to_others_and_comes_back_when_asked_for(review, annotate):
    first, second, third, *_ = review.sample.aligned
    review.save(ADA, Work(first.line, "skipped"))
    review.save(ADA, Work(second.line, "flagged", note="Cut off"))
    turn = review.turn(ADA)
    assert (turn.sentence.line, turn.done, turn.left, turn.set_aside) == (third.line, 2, 4, 2)
    assert review.turn(BO).sentence.line == review.turn(ADA, revisits=True).sentence.line == first.line
    assert f"Flagged by ada: Cut off\n  {second.text}" in annotate("--status")
    answer(review, ADA, second)
    assert "1 skipped, 0 flagged" in annotate("--status")


def test_a_skip_keeps_a_flag_and_goes_on_to_the_next_sentence_set_aside(review, store):
    first, second, *_ = review.sample.aligned
    answer(review, ADA, first, outcome="flagged", note="Cut off")
    answer(review, ADA, second, outcome="skipped")
    answer(review, ADA, first, outcome="skipped")
    assert store.read().readings[-1] == Reading(first.line, "ada", "flagged", "Cut off")
    assert review.turn(ADA, revisits=True).sentence.line == second.line


def test_a_page_that_has_not_shown_a_flag_cannot_remove_it_or_its_note(review, store):
    first = review.sample.aligned[0]
    answer(review, ADA, first, outcome="flagged", note="Cut off")
    assert review.save(ADA, Work(first.line, "complete")).has_conflict
    for _ in range(2):
        review.save(ADA, Work(first.line, "flagged", note="Not English"))
    assert store.read().readings == [Reading(first.line, "ada", "flagged", "Cut off / Not English")]


@pytest.mark.mayors
def test_a_page_that_has_not_shown_an_answer_cannot_replace_it_and_saves_the_others(review, store):
    sentence = find(review, "Chair")
    first, second = sentence.tasks
    review.save(ADA, Work(sentence.line, "skipped", {first.id: "invalid triplet"}))
    assert review.save(ADA, Work(sentence.line, "complete", {first.id: "correct", second.id: "correct"})).has_conflict
    assert [judgement.label for judgement in store.read().judgements] == ["invalid triplet", "correct"]
    assert store.read().outcomes(sentence.line) == {"ada": "skipped"}


@pytest.mark.mayors
def test_work_outlasts_a_restart_with_teach_and_is_not_taken_for_teaching(review, store):
    sentence = find(review, "Mayor")
    work = Work(sentence.line, "complete", {sentence.tasks[0].id: "correct"}, [the_end(sentence)])
    assert "facts that you wrote for it could not be saved" in Review(store, teach=2).save(ADA, work).warning
    assert [(judgement.label, judgement.teaches) for judgement in store.read().judgements] == [("correct", False)]
    assert store.read().readings == []


def test_one_who_works_alone_is_offered_disputes_only_if_there_are_any(review, store):
    assert review.setup().can_have_disputes
    first = review.sample.aligned[0]
    store.remember(Options(annotators=1))
    answer(review, ADA, first)
    assert not review.setup().can_have_disputes
    answer(review, BO, first, "invalid triplet")
    assert review.setup().can_have_disputes


@pytest.mark.mayors
def test_a_second_annotator_sees_an_added_fact_only_after_answering(review, store):
    sentence = find(review, "Mayor")
    answer(review, ADA, sentence, "correct", the_end(sentence))
    assert len(review.turn(BO, sentence.line).sentence.facts) == 1
    answer(review, BO, sentence)
    again = review.turn(BO, sentence.line).sentence
    assert [(fact.answer, fact.is_locked) for fact in again.facts] == [("correct", True), (None, False)]
    assert review.figures(RULING_CY).complete == 0
    answer(review, BO, sentence)
    assert (review.figures(RULING_CY).complete, review.figures(RULING_CY).added) == (1, 1)


@pytest.mark.mayors
def test_work_sent_twice_or_from_a_stale_tab_loses_and_doubles_nothing(review, store):
    sentence = find(review, "Mayor")
    work = Work(sentence.line, "complete", {sentence.tasks[0].id: "correct"}, [the_end(sentence)])
    stored = []
    for sent in (work, work, Work(sentence.line, "skipped")):
        review.save(ADA, sent)
        stored.append((store.read().judgements, store.read().additions, store.read().readings))
    assert stored[0] == stored[1] == stored[2] and len(stored[0][0]) == 2


@pytest.mark.mayors
def test_a_written_fact_keeps_what_its_words_stand_for_and_can_be_taken_back(review, store):
    store.remember(Options(annotators=1))
    sentence = find(review, "Mayor")
    head, _, value = sentence.tasks[0].subject.token_spans
    shorter = NewFact((head, span_of(sentence, "Mayor"), value), OFFICE, END, mends=sentence.tasks[0].id)
    unlinked = replace(shorter, spans=(head, span_of(sentence, "was"), span_of(sentence, "1935")))
    answer(review, ADA, sentence, "invalid triplet", shorter, unlinked)
    parts = {(each.tail_text, each.tail_id, each.value) for each in store.read().additions[sentence.line]}
    assert parts == {("Mayor", "Q1000", "1930"), ("was", "was", "1935")}
    answer(review, ADA, sentence, "invalid triplet")
    assert len(review.turn(ADA, sentence.line).sentence.facts) == 1
    assert Review(store).sample.change == ""
    answer(review, ADA, sentence, "invalid triplet", shorter)
    assert [added.tail_text for added in store.read().additions[sentence.line]] == ["Mayor"]


@pytest.mark.parametrize(
    ("spans", "relation"),
    [
        (((0, 2), (1, 3), (4, 5)), "P166"),
        (((0, 2), (3, 3), (4, 5)), "P166"),
        (((0, 2), (4, 3), (5, 6)), "P166"),
        (((-1, 2), (3, 4), (5, 6)), "P166"),
        (((0, 2), (3, 4), (5, 99)), "P166"),
        (((0, 2), (3, 4), (5, 6)), "no label"),
    ],
)
def test_a_malformed_fact_is_refused_with_all_that_came_with_it(review, store, spans, relation):
    with pytest.raises(BuildError):
        answer(review, ADA, review.sample.aligned[0], "correct", NewFact(spans, relation, "P585"))
    assert store.read().judgements == store.read().readings == []


@pytest.mark.mayors
@pytest.mark.parametrize("seed", range(2))
def test_a_team_in_any_order_completes_every_sentence(store, seed):
    store.remember(Options(sentences=5))
    review, generator = Review(store), random.Random(seed)
    sentences = {sentence.line: sentence for sentence in review.sample.aligned}
    team = [Reviewer(name, adjudicates) for name in ("ada", "bo", "cy") for adjudicates in (False, True)]
    while busy := [(reviewer, shown) for reviewer in team if (shown := review.turn(reviewer).sentence)]:
        for reviewer, shown in generator.sample(busy, min(2, len(busy))):
            sentence = sentences[shown.line]
            added = [the_end(sentence)] if "Mayor" in sentence.text and not shown.outcome else []
            answer(review, reviewer, sentence, generator.choice(LABELS), *added[: generator.randrange(2)])
    summary = review.figures(Reviewer("di", adjudicates=True))
    assert (summary.complete, summary.settled) == (5, summary.facts)
