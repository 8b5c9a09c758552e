from collections import Counter

import pytest

from hyperred_build.mentions.names.linker import link_names
from hyperred_build.mentions.sentences import sentence_rows
from hyperred_build.records.documents import Document, EditorLink, KnownItem, Mention
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead

ITEMS = {
    item.item_id: item
    for item in (
        KnownItem("Ada Vey", "Ada Vey", gender="female", is_human=True),
        KnownItem("Eva Orr", "Eva Orr", gender="female", is_human=True),
        KnownItem("Tom Orr", "Tom Orr", gender="male", is_human=True),
        KnownItem("Jan van Dam", "Jan van Dam", gender="male", is_human=True),
        KnownItem("Orby", "Orby", aliases=["ob"], is_human=False),
        KnownItem("Milk", "Milk (film)", is_human=False),
        KnownItem("Orby Prize", "Orby Prize in Physics"),
        KnownItem("delegate", name="member of the Orby Assembly", aliases=["Orby delegate"]),
    )
}


def article(wikitext, subject="Ada Vey", related=("Orby", "Milk", "Orby Prize", "delegate")):
    lead = extract_lead(wikitext)
    links = [EditorLink(*link) for link in lead.links]
    return Document(subject, lead.text, subject, links, lead.bold, related, ITEMS)


def worded(article, mentions):
    return [f"{article.text[mention.start : mention.stop]}={mention.value}" for mention in mentions]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''Adeline''' \"'''Ada'''\" '''Vey''' ruled. Vey left.", ['Adeline "Ada" Vey=Ada Vey', "Vey=Ada Vey"]),
        ("Ada J. Vey met Senator Vey.", ["Ada J. Vey=Ada Vey", "Vey=Ada Vey"]),
        ("She met Tom Vey, and proved the Vey theorem.", []),
        ("She met [[Jan van Dam]]. Later van Dam left.", ["Jan van Dam=Jan van Dam", "van Dam=Jan van Dam"]),
        ("[[Tom Orr]] and [[Eva Orr]] met. Orr left.", ["Tom Orr=Tom Orr", "Eva Orr=Eva Orr"]),
        ("She joined [[Acme Ltd|Acme]], and left Acme.", ["Acme=Acme Ltd", "Acme=Acme Ltd"]),
        ("She was [[Poll|elected]], and elected again.", ["elected=Poll"]),
        ("In Orby, she drank milk and saw Milk.", ["Orby=Orby", "Milk=Milk"]),
        ("She left the [[University of Orby]].", ["University of Orby=University of Orby"]),
        ("She left the University of Orby for Orby Town, ob and Orbyton.", []),
        ("She won the Orby Prize for physics.", ["Orby Prize for physics=Orby Prize"]),
        ("She left Órby, and won the Orby prize in physics.", ["Órby=Orby", "Orby prize in physics=Orby Prize"]),
        ("She ruled.\n\nHer son is [[Tom Orr|Tom Vey]]. Vey left.", ["Tom Vey=Tom Orr", "Vey=Ada Vey"]),
        ("She is the [[Orby Assembly|Orby delegate]].", ["Orby delegate=Orby Assembly", "Orby delegate=delegate"]),
        (
            "She won the [[A|1950 Orby Prize in Physics]].",
            ["1950 Orby Prize in Physics=A", "Orby Prize in Physics=Orby Prize"],
        ),
        ("She wrote ''[[Ada Vey (book)|Ada Vey]]''.", ["Ada Vey=Ada Vey (book)"]),
        ("She read [[Tom Orr|Tom Orr's]] book at [[Orby|Orby's]].", ["Tom Orr=Tom Orr", "Orby's=Orby"]),
        ("'''\"Ada\"''' ruled.", ["Ada=Ada Vey"]),
    ],
)
def test_names(wikitext, expected):
    linked = article(wikitext)
    assert worded(linked, link_names(linked)) == expected


def test_spans_meet_token_edges_or_are_dropped_and_counted():
    text = "It fired .22 rounds at buses. Then it stopped."
    spans = [(9, 13), (23, 26), (23, 34), (2, 3)]  # ".22 ", "bus", "buses. Then", " "
    dropped = Counter()
    rows = sentence_rows(Document("A", text), 1, [], [Mention(*span, "item", "Q1", "") for span in spans], dropped)
    assert [row.text for row in rows] == ["It fired .22 rounds at buses.", ".22", "buses", "Then it stopped."]
    assert dropped.total() == 2


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Ada Vey", "Ada Vey is a diplomat. Since 2021, she has served abroad.", True),
        ("Ada Vey", "Ada Vey is a judge. Vey served from 2002.", True),
        ("Salt Road", "Salt Road is a film by Tom Orr. The film stars Orr. He won.", False),
        ("MV Osk Star", "MV Osk Star is a ferry. She was sold.", False),
    ],
)
def test_without_a_type_the_wording_tells_a_person(title, text, expected):
    assert Document(title, text).is_about_a_person == expected


@pytest.mark.parametrize(
    ("title", "wikitext", "expected"),
    [
        ("Ada Santos Vey", "Ada Santos Vey (born 1950) is a judge. Santos Vey left.", ["Ada Santos Vey", "Santos Vey"]),
        ("Ada King", "Ada King (born 1950) is a judge. King left.", ["Ada King", "King"]),
        ("Orby Mill Union", "'''Orby Mill Union''' (OMU) is a union. The OMU left.", ["Orby Mill Union", "OMU", "OMU"]),
    ],
)
def test_the_subjects_shorter_names(title, wikitext, expected):
    linked = article(wikitext, title)
    assert [linked.text[name.start : name.stop] for name in link_names(linked)] == expected


def test_an_office_is_not_cut_out_of_a_deputys():
    text = "She was Deputy Prime Minister and vice-mayor and never Prime Minister."
    items = {name: KnownItem(name, name=name) for name in ("Prime Minister", "mayor")}
    linked = Document("Ada Vey", text, related=list(items), items=items)
    assert [name.start for name in link_names(linked)] == [text.rindex("Prime")]
