import random

import pytest

from tests.nary.worlds import FATHER, MOTHER, dropped, family, files, nary
from tests.world import AWARD, FEMALE, WHEN, Built, export

ARTICLES = "SELECT DISTINCT title, split FROM nary_examples"
TRIOS = "SELECT DISTINCT list_sort(item_ids)::VARCHAR, split FROM nary_examples"


def split_of(world, query):
    """Return the one split of each key."""
    rows = Built(world.out).rows(query)
    assert len(dict(rows)) == len(rows)
    return dict(rows)


def honour(world, numbers):
    """Give these children a fact of the build's own kind."""
    for number in numbers:
        name = f"Ada Vey{number}"
        child = next(item for item, entity in world.entities.items() if entity["labels"]["en"]["value"] == name)
        world.state(child, AWARD, world.prize, {WHEN: str(1900 + number)})
        sentence = f" {name} won the [[Orby Prize]] in {1900 + number}.</text>"
        world.pages = [page.replace("</text>", sentence) if f">{name}<" in page else page for page in world.pages]


def agree(world):
    ours, builds = split_of(world, ARTICLES), split_of(world, "SELECT DISTINCT title, split FROM facts")
    assert len(set(builds.values())) == 3
    return builds.items() <= ours.items()


@pytest.fixture
def mixed(world):
    """Twenty families, half of which the build's own dataset has too."""
    world.item("Orby"), world.item("Veyland")
    world.prize = world.item("Orby Prize")
    for number in range(20):
        family(world, number)
    honour(world, range(10))
    world.build()
    return world


@pytest.mark.slow
def test_an_article_has_one_split_in_both_datasets_whichever_dealt_it_and_keeps_it(mixed):
    exported = Built(mixed.out).exported
    nary(mixed)
    first = split_of(mixed, ARTICLES)
    assert agree(mixed)
    assert sorted(first[f"Ada Vey{number}"] for number in range(10, 20)) == ["dev"] * 2 + ["test"] * 2 + ["train"] * 6
    assert export(mixed.out).exported == exported

    honour(mixed, range(10, 20))
    family(mixed, 20)
    mixed.build()
    assert agree(mixed)
    nary(mixed, "--seed", 7)
    assert split_of(mixed, ARTICLES) == first | {"Ada Vey20": "train"}


def test_dealing_the_build_again_is_announced_and_followed(mixed, capsys):
    nary(mixed)
    export(mixed.out, resplit=True, seed=5)
    assert "of earlier splits" in capsys.readouterr().err and not agree(mixed)
    nary(mixed)
    assert agree(mixed)


@pytest.mark.slow
def test_a_build_that_takes_anothers_splits_takes_these_too_and_trains_on_the_rest(mixed, tmp_path):
    nary(mixed)
    first = split_of(mixed, ARTICLES)
    for number in range(20, 25):
        family(mixed, number)
    mixed.out = mixed.build(out=tmp_path / "later", splits_from=mixed.out).out
    nary(mixed)
    assert split_of(mixed, ARTICLES) == first | {f"Ada Vey{number}": "train" for number in range(20, 25)}


def test_a_fact_stays_in_its_split_though_another_comes_to_have_more_of_it(mixed):
    nary(mixed)
    first, trios = split_of(mixed, ARTICLES), split_of(mixed, TRIOS)
    number = next(title for title, split in first.items() if split == "test").removeprefix("Ada Vey")
    retold = f"\n\n[[Ada Vey{number}]] is the child of [[Tom Orr{number}]] and [[Ines Marr{number}]]."
    in_train = [f">{title}<" for title, split in first.items() if split == "train"][:2]
    mixed.pages = [
        page.replace("</text>", f"{retold}</text>") if any(title in page for title in in_train) else page
        for page in mixed.pages
    ]
    mixed.page("Gossip", retold)
    mixed.build()
    nary(mixed)
    assert split_of(mixed, ARTICLES) == first | {"Gossip": "test"}
    assert split_of(mixed, TRIOS) == trios
    assert dropped(mixed, "deal")["fact whose items belong to another split"] == 2


def test_articles_that_tell_of_one_another_share_neither_a_split_nor_three_items_unless_split_by_tuple(world):
    rng, names = random.Random(0), [f"Person{number}" for number in range(12)]
    people = {name: world.item(name, gender=FEMALE) for name in names}
    trios = [(child, *rng.sample([name for name in names if name != child], 2)) for child in names]
    for child, father, mother in trios:
        world.state(people[child], FATHER, people[father])
        world.state(people[child], MOTHER, people[mother])
    for number in range(30):
        world.page(f"Note{number}", " ".join(f"See [[{name}]]." for name in [*rng.choice(trios), rng.choice(names)]))
    world.build_tables()
    ledger = (world.out / "splits/ledger.parquet").read_bytes()
    rows = nary(world, "--split-by", "tuple").rows(ARTICLES)
    assert len(rows) > 30 and split_of(world, TRIOS)
    assert (world.out / "splits/ledger.parquet").read_bytes() == ledger

    nary(world)
    assert len(set(split_of(world, ARTICLES).values())) == len(set(split_of(world, TRIOS).values())) == 3
    assert dropped(world, "deal").keys() == {"negative whose items belong to another split"}
    written = files(world)
    nary(world)
    assert files(world) == written
