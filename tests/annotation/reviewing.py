"""A world with something to mend, and a reviewer who needs no browser."""

from cubere.text import token_spans
from hyperred.annotation.reviewer_view import Reviewer
from hyperred.annotation.sample import draw
from hyperred.annotation.views import NewFact, Work
from tests.world import AWARD, END, FEMALE, OFFICE, START, WHEN

ADA, BO, CY = Reviewer("ada"), Reviewer("bo"), Reviewer("cy")


def add_mayors(world, count):
    """Each has a sound sentence, one whose end of office the graph lacks, and one that the verifier rejects.

    One more article, which only train can use, gives it the labels of the last.
    """
    office, board, prize = map(world.item, ("Mayor of Orby", "Chair of Acme", "Vey Medal"))
    text = "Tom Orr won the [[Vey Medal]] in 1949 and was [[Mayor of Orby]] from 1940 to 1945."
    laureate = world.item("Tom Orr", text)
    world.state(laureate, AWARD, prize, {WHEN: "1949"})
    world.state(laureate, OFFICE, office, {START: "1940"})
    for _ in range(count):
        name = f"Eva Dorn{len(world.entities)}"
        text = (
            f"'''{name}''' was [[Chair of Acme]] from 1920 to 1925. {name} was [[Mayor of Orby]] from 1930 to 1935. "
            f"{name} did not win the [[Vey Medal]] in 1950."
        )
        person = world.item(name, text, gender=FEMALE)
        world.state(person, OFFICE, board, {START: "1920", END: "1925"})
        world.state(person, OFFICE, office, {START: "1930"})
        world.state(person, AWARD, prize, {WHEN: "1950"})


def tasks_of(store, teach=None):
    return [task for sentence in draw(store, teach).aligned for task in sentence.tasks]


def find(review, words):
    return next(sentence for sentence in review.sample.aligned if words in sentence.text)


def span_of(sentence, words):
    start = sentence.text.index(words)
    inside = [n for n, (first, _) in enumerate(token_spans(sentence.text)) if start <= first < start + len(words)]
    return inside[0], inside[-1] + 1


def the_end(sentence):
    head, tail, _ = sentence.tasks[0].subject.token_spans
    return NewFact((head, tail, span_of(sentence, "1935")), OFFICE, END)


def answer(review, reviewer, sentence, label="correct", *additions, outcome="complete", note=""):
    """Give each fact that the reviewer is shown, and may answer, the same label."""
    shown = review.turn(reviewer, sentence.line).sentence
    answers = {fact.id: label for fact in shown.facts if not fact.is_locked}
    seen = {fact.id: fact.answer for fact in shown.facts if fact.answer}
    work = Work(sentence.line, outcome, answers, list(additions), note, seen, shown.flag, review.sample.teaches)
    assert not review.save(reviewer, work).warning


def review_truly(review, reviewer):
    """Go through the mayors as their sentences deserve."""
    sentences = {sentence.line: sentence for sentence in review.sample.aligned}
    while shown := review.turn(reviewer).sentence:
        sentence = sentences[shown.line]
        added = [the_end(sentence)] if "Mayor" in sentence.text else []
        answer(review, reviewer, sentence, "invalid triplet" if "did not" in sentence.text else "correct", *added)
