import random
from collections import Counter

import duckdb
import pytest

from cubere.data import Fact, Sentence
from hyperred_build.dataset.statistics import PAPER_SPLITS, describe_splits
from tests.world import AWARD, WHEN


def random_sentence(generator):
    tokens = tuple(generator.choices(["Ada", "é", '"', "1950"], k=generator.randint(6, 9)))
    facts = {
        Fact((0, generator.randint(1, 2)), generator.choice("AB"), (2, 4), generator.choice("xyz"), (5, 6))
        for _ in range(generator.randint(0, 3))
    }
    return Sentence(tokens, tuple(facts))


def wordings(sentences):
    return {
        (fact.relation, fact.qualifier, *(sentence.tokens[slice(*span)] for span in fact.spans))
        for sentence in sentences
        for fact in sentence.facts
    }


@pytest.mark.parametrize("seed", range(3))
def test_figures_match_a_plain_count_of_the_files(tmp_path, seed):
    generator = random.Random(seed)
    written = {name: [random_sentence(generator) for _ in range(size)] for name, size in (("a", 200), ("b", 30))}
    files = {name: tmp_path / f"[{name}]*.json" for name in (*written, "empty")}
    for name, path in files.items():
        path.write_text("".join(sentence.to_line() for sentence in written.get(name, [])))

    splits, distinct_facts = describe_splits(duckdb.connect(), files)

    assert distinct_facts == len(wordings(written["a"] + written["b"]))
    assert (splits["empty"].sentences, splits["empty"].relations, splits["empty"].words_per_entity) == (0, {}, 0)
    for name, sentences in written.items():
        split, facts = splits[name], [fact for sentence in sentences for fact in sentence.facts]
        entities = [
            sentence.tokens[slice(*span)]
            for sentence in sentences
            for span in {span for fact in sentence.facts for span in fact.spans}
        ]
        assert (split.sentences, split.facts) == (len(sentences), len(facts))
        assert (split.distinct_facts, split.entities) == (len(wordings(sentences)), len(set(entities)))
        assert split.negatives == sum(not sentence.facts for sentence in sentences)
        assert split.relations == Counter(fact.relation for fact in facts)
        assert split.qualifiers == Counter(fact.qualifier for fact in facts)
        assert split.words_per_entity == pytest.approx(sum(map(len, entities)) / len(entities), abs=0.0051)


def test_the_papers_own_files_give_about_its_table_5(shared_data):
    files = {name: shared_data / "hyperred" / f"{name}.json" for name in ("dev", "test")}
    for name, split in describe_splits(duckdb.connect(), files)[0].items():
        sentences, distinct_facts, *others = PAPER_SPLITS[name]
        assert split.sentences == sentences
        assert split.distinct_facts == pytest.approx(distinct_facts, rel=0.04)
        assert [split.entities, split.words_per_sentence, split.words_per_entity] == pytest.approx(others, rel=0.01)


def test_a_qualifier_that_the_paper_lacks_is_categorised_by_its_value(world):
    prize, town = world.item("Orby Prize"), world.item("Veyton")
    person = world.item("Ada Vey", "Ada Vey won the [[Orby Prize]] of 300 crowns in 1950 at [[Veyton]].")
    world.state(person, AWARD, prize, {WHEN: "1950", "P9001": "1950", "P9002": 300, "P9003": town, "P276": town})
    categories = world.build(verify="none").report["categories"]
    assert categories == {"Time": 2, "Quantity": 1, "Role": 0, "Part-whole": 0, "Location": 1, "Other": 1}
