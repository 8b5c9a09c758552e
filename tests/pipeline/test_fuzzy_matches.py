import pytest

from hyperred_build.mentions.names.fuzzy import fuzzy_matches
from hyperred_build.mentions.names.linker import link_names
from hyperred_build.mentions.names.matching import Words
from hyperred_build.records.documents import Document, EditorLink, KnownItem
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from tests.world import FEMALE, OFFICE, START, World


def proposed(wikitext, *names, qualifying=()):
    lead = extract_lead(wikitext)
    links = [EditorLink(*link) for link in lead.links]
    sought = [*names, *qualifying]
    items = {name: KnownItem(name, name=name) for name in (*sought, *(link.item_id for link in links))}
    article = Document("Ada Vey", lead.text, "Ada Vey", links, lead.bold, sought, items, sought, qualifying)
    return [
        (lead.text[match.start : match.stop], match.value, match.closeness)
        for match in fuzzy_matches(article, Words(lead.text), link_names(article))
    ]


@pytest.mark.parametrize(
    ("name", "wikitext"),
    [
        ("Minister of Health", "She was <Health Minister> until 1990."),
        ("Minister of Defence", "She was <Defense Minister> in March 1990."),
        ("Minister of Health of Veyland", "She was <Veyland's Minister of Health>."),
        ("Minister of Trade", "She was <Minister for Foreign Trade> and Minister for Ports."),
        ("Minister of Trade of Veyland", "She was <Minister of Trade, Ports and Mines>, a new post."),
        ("Governor of Orby", "She was elected <Governor> in 1990."),
        ("Deputy Mayor of Orby", "She served as <deputy mayor> from 1990."),
        ("member of the Senate", "She was a Green Party <member of the [[Veylandic Senate]]> for Orby."),
        ("member of the House of Commons", "She sat in the <House of Commons> from 1990."),
        ("member of the House of Commons", "She was the <MP> for Orby."),
        ("ambassador to Italy", "She was <Ambassador of Veyland to Italy>."),
        ("Gilt Award for Best Picture", "It won <Best Picture>, Best Director and Best Sound."),
        ("Orby Hotspur F.C.", "She joined <Orby Hotspur> in 1990."),
        ("Orby Hotspur Football Club", "She joined <Orby Hotspur> for a club-record fee."),
        ("Deputy Premier", "She was <[[Deputy Premier of Orby]]> in 1990."),
        ("FC Órby", "She joined <Orby> in 1990."),
        ("Italy women's national football team", "She made her debut for <[[Italy]]> in 1990."),
        ("Italy women's national football team", "She led the <Italian national team>."),
    ],
)
def test_the_whole_phrase_is_proposed(name, wikitext):
    phrase = extract_lead(wikitext.partition("<")[2].partition(">")[0]).text
    ((words, item, closeness),) = proposed(wikitext.replace("<", "").replace(">", ""), name)
    assert (words, item) == (phrase, name)
    assert 0 < closeness < 1


@pytest.mark.parametrize(
    ("name", "wikitext"),
    [
        ("Prime Minister of Veyland", "She was Deputy Prime Minister."),
        ("Deputy Mayor of Orby", "She was Mayor of Orby."),
        ("Minister of Health", "She was Minister of Finance, and then energy minister."),
        ("ambassador to Italy", "She was Ambassador to [[Spain]]."),
        ("Mayor of Orby", "She left Orby with Mayor Tom Orr."),
        ("member of the Senate", "She was Speaker of the Senate, and a member of the Green Party."),
        ("Italy national football team", "She is Italian, and was born in Italy."),
        ("Italy national under-20 football team", "She played for Italy."),
        ("62nd Gilt Awards", "It won at the 63rd Gilt Awards."),
        ("Gilt Award for Best Actor", "He won [[Tin Award for Best Actor|Best Actor]]."),
        ("Orby F.C.", "She won the Orby Prize and the [[Orby cup of merit]]."),
    ],
)
def test_another_thing_is_not_proposed(name, wikitext):
    assert proposed(wikitext, name) == []


def test_closeness_tells_rivals_apart():
    ministries = "Minister of Trade of Veyland", "Minister of Trade and Ports of Veyland", "Minister of Mines"
    closeness = {item: closeness for _, item, closeness in proposed("She was Trade Minister.", *ministries)}
    assert closeness.keys() == set(ministries[:2])
    assert closeness[ministries[0]] > closeness[ministries[1]]


def test_a_qualifiers_value_keeps_its_own_span():
    found = proposed("She won a Gilt Award for Salt Road.", "Gilt Award for Best Actress", qualifying=["Salt Road"])
    assert [words for words, *_ in found] == ["Gilt Award"]


def test_a_build_aligns_a_fuzzy_match_and_records_it(tmp_path):
    world = World(tmp_path)
    ada = world.item("Ada Vey", "'''Ada Vey''' became Health Minister in 1990.", gender=FEMALE)
    world.state(ada, OFFICE, world.item("Minister of Health of Veyland", has_article=False), {START: "1990"})
    built = world.build()
    assert built.facts() == {("Ada Vey", "position held", "Health Minister", "start time", "1990")}
    assert built.rows("SELECT text, closeness < 1 FROM mentions WHERE source = 'loose'") == [("Health Minister", True)]
