import json
import random
from itertools import permutations, product

import pytest

from cubere.nary.data import read_splits
from cubere.nary.paths import ShortestPaths
from hyperred.cli import main
from hyperred_build.engine.errors import BuildError
from hyperred_build.nary.dataset import load_settings
from hyperred_build.nary.stages import BOUNDS
from tests.nary.worlds import dropped, facts, family, files, nary
from tests.world import Built, export

CAST, ROLE, DIRECTOR, GENRE = "P161", "P453", "P57", "P136"


def test_the_four_default_relations_are_found_across_sentences_without_the_dumps(world):
    actor, hero, director, genre = map(world.item, ("Kwame Osei", "Heron", "Lia Dorn", "Western"))
    text = "'''Dust''' is a [[Western]] by [[Lia Dorn]]. The film stars [[Kwame Osei]]. The hero is [[Heron]]."
    film = world.item("Dust", text)
    world.state(film, CAST, actor, {ROLE: hero})
    world.state(film, DIRECTOR, director)
    world.state(film, GENRE, genre)
    family(world)
    family(world, 1, between="\n\n")
    assert world.build_tables().column("SELECT DISTINCT title FROM sentences") == ["Dust"]
    world.wikipedia.unlink(), world.wikidata.unlink()
    built = nary(world)
    assert facts(world) == {
        ("CastAs", "Dust", "Kwame Osei", "Heron"),
        ("DirectedBy", "Kwame Osei", "Lia Dorn", "Dust"),
        ("AppearInGenre", "Kwame Osei", "Western", "Lia Dorn"),
        ("ChildOf", "Ada Vey0", "Tom Orr0", "Ines Marr0"),
    }
    assert built.column("SELECT bool_and(only_across_sentences) FROM nary_examples WHERE relation NOT NULL") == [True]


def test_joins_find_what_trying_every_tuple_finds(world):
    rng = random.Random(0)
    people, genres = [world.item(f"Person{n}") for n in range(6)], [world.item(f"Genre{n}") for n in range(3)]
    known = set()
    for number in range(6):
        film, chosen = world.item(f"Film{number}"), [rng.sample(each, 2) for each in (people, genres, people)]
        for relation, tails in zip((CAST, GENRE, DIRECTOR), chosen, strict=True):
            for tail in tails:
                world.state(film, relation, tail)
        known.update(product(*chosen))
    expected = set()
    for number in range(10):
        named = rng.sample(people + genres, 5)
        world.page(f"List{number}", " ".join(f"See [[{world.entities[n]['labels']['en']['value']}]]." for n in named))
        expected |= {(f"List{number}", *ids) for ids in permutations(named, 3) if ids in known}
    world.build_tables()
    rows = nary(world, "--split-by", "tuple").rows(
        "SELECT title, item_ids FROM nary_examples WHERE relation = 'AppearInGenre'"
    )
    assert {(title, *ids) for title, ids in rows} == expected != set()


@pytest.mark.parametrize("published", [None, "en_core_web_sm"])
def test_the_graph_has_four_kinds_of_link_each_way_and_entities_at_their_words(families, published):
    if published:
        families.parser = pytest.importorskip(published).__name__
    nary(families)
    train = read_splits(families.out)["train"]
    example = next(each for each in train.examples if train.labels[each.ids] == "ChildOf")
    nodes, (child, father, mother) = train.paragraphs[example.paragraph], example.entities
    assert [nodes[index].label for index in child.indices] == [*child.mention.split(), "Her"]
    arcs = {(node.index, arc.label, arc.to_index) for node in nodes for arc in node.arcs}
    kinds = [label.partition(":")[0] for _, label, _ in arcs]
    counts = {kind: kinds.count(kind) for kind in kinds}
    tree = len(nodes) - 3
    assert counts == {"deparc": tree, "depinv": tree, "adjtok": 2 * len(nodes) - 2, "adjsent": 4, "coref": 2}
    assert {(a, b) for a, _, b in arcs} == {(b, a) for a, _, b in arcs}
    assert "adjsent:next" in ShortestPaths(nodes, father.indices).to(mother.indices)
    assert "bear" in ShortestPaths(nodes, child.indices).to(father.indices)


def test_negatives_are_bounded_and_seeded_and_no_three_items_are_in_two_splits(families):
    built = nary(families, "--negatives", 2.5)
    assert built.rows("SELECT count(relation), count(*) FROM nary_examples") == [(12, 12 + 30)]
    splits = read_splits(families.out)
    sets = [{frozenset(ids) for ids in split.labels} for split in splits.values()]
    assert all(sets) and sum(map(len, sets)) == len(set().union(*sets))
    assert sum(len(split.examples) for split in splits.values()) == 42
    first = files(families)
    nary(families, "--negatives", 2.5, "--seed", 1)
    assert files(families)["train.json"] != first["train.json"]
    nary(families, "--negatives", 2.5)
    assert files(families) == first


def test_both_orders_of_a_symmetric_fact_share_a_split(world):
    prize = world.item("Orby Prize")
    for number in range(15):
        one = world.item(f"Ada{number}", f"'''Ada{number}''' won the [[Orby Prize]] with [[Tom{number}]].")
        other = world.item(f"Tom{number}")
        world.state(one, "P166", prize, {"P1706": other})
        world.state(other, "P166", prize, {"P1706": one})
    world.build_tables()
    built = nary(world, "--relations", "Honours")
    query = "SELECT count(*), count(DISTINCT split), bool_or(only_across_sentences) FROM nary_examples GROUP BY title"
    assert built.rows(query) == [(2, 1, False)] * 15


def test_words_that_name_two_items_do_not_make_a_negative_of_a_fact(world):
    office, district = world.item("Member of the Assembly", aliases=["Orby delegate"]), world.item("Veyland")
    world.item("Orby Assembly")
    person = world.item("Ada Vey", "'''Ada Vey''' is the [[Orby Assembly|Orby delegate]] for [[Veyland]].")
    world.state(person, "P39", office, {"P768": district})
    world.build_tables()
    rows = nary(world, "--relations", "honours").rows("SELECT item_ids, relation FROM nary_examples")
    assert rows == [([person, office, district], "OfficeForDistrict")]
    assert dropped(world, "tuples") == {"negative in the words of a fact": 1}


def test_each_bound_drops_and_counts(world):
    actors = [f"Actor{number}" for number in range(BOUNDS["most_items"])]
    director, cast = world.item("Lia Dorn"), list(map(world.item, actors))
    for title, count in (("Crowd", len(actors)), ("Dust", 8)):
        listed = " ".join(f"See [[{actor}]]." for actor in actors[:count])
        film = world.item(title, f"'''{title}''' is by [[Lia Dorn]]. {listed}")
        world.state(film, DIRECTOR, director)
        world.state(film, CAST, cast[0])
    for number in range(BOUNDS["most_paragraphs"] + 2):
        world.page(f"Note{number}", "[[Dust]] is by [[Lia Dorn]]. It has [[Actor0]].")
    world.page("Aside", "[[Dust]] is a film.")
    world.build_tables()
    built = nary(world, "--split-by", "tuple")
    assert built.column("SELECT count(relation) FROM nary_examples") == [BOUNDS["most_paragraphs"]]
    assert built.column("SELECT count(*) - count(relation) FROM nary_examples") == [BOUNDS["most_negatives"]]
    assert dropped(world, "tuples")["paragraph over limit: tokens or items"] == 1
    assert dropped(world, "tuples")["negative beyond what a paragraph offers"] == 3 * 7 - BOUNDS["most_negatives"]
    assert dropped(world, "sample") == {"further paragraph of a tuple": 3}
    parsed = json.loads(files(world)["report.json"])["stages"]["nary/parse"]["in"]["paragraphs"]
    assert [parsed] == built.column("SELECT count(DISTINCT title) FROM nary_examples")


def test_a_users_definitions_set_the_order_and_the_first_relation_of_a_tuple_wins(families, tmp_path):
    statements = 'statements = ["c P22 f", "c P25 m"]'
    tables = [f'["{name}"]\narguments = ["m", "f", "c"]\n{statements}\n' for name in ("Zed's", "Again")]
    (path := tmp_path / "mine.toml").write_text("".join(tables))
    nary(families, "--relations", path)
    assert facts(families) == {("Zed's", f"Ines Marr{n}", f"Tom Orr{n}", f"Ada Vey{n}") for n in range(12)}
    assert dropped(families, "tuples")["further relation of a tuple"] == 12


@pytest.mark.slow
def test_an_export_and_a_rebuild_keep_the_table_files_and_shards(families, capsys):
    built = nary(families)
    rows, written = built.rows("FROM nary_examples"), files(families)
    with pytest.raises(BuildError, match="no facts"):  # of the hyper-relational kind
        export(families.out, seed=3)
    assert built.rows("FROM nary_examples") == rows
    nary(families)  # its ledger now has what the first run dealt
    families.build_tables()
    assert "of earlier" not in capsys.readouterr().err
    nary(families)
    assert "every stage was reused" in capsys.readouterr().err

    family(families, 99)
    families.build_tables()
    assert "earlier inputs" in capsys.readouterr().err
    assert (built.rows("FROM nary_examples"), files(families)) == (rows, written)
    nary(families)
    assert len(facts(families)) == 13
    assert len(list((families.out / "manifest/nary/parse").iterdir())) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--relations", "wf-20k"], "No paragraph of this build"),
        (["--parser", "no_such_pipeline"], "python -m spacy download"),
        (["--parser", "blank:en"], "no dependency parser"),
        (["--split-by", "paragraph"], "'article' or 'tuple'"),
        (["--negatives", "-1"], "greater than or equal to 0"),
    ],
)
@pytest.mark.slow
def test_a_run_that_fails_says_why_and_keeps_the_last_dataset(families, capsys, options, message):
    rows, written = nary(families).rows("FROM nary_examples"), files(families)
    status = main(["nary", str(families.out), "--workers", "1", "--parser", str(families.parser), *options])
    assert status == (3 if "wf-20k" in options else 1)
    assert message in capsys.readouterr().err
    assert (Built(families.out).rows("FROM nary_examples"), files(families)) == (rows, written)


def test_a_build_with_no_other_facts_points_to_this_command(world, capsys):
    family(world)
    assert main([*world.arguments(), "--workers=1"]) == 3
    assert f"`hyperred nary {world.out}`" in capsys.readouterr().err
    assert main(["nary", str(world.out), "--workers=1", f"--parser={world.parser}"]) == 0
    assert len(facts(world)) == 1
    assert "scored on these files.\n--relations wiki-90k finds facts of ChildOf (1)." in capsys.readouterr().err


def test_definitions_that_find_nothing_are_answered_with_some_that_do(world, tmp_path, capsys):
    prize, other, office = map(world.item, ("Orby Prize", "Tom Orr", "Mayor of Orby"))
    text = "'''Ada Vey''' won the [[Orby Prize]]. So did [[Tom Orr]], whom she followed as [[Mayor of Orby]]."
    ada = world.item("Ada Vey", text)
    world.state(ada, "P166", prize, {"P1706": other})
    world.state(ada, "P39", office, {"P1365": other})
    world.build_tables()
    assert main(["nary", str(world.out), "--workers=1", f"--parser={world.parser}"]) == 3
    message, _, definitions = capsys.readouterr().err.partition("give that to --relations:")
    assert "--relations honours finds facts of SharedPrize (1)." in message and "--relations wf-20k" not in message
    assert not (world.out / "nary").exists()
    (tmp_path / "mine.toml").write_text(definitions)
    nary(world, "--relations", tmp_path / "mine.toml")
    assert facts(world) == {("P39_P1365", "Ada Vey", "Mayor of Orby", "Tom Orr")}


def test_a_build_in_which_nothing_would_find_a_fact_says_so(world, capsys):
    world.laureates(1)
    assert main(["nary", str(world.build().out), "--workers=1", f"--parser={world.parser}"]) == 3
    assert "No shipped definition" in capsys.readouterr().err


def test_a_folder_remembers_its_relations_and_its_other_settings(families, tmp_path, capsys):
    (tmp_path / "kin.toml").write_text(
        "[Kin]\narguments = ['child', 'father', 'mother']\nstatements = ['child P22 father', 'child P25 mother']"
    )
    nary(families, "--relations", tmp_path / "kin.toml", "--negatives", 2)
    before = files(families)
    assert main(["nary", str(families.out), "--workers=1"]) == 0
    assert files(families) == before
    assert "relations = Kin" in capsys.readouterr().err
    settings = load_settings(families.out, relations="", negatives="")
    assert (settings.patterns[0].relation, settings.negatives_per_fact) == ("CastAs", 30)
