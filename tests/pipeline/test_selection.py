import json
from collections import Counter

import pytest

from hyperred_build.engine.errors import BuildError
from tests.world import AWARD, FEMALE, OFFICE, START, WHEN, build, export

SPLITS = ("train", "dev", "test")


def in_two_splits(built, column):
    return built.column(f"SELECT {column} FROM facts GROUP BY ALL HAVING count(DISTINCT split) > 1")


def test_a_line_has_exactly_hyperreds_format(world):
    vey = world.item("Ada Vey", "'''Ada Vey''' was Orby's [[mayor]] in 1985–86.", gender=FEMALE)
    world.state(vey, OFFICE, world.item("Mayor"), {START: "1985", "P582": "1986"})
    assert world.build().lines("train") == [
        {
            "tokens": ["Ada", "Vey", "was", "Orby", "'", "s", "mayor", "in", "1985", "–", "86", "."],
            "entities": [{"span": span, "label": "Entity"} for span in ([0, 2], [6, 7], [8, 9], [10, 11])],
            "relations": [
                {
                    "head": [0, 2],
                    "tail": [6, 7],
                    "label": "position held",
                    "qualifiers": [{"span": [10, 11], "label": "end time"}, {"span": [8, 9], "label": "start time"}],
                }
            ],
        }
    ]


def test_a_small_build_has_larger_dev_and_test_shares_and_the_seed_deals_them(world):
    world.laureates(100)
    first = world.build().exported
    assert [first[f"{split}.json"].count(b"\n") for split in SPLITS] == [70, 10, 20]
    assert world.build(seed=1, resplit=True).exported["test.json"] != first["test.json"]


@pytest.mark.slow
def test_a_hub_statement_in_thousands_of_articles_is_in_one_split(world):
    world.laureates(30)
    orby = world.item("Orby")
    world.state(orby, "P1376", world.item("Veyland"), {START: "1990"})
    prize = world.item("Vey Medal")
    for number in range(3000):
        text = f"Tom{number} won the [[Vey Medal]] in 1995 in [[Orby]], capital of [[Veyland]] since 1990."
        world.state(world.item(f"Tom{number}", text), AWARD, prize, {WHEN: "1995"})
    built = world.build(max_per_statement=0)

    assert [in_two_splits(built, column) for column in ("statement_id", "title", "sentence")] == [[], [], []]
    trespassers = "FROM aligned_facts WHERE dropped = 'statement belongs to another split'"
    assert built.rows(f"FROM facts SEMI JOIN ({trespassers}) USING (sentence_id)") == []
    counted = built.report["stages"]["select"]["dropped"]["statement belongs to another split"]
    assert counted == len(built.rows(trespassers)) > 500


def test_identical_sentences_are_one_line_with_the_facts_of_both(world):
    prize = world.item("Prize")
    for name, year in (("Ada Vey", "1950"), ("Eva Orr", "1960"), ("Ida Orr", "1960")):
        person = world.item(name, "She won the [[Prize]] in 1950 and 1960.", gender=FEMALE)
        world.state(person, AWARD, prize, {WHEN: year})
    built = world.build()
    (line,) = built.lines("train")
    assert [qualifier["span"] for qualifier in line["relations"][0]["qualifiers"]] == [[5, 6], [7, 8]]
    assert built.report["stages"]["select"]["dropped"] == {"duplicate": 1}


def test_the_long_tail_filter_runs_until_it_is_stable(world):
    world.laureates(20)
    office = world.item("Mayor")
    # Ten offices, of which one has a rare qualifier. Without it the relation is rare, and then so is "start time".
    for number in range(10):
        person = world.item(f"Tom{number}", f"Tom{number} was [[mayor]] in 1950.")
        world.state(person, OFFICE, office, {START if number else "P582": "1950"})
    world.state(world.item("Ida", "Ida has held the [[Orby Prize]] since 1950."), AWARD, "Q1000", {START: "1950"})
    built = world.build(min_count=10)
    assert built.rows("SELECT DISTINCT relation, qualifier FROM facts") == [("award received", "point in time")]


def test_users_restrict_the_labels_by_id_name_or_the_papers_list(world):
    world.laureates(3)
    world.state(world.item("Orby", "Orby had 1,200 people in 1950."), "P1082", 1200, {WHEN: "1950"})
    for relations in ("paper", "p166", "Award Received, position held"):
        assert world.build(relations=relations).column("SELECT DISTINCT relation FROM facts") == ["award received"]
    with pytest.raises(BuildError, match="Did you mean 'award received'"):
        world.build(relations="award recieved")


@pytest.mark.slow
def test_export_selects_again_without_the_dumps_and_matches_a_fresh_build(world, tmp_path):
    world.laureates(20)
    built, fresh = world.build(), world.build(out=tmp_path / "fresh", seed=3)
    before = built.shard_times
    world.wikipedia.unlink()
    export(built.out, seed=3, resplit=True)
    assert built.exported == fresh.exported
    assert [stage for stage, times in built.shard_times.items() if times != before[stage]] == ["select"]


@pytest.mark.slow
def test_statistics_are_those_of_the_written_files(corpus_build):
    labels = {}
    for split in SPLITS:
        relations = [relation for line in corpus_build.lines(split) for relation in line["relations"]]
        labels[split] = {
            "relations": Counter(relation["label"] for relation in relations for _ in relation["qualifiers"]),
            "qualifiers": Counter(qualifier["label"] for relation in relations for qualifier in relation["qualifiers"]),
        }
        assert labels[split].items() <= corpus_build.report["splits"][split].items()
    for role in ("relations", "qualifiers"):
        assert min(sum((labels[split][role] for split in SPLITS), Counter()).values()) >= 10
        assert labels["dev"][role].keys() | labels["test"][role].keys() <= labels["train"][role].keys()
    assert [in_two_splits(corpus_build, column) for column in ("statement_id", "title", "sentence")] == [[], [], []]


@pytest.mark.slow
def test_the_number_of_workers_changes_no_byte(corpus_build, shared_data, tmp_path):
    parallel = build(wikipedia=shared_data / "corpus", wikidata=shared_data / "corpus", out=tmp_path, workers=2)
    assert parallel.exported == corpus_build.exported
    assert json.dumps(parallel.report) == json.dumps(corpus_build.report)
