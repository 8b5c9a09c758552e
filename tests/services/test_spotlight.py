import json
from collections import Counter
from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyperred_build.engine.errors import BuildError
from hyperred_build.mentions.services.spotlight import Spot, Spotlight, spotted_items
from tests.services.servers import FakeSpotlight
from tests.world import AWARD, EMPLOYER, FEMALE, MALE, START, WHEN


class SameAsTitle(dict):
    def __contains__(self, title):
        return True

    def __missing__(self, title):
        return title


def linked(text, spots):
    mentions = spotted_items(text, spots, SameAsTitle(), Counter())
    return [(text[mention.start : mention.stop], mention.value) for mention in mentions]


def test_real_replies_are_read(spotlight, shared_data):
    replies = [json.loads(path.read_bytes()) for path in (shared_data / "recorded/spotlight").iterdir()]
    spotlight.fault = {reply["@text"]: reply for reply in replies}.get
    found = set()
    for reply in replies:
        text, dropped = reply["@text"], Counter()
        mentions = spotted_items(text, Spotlight(spotlight.url, 1).ask(text), SameAsTitle(), dropped)
        assert len(mentions) + dropped.total() == len(reply["Resources"])
        assert len(mentions) > 0.8 * len(reply["Resources"])
        assert all(first.stop <= second.start for first, second in pairwise(mentions))
        found |= {(text[mention.start : mention.stop], mention.value) for mention in mentions}
    assert ("European Championship", "UEFA European Football Championship") in found


@pytest.mark.parametrize("title", ["AC/DC", "C++", "Malmö FF", "100% (song)", "Who? (novel)"])
def test_titles_survive_their_uris(spotlight, title):
    spotlight.titles = {"Orby": title}
    assert Spotlight(spotlight.url, 1).ask("Orby") == [Spot(0, "Orby", title)]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("a é’😀𠮷\n"), st.text("a é’😀𠮷\n"))
def test_offsets_count_characters_not_utf16_units(before, between):
    text = f"{before}O’Dea{between}Orby"
    with FakeSpotlight() as spotlight:
        spotlight.titles = {"O'Dea": "A", "Orby": "B"}
        assert linked(text, Spotlight(spotlight.url, 1).ask(text)) == [("O’Dea", "A"), ("Orby", "B")]


def test_words_that_are_not_at_their_offset_are_dropped():
    assert linked("In Orby.", [Spot(2, "Orby", "A"), Spot(90, "Orby", "A")]) == []


def test_the_longest_link_wins_in_any_order():
    spots = [Spot(0, "Orby", "Town"), Spot(0, "Orby City Council", "Council"), Spot(10, "Council met", "Other")]
    for order in permutations(spots):
        assert linked("Orby City Council met.", order) == [("Orby City Council", "Council")]


@pytest.mark.parametrize("unit", ["Vey 😀 lives in Orby. ", "no sentence 😀 ends in Orby "])
def test_a_long_text_is_sent_in_pieces(spotlight, monkeypatch, unit):
    monkeypatch.setattr("hyperred_build.mentions.services.spotlight.LONGEST_TEXT", 108)
    spotlight.titles = {"Orby": "Orby"}
    assert linked(unit * 20, Spotlight(spotlight.url, 1).ask(unit * 20)) == [("Orby", "Orby")] * 20
    assert "".join(spotlight.texts) == unit * 20
    assert all(len(text) <= 108 and text.endswith(unit) for text in spotlight.texts)


def test_a_linked_number_stays_a_quantity(world, spotlight):
    vey = world.item("Ada Vey", "Vey played 37 times for [[Leeds]].", gender=FEMALE)
    world.item("Route 37")
    world.state(vey, "P54", world.item("Leeds"), {"P1350": 37})
    spotlight.titles = {"37": "Route 37"}
    built = world.build(linker="spotlight", spotlight_url=spotlight.url)
    assert built.column("SELECT kind FROM mentions WHERE text = '37'") == ["quantity"]
    assert built.column("SELECT value_text FROM aligned_facts") == ["37"]


def test_spotlights_items_go_through_redirects_and_get_pronouns_and_statements(world, spotlight):
    world.item("Ada Vey", "Vey is a judge. Tom Orr is a chemist. He joined [[Acme]] in 1950.", gender=FEMALE)
    orr = world.item("Thomas Orr", gender=MALE)
    world.page("Tom Orr (chemist)", "#REDIRECT [[Thomas Orr]]", redirect="Thomas Orr")
    world.state(orr, EMPLOYER, world.item("Acme"), {START: "1950"})
    with pytest.raises(BuildError, match="no facts"):
        world.build()
    spotlight.titles = {"Tom Orr": "Tom Orr (chemist)", "judge": "Deleted page"}
    built = world.build(linker="spotlight", spotlight_url=spotlight.url)
    assert built.rows("SELECT head_text, head_id FROM aligned_facts") == [("He", orr)]
    assert built.column("SELECT name FROM items JOIN statements ON head_id = item_id") == ["Thomas Orr"]
    assert built.report["stages"]["link"]["dropped"]["Spotlight linked a page without an item"] == 1


def test_editors_links_win_unless_spotlight_is_alone(world, spotlight):
    vey = world.item("Ada Vey", "Ada Vey won the [[Orby Prize]] in 1950 at [[Red Hall]].", gender=FEMALE)
    prize, town = world.item("Orby Prize"), world.item("Orby")
    for tail in (prize, town):
        world.state(vey, AWARD, tail, {WHEN: "1950"})
    spotlight.titles = {"Ada Vey": "Ada Vey", "Orby": "Orby", "Hall": "Orby"}
    query = "SELECT text, source FROM mentions WHERE kind = 'item' ORDER BY start"
    both = world.build(linker="spotlight", spotlight_url=spotlight.url)
    assert both.rows(query) == [("Ada Vey", "subject"), ("Orby Prize", "link")]
    alone = world.build(linker="spotlight-only", spotlight_url=spotlight.url)
    assert alone.rows(query) == [("Ada Vey", "spotlight"), ("Orby", "spotlight"), ("Hall", "spotlight")]
    assert spotlight.asked("Ada Vey") == 1


def test_another_confidence_is_asked_for_anew(world, spotlight):
    world.laureates(1)
    for confidence in (0.5, 0.5, 0.8):
        world.build(linker="spotlight", spotlight_url=spotlight.url, spotlight_confidence=confidence)
    assert spotlight.asked("Ada Vey") == 2
