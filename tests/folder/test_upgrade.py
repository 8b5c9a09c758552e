"""What the first release stored, written by that release's own code, opens in today's."""

import csv
import json
import re
import shutil
from importlib.util import find_spec

import pytest

from cubere.cli import main as cubere
from hyperred.cli import main as hyperred
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import FORMAT_VERSION
from tests.world import AWARD, END, FEMALE, MALE, OFFICE, START, WHEN, Built, World, export

HELD_OUT = ("dev.json", "test.json")


@pytest.fixture(scope="module")
def released(released_code):
    """Return a function that runs a module of the first release."""
    return lambda module, *arguments: released_code(f"import sys, {module}; sys.exit({module}.main())", *arguments)


def populate(world):
    """Add facts to keep, facts that the rules rejected, negatives, and families for the n-ary builder."""
    world.laureates(20)
    odd = "Zoë O'Vey (a/b, c: d & 5%)"
    world.state(world.item(odd, "'''Zoë''' won the [[Orby Prize]] in 1950."), AWARD, "Q1000", {WHEN: "1950"})
    office, prize = world.item("Mayor of Orby"), world.item("Vey Medal")
    for number in range(20):
        name, father, mother = (f"{each}{number}" for each in ("Eva Dorn", "Tom Orr", "Ines Marr"))
        text = (
            f"'''{name}''' (1901–1948) held the [[Vey Medal]]. She was [[Mayor of Orby]] from 1930 to {1931 + number}. "
            f"She was born to [[{father}]]. Her mother was [[{mother}]]."
        )
        person = world.item(name, text, gender=FEMALE)
        world.state(person, AWARD, prize, {WHEN: "1948"})
        world.state(person, OFFICE, office, {START: "1930", END: str(1931 + number)})
        world.state(person, "P22", world.item(father, gender=MALE))
        world.state(person, "P25", world.item(mother, gender=FEMALE))


@pytest.fixture(scope="module")
def original(released, tmp_path_factory):
    """A build with judgements, exported with `--verified`."""
    world = World(tmp_path_factory.mktemp("first"))
    populate(world)
    released("flows.cli", *world.arguments(), "--workers=1", "--negatives=0.5", "--seed=3")
    shutil.copytree(world.out, world.folder / "unreviewed")
    tasks, answers = world.folder / "tasks.csv", world.folder / "answers.csv"
    released("flows.cli", "annotate", world.out, "--export", tasks)
    rows = list(csv.DictReader(tasks.read_text(encoding="utf-8-sig").splitlines()))
    labels = [(row["task"], "correct" if number % 5 else "invalid triplet") for number, row in enumerate(rows)]
    given = [(task, label, who) for task, label in labels[2:] for who in "ab"]
    for (task, _), said in zip(labels, ("231", "12"), strict=False):  # a dispute that a third settled, and an open one
        given += [(task, label, who) for label, who in zip(said, "abc", strict=False)]
    answers.write_text("task,label,annotator\n" + "".join(",".join(row) + "\n" for row in given))
    released("flows.cli", "annotate", world.out, "--import", answers)
    released("flows.cli", "export", world.out, "--verified")
    return world


@pytest.fixture
def old(original, tmp_path):
    return Built(shutil.copytree(original.out, tmp_path / "old"))


def splits_of(built):
    return {name: data for name, data in built.exported.items() if name.endswith(".json")}


@pytest.mark.parametrize("name", ["build", "unreviewed"])
def test_an_export_leaves_the_splits_and_the_reasons_unchanged(original, name, tmp_path):
    old = Built(shutil.copytree(original.folder / name, tmp_path / "old"))
    reasons = "SELECT fact_id, dropped, split FROM aligned_facts ORDER BY ALL"
    before = splits_of(old), old.rows(reasons)
    assert all(before[0].values()) and any(str(reason).startswith("unstated") for _, reason, _ in before[1])
    card, provenance = old.out / "dataset/README.md", sorted(old.out.glob("dataset/provenance-*"))
    credits = [json.loads(line)["articles"] for path in provenance for line in path.read_text().splitlines()]
    card.write_text(card.read_text() + "\nCite us.\n")
    for _ in range(2):
        assert (splits_of(export(old.out)), old.rows(reasons)) == before
    assert [json.loads(line)["articles"] for path in provenance for line in path.read_text().splitlines()] == credits
    assert json.loads((old.out / "build.json").read_text())["hyperred_format"] == FORMAT_VERSION
    assert card.read_text().endswith("\nCite us.\n") and "split_seed" in card.read_text()


def test_queries_and_reviews_say_what_they_said(released, original, old, capsys):
    def says(command, *options):
        capsys.readouterr()
        assert hyperred([command, str(old.out), *map(str, options)]) == 0
        return capsys.readouterr().out

    labels = released("flows.cli", "query", original.out, "labels", "--format=csv")
    status = released("flows.cli", "annotate", original.out, "--status")
    rows = re.findall(r"^ *(\w.*?) +(\d+) +(\S+) +(\d+) +(\S+%) +(\S+ to \S+)", status, re.MULTILINE)
    assert len(rows) == 6 and "1 waiting for an adjudicator" in status
    for _ in range(2):
        assert says("query", "labels", "--format=csv") == labels
        said = " ".join(says("annotate", "--status").split())
        assert " ".join(status.splitlines()[:2]) in said.replace(re.search(r"\d+ sentences: .*?\. ", said)[0], "")
        for name, twice, kappa, settled, correct, interval in rows:
            assert f"{name} {twice} {kappa} {correct} of {settled} {interval}" in said
        export(old.out)
    again = says("annotate", "--import", original.folder / "answers.csv")
    assert re.match(r"Imported: \d+ already stored\.", again)


def test_a_rebuild_keeps_the_splits_and_verdicts(original, old):
    held_out = "SELECT fact_id, split FROM facts WHERE split <> 'train' ORDER BY ALL"
    before = old.rows(held_out)
    original.build(out=old.out)
    assert old.rows(held_out) == before


def test_another_build_takes_its_splits_without_changing_it(original, old, tmp_path):
    described = (old.out / "build.json").read_bytes()
    new = original.build(out=tmp_path / "new", splits_from=old.out)
    assert [new.exported[name] for name in HELD_OUT] == [old.exported[name] for name in HELD_OUT]
    assert (old.out / "build.json").read_bytes() == described


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("torch"), reason="needs the training extra")
def test_a_checkpoint_predicts_what_it_predicted(released, old, tmp_path, capsys):
    from benchmarks.cubere_stand_ins import write_random_bert
    from cubere.data import read_sentences

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    encoder = write_random_bert(tmp_path / "encoder", read_sentences(old.out / "dataset/train.json"), **sizes)
    recipe = ["--encoder", encoder, "--epochs=30", "--batch-size=4", "--encoder-rate=3e-3", "--head-rate=3e-3"]
    released("cubere.cli", "train", old.out, "--out", tmp_path / "model", *recipe)
    arguments = ["predict", str(tmp_path / "model"), "--text", "She was Mayor of Orby from 1930 to 1941."]
    cubere(arguments)
    assert "position held" in (said := capsys.readouterr().out)
    assert said == released("cubere.cli", *arguments)

    (tmp_path / "new.txt").write_text("Eva Dorn10 was Mayor of Orby from 1930 to 1941.")
    out, source = tmp_path / "new.jsonl", tmp_path / "new.txt"
    before = {path: path.read_bytes() for path in old.out.rglob("*") if path.is_file()}
    for given in ([f"--input={source}"], []):
        assert hyperred(["extract", str(tmp_path / "model"), f"--build={old.out}", f"--out={out}", *given]) == 0
    assert "yes" in {json.loads(line)["known"] for line in out.read_text().splitlines()}
    assert before == {path: path.read_bytes() for path in old.out.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_nary_files_outlive_an_export_and_are_made_again_alike(released, old, parser):
    from cubere.nary.data import read_splits

    released("flows.cli", "nary", old.out, "--workers=1", f"--parser={parser}")
    tuples = "SELECT relation, item_ids, split FROM nary_examples WHERE relation IS NOT NULL ORDER BY ALL"
    before = old.rows(tuples), (old.out / "nary/train.json").read_bytes()
    export(old.out)
    assert (old.rows(tuples), (old.out / "nary/train.json").read_bytes()) == before
    assert len(before[0]) == 20 and read_splits(old.out)["train"]
    assert hyperred(["nary", str(old.out), "--workers=1", f"--parser={parser}"]) == 0
    assert [row[:2] for row in old.rows(tuples)] == [row[:2] for row in before[0]]


def test_a_folder_whose_tables_were_deleted_is_rebuilt_with_its_splits(original, old):
    articles = "SELECT DISTINCT title, split FROM facts ORDER BY ALL"
    before = old.rows(articles)
    shutil.rmtree(old.out / "tables")
    with pytest.raises(BuildError, match="Run the build again"):
        export(old.out)
    assert original.build(out=old.out).rows(articles) == before


def test_a_new_build_takes_the_graph_of_an_old_one_and_leaves_it_as_it_is(original, old, tmp_path):
    before = {path: path.read_bytes() for path in old.out.rglob("*") if path.is_file()}
    new = original.build(wikidata=None, graph=old.out, out=tmp_path / "new")
    assert new.facts() >= old.facts("facts") != set()
    assert before == {path: path.read_bytes() for path in old.out.rglob("*") if path.is_file()}
