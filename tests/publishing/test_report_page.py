import re
import shlex
from html import unescape
from typing import get_args

import duckdb
import pytest
from playwright.sync_api import expect

from cubere.data import read_sentences
from cubere.scoring import score
from hyperred.cli import main
from hyperred_build.dataset import rendering
from hyperred_build.dataset.funnel import explain
from hyperred_build.dataset.highlight import highlight
from hyperred_build.dataset.publish import write_report
from hyperred_build.dataset.report import Report
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgements import Label
from hyperred_build.verifier.facts import Reason
from tests.publishing.browser import chromium, cut_off
from tests.publishing.reading import assert_adds_up, page_text
from tests.world import AWARD, END, FEMALE, OFFICE, WHEN, Built, export


def test_each_step_of_the_funnel_is_the_last_less_its_drops(sample_build):
    assert_adds_up(sample_build)


def test_the_page_names_every_drop_of_every_stage(world):
    world.laureates(2)
    world.page("Talk:Orby", "Talk.", namespace=1)
    world.state(world.item("Tom Orr", "Tom Orr lives in [[Nowhere]]."), AWARD, None)
    built = world.build_tables(min_count=3)
    page = unescape(page_text(built))
    drops = [(reason, count) for stage in built.report["stages"].values() for reason, count in stage["dropped"].items()]
    assert sum(count > 0 for _, count in drops) >= 4
    for reason, count in drops:
        assert not count or re.search(rf">{re.escape(reason)}</\w+><span>−{count}<", page)
        assert not count or f"For example:</span> {explain(reason).example}" in page
    assert "The dataset has no facts" in page
    assert "statement_records" not in page


def test_each_reason_of_the_verifier_and_of_reviewers_has_its_own_meaning_and_example():
    unstated = {*Reason, "triplet not stated", "qualifier not stated", "a reason of the user's own"}
    reasons = [f"unstated: {reason}" for reason in unstated]
    reasons += [f"judged {label}" for label in get_args(Label) if label != "correct"]
    assert len({explain(reason).meaning for reason in reasons}) == len(reasons)
    assert len({explain(reason).example for reason in reasons}) == len(reasons)


def test_highlights_are_the_facts_own_words(sample_build):
    query = "SELECT sentence, head_text, tail_text, value_text, head_span, tail_span, value_span FROM aligned_facts"
    for sentence, head, tail, value, *spans in sample_build.rows(query):
        pieces = highlight(sentence, *spans)
        assert "".join(piece.text for piece in pieces) == sentence
        assert {role: text for text, role in pieces if role} == {"head": head, "tail": tail, "value": value}


def test_examples_are_bounded_repeatable_and_include_rare_labels(world, monkeypatch):
    monkeypatch.setattr(rendering, "EXAMPLES", 3)
    world.laureates(30)
    mayor = world.item("Mayor")
    for name in ("Tom Orr", "Ben Orr"):
        world.state(world.item(name, f"{name} was [[mayor]] until 1958."), OFFICE, mayor, {END: "1958"})
    page = page_text(world.build())
    assert page.count("<article") == 3
    assert 'data-relation="position held"' in page
    assert page_text(world.build(out=world.folder / "again", workers=2)) == page


@pytest.mark.slow
def test_scores_reach_the_page_while_the_database_is_in_use_and_leave_with_their_dataset(world):
    world.laureates(20)
    built = world.build()
    folder, gold = BuildFolder(built.out), read_sentences(built.out / "dataset" / "test.json")
    report = Report.read(folder.report)
    report.training = {"model": "cube", "encoder": "tiny", "best_epoch": 3, "dev": None, "test": score(gold[:2], gold)}
    with duckdb.connect(folder.database), folder.claimed():
        write_report(folder, report)
    trained = page_text(built)
    assert re.search(r"test facts</th>\s*<td>1.000</td><td>0.500</td><td>0.667</td>", trained)
    export(built.out)
    assert page_text(built) == trained
    export(built.out, seed=1, resplit=True)
    assert "0.667" not in page_text(built)


@pytest.mark.slow
def test_examples_can_be_searched_and_filtered_in_a_browser(world):
    world.laureates(20)
    prize, mayor = world.item("Vey Medal"), world.item("Mayor")
    text = "Zoë Orr won the [[Vey Medal]] in 1950 for O’Bø &lt;/script&gt;&lt;img src=x&gt;."
    world.state(world.item("Zoë Orr", text), AWARD, prize, {WHEN: "1950"})
    world.state(world.item("Tom Orr", "Tom Orr was [[mayor]] until 1958."), OFFICE, mayor, {END: "1958"})
    built = world.build(min_count=2)

    with chromium() as visit:
        page = visit((built.out / "report.html").as_uri())
        shown = page.locator("#results article:visible")
        expect(shown).to_have_count(12)
        page.get_by_text("Show more").click()
        expect(shown).to_have_count(22)

        page.get_by_role("searchbox").fill("medal ZOE o'bo")
        expect(shown.locator(".sentence mark")).to_have_text(["Zoë Orr", "Vey Medal", "1950"])
        expect(shown).to_contain_text("</script><img src=x>")

        page.get_by_role("searchbox").fill("tom")
        expect(page.get_by_role("status")).to_have_text("0 kept, 1 dropped")
        page.go_back()
        expect(page.get_by_role("searchbox")).to_have_value("")
        expect(page.get_by_role("status")).to_have_text("21 kept, 1 dropped")


def test_a_card_names_its_entities_and_gives_the_score_and_a_search_finds_them(world, tmp_path, capsys):
    prize = world.item("Orby Prize", aliases=["Golden Loom"])
    world.state(world.item("Zoë Orr", gender=FEMALE), AWARD, prize, {WHEN: "1950"})
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/minutes.txt").write_text("Zoë Orr is a weaver. She won the Golden Loom in 1950.", "utf-8")
    built = world.build(wikipedia=[], documents=tmp_path / "notes")
    (score,) = built.column("SELECT score FROM facts")

    with chromium() as visit:
        card = visit((built.out / "report.html").as_uri() + "#words=zoe+orby").locator("#results article:visible")
        expect(card.locator(".sentence mark")).to_have_text(["She", "Golden Loom", "1950"])
        expect(card.locator(".fact mark")).to_have_text(["Zoë Orr", "Orby Prize", "1950"])
        assert 0 <= round(score - float(card.locator(".score").inner_text()), 6) < 0.01
    assert main(["query", str(built.out), "search", "zoe orby", "--format=csv"]) == 0
    assert "She won the Golden Loom" in capsys.readouterr().out


@pytest.mark.slow
def test_a_reason_explains_itself_and_leads_to_examples_a_command_and_back(world, monkeypatch, capsys):
    monkeypatch.setattr(rendering, "EXAMPLES", 2)
    world.laureates(20)
    mayor = world.item("Mayor")
    for name in ("Tom Orr", "Ben Orr", "Sam Orr"):
        world.state(world.item(name, f"{name} was [[mayor]] until 1958."), OFFICE, mayor, {END: "1958"})
    built = world.build(min_count=4, out=world.folder / "Ada's build")

    with chromium() as visit:
        page = visit((built.out / "report.html").as_uri(), phone=True)
        assert cut_off(page, "body *") == []
        reason = page.locator(".drops details", has_text="rare relation")
        reason.locator("summary").tap()
        expect(reason).to_contain_text("Too few facts have this relation to learn it from. See --min-count.")
        reason.get_by_role("link", name="Show this build's examples").tap()
        expect(page.get_by_role("status")).to_have_text("This page's sample has 2 of the 3 dropped")
        expect(page.get_by_role("status")).to_be_in_viewport()
        commands = [page.locator("#command").inner_text()]
        page.go_back()
        expect(reason).to_be_in_viewport()
        expect(page.get_by_role("status")).to_have_text("This page's sample has 2 kept, 2 dropped")
        page.get_by_role("searchbox").fill("ORR máyor")
        expect(page.get_by_role("status")).to_have_text("This page's sample has 0 kept, 2 dropped")
        commands.append(page.locator("#command").inner_text())

    for command in commands:
        capsys.readouterr()
        assert main(shlex.split(command)[1:]) == 0
        assert capsys.readouterr().out.count("was mayor until 1958") == 3
    assert main(["query", str(built.out), "entity", "tóm orr"]) == 0
    assert (said := capsys.readouterr().err).startswith("0 kept, 1 dropped.")
    assert main(shlex.split(said.partition(": ")[2])[1:]) == 0
    assert "rare relation" in capsys.readouterr().out


def test_the_funnel_adds_up_where_an_earlier_builds_sentences_are_lacking(world, capsys):
    world.laureates(20)
    earlier = world.build(out=world.folder / "earlier")
    lost = earlier.column("SELECT title FROM facts WHERE split = 'test'")[0]
    world.pages = [page for page in world.pages if f">{lost}<" not in page]
    built = world.build(splits_from=earlier.out)
    assert_adds_up(built)
    assert "This build lacks 1 of the earlier one's dev and test sentences" in unescape(page_text(built))


def test_a_dominant_label_and_repeated_wording_are_cautioned_against(world, capsys):
    world.laureates(20)
    mayor = world.item("Mayor")
    for number, word in enumerate("old new kind able busy calm fair glad keen wise".split()):
        text = f"Tom Orr{number} was the {word} [[mayor]] until 1958."
        world.state(world.item(f"Tom Orr{number}", text), OFFICE, mayor, {END: "1958"})
    assert main([*world.arguments(), "--workers=1", "--verify=none"]) == 0
    built = Built(world.out)
    repeats = sum("won" in line["tokens"] for line in built.lines("test"))
    assert 0 < repeats < len(built.lines("test"))
    for said in (capsys.readouterr().out, unescape(page_text(built))):
        assert "The relation 'award received' has 67% of the facts" in said
        assert f"{repeats} of the 6 test sentences repeat the wording" in said
    assert "of the facts, so" not in page_text(export(built.out, max_per_label=10))
