import random

import pytest

from cubere.data import Fact, Sentence
from cubere.swapping import Swapper


def words(sentence, span):
    return sentence.tokens[slice(*span)]


def wording(sentence):
    """The tokens with each entity as one None."""
    spans = {span for fact in sentence.facts for span in fact.spans}
    inner = {place for start, end in spans for place in range(start + 1, end)}
    return [
        None if place in dict(spans) else token for place, token in enumerate(sentence.tokens) if place not in inner
    ]


def uses(sentence):
    """Each entity with its label, its role and whether it is one word."""
    return [
        (fact.qualifier if role == 2 else fact.relation, role, end - start == 1, words(sentence, (start, end)))
        for fact in sentence.facts
        for role, (start, end) in enumerate(fact.spans)
    ]


@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_entities_give_way_to_others_of_their_kind_and_the_wording_stays(sentences, share):
    swapper, rng = Swapper(sentences), random.Random(0)
    known = {use for sentence in sentences for use in uses(sentence)}
    changed = []
    for sentence in sentences:
        swapped = swapper.swapped(sentence, share, rng)
        assert wording(swapped) == wording(sentence)
        assert [use[:3] for use in uses(swapped)] == [use[:3] for use in uses(sentence)]
        assert set(uses(swapped)) <= known
        changed += [new != old for new, old in zip(uses(swapped), uses(sentence), strict=True)]
    assert 0.3 * share <= sum(changed) / len(changed) <= 0.8 * share  # an entity may be drawn for itself


def test_nested_entities_stay_while_their_neighbours_move():
    def awarded(*name):
        n = len(name)
        fact = Fact((0, n), "award received", (n + 1, n + 3), "conferred by", (n + 1, n + 2))
        return Sentence((*name, "won", f"Orby{n}", "Prize"), (fact,))

    short, long = awarded("Ada", "Vey"), awarded("Ines", "de", "Marr")
    swapper = Swapper([short, long])
    swapped = {swapper.swapped(short, 1, random.Random(seed)) for seed in range(20)}
    assert swapped == {short, Sentence(("Ines", "de", "Marr", "won", "Orby2", "Prize"), long.facts)}


def test_a_sentence_without_facts_stays():
    silent = Sentence(("He", "won"))
    assert Swapper([silent]).swapped(silent, 1, random.Random(0)) == silent
