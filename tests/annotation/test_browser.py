from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from hyperred.cli import main
from hyperred_build.records.judgements import Reading
from tests.annotation.reviewing import ADA, answer
from tests.publishing.browser import chromium, cut_off
from tests.publishing.reading import card
from tests.world import AWARD, WHEN


def stop_the_clock(page):
    """The page's clock then stands still, until `read` moves it."""
    page.evaluate("window.clock = performance.now(); performance.now = () => clock")


def sign_in(page, name, role="Annotate"):
    stop_the_clock(page)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name=role).click()
    return page


def read(page):
    page.evaluate("clock += 2000")
    return page


def press(page, *keys, progress=None):
    for key in keys:
        read(page).keyboard.press(key)
    if progress:
        expect(page.locator("#mine")).to_contain_text(progress)


def tap(page, *names):
    for name in names:
        read(page).locator("#controls, #editor, nav, dialog").get_by_role("button", name=name).tap()


def answers(page):
    return page.locator(".fact .answer").all_text_contents()


def labelled(built):
    return {
        (" ".join(line["tokens"][slice(*entry["head"])]), each["label"], line["tokens"][each["span"][0]])
        for split in ("dev", "test")
        for line in built.lines(split)
        for entry in line["relations"]
        for each in entry["qualifiers"]
    }


def only(review, words):
    """Have Ada set aside every sentence but the first with these words, and return the name in it."""
    wanted = next(each for each in review.sample.aligned if words in each.text)
    for sentence in review.sample.aligned:
        if sentence != wanted:
            answer(review, ADA, sentence, "invalid triplet", outcome="skipped")
    return wanted.title


@pytest.mark.slow
def test_two_annotators_and_an_adjudicator_make_a_verified_dataset(built, tasks, start_server):
    _, address = start_server()
    with chromium() as visit:
        ada, bo = sign_in(visit(address), "Ada 1"), sign_in(visit(address), "<b>Bo</b>")
        for page in (ada, bo):
            expect(page.locator("#sentence mark")).to_have_text(tasks[0].words)
        expect(bo.locator("#leave")).to_have_text("<b>Bo</b>, annotator")

        press(ada, "3", "u", "2", "Enter", progress="1 of 6")
        press(ada, "u")
        expect(ada.locator(".fact .answer")).to_have_text("invalid triplet")
        for done, keys in enumerate(zip("111121", "111322", strict=True), 1):
            for page, key in zip((ada, bo), keys, strict=True):
                press(page, key, "Enter", progress=f"{done} of 6")
                expect(page.locator("#saved")).to_have_text("Saved")
        expect(bo.locator("#finished")).to_contain_text("Nothing is left for you")

        cy = sign_in(visit(address), "Cy", "Settle disagreements")
        expect(cy.locator(".dispute")).to_have_text("The annotators said “correct” and “invalid qualifier”.")
        press(cy, "1", progress="1 of 2")
        read(cy).locator("#answer").get_by_role("button", name="Invalid qualifier").click()
        expect(cy.locator("#finished")).to_be_visible()
        press(cy, "a")
        expect(cy.locator("#relations td")).to_have_text(["66.7% of 6 (30–90%)", "100.0% of 4 (51–100%)", "0.37"])
        press(bo, "u")
        expect(bo.locator(".fact .answer")).to_have_text("invalid triplet, final")

    assert main(["export", str(built.out), "--verified"]) == 0
    assert {head for head, *_ in labelled(built)} == {task.words[0] for task in tasks[:4]}
    assert built.report["stages"]["select"]["dropped"] == {"judged invalid qualifier": 1, "judged invalid triplet": 1}
    assert "3 people took part" in card(built)


@pytest.mark.mayors
def test_one_person_mends_a_sentence_by_keyboard_and_mouse(built, review, start_server):
    name = only(review, "Mayor")
    _, address = start_server("--annotators=1")
    with chromium() as visit:
        page = sign_in(visit(address), "Ada")
        expect(page.locator(".fact")).to_have_count(1)
        press(page, "m", "h", "ArrowRight", "Enter")
        press(page, "n", "Enter")
        expect(page.get_by_role("alert")).to_have_text("Choose the words of the value first.")
        press(page, "ArrowLeft", "ArrowLeft", "q", "e", "Enter", "h", "ArrowLeft", "Shift+ArrowRight")
        expect(page.locator("#editor mark")).to_have_text([name, "Mayor of Orby", "1935"])

        press(page, "t")
        words = page.locator("#sentence")
        words.get_by_text("Mayor").drag_to(words.get_by_text("of", exact=True))
        expect(page.locator("#editor mark.tail")).to_have_text("Mayor of")
        for word in ("Orby", "Mayor"):
            words.get_by_text(word).click()
        press(page, "Enter")
        assert answers(page) == ["invalid triplet", "correct", "correct"]
        press(page, "Enter", progress="18 of 18")

    assert main(["export", str(built.out), "--verified"]) == 0
    assert labelled(built) == {(name.split()[1], "start time", "1930"), (name, "end time", "1935")}


@pytest.mark.mayors
@pytest.mark.slow
def test_one_person_mends_and_flags_on_a_phone(built, store, review, start_server):
    name = only(review, "Mayor")
    _, address = start_server("--annotators=1")
    small = (
        "(found) => found.filter((each) => Math.min(each.offsetHeight, each.offsetWidth) < 44).map((each) => each.id)"
    )
    with chromium() as visit:
        page = sign_in(visit(address, phone=True), "Ada")
        expect(page.locator(".fact")).to_have_count(1)
        assert page.locator("button:visible").evaluate_all(small) == []
        tap(page, "Correct", "New fact")
        page.locator("#sentence").get_by_text("1935").tap()
        page.get_by_label("Qualifier").select_option(label="end time")
        assert page.locator(":is(button, select):visible").evaluate_all(small) == cut_off(page, "#task *") == []
        tap(page, "Keep this fact")

        page.route("**/api/save*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), times=1)
        tap(page, "Nothing is missing")
        expect(page.get_by_role("alert")).to_contain_text("The server does not answer (status 502)")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(page.locator("#saved")).to_be_empty()
        tap(page, "Nothing is missing")

        page.get_by_role("button", name="Go back to 17 set aside").tap()
        for part in ("#sentence", "#controls"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        tap(page, "Flag")
        page.get_by_label("What is wrong").fill("Odd <b>")
        tap(page, "Flag it")
        expect(page.locator("#saved")).to_have_text("Flagged")
        tap(page, "Figures")
        expect(page.locator("#recall b")).to_have_text("50.0%")
        assert cut_off(page, "#figures td") == []

    assert [each.note for each in store.read().readings if each.outcome == "flagged"] == ["Odd <b>"]
    assert main(["export", str(built.out), "--verified"]) == 0
    assert labelled(built) == {(name, "start time", "1930"), (name, "end time", "1935")}


@pytest.mark.mayors
@pytest.mark.slow
def test_no_key_or_click_answers_a_fact_that_was_not_read(review, start_server):
    only(review, "Chair")
    _, address = start_server()
    with chromium() as visit:
        page = sign_in(visit(address), "Ada")
        expect(page.locator(".fact")).to_have_count(2)
        press(page, "2")
        page.keyboard.press("2")
        assert answers(page) == ["invalid triplet", ""]
        press(page, "u")
        read(page).locator("#answer").get_by_role("button", name="Correct").dblclick()
        press(page, "Space", "Enter")
        assert answers(page) == ["correct", ""]

        press(page, "ArrowUp", "2", "ArrowUp")
        mend = page.get_by_role("button", name="Mend").bounding_box()
        for _ in range(2):
            read(page).mouse.click(mend["x"] + mend["width"] / 2, mend["y"] + mend["height"] / 2)
        expect(page.get_by_role("alert")).to_be_hidden()
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("Nothing has changed")

        page.get_by_label("Relation").evaluate("(list) => list.add(new Option('head coach', 'P286'))")
        press(page, "r", "h")
        expect(page.locator("#pick-head")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#relation :checked")).to_have_text("position held")
        press(page, "q")
        page.keyboard.type("end t")
        expect(page.locator("#qualifier")).to_be_focused()
        expect(page.locator("#qualifier :checked")).to_have_text("end time")
        press(page, "Escape", "Escape")
        assert answers(page) == ["invalid triplet", ""]


@pytest.mark.slow
def test_nothing_unsaved_is_lost_and_nothing_saved_is_replaced_unseen(review, store, start_server):
    first, _, second, third, *_ = review.sample.aligned  # one is kept for Bo, who signs in below
    _, address = start_server("--annotators=1")
    with chromium() as visit:
        page = visit(address)
        page.on("dialog", lambda dialog: dialog.accept())
        expect(page.get_by_role("button", name="Annotate")).to_be_visible()
        expect(page.get_by_role("button", name="Settle disagreements")).to_be_hidden()
        expect(sign_in(page, "Ada").locator(".fact")).to_have_count(1)
        press(page, "2")
        for name, shown in (("Bo", ""), ("ADA", "invalid triplet")):
            page.locator("#leave").click()
            expect(sign_in(page, name).locator("#leave")).to_have_text(f"{name}, annotator")
            expect(page.locator(".fact:visible .answer")).to_have_text(shown)

        page.route("**/api/save*", lambda route: route.abort(), times=1)
        press(page, "f")
        page.get_by_label("What is wrong").fill("Cut off")
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
        page.reload()
        expect(page.locator("#saved")).to_have_text("Not saved yet")
        expect(page.locator("#confirm")).to_contain_text("remove my flag")

        stop_the_clock(page)
        with page.expect_request("**/api/save*"):
            held = []
            page.route("**/api/save*", lambda route: held.append(route), times=1)
            press(page, "s")
        press(page, "u", "m")
        expect(page.locator("#saved")).to_have_text("Saving…")
        assert answers(page) == ["invalid triplet"] and page.locator("#editor").is_hidden()
        held[0].continue_()
        expect(page.locator("#sentence")).to_have_text(second.text)
        assert store.read().readings == [Reading(first.line, "ada", "flagged", "Cut off")]

        answer(review, ADA, second, "invalid qualifier")
        press(page, "1", "Enter")
        expect(page.get_by_role("alert")).to_contain_text("another tab")
        assert answers(page) == ["invalid qualifier"]
        press(page, "ArrowUp", "1", "Enter")
        expect(page.locator("#sentence")).to_have_text(third.text)
    assert [judgement.label for judgement in store.read().judgements] == ["invalid triplet", "correct"]


@pytest.mark.slow
class TestLongSentences:
    @pytest.fixture
    def built(self, world):
        prize = world.item("Orby Prize")
        aside = ", ".join(["after many long years of quiet and patient work"] * 5)
        for number in range(10):
            person = world.item(f"Ada Vey{number}", f"Ada Vey{number} won the [[Orby Prize]], {aside}, in 1950.")
            world.state(person, AWARD, prize, {WHEN: "1950"})
        return world.build(verify="none")

    def test_a_phone_shows_the_value_and_closes_the_guide(self, start_server):
        _, address = start_server()
        with chromium() as visit:
            for width, height in ((360, 640), (640, 360)):
                page = visit(address, phone=True)
                page.set_viewport_size({"width": width, "height": height})
                expect(page.locator("#welcome")).to_contain_text("takes a third person")
                expect(sign_in(page, "Ada").locator(".fact")).to_have_count(1)
                tap(page, "Guide")
                expect(page.locator("#close-guide")).to_be_in_viewport(ratio=1)
                page.locator("#close-guide").tap()
                for part in ("#sentence mark.value", ".fact mark.value"):
                    expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
                tap(page, "Mend")
                for part in ("#sentence mark.value", "#pick-value"):
                    expect(page.locator(part)).to_be_in_viewport(ratio=0.9)

    def test_a_rebuild_loses_no_answer_and_undo_passes_what_has_left(self, world, review, store, start_server):
        first, second, third = review.sample.aligned
        _, address = start_server("--annotators=1")
        with chromium() as visit:
            page = sign_in(visit(address), "Ada")
            expect(page.locator(".fact")).to_have_count(1)
            press(page, "1", "Enter", progress="1 of 3")
            press(page, "2")
            world.pages = [article for article in world.pages if second.title not in article]
            world.build(verify="none")
            press(page, "Enter")
            expect(page.get_by_role("alert")).to_contain_text("Your answers are saved")
            expect(page.locator("#title")).to_have_text(third.title)
            press(page, "u")
            expect(page.locator("#title")).to_have_text(first.title)
        assert store.read().case(second.tasks[0].subject).verdict == "invalid triplet"


@pytest.mark.slow
def test_undo_reopens_this_tabs_own_sentence_whatever_was_lost_or_saved_elsewhere(store, tasks, start_server):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    _, address = start_server("--annotators=1")
    with chromium() as visit:
        first = sign_in(visit(address), "Ada")
        expect(first.locator(".fact")).to_have_count(1)
        press(first, "1", "Enter", progress="1 of 6")
        second = sign_in(visit(address), "Ada")
        expect(second.locator(".fact")).to_have_count(1)
        press(second, "2", "Enter", progress="2 of 6")

        first.route("**/api/turn*", lose_the_reply, times=1)
        press(first, "u")
        expect(first.get_by_role("alert")).to_be_visible()
        press(first, "u")
        expect(first.locator("#sentence mark")).to_have_text(tasks[0].words)

        first.route("**/api/save*", lose_the_reply, times=1)
        press(first, "3", "Enter")
        expect(first.get_by_role("alert")).to_be_visible()
        press(first, "Enter")
        expect(first.locator("#sentence mark")).to_have_text(tasks[2].words)
    assert [each.label for each in store.read().judgements] == ["invalid qualifier", "invalid triplet"]


@pytest.mark.slow
def test_a_killed_server_loses_no_answer_and_the_page_waits_for_it(store, tasks, start_server):
    token = "a-token-of-enough-length"
    server, address = start_server(token=token)
    with chromium() as visit:
        expect(visit(address.partition("#")[0]).get_by_role("alert")).to_contain_text("token is missing")

        ada = sign_in(visit(address), "Ada")
        expect(ada.locator("#sentence mark")).to_have_text(tasks[0].words)
        press(ada, "2", "Enter", progress="1 of 6")
        server.kill()
        server.wait()
        assert [judgement.label for judgement in store.read().judgements] == ["invalid triplet"]

        press(ada, "1", "Enter")
        expect(ada.get_by_role("alert")).to_contain_text("does not answer")
        start_server(port=urlsplit(address).port, token=token)
        press(ada, "Enter", progress="2 of 6")
        ada.reload()
        expect(ada.locator("#sentence mark")).to_have_text(tasks[2].words)


@pytest.mark.slow
def test_teaching_asks_of_train_and_saves_each_answer(built, store, start_server):
    _, address = start_server("--teach=2")
    with chromium() as visit:
        page = sign_in(visit(address), "Ada")
        expect(page.locator("#mine")).to_have_text("0 of 2 sentences")
        press(page, "1", progress="1 of 2")
        press(page, "2", progress="2 of 2")
        expect(page.locator("#finished")).to_contain_text("--refit")
    train = built.column("SELECT fact_id FROM facts WHERE split = 'train'")
    assert [(each.teaches, each.subject.fact_id in train) for each in store.read().judgements] == [(True, True)] * 2


def test_the_exported_guide_is_a_styled_page_of_its_own(annotate, tmp_path):
    annotate("--export", tmp_path / "tasks.csv")
    with chromium() as visit:
        page = visit((tmp_path / "tasks.guide.html").as_uri())
        colours = [
            page.locator(f"mark.{role}").first.evaluate("(mark) => getComputedStyle(mark).backgroundColor")
            for role in ("head", "tail", "value")
        ]
    assert len(set(colours)) == 3
