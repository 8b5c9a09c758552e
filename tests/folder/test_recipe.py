"""A published dataset is built again from a copy of `dataset/` and the inputs alone."""

import json
import shutil
import tomllib

import pytest

import hyperred
from hyperred.annotation.refit import refit
from hyperred.annotation.review import Review
from hyperred.cli import main
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Addition, Judgement, Options, Reading
from hyperred_build.settings import Settings
from tests.annotation.reviewing import tasks_of
from tests.world import AWARD, WHEN, Built, World, build, export

pytestmark = pytest.mark.slow

SPLITS = ("train.json", "dev.json", "test.json")


def splits_of(folder):
    return [(folder / name).read_bytes() for name in SPLITS]


def published(built, destination):
    return shutil.copytree(built.out / "dataset", destination / "published")


def recipe_text(dataset):
    return "".join(path.read_text() for path in dataset.glob("recipe*"))


def add_jesters(world, numbers):
    for number in numbers:
        text = f"Tom Orr{number} lampooned, in jest, the [[Orby Prize]] in 1950."
        world.state(world.item(f"Tom Orr{number}", text), AWARD, "Q1000", {WHEN: "1950"})


def judge(built, teach=None):
    store = JudgementLog(BuildFolder(built.out))
    labels = {True: "invalid triplet", False: "correct"}
    tasks = tasks_of(store, teach)
    store.add(
        Judgement(task.subject, "Ines Marr", labels["jest" in task.sentence], teaches=bool(teach)) for task in tasks
    )
    return store


def add_a_fact(built, store):
    """Have a reviewer write one more fact in a sentence of dev or test, and leave a note on it."""
    sentence = next(sentence for sentence in Review(store).sample.aligned if "jest" not in sentence.text)
    head, tail, value = sentence.tasks[0].subject.token_spans
    triplet = ("Q1000", "Orby Prize", tail, "winner", "the winner", head, "item", AWARD, "award received")
    addition = Addition("written", sentence.line, *triplet, WHEN, "point in time", "1950", "then", value, "time")
    reading = Reading(sentence.line, "Ines Marr", "complete", "a private remark")
    store.add([Judgement(addition.subject, "Ines Marr", "correct")], [addition], [reading])


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A folder that was built, exported with another threshold, grown, taught and verified."""
    world = World(tmp_path_factory.mktemp("history"))
    world.laureates(20)
    add_jesters(world, range(20))
    built = world.build(negatives=0.2, seed=3)
    export(built.out, threshold=0.3)
    world.laureates(20, "Vey Medal")
    add_jesters(world, range(20, 30))
    world.build()
    JudgementLog(BuildFolder(built.out)).remember(Options(annotators=1))
    store = judge(built, teach=100)
    assert refit(store.folder).is_better
    export(built.out)
    add_a_fact(built, judge(built))
    export(built.out, verified=True)
    assert built.column("SELECT count(*) FROM facts WHERE statement_id IS NULL") == [1]
    return world


@pytest.fixture
def dataset(history, tmp_path):
    return published(Built(history.out), tmp_path)


def rebuild(dataset, out, world, **settings):
    inputs = {"wikipedia": world.wikipedia, "wikidata": world.wikidata}
    return build(config=dataset / "recipe.toml", out=out, **inputs | settings)


def test_a_folder_with_a_history_is_rebuilt_to_the_same_bytes(history, dataset, tmp_path, capsys):
    for path in (history.wikipedia, history.wikidata):
        shutil.copyfile(path, tmp_path / path.name)
    (command,) = [line for line in (dataset / "README.md").read_text().splitlines() if "hyperred build --c" in line]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        assert main([*command.replace("path/to/this/folder", "published").split()[1:], "--workers=1"]) == 0
    assert "the same as the recipe's, byte for byte" in capsys.readouterr().out
    rebuilt = Built(tmp_path / "rebuilt")
    assert splits_of(rebuilt.out / "dataset") == splits_of(dataset) and all(splits_of(dataset))
    scores = "SELECT fact_id, score FROM aligned_facts ORDER BY ALL"
    assert rebuilt.rows(scores) == Built(history.out).rows(scores)
    assert splits_of(export(rebuilt.out).out / "dataset") == splits_of(dataset)

    without_history = history.build(out=tmp_path / "fresh", threshold=0.3, negatives=0.2, seed=3)
    assert splits_of(without_history.out / "dataset")[0] != splits_of(dataset)[0]


def test_a_recipe_has_every_setting_and_nothing_private(history, dataset):
    recipe = tomllib.loads((dataset / "recipe.toml").read_text())
    addresses = {name for name, field in Settings.model_fields.items() if str(field.default).startswith("http")}
    paths = {"wikipedia", "wikidata", "titles", "documents", "graph", "entities", "templates", "splits_from", "exclude"}
    assert Settings().recorded().keys() - recipe.keys() == paths | addresses
    assert recipe["threshold"] == 0.3 and recipe["recipe"]["versions"]["hyperred"] == hyperred.__version__
    inputs = [(file["name"], file["size"]) for file in recipe["recipe"]["inputs"]]
    assert inputs == [(path.name, path.stat().st_size) for path in (history.wikipedia, history.wikidata)]
    assert json.loads((dataset / "recipe-review.json").read_text())["taught_examples"]
    for private in (str(history.folder), "Ines Marr", "private remark", "Tom Orr", "jest", "lampoon", "127.0.0.1"):
        assert private not in recipe_text(dataset)


def test_another_input_setting_or_version_is_named(history, dataset, tmp_path, capsys):
    changed = tmp_path / "changed.xml"
    changed.write_text(history.wikipedia.read_text().replace("won the", "received the"))
    recipe = dataset / "recipe.toml"
    recipe.write_text(recipe.read_text().replace(f'"{hyperred.__version__}"', '"0.2.9"'))
    rebuilt = rebuild(dataset, tmp_path / "new", history, wikipedia=changed, verified=False)
    assert "Not as in the recipe: input wikipedia: pages.xml" in capsys.readouterr().err
    said = "\n".join(rebuilt.report["differences_from_recipe"])
    for cause in ("now changed.xml", "setting verified: true", "version hyperred: 0.2.9", "that taught the verifier"):
        assert cause in said
    assert "wikidata" not in said


def test_a_recipe_asks_for_its_inputs_and_its_other_files(history, dataset, tmp_path):
    with pytest.raises(BuildError, match=r"Add --wikipedia pages\.xml --wikidata entities\.json"):
        build(config=dataset / "recipe.toml", out=tmp_path / "new")
    (dataset / "recipe-splits.csv").write_text("part,kind,key,split\nledger,article,md5:0,tes")
    with pytest.raises(BuildError, match=r"recipe-splits\.csv is damaged"):
        rebuild(dataset, tmp_path / "new", history)
    (dataset / "recipe-review.json").unlink()
    with pytest.raises(BuildError, match=r"recipe-review\.json"):
        rebuild(dataset, tmp_path / "new", history)


def test_a_published_dataset_gives_its_dev_and_test_as_its_build_does(history, dataset, tmp_path):
    from_dataset = history.build(out=tmp_path / "one", splits_from=dataset)
    from_build = history.build(out=tmp_path / "other", splits_from=history.out)
    assert splits_of(from_dataset.out / "dataset") == splits_of(from_build.out / "dataset")
    assert splits_of(from_dataset.out / "dataset")[1:] == splits_of(dataset)[1:]

    shutil.rmtree(dataset)
    again = rebuild(published(from_dataset, tmp_path), tmp_path / "again", history)
    assert again.report["differences_from_recipe"] == []


def test_an_article_that_returns_later_keeps_the_published_split(history, dataset, tmp_path):
    built = history.build(out=tmp_path / "new", splits_from=dataset, limit=5)
    held_out = "SELECT title, split FROM facts WHERE split <> 'train' ORDER BY ALL"
    assert history.build(out=built.out, limit="").rows(held_out) == Built(history.out).rows(held_out)


def test_renamed_documents_of_a_users_own_are_rebuilt_and_stay_private(tmp_path):
    documents, graph = tmp_path / "documents.jsonl", tmp_path / "graph.csv"
    names = [f"Ada Vey{number}" for number in range(20)]
    rows = [f"{name},award received,Orby Prize,point in time,1950" for name in names]
    graph.write_text("\n".join(["head,relation,tail,qualifier,value", *rows]))
    for prefix, kept in (("secret", names), ("memo", names[2:])):
        lines = [json.dumps({"id": f"{prefix} {name}", "text": f"{name} won the Orby Prize in 1950."}) for name in kept]
        documents.write_text("\n".join(lines))
        built = build(documents=documents, graph=graph, min_count=1, out=tmp_path / "build")
    dataset = published(built, tmp_path)
    assert "secret" not in recipe_text(dataset) and "Vey" not in recipe_text(dataset)
    rebuilt = build(config=dataset / "recipe.toml", documents=documents, graph=graph, out=tmp_path / "new")
    assert rebuilt.exported == built.exported


def test_the_sample_needs_no_inputs(sample_build, tmp_path):
    rebuilt = build(config=sample_build.out / "dataset/recipe.toml", out=tmp_path / "new")
    assert rebuilt.report["differences_from_recipe"] == []


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"hyperred {hyperred.__version__}\n"
