"""What each release stored, written by that release's own code, opens in today's."""

import csv
import json
import re
import shutil
from contextlib import suppress
from functools import partial
from importlib.util import find_spec

import pytest

from cubere.cli import main as cubere
from hyperred import diff
from hyperred.cli import main as hyperred
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import FORMAT_VERSION, BuildFolder
from hyperred_build.pipeline.migrations import version_2, version_3
from hyperred_build.version import VERSION
from tests.conftest import FIRST_RELEASE, SECOND_RELEASE
from tests.world import AWARD, END, FEMALE, MALE, OFFICE, START, WHEN, Built, World, build, export

pytestmark = pytest.mark.slow

HELD_OUT = ("dev.json", "test.json")


COMMAND_LINES = {FIRST_RELEASE: "flows.cli", SECOND_RELEASE: "hyperred.cli"}
FORMAT_VERSIONS = {FIRST_RELEASE: 1, SECOND_RELEASE: 2}


@pytest.fixture(scope="session", params=COMMAND_LINES)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def released(released_code, release):
    """Return a function that runs the release's `hyperred` or `cubere`."""
    return partial(run_command, released_code, release)


def run_command(released_code, release, command, *arguments):
    module = COMMAND_LINES[release] if command == "hyperred" else "cubere.cli"
    return released_code(f"import sys, {module}; sys.exit({module}.main())", *arguments, release=release)


def read_tasks(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


@pytest.fixture(scope="session")
def original(release, released, tmp_path_factory):
    """A build with judgements, exported with `--verified`."""
    world = World(tmp_path_factory.mktemp("first"))
    populate(world)
    released("hyperred", *world.arguments(), "--workers=1", "--negatives=0.5", "--seed=3")
    shutil.copytree(world.out, world.folder / "unreviewed")
    tasks, answers = world.folder / "tasks.csv", world.folder / "answers.csv"
    released("hyperred", "annotate", world.out, "--export", tasks)
    rows = [row for row in read_tasks(tasks) if "Vey Medal" not in row["sentence"]]
    labels = [(row["task"], "correct" if number % 5 else "invalid triplet") for number, row in enumerate(rows)]
    given = [(task, label, who) for task, label in labels[2:] for who in "ab"]
    for (task, _), said in zip(labels, ("231", "12"), strict=False):  # a dispute that a third settled, and an open one
        given += [(task, label, who) for label, who in zip(said, "abc", strict=False)]
    answers.write_text("task,label,annotator\n" + "".join(",".join(row) + "\n" for row in given))
    released("hyperred", "annotate", world.out, "--import", answers)
    released("hyperred", "export", world.out, "--verified")
    assert json.loads((world.out / "build.json").read_text())["hyperred_format"] == FORMAT_VERSIONS[release]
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
    assert card.read_text().endswith("-->\n\nCite us.\n") and "split_seed" in card.read_text()
    assert not list(old.out.glob("*card*"))


def test_edits_within_the_card_move_into_the_users_section(old, capsys):
    card = old.out / "dataset/README.md"
    edited = card.read_text().replace("# Hyper-relational facts from", "# Prizes in").replace("- wikidata", "- prizes")
    edited = edited.replace("## Files\n", "## Thanks\n\nTo Orby.\n\n## Files\n")
    card.write_text(edited, encoding="utf-8-sig", newline="\r\n")
    for _ in range(2):
        export(old.out)
    generated, own = card.read_text().split("-->\n")
    assert own == "\n```yaml\n- prizes\n```\n\n# Prizes in Wikipedia and Wikidata\n\n## Thanks\n\nTo Orby.\n"
    assert "# Hyper-relational facts from" in generated
    assert [path.read_text(encoding="utf-8-sig") for path in old.out.glob("*card*")] == [edited]
    assert capsys.readouterr().err.count("edited-card-1.md") == 1


def test_a_migration_that_is_cut_short_goes_on(old, tmp_path, monkeypatch):
    whole = export(shutil.copytree(old.out, tmp_path / "whole"))
    for step in (version_2, version_3):
        with monkeypatch.context() as patch, suppress(ZeroDivisionError):
            patch.setattr(step, "upgrade_results", lambda *_: 1 / 0)
            export(old.out)
    assert export(old.out).exported == whole.exported


def test_queries_and_reviews_say_what_they_said(release, released, original, old, capsys):
    def says(command, *options):
        capsys.readouterr()
        assert hyperred([command, str(old.out), *map(str, options)]) == 0
        return capsys.readouterr().out

    labels = released("hyperred", "query", original.out, "labels", "--format=csv")
    before = contents(old.out)
    assert says("query", "labels", "--format=csv") == labels and contents(old.out) == before

    status = released("hyperred", "annotate", original.out, "--status")
    disputes = re.search(r"[12] waiting for an adjudicator", status)[0]
    said = " ".join(says("annotate", "--status").split())
    if release == FIRST_RELEASE:
        rows = re.findall(r"^ *(\w.*?) +(\d+) +(\S+) +(\d+) +(\S+%) +(\S+ to \S+)", status, re.MULTILINE)
        figures = [f"{name} {pairs} {kappa} {share} of {of} {span}" for name, pairs, kappa, of, share, span in rows]
    else:
        figures = [" ".join(line.split()) for line in status.splitlines() if "%" in line]
    assert len(figures) >= 6 and disputes in said
    assert [figure for figure in figures if figure not in said] == []

    export(old.out)
    assert says("query", "labels", "--format=csv") == labels
    said = " ".join(says("annotate", "--status").split())
    assert [figure for figure in figures if figure not in said] == []
    again = says("annotate", "--import", original.folder / "answers.csv")
    assert re.match(r"Imported: \d+ already stored\.", again)


def test_a_rebuild_keeps_the_splits_and_verdicts(original, old):
    held_out = "SELECT fact_id, split FROM facts WHERE split <> 'train' ORDER BY ALL"
    before = old.rows(held_out)
    original.build(out=old.out, verify="quick")
    assert old.rows(held_out) == before


def test_another_build_takes_its_splits_without_changing_it(original, old, tmp_path):
    before = contents(old.out)
    new = original.build(out=tmp_path / "new", splits_from=old.out)
    assert [new.exported[name] for name in HELD_OUT] == [old.exported[name] for name in HELD_OUT]
    assert contents(old.out) == before


@pytest.mark.skipif(not find_spec("torch"), reason="needs the training extra")
def test_a_checkpoint_predicts_what_it_predicted(released, old, tmp_path, capsys):
    from benchmarks.cubere_stand_ins import write_random_bert
    from cubere.data import read_sentences

    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    encoder = write_random_bert(tmp_path / "encoder", read_sentences(old.out / "dataset/train.json"), **sizes)
    recipe = ["--encoder", encoder, "--epochs=30", "--batch-size=4", "--encoder-rate=3e-3", "--head-rate=3e-3"]
    released("cubere", "train", old.out, "--out", tmp_path / "model", *recipe)
    arguments = ["predict", str(tmp_path / "model"), "--text", "She was Mayor of Orby from 1930 to 1941."]
    cubere(arguments)
    assert "position held" in (said := capsys.readouterr().out)
    assert said == released("cubere", *arguments)

    (tmp_path / "new.txt").write_text("Eva Dorn10 was Mayor of Orby from 1930 to 1941.")
    out, source = tmp_path / "new.jsonl", tmp_path / "new.txt"
    before = contents(old.out)
    for given in ([f"--input={source}"], []):
        assert (
            hyperred(
                ["extract", str(tmp_path / "model"), f"--build={old.out}", f"--out={out}", "--verify=quick", *given]
            )
            == 0
        )
    assert "yes" in {json.loads(line)["known"] for line in out.read_text().splitlines()}
    assert before == contents(old.out)


def test_nary_files_outlive_an_export_and_are_made_again_alike(released, old, parser):
    from cubere.nary.data import read_splits

    released("hyperred", "nary", old.out, "--workers=1", f"--parser={parser}")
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
    assert original.build(out=old.out, verify="quick").rows(articles) == before


def test_a_new_build_takes_the_graph_of_an_old_one_and_leaves_it_as_it_is(original, old, tmp_path):
    before = contents(old.out)
    new = original.build(wikidata=None, graph=old.out, out=tmp_path / "new")
    assert new.facts() >= old.facts("facts") != set()
    assert before == contents(old.out)


def test_a_diff_reads_an_old_folder_and_its_recipe_owns_up_to_unknown_hashes(old, tmp_path):
    exported, before = export(shutil.copytree(old.out, tmp_path / "exported")), contents(old.out)
    compared = diff(old.out, exported.out)
    assert compared.unchanged and (compared.gained, compared.lost) == ([], []) and contents(old.out) == before
    assert "pages.xml (hash unknown)" in " ".join(map(str, compared.differences))
    assert f'hyperred = "0.2.0 or earlier and {VERSION}"' in (exported.out / "dataset/recipe.toml").read_text()


def test_refitted_weights_keep_their_dataset_and_gain_the_readers_examples(released_code, world):
    released = partial(run_command, released_code, SECOND_RELEASE, "hyperred")  # the first could not refit
    world.laureates(30)
    for number in range(30):
        text = f"Tom Orr{number} lampooned, in jest, the [[Orby Prize]] in 1950."
        world.state(world.item(f"Tom Orr{number}", text), AWARD, "Q1000", {WHEN: "1950"})
    released(*world.arguments(), "--workers=1", "--threshold=0.3")
    old, jests = Built(world.out), "SELECT count(*) FROM facts WHERE sentence LIKE '%in jest%'"
    assert old.column(jests) != [0]
    tasks, answers = world.folder / "tasks.csv", world.folder / "answers.csv"
    released("annotate", world.out, "--teach=100", "--export", tasks)
    rows = read_tasks(tasks)
    labels = [f"{row['task']},{'invalid triplet' if 'jest' in row['sentence'] else 'correct'},ada" for row in rows]
    answers.write_text("\n".join(["task,label,annotator", *labels]))
    released("annotate", world.out, "--import", answers)
    released("annotate", world.out, "--refit")
    released("export", world.out)
    path = world.out / "annotations/verifier.json"
    splits, taught = splits_of(old), json.loads(path.read_text())

    assert splits_of(export(old.out)) == splits
    migrated = json.loads(path.read_text())
    assert (migrated["weights"], migrated["documents"]) == (taught["weights"], taught["documents"])
    assert len(migrated["examples"]) == len(rows)
    assert world.build(verify="quick").column(jests) == [0]


def test_a_build_of_a_users_own_data_keeps_its_dataset_and_gives_its_graph(released_code, tmp_path):
    documents, graph = tmp_path / "documents.jsonl", tmp_path / "graph.csv"
    names = [f"Ada Vey{number}" for number in range(20)]
    lines = [json.dumps({"id": name, "text": f"{name} won the Orby Prize in 1950."}) for name in names]
    documents.write_text("\n".join(lines))
    rows = [f"{name},award received,Orby Prize,point in time,1950" for name in names]
    graph.write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
    options = ["--documents", documents, "--graph", graph, "--min-count=1", "--limit=5", "--workers=1"]
    run_command(released_code, SECOND_RELEASE, "hyperred", "build", *options, "--out", tmp_path / "old")
    old = Built(tmp_path / "old")
    splits = splits_of(old)

    new = build(documents=documents, graph=old.out, min_count=1, out=tmp_path / "new")
    assert len(new.facts("facts")) == 20 and BuildFolder(new.out).describe().has_every_item
    assert splits_of(export(old.out)) == splits
    assert splits_of(build(out=old.out, verify="quick")) == splits  # the limit did nothing then
