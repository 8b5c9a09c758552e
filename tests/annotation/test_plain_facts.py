import csv
import shutil

import pytest
from playwright.sync_api import expect

from hyperred.annotation.tasks import NO_QUALIFIER
from hyperred.annotation.views import NewFact
from hyperred_build.engine.errors import BuildError
from tests.annotation.reviewing import ADA, answer, span_of
from tests.annotation.test_browser import press, sign_in
from tests.publishing.browser import chromium
from tests.world import AWARD, EMPLOYER, FEMALE, WHEN, Built, World, export


@pytest.fixture(scope="module")
def plain_build(tmp_path_factory):
    """Each person's employer is a plain fact, and the graph lacks her prize. Tom's, in train, has a year."""
    world = World(tmp_path_factory.mktemp("plain"))
    firm, prize = world.item("Acme"), world.item("Orby Prize")
    for number in range(10):
        name = f"Ada Vey{number}"
        person = world.item(name, f"'''{name}''' worked for [[Acme]] and won the [[Orby Prize]].", gender=FEMALE)
        world.state(person, EMPLOYER, firm)
    laureate = world.item(
        "Tom Orr", "'''Tom Orr''' won the [[Orby Prize]] in 1950 and worked for [[Acme]] from 1940 to 1945."
    )
    world.state(laureate, AWARD, prize, {WHEN: "1950"})
    world.state(laureate, EMPLOYER, firm, {"P580": "1940"})
    return world.build(plain_facts=True)


@pytest.fixture
def built(plain_build, tmp_path):
    return Built(shutil.copytree(plain_build.out, tmp_path / "build"))


def test_plain_facts_are_judged_written_and_verified(built, store, review):
    store.remember(store.read().options._replace(annotators=1))
    assert NO_QUALIFIER in review.sample.qualifiers
    sentences = [sentence for sentence in review.sample.aligned if "Ada" in sentence.text]
    for sentence in sentences:
        (task,) = sentence.tasks
        with pytest.raises(BuildError, match="either correct or an invalid triplet"):
            answer(review, ADA, sentence, "invalid qualifier")
        prize = NewFact([task.subject.token_spans[0], span_of(sentence, "Orby Prize")], AWARD, NO_QUALIFIER.id)
        answer(review, ADA, sentence, "correct", prize)
    export(built.out, verified=True)
    lines = built.lines("dev") + built.lines("test")
    assert len(lines) == len(sentences) > 0
    for line in lines:
        assert {entry["label"]: entry["qualifiers"] for entry in line["relations"]} == {
            "employer": [],
            "award received": [],
        }


def test_a_spreadsheet_takes_plain_facts_out_and_back(annotate, store, tmp_path):
    sheet = tmp_path / "tasks.csv"
    annotate("--export", sheet, "--annotator", "ada")
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    row = next(row for row in rows if row["qualifier"] == "no qualifier")
    assert (row["tail"], row["value"]) == ("Acme", "")
    sheet.write_text(f"task,annotator,label\n{row['task']},ada,3\n")
    assert "has no qualifier" in annotate("--import", sheet, fails=True)
    sheet.write_text(f"task,annotator,label\n{row['task']},ada,2\n")
    annotate("--import", sheet)
    assert [judgement.subject.is_plain for judgement in store.read().judgements] == [True]


@pytest.mark.slow
def test_the_page_asks_only_about_the_triplet_and_lets_one_be_written(store, start_server, tmp_path):
    _, address = start_server()
    with chromium() as visit:
        page = sign_in(visit(address), "Ada")
        expect(page.locator("#sentence mark")).to_have_count(2)
        expect(page.get_by_role("button", name="Invalid qualifier")).to_be_disabled()
        press(page, "1", "n")
        expect(page.locator("#pick-value")).to_be_disabled()
        page.locator("#relation").select_option(AWARD)
        for word in ("Orby", "Prize"):
            page.locator("#sentence").get_by_text(word, exact=True).click()
        press(page, "Enter", "Enter", progress="1 of")
    ((written,),) = store.read().additions.values()
    assert (written.tail_text, written.relation_id, written.qualifier_id) == ("Orby Prize", AWARD, None)
