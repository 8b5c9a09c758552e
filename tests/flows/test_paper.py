"""The paper's recipe from the deployment to a model, against the real servers that `make services-test` starts."""

import json
import os

import pytest

from cubere.data import Sentence, read_sentences
from tests.flows.test_deployments import deployment_run
from tests.world import AWARD, FEMALE, MALE, WHEN, Built

SPOTLIGHT, CORENLP = os.environ.get("SPOTLIGHT_URL"), os.environ.get("CORENLP_URL")
pytestmark = pytest.mark.skipif(
    not (SPOTLIGHT and CORENLP), reason="`make services-test` runs this, given the reference data"
)

PRIZE = "Nobel Prize in Physics"
LAUREATES = [  # whom the small Spotlight model knows
    ("Albert Einstein", MALE, "He won the {} in 1921.", "1921"),
    ("Marie Curie", FEMALE, "She received the {} in 1903.", "1903"),
    ("Niels Bohr", MALE, "He was awarded the {} in 1922, and his 3 sons were there.", "1922"),
    ("Max Planck", MALE, "His work earned him the {} in 1918.", "1918"),
]


def test_the_preset_goes_through_the_deployment_to_a_trained_model(served, world, tmp_path):
    from benchmarks.cubere_stand_ins import write_random_bert

    prize = world.item(PRIZE)
    for name, gender, sentence, year in LAUREATES:
        text = f"{name} was a physicist. {sentence.format(PRIZE)}"
        world.state(world.item(name, text, gender=gender), AWARD, prize, {WHEN: year})
    world.write()
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    encoder = write_random_bert(tmp_path / "encoder", [Sentence(tuple(PRIZE.split()))], **sizes)

    dumps = {"wikipedia": json.dumps([str(world.wikipedia)]), "wikidata": json.dumps([str(world.wikidata)])}
    services = {"spotlight_url": SPOTLIGHT, "corenlp_url": CORENLP}
    small = {"min_count": 1, "workers": 1, "encoder": encoder, "epochs": 1}
    result = deployment_run(
        served, "build-hyperred", preset="paper", train="true", out=world.out, **dumps, **services, **small
    )
    assert result.returncode == 0, result.stdout + result.stderr

    built = Built(world.out)
    assert built.facts("facts") == {  # "His" and "him" are no entities in HyperRED
        (head, "award received", PRIZE, "point in time", year)
        for head, year in (("He", "1921"), ("She", "1903"), ("He", "1922"))
    }
    assert set(built.column("SELECT source FROM mentions")) == {"spotlight", "corenlp", "spacy"}
    assert read_sentences(world.out / "dataset/train.json")
    predicted = served.run("cubere", "predict", world.out / "model", "--text", f"She won the {PRIZE} in 1963.")
    assert predicted.returncode == 0, predicted.stderr
