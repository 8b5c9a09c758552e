"""From a review to the exported files."""

import json

import pytest

import hyperred
from hyperred.annotation.review import Review
from hyperred.annotation.views import NewFact
from hyperred.cli import main
from hyperred_build.dataset.cautions import cautions
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Judgement, Options
from tests.annotation.reviewing import ADA, BO, add_mayors, answer, find, review_truly, span_of, the_end
from tests.publishing.reading import assert_adds_up, card
from tests.world import WHEN, build, export

pytestmark = pytest.mark.mayors


@pytest.fixture
def alone(store):
    store.remember(Options(annotators=1))
    return Review(store)


def held_out(built):
    """Return each sentence's entries, as lists of qualifiers with their words."""
    return {
        " ".join(line["tokens"]): [
            [(each["label"], " ".join(line["tokens"][slice(*each["span"])])) for each in entry["qualifiers"]]
            for entry in line["relations"]
        ]
        for split in ("dev", "test")
        for line in built.lines(split)
    }


@pytest.mark.slow
def test_one_person_gets_precision_recall_and_a_test_set_with_the_mended_sentences(built, alone, annotate):
    train = built.exported["train.json"]
    assert not any("Mayor" in text for text in held_out(built))
    review_truly(alone, ADA)
    printed = " ".join(annotate("--status").split())
    assert "18 sentences: 18 complete" in printed and "kappa" not in printed
    assert "all facts 100.0% of 18 82.4% to 100.0% 75.0% of 24 55.1% to 88.0%" in printed
    assert "unverified dev and test 100.0% of 12 75.8% to 100.0% 100.0% of 12" in printed

    exported = export(built.out, verified=True).exported
    mayors = [entries for text, entries in held_out(built).items() if "Mayor" in text]
    assert mayors == [[[("end time", "1935"), ("start time", "1930")]]] * 6
    assert exported["train.json"] == train
    assert_adds_up(built)
    said = " ".join(card(built).split())
    assert "One person judged each of their 24 facts" in said and "added or mended 6 of the facts" in said
    sources = list(map(json.loads, exported["provenance-test.jsonl"].splitlines()))
    assert not any(source["incomplete"] for source in sources)
    assert {fact["value"] for source in sources for fact in source["facts"] if not fact["statement_id"]} == {"1935"}
    assert export(built.out).exported == exported
    assert Review(alone.store).turn(ADA).left == 0
    assert not any("Mayor" in text for text in held_out(export(built.out, verified=False)))


def test_the_card_counts_those_who_judged_twice_and_once(built, review, store):
    for reviewer in (ADA, BO):
        answer(review, reviewer, find(review, "Chair"))
    assert "2 people took part, and all 2 facts" in card(export(built.out, verified=True))
    store.remember(Options(annotators=1))
    answer(review, ADA, find(review, "Mayor"))
    assert "with a third where they disagreed, and 1 by one person alone" in card(export(built.out))


def test_rejected_facts_are_offered_unmarked_and_come_back_if_correct(built, alone):
    rejected, kept = (alone.turn(ADA, find(alone, words).line).sentence.facts[0] for words in ("did not", "Chair"))
    assert (
        vars(rejected).keys() == vars(kept).keys() == {*"id spans relation qualifier answer is_locked dispute".split()}
    )
    answer(alone, ADA, find(alone, "did not"))
    assert list(held_out(export(built.out, verified=True)).values()) == [[[("point in time", "1950")]]]
    summary = alone.figures(ADA)
    assert (summary.restored, summary.overall[0].precision, summary.overall[0].recall.part) == (1, None, 0)


def test_a_flag_an_open_addition_or_an_unconfirmed_hole_keeps_a_sentence_out(built, review, store):
    sound, flagged, *_ = (each for each in review.sample.aligned if "Chair" in each.text)
    unconfirmed, pending, *_ = (each for each in review.sample.aligned if "Mayor" in each.text)
    for sentence in (sound, flagged, unconfirmed, pending):
        store.add(Judgement(task.subject, name, "correct") for task in sentence.tasks for name in ("ada", "bo"))
    answer(review, BO, flagged, outcome="flagged", note="Odd")
    answer(review, BO, pending)
    answer(review, ADA, pending, "correct", the_end(pending))
    reasons = dict(export(built.out, verified=True).rows("SELECT sentence, dropped FROM aligned_facts"))
    assert [reasons[each.text] for each in (sound, flagged, unconfirmed, pending)] == [
        None,
        "flagged by a reviewer",
        "incomplete: a period's start or end is unlabelled",
        "not judged",
    ]


def test_too_few_judgements_are_refused_and_change_nothing(built, review):
    before = built.exported
    for reviewer in (ADA, BO):
        answer(review, reviewer, find(review, "Chair"), "invalid triplet")
        with pytest.raises(BuildError, match="would leave dev and test empty"):
            export(built.out, verified=True)
    assert built.exported == before


def test_a_split_with_nothing_verified_is_called_empty(built, alone, capsys):
    sentence = find(alone, "Chair")
    (other,) = {"dev", "test"} - set(built.column(f"SELECT split FROM facts WHERE title = '{sentence.title}'"))
    answer(alone, ADA, sentence)
    assert main(["export", str(built.out), "--verified"]) == 0
    for said in (capsys.readouterr().out, card(built)):
        assert f"No sentence of {other} has been verified, so it is empty." in said


def test_a_users_own_documents_and_graph_are_reviewed_alike(tmp_path):
    numbers = range(10)
    notes = [{"id": f"note {n}", "text": f"Eva Dorn{n} worked for Acme from 1930 to 1935 in Orby."} for n in numbers]
    (tmp_path / "notes.jsonl").write_text("".join(json.dumps(note) + "\n" for note in notes))
    rows = [f"Eva Dorn{n},employer,Acme,{detail}" for n in numbers for detail in ("start time,1930", "end time,1935")]
    rows += [f"Eva Dorn{n},employer,Acme,site,Orby" for n in numbers]
    (tmp_path / "graph.csv").write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
    built = build(
        documents=tmp_path / "notes.jsonl",
        graph=tmp_path / "graph.csv",
        out=tmp_path / "own",
        min_count=1,
        verify="none",
    )
    store = JudgementLog(BuildFolder(built.out))
    store.remember(Options(annotators=1))
    review = Review(store)
    sentence, labels = review.sample.aligned[0], {each.name: each.id for each in review.sample.properties.values()}
    spans = tuple(span_of(sentence, words) for words in ("Eva", "Acme", "in Orby"))
    answer(review, ADA, sentence, "invalid triplet", NewFact(spans, labels["employer"], labels["site"]))
    assert list(held_out(export(built.out, verified=True)).values()) == [[[("site", "in Orby")]]]


@pytest.mark.slow
def test_another_build_inherits_what_was_mended_and_added(world, tmp_path):
    add_mayors(world, 20)
    earlier = world.build(out=tmp_path / "earlier")
    store = JudgementLog(BuildFolder(earlier.out))
    store.remember(Options(annotators=1))
    review = Review(store)
    review_truly(review, ADA)
    sentence = find(review, "Chair")
    first = sentence.tasks[0]
    _, tail, value = first.subject.token_spans
    moved = NewFact(((1, 2), tail, value), first.relation.id, first.qualifier.id, mends=first.id)
    answer(review, ADA, sentence, "invalid triplet", moved)
    verified = export(earlier.out, verified=True).exported

    later = world.build(splits_from=earlier.out)
    last = world.build(out=tmp_path / "last", splits_from=later.out)
    for built in (later, last):
        assert [built.exported[name] for name in ("dev.json", "test.json")] == [
            verified["dev.json"],
            verified["test.json"],
        ]
        assert "verified in an earlier build" in card(built)
        assert_adds_up(built)


def test_what_a_reviewer_brings_in_never_shares_a_statement_with_train(built, alone):
    sound, leaking, *_ = (each for each in alone.sample.aligned if "Chair" in each.text)
    answer(alone, ADA, sound)
    answer(alone, ADA, leaking)
    ((head, tail),) = built.rows("SELECT head_id, tail_id FROM facts WHERE split = 'train' LIMIT 1")
    task = leaking.tasks[0]
    added = leaking.addition(task.subject.token_spans, task.relation, alone.sample.properties[WHEN], None)
    alone.store.add([Judgement(added.subject, "ada", "correct")], [added._replace(head_id=head, tail_id=tail)])
    reasons = dict(export(built.out, verified=True).rows("SELECT sentence, dropped FROM aligned_facts"))
    assert (reasons[sound.text], reasons[leaking.text]) == (None, "statement belongs to another split")
    said = "leave out 3 of the facts that were judged correct: 3 as 'statement belongs to another split'."
    assert said in repr(hyperred.open(built.out))


def test_every_correct_fact_is_kept_whatever_its_label_and_the_cap(built, alone):
    sentences = [sentence for sentence in alone.sample.aligned if "Mayor" not in sentence.text]
    for sentence in sentences:
        answer(alone, ADA, sentence)
    export(built.out, verified=True, min_count=10, max_per_label=4)
    assert "point in time" not in built.column("SELECT qualifier FROM facts WHERE split = 'train'")
    judged = {task.subject.fact_id for sentence in sentences for task in sentence.tasks}
    assert set(built.column("SELECT fact_id FROM facts WHERE split <> 'train'")) == judged
    assert not any("judged correct" in caution for caution in cautions(hyperred.open(built.out).report))
    with pytest.raises(BuildError, match=r"(?s)no facts.*left as they were"):
        export(built.out, min_count=999)
