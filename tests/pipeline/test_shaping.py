import json
import shutil
from itertools import chain

import pytest

from hyperred_build.engine.errors import BuildError
from tests.world import AWARD, OFFICE, START, WHEN, Built, export


def leaks(built):
    shared = "SELECT {} FROM facts GROUP BY ALL HAVING count(DISTINCT split) > 1"
    found = [built.column(shared.format(column)) for column in ("title", "sentence", "statement_id")]
    negatives = "SELECT title FROM (SELECT title, split FROM facts UNION SELECT title, split FROM negatives)"
    return [*chain(*found), *built.column(f"{negatives} GROUP BY title HAVING count(*) > 1")]


def mayors(world, count, year="1990"):
    """Add articles that all state one statement."""
    orr = world.item(f"Orr of {year}")
    world.state(orr, OFFICE, world.item(f"Mayor {year}x"), {START: year})
    for number in range(count):
        world.page(
            f"Town {year} {number}", f"[[Orr of {year}|Orr]] became [[Mayor {year}x|mayor]] in {year} of T{number}."
        )


def test_one_statement_is_capped_by_default_and_the_papers_recipe_lets_it_recur(world):
    world.laureates(30)
    mayors(world, 40)
    assert world.build().report["stages"]["select"]["dropped"]["over the cap on one statement"] == 30
    uncapped = world.build(max_per_statement=0, shared_statements=True, resplit=True)
    assert uncapped.rows("SELECT count(*), count(DISTINCT split) FROM facts WHERE relation_id = 'P39'") == [(40, 3)]


def test_a_labels_cap_spares_the_sentences_of_rare_labels(world):
    world.laureates(40)
    both = world.item("Tom", "Tom won the [[Orby Prize]] in 1950 with [[Ada Vey1]].")
    world.state(both, AWARD, "Q1000", {WHEN: "1950", "P1706": "Q1001"})
    built = world.build(max_per_label=5)
    assert len(built.rows("FROM aligned_facts WHERE dropped = 'over the cap on one label'")) == 37
    assert built.column("SELECT dropped FROM aligned_facts WHERE title = 'Tom'") == [None, None]


@pytest.mark.parametrize("cap", [1, 15])
def test_a_cap_takes_no_label_out_of_any_split(sample_build, tmp_path, cap):
    labels = "SELECT unnest([relation, qualifier]) AS label, split FROM facts"
    built = export(shutil.copytree(sample_build.out, tmp_path / "build"), max_per_label=cap)
    assert set(built.rows(labels)) == set(sample_build.rows(labels))
    # Only the first sentence of a label in a split may go beyond the cap.
    assert max(built.column(f"SELECT count(*) FROM ({labels}) GROUP BY label")) <= 15


def test_each_split_gets_its_share_of_a_cap_and_a_smaller_label_stays_whole(world):
    world.laureates(40)
    for number in range(10):
        eva = world.item(f"Eva{number}", f"Eva{number} married [[Ada Vey{number + 1}]] in 1950.")
        world.state(eva, "P26", f"Q{1001 + number}", {"P580": "1950"})
    counts = "SELECT relation_id || ' ' || split, count(*) FROM facts GROUP BY ALL"
    whole = dict(world.build().rows(counts))
    capped = dict(export(world.out, max_per_label=20).rows(counts))
    assert sum(count for key, count in capped.items() if key.startswith(AWARD)) == 20
    for key, count in whole.items():
        assert capped[key] == (pytest.approx(count / 2, abs=1) if key.startswith(AWARD) else count)


def test_the_test_split_can_be_the_facts_after_a_date(world):
    world.laureates(30)
    medal = world.item("Medal")
    text = "Tom won the [[Orby Prize]] in 1999. Tom won the [[Medal]] in 2025. Tom won the [[Medal]] with [[Ada Vey1]]."
    tom = world.item("Tom", text)
    world.state(tom, AWARD, "Q1000", {WHEN: "1999"})
    world.state(tom, AWARD, medal, {WHEN: "2025", "P1706": "Q1001"})
    for number in range(5):  # the same statement elsewhere, and one that may be from before the date
        world.page(f"Fan {number}", f"[[Tom]] won the [[Medal]] with [[Ada Vey1]], says F{number}.")
        eva = world.item(f"Eva{number}", f"Eva{number} won the [[Medal]] in 2024 with [[Ada Vey1]].")
        world.state(eva, AWARD, medal, {WHEN: "2024", "P1706": "Q1001"})
    built = world.build(test_after="2024-06-30")

    assert set(built.rows("SELECT head_text, tail_text FROM facts WHERE split = 'test'")) == {("Tom", "Medal")}
    assert len(built.lines("test")) == 7
    assert leaks(built) == []
    export(built.out, test_after="")
    assert built.report["settings"]["test_after"] is None


@pytest.mark.slow
def test_a_larger_build_keeps_an_earlier_dev_and_test(world, tmp_path):
    world.laureates(30)
    earlier = Built(shutil.copytree(world.build().out, tmp_path / "earlier"))
    title, year = earlier.rows("SELECT title, value FROM facts WHERE split = 'test'")[0]
    world.laureates(30, "Vey Medal")
    for number in range(20):
        world.page(f"A fan {number}", f"[[{title}]] won the [[Orby Prize]] in {year}, says F{number}.")
    world.page("A copy", f"[[{title}]] won the [[Orby Prize]] in {year}.")
    later = world.build(splits_from=earlier.out, seed=9)

    assert (later.lines("dev"), later.lines("test")) == (earlier.lines("dev"), earlier.lines("test"))
    assert len(later.lines("train")) == len(earlier.lines("train")) + 30
    assert leaks(later) == []


def test_a_published_split_stays_out_of_train_whatever_its_case_and_punctuation(world, tmp_path):
    world.laureates(20)
    before = world.build().lines("train")
    published = tmp_path / "published.json"
    tokens = [token.upper() for token in before[0]["tokens"][:-1]]
    published.write_text(json.dumps({"tokens": tokens, "entities": [], "relations": []}) + "\r\n", "utf-8-sig")
    assert world.build(exclude=published).lines("train") == before[1:]

    published.write_text("Ada Vey won.\n")
    with pytest.raises(BuildError, match=r"published\.json.*1"):
        world.build(exclude=published)


def test_negatives_name_two_items_and_state_nothing_that_wikidata_knows(world):
    prize, orby = world.item("Orby Prize"), world.item("Orby")
    for number in range(40):
        text = (
            "A{0} won the [[Orby Prize]] in 1950. A{0} visited [[Orby]]. A{0} slept. A{0} won the Orby Prize in 1951."
        )
        person = world.item(f"A{number}", text.format(number))
        world.state(person, AWARD, prize, {WHEN: "1950"})
        world.state(person, "P19", orby)
    built = world.build(negatives=0.5)
    for split, positives in (("train", 28), ("dev", 4), ("test", 8)):
        silent = [line for line in built.lines(split) if not line["relations"]]
        assert len(silent) == positives / 2
        assert all("visited" in line["tokens"] and line["entities"] == [] for line in silent)
    assert leaks(built) == []
