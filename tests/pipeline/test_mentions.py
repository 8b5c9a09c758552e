from collections import Counter

import pytest

from hyperred_build.mentions.names.linker import link_names
from hyperred_build.mentions.references.pronouns import resolve_pronouns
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


@pytest.mark.parametrize(
    ("subject", "wikitext", "expected"),
    [
        ("Ada Vey", "Her husband was [[Tom Orr]]. He joined Acme.", ["Her=Ada Vey", "He=Tom Orr"]),
        ("Ada Vey", "She studied under [[Eva Orr]]. She left.", ["She=Ada Vey", "She=Ada Vey"]),
        ("Ada Vey", "[[Eva Orr]] was a judge. She left.\n\nShe ruled.", ["She=Eva Orr", "She=Ada Vey"]),
        ("Ada Vey", "Her mother was a judge. She left. Vey and her dog stayed.", ["Her=Ada Vey", "her=Ada Vey"]),
        ("Ada Vey", "Vey wrote a book. It sold.", []),
        ("Nobody Known", "Her husband was [[X]]. He joined Acme.", ["Her=Nobody Known", "He=X"]),
        ("Orby", "Orby is a town. In 1950, it grew. It is said that wolves fear it.", ["it=Orby"]),
        ("Orby", "[[Tom Orr]] built Orby. He left.", ["He=Tom Orr"]),
        ("Orby", "It was built by [[Tom Orr]] and [[Jan van Dam]]. He left.", ["It=Orby"]),
        ("Orby", "Orby is a rock band. They split. The band returned.", ["They=Orby", "The band=Orby"]),
        ("Orby", "Orby is a rock band. With Dam, it toured. Dam left. The band split.", ["it=Orby", "The band=Orby"]),
        ("Orby", "Founded in Ely, Ohio, it moved to Bree, where it has its mill.", ["it=Orby", "it=Orby", "its=Orby"]),
        ("Orby", "Orby bought Acme and its mills, but the state kept its own.", []),
        ("Orby", "Orby is a genus, and the only species is Orby alba. It is tall.", []),
        ("Orby", "Orby lies near Bree. Bree is larger. It has a port.", []),
        ("Ada Vey", "[[Eva Orr]] named her to the court. She left.", ["her=Ada Vey", "She=Ada Vey"]),
        ("List of towns", "This list has towns. It has a port.", []),
    ],
)
def test_pronouns(subject, wikitext, expected):
    linked = article(wikitext, subject)
    assert worded(linked, resolve_pronouns(linked, link_names(linked))) == expected


def test_spans_meet_token_edges_or_are_dropped_and_counted():
    text = "It fired .22 rounds at buses. Then it stopped."
    spans = [(9, 13), (23, 26), (23, 34), (2, 3)]  # ".22 ", "bus", "buses. Then", " "
    dropped = Counter()
    rows = sentence_rows(Document("A", text), 1, [], [Mention(*span, "item", "Q1", "") for span in spans], dropped)
    assert [row.text for row in rows] == ["It fired .22 rounds at buses.", ".22", "buses", "Then it stopped."]
    assert dropped.total() == 2


def described(wikitext, title="Orby", types=(), is_human=False):
    lead = extract_lead(wikitext)
    items = ITEMS | {name: KnownItem(name, name=name) for name in types}
    items[title] = KnownItem(title, title, is_human=is_human)
    links = [EditorLink(*link) for link in lead.links]
    linked = Document(title, lead.text, title, links, lead.bold, items=items, types=types)
    found = sorted(resolve_pronouns(linked, link_names(linked)))
    return [lead.text[each.start : each.stop] + "?" * (each.closeness < 1) for each in found if each.value == title]


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("Orby is a small village and parish in Kent. In 2011 the village grew.", ["the village"]),
        ("Orby is a small village and parish in Kent. The parish's area is large.", ["The parish"]),
        ("Orby is a city. The population of the city was 310.", ["the city"]),
        ("Orby is a [[city]]. Tom left the city for the [[Bree|city]].", ["the city"]),
        ("Orby is a city. The city council met near the city of Bree.", []),
        ("Orby is a drama series created by Tom. Built on a book, this series sold.", ["this series"]),
        ("Orby is a film written by Tom, who made the film Milk. He saw the film Salt.", []),
        ("Orby is a railway station. The railway opened. The railway station closed.", ["The railway station"]),
        ("Orby is a ferry. The ship was sold. The population was 12. The crew is small.", ["The ship?"]),
        ("Orby is a retailer. The company grew. In 1996, the company was sold.", ["The company?", "the company?"]),
        ("Orby is a retailer. Tom founded a company. The company grew.", []),
        ("Orby is an old building in Kent. Tom bought the building.", ["the building"]),
        ("Orby is a ferry. She was sold in 1988.", ["She"]),
        ("Orby is a firm. [[Eva Orr]] has been its chair since 2018.", ["its"]),
        ("Orby is a town. Prior to 1945 it was in Veyland; it grew.", ["it", "it"]),
    ],
)
def test_the_subject_in_other_words(wikitext, expected):
    assert described(wikitext) == expected


def test_nouns_come_from_the_subjects_type_and_title_too():
    text = "It stands in Kent. Tom left the commune, the museum and the mill."
    assert described(text, "Orby Museum", ["commune of France"]) == ["It", "the commune", "the museum"]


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
