import re
import subprocess
import sys
import threading

import pytest

import hyperred
from tests.world import AWARD, WHEN, Built

MODULE = """
class Even:
    def verify(self, facts):
        return [(float(int(fact.words(fact.value)) % 2 == 0), "odd year") for fact in facts]
"""


class ByName:
    def link(self, documents, context):
        ids = dict(context.sql("SELECT name, item_id FROM lexicon"))
        for document in documents:
            yield [(*found.span(), ids[found[0]]) for found in re.finditer("|".join(ids), document.text)]


class TheFirstName:
    def resolve(self, documents, named, context):
        for document, names in zip(documents, named, strict=True):
            yield [(*found.span(), names[0].value) for found in re.finditer("Yours truly", document.text)]


class Answering:
    def __init__(self, answer):
        self.answer = answer

    def verify(self, facts):
        return [self.answer] * len(facts)


@pytest.mark.slow
def test_objects_link_resolve_and_verify_and_their_state_counts(world):
    ada, prize = world.item("Ada Vey"), world.item("Orby Prize")
    world.page("Diary", "Ada Vey wrote this. Yours truly won the Orby Prize in 1950.")
    world.state(ada, AWARD, prize, {WHEN: "1950"})
    own = {"linker": ByName(), "coref": TheFirstName, "progress": False}
    built = hyperred.build(**world.write(), **own, verify=Answering((0.9, "hm")))
    assert built.sql("SELECT head_text, tail_text, score FROM facts").fetchall() == [("Yours truly", "Orby Prize", 0.9)]
    assert "ByName" in (world.out / "dataset/README.md").read_text()
    assert built.export(verify=Answering((0.8, "hm"))).sql("SELECT score FROM facts").fetchone() == (0.8,)

    later = hyperred.open(world.out).export(negatives=1)
    assert later.sql("SELECT score FROM facts").fetchone() == (0.8,) and "keeps the facts" in later.notes[-1]
    with pytest.raises(hyperred.Error, match=r"built with an object of .*ByName\. Pass it again"):
        hyperred.build(out=world.out)


@pytest.mark.slow
def test_a_named_class_is_found_in_the_working_folder_and_an_edit_counts(world):
    def run(*arguments):
        subprocess.run([sys.executable, "-P", "-m", "hyperred", *arguments], cwd=world.folder, check=True)
        return Built(world.out).rows("SELECT DISTINCT value::INT % 2, dropped FROM aligned_facts ORDER BY 1")

    world.laureates(4)
    world.spread(2)
    (world.folder / "mine.py").write_text(MODULE)
    assert run(*world.arguments(), "--verify=mine:Even", "--workers=2") == [(0, None), (1, "unstated: odd year")]
    (world.folder / "mine.py").write_text(MODULE.replace("== 0", "!= 0 "))
    assert run("export", str(world.out)) == [(0, "unstated: odd year"), (1, None)]


class Failing:
    def verify(self, facts):
        return [1 / 0]


class Silent:
    def verify(self, facts):
        return []


def test_a_faulty_class_is_named_and_changes_nothing(world):
    world.laureates(2)
    built = world.build()
    before = built.exported
    for verify, message in [
        ("no_such_module:Mine", "cannot be imported"),
        ("os:system", "has no class system with a method `verify`"),
        (object(), "has no method `verify`"),
        (Answering(threading.Lock()), "cannot be sent to the workers"),
        (Answering((2, "sure")), "not a score from 0 to 1"),
        (Failing(), r"ZeroDivisionError.*test_own_classes\.py, line \d+"),
        (Silent(), "0 answers when 2 were due"),
    ]:
        with pytest.raises(hyperred.Error, match=message):
            hyperred.export(world.out, verify=verify, progress=False)
    assert built.exported == before
