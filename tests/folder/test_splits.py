import json
import random
import shutil

import pytest

from hyperred.annotation.sample import draw
from hyperred_build.dataset.groups import group_articles
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Judgement
from tests.world import AWARD, END, FEMALE, OFFICE, START, WHEN, Built, export

SPOUSE, WINNER = "P26", "P1346"


def splits(built):
    return dict(built.rows("SELECT title, split FROM facts UNION SELECT title, split FROM negatives"))


def held_out(built):
    return built.lines("dev"), built.lines("test")


def judge(built, label_of):
    store = JudgementLog(BuildFolder(built.out))
    tasks = [task for sentence in draw(store).aligned for task in sentence.tasks if task.is_kept]
    given = [Judgement(task.subject, name, label_of(task)) for task in tasks for name in "ab"]
    store.add(given)
    return given


def couples(world, count):
    """Add marriages that each partner's article states, with another qualifier."""
    for _ in range(count):
        number = len(world.entities)
        ada = world.item(f"Ada{number}", f"Ada{number} married [[Tom{number}]] in 1950.")
        tom = world.item(f"Tom{number}", f"Tom{number} was married to [[Ada{number}]] until 1960.")
        world.state(ada, SPOUSE, tom, {START: "1950"})
        world.state(tom, SPOUSE, ada, {END: "1960"})


def mayors(world, count):
    """Add articles with two facts in one sentence, and a sentence that can be a negative."""
    office, town = world.item(f"Mayor{len(world.entities)}"), world.item(f"Town{len(world.entities)}")
    names = [world.entities[each]["labels"]["en"]["value"] for each in (office, town)]
    for _ in range(count):
        name = f"Eva{len(world.entities)}"
        text = f"{name} was [[{names[0]}]] from 1950 to 1960. {name} likes [[{names[1]}]]."
        world.state(world.item(name, text, gender=FEMALE), OFFICE, office, {START: "1950", END: "1960"})


@pytest.mark.slow
def test_an_article_keeps_its_split_as_the_input_grows_and_the_settings_change(world):
    world.laureates(30)
    mayors(world, 10)
    built = world.build(relations="P166")
    first = splits(built)
    world.laureates(60, "Vey Medal")
    grown = splits(world.build(relations=""))
    assert first.items() < grown.items()
    assert [list(grown.values()).count(split) for split in ("train", "dev", "test")] == [70, 10, 20]
    assert splits(export(built.out, relations="P39")).items() < grown.items()
    assert not first.items() < splits(export(built.out, relations="", resplit=True)).items()


@pytest.mark.slow
def test_the_seed_of_training_moves_nothing(world):
    mayors(world, 30)
    built = world.build(max_per_label=30, negatives=0.5)
    before = [built.lines(split) for split in ("train", "dev", "test")]
    assert [export(built.out, seed=5).lines("train"), *held_out(built)] == before
    with pytest.raises(BuildError, match="--resplit"):
        export(built.out, split_seed=5)
    assert held_out(export(built.out, resplit=True)) != tuple(before[1:])
    assert built.report["settings"]["split_seed"] == 5


def test_a_statement_and_its_reverse_or_inverse_share_a_split_and_neither_is_lost(world):
    couples(world, 30)
    for number in range(30):
        prize = world.item(f"Cup{number}", f"[[Ida{number}]] won Cup{number} in 1971.")
        ida = world.item(f"Ida{number}", f"In 1971, Ida{number} received the [[Cup{number}]].")
        world.state(prize, WINNER, ida, {WHEN: "1971"})
        world.state(ida, AWARD, prize, {WHEN: "1971"})
    built = world.build(verify="none")
    pairs = "SELECT list(DISTINCT split) FROM facts GROUP BY least(head_id, tail_id), greatest(head_id, tail_id)"
    assert sorted(built.column(pairs)) == [["dev"]] * 6 + [["test"]] * 12 + [["train"]] * 42
    assert built.report["stages"]["select"]["dropped"] == {}


def test_groups_are_bounded_and_never_join_two_splits():
    chain = [([f"{number:02}", f"{number + 1:02}"], {}) for number in range(29)]
    leaders = [member.leader for member in group_articles(chain, 10)]
    assert leaders == ["00"] * 10 + ["10"] * 10 + ["20"] * 10
    ties = [(["a"], {"dev": 1}), (["b"], {"train": 1}), (["a", "b"], {}), (["b", "c"], {})]
    assert [member.split for member in group_articles(ties, 10)] == ["dev", "train", "train"]


@pytest.mark.slow
def test_the_corpus_loses_few_facts_to_leaks(corpus_build):
    (lost,) = corpus_build.column("SELECT avg((dropped LIKE '%another split') IS TRUE::INT) FROM aligned_facts")
    assert lost < 0.03
    assert 0.6 < corpus_build.column("SELECT avg((split = 'train')::INT) FROM facts")[0] < 0.8


@pytest.mark.slow
def test_splits_from_is_a_copy_with_the_verdicts_and_negatives_of_its_source(world, tmp_path):
    mayors(world, 30)
    earlier = world.build(out=tmp_path / "earlier", negatives=1)
    negatives = set(earlier.column("SELECT title FROM negatives WHERE split <> 'train'"))
    mayors(world, 10)
    whole = world.build(out=tmp_path / "whole", splits_from=earlier.out, negatives=5)
    assert held_out(whole) == held_out(earlier)

    judge(earlier, lambda task: "correct" if task.qualifier.id == START else "invalid qualifier")
    verified = held_out(export(earlier.out, verified=True))
    later = world.build(splits_from=earlier.out, negatives=5)
    assert held_out(later) == verified
    assert len(negatives) == 9 and negatives.isdisjoint(later.column("SELECT title FROM negatives"))

    before = later.exported
    export(earlier.out, verified=False, seed=9, resplit=True)
    assert world.build(splits_from=earlier.out).exported == before
    shutil.rmtree(earlier.out)
    assert export(later.out).exported == before


@pytest.mark.slow
def test_excluded_sentences_are_copied_and_their_light_edits_stay_out_too(world, tmp_path):
    world.laureates(20)
    before = world.build().lines("train")
    first, second, third = (line["tokens"] for line in before[:3])
    edited = [
        [*first[:2], "finally", *first[2:]],
        [word.replace("won", "got") for word in second],
        [*third[:-1], "at", "last"],
    ]
    published = tmp_path / "published.json"
    published.write_text("".join(json.dumps({"tokens": tokens, "relations": []}) + "\n" for tokens in edited))
    built = world.build(exclude=published)
    assert built.lines("train") == before[3:]
    published.unlink()
    assert world.build().lines("train") == before[3:]
    assert export(built.out, exclude="").lines("train") == before


def test_lost_splits_are_not_dealt_again_in_silence(world):
    world.laureates(10)
    built = world.build()
    shutil.rmtree(built.out / "splits")
    with pytest.raises(BuildError, match="--resplit"):
        export(built.out)
    assert len(export(built.out, resplit=True).facts("facts")) == 10


def keys(built, *of_splits):
    """Return all that would leak: the articles, sentences and pairs of items in these splits."""
    chosen, pair = f"WHERE split IN {of_splits}", "least(head_id, tail_id) || greatest(head_id, tail_id)"
    return set(
        built.column(
            f"SELECT unnest([title, sentence, {pair}]) FROM facts {chosen}"
            f"UNION SELECT unnest([sentences.title, text]) FROM negatives JOIN sentences USING (sentence_id) {chosen}"
        )
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_commands_leaks_or_loses_a_judgement_or_a_setting(world, tmp_path, seed):
    generator = random.Random(seed)
    choices = {
        "relations": [[], ["P166", "P26"], ["P166", "P39"]],
        "negatives": [0, 0.5, 2],
        "max_per_statement": [0, 1, 10],
        "max_per_label": [0, 15],
        "seed": range(5),
        "test_after": [None, "1955-12-31"],
    }
    world.laureates(15)
    couples(world, 4)
    mayors(world, 6)
    built, ever_held, judgements, settings = world.build(), set(), set(), {}

    def grow():
        generator.choice([couples, mayors])(world, generator.randint(1, 5))
        for number in generator.sample(range(1, 16), 4):
            text = f"[[Ada Vey{number}]] won the [[Orby Prize]] in {1100 + number}, says F{len(world.pages)}."
            world.page(f"Fan {len(world.pages)}", text)
        world.build()

    def change():
        changed = {name: generator.choice(choices[name]) for name in generator.sample(sorted(choices), 2)}
        given = {name: "" if value in (None, []) else value for name, value in changed.items()}
        generator.choice([world.build, lambda **given: export(built.out, **given)])(**given)
        settings.update(changed)

    def review():
        judgements.update(
            each[:2] for each in judge(built, lambda task: generator.choice(["correct", "invalid triplet"]))
        )
        export(built.out, verified=True)
        settings["verified"] = True

    def inherit():
        source = Built(shutil.copytree(built.out, tmp_path / f"source-{generator.random()}"))
        export(source.out, verified=False, resplit=True, seed=generator.randrange(99))
        export(built.out, splits_from=source.out, verified=False)
        ever_held.update(keys(source, "dev", "test"))
        settings.update(splits_from=str(source.out), verified=False)
        shutil.rmtree(source.out)

    steps = [grow, grow, change, change, change, review, inherit]
    generator.shuffle(steps)
    for step in [*steps, grow]:
        ever_held |= keys(built, "dev", "test")
        try:
            step()
        except BuildError as error:
            assert "--verified would leave dev and test empty" in str(error)
        assert keys(built, "train") and keys(built, "train").isdisjoint(ever_held | keys(built, "dev", "test"))
        assert keys(built, "dev").isdisjoint(keys(built, "test"))
        assert built.report["settings"].items() >= settings.items()
        assert {each[:2] for each in JudgementLog(BuildFolder(built.out)).read().judgements} == judgements

    exported = built.exported
    shutil.rmtree(built.out / "manifest" / "select")
    assert export(built.out).exported == exported
