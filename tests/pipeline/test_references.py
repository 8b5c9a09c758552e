"""Pronouns and descriptions, in articles and in plain documents, with or without genders and types."""

import pytest

from hyperred_build.mentions.names.linker import link_names
from hyperred_build.mentions.references.rules import resolve
from hyperred_build.records.documents import Document, EditorLink, KnownItem, Mention
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from tests.pipeline.plain import Graph
from tests.pipeline.test_mentions import ITEMS as ARTICLE_ITEMS
from tests.pipeline.test_mentions import article, worded

ITEMS = [
    KnownItem("ada", name="Ada Orr", gender="female", is_human=True),
    KnownItem("eva", name="Eva Vey", gender="female", is_human=True),
    KnownItem("tom", name="Tom Lee", gender="male", is_human=True),
    KnownItem("acme", name="Acme", is_human=False, types=["company"]),
    KnownItem("brill", name="Brill Ltd", is_human=False, types=["company"]),
    KnownItem("orby", name="Orby", is_human=False, types=["town"]),
]
CASES = {
    "Ada Orr joined Acme in 2001. She left the company in 2005.": ["She=ada", "the company=acme"],
    "Acme hired Ada Orr in 2001. She left in 2005.": ["She=ada"],
    "Acme hired Ada Orr in 2001. The board then met twice. She left in 2005.": [],
    "Acme hired Ada Orr and Eva Vey. She left in 2005.": [],
    "Ada Orr met Eva Vey in 2001. She left in 2005.": ["She=ada"],
    "Ada Orr left. She was ill. Eva Vey came in 2002. She stayed.": ["She=ada", "She=eva"],
    "Ada Orr left. Eva Vey succeeded her in 2002.": ["her=ada"],
    "Ada Orr left. She was ill. Mia Quist came in 2002. She stayed.": ["She=ada"],
    "Ada Orr left. She was ill.\nThe board chose Mia Quist. She stayed.": ["She=ada"],
    "Ada Orr came. She hired Tom Lee. He left in 2005.": ["She=ada", "He=tom"],
    "Ada Orr came. Her mother was a judge. She died in 1990.": ["Her=ada"],
    "Acme CEO Tom Lee retired. He was 70.": ["He=tom"],
    "Acme grew. It bought Brill Ltd in 2001. The company moved.": ["It=acme", "The company=acme"],
    "Acme grew.\nBrill Ltd shrank. The firm moved in 2001. It closed.": ["The firm=brill", "It=brill"],
    "Acme grew.\nZeta Corp shrank. The company moved. It closed.": [],
    "Ada Orr founded Acme in Orby. It closed in 2005.": ["It=acme"],
    "Ada Orr ran Acme and Brill Ltd. The company closed.": [],
    "Ada Orr left Acme. She joined Zeta Corp. She left the company.": ["She=ada", "She=ada"],
    "Ada Orr left Acme. She founded a software company. She sold the company.": ["She=ada", "She=ada"],
    "Orby is a town. The town grew.": ["The town=orby"],
    "Acme grew. The plant is large. It opened in 2001.": [],
    "Acme grew. It is likely that prices rose.": [],
}


@pytest.fixture(scope="module", params=["typed", "bare"])
def graph(request):
    return Graph(*(item if request.param == "typed" else KnownItem(item.item_id, name=item.name) for item in ITEMS))


@pytest.mark.parametrize("text", CASES)
def test_resolves(graph, text):
    assert graph.resolved(text) == CASES[text]


def test_a_firm_with_a_name_like_a_persons_is_not_she():
    text = "Brill Dynamics grew. Brill hired Ada Orr. The company promoted her in 2005."
    assert Graph("Brill Dynamics", "Ada Orr").resolved(text) == ["The company=Brill Dynamics", "her=Ada Orr"]


def test_a_paragraph_returns_to_the_subject(graph):
    text = "The company grew. Brill Ltd shrank. It closed.\nIt hired Tom Lee. He left."
    assert graph.resolved(text, subject="acme") == ["The company=acme", "It=brill", "It=acme", "He=tom"]


def test_an_id_need_not_be_the_graphs():
    document = Document("doc-1", "Mia Quist came in 2002. She stayed.")
    assert [mention.value for mention in resolve(document, [Mention(0, 9, "item", "new:1", "name")])] == ["new:1"]


@pytest.mark.parametrize("subject", [None, "The Herons"])
def test_a_band_is_they_with_a_subject_or_without(subject):
    text = "The Herons are an English band. They won the prize in 2001."
    assert Graph("The Herons").resolved(text, subject) == ["They=The Herons"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Orr left. Mia Quist came in 2002. She stayed.", []),
        ("Ada Orr left. Eva Vey promoted Ada Orr. She stayed.", ["She=ada"]),
        ("Ada Orr left. Mia Quist praised her work. She stayed.", ["her=ada", "She=ada"]),
        ("Ada Orr left. Eva Vey's plan failed. She stayed.", ["She=ada"]),
        ("Ada Orr came. After meeting the mayor, Eva Vey, in 1990, she left.", ["she=ada"]),
        ("Ada Orr joined Acme. She left the company.", ["She=ada", "the company=acme"]),
    ],
)
def test_only_another_person_who_acts_takes_the_subjects_place(graph, text, expected):
    assert graph.resolved(text, subject="ada") == expected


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
        ("Orby", "Orby is a firm. [[Mia Quist]] has been its chair since 2018.", ["its=Orby"]),
        ("List of towns", "This list has towns. It has a port.", []),
        ("Orby", "Orby lies near Bree. Bree is larger. It has a port.", []),
        ("Ada Vey", "[[Eva Orr]] named her to the court. She left.", ["her=Ada Vey", "She=Ada Vey"]),
    ],
)
def test_pronouns(subject, wikitext, expected):
    linked = article(wikitext, subject)
    assert worded(linked, resolve(linked, link_names(linked))) == expected


def described(wikitext, title="Orby", types=(), is_human=False):
    lead = extract_lead(wikitext)
    items = ARTICLE_ITEMS | {name: KnownItem(name, name=name) for name in types}
    items[title] = KnownItem(title, title, is_human=is_human)
    links = [EditorLink(*link) for link in lead.links]
    linked = Document(title, lead.text, title, links, lead.bold, items=items, types=types)
    found = resolve(linked, link_names(linked))
    return [
        lead.text[mention.start : mention.stop] + ("?" if mention.closeness < 1 else "")
        for mention in found
        if mention.value == title
    ]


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
        ("Orby is a ferry. The ship sank. In 1996, the ship was sold.", ["The ship?", "the ship?"]),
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
    ("subject", "text", "expected"),
    [
        ("acme", "In 2019, we bought Brill Ltd. Our staff thanked us.", ["we=acme", "Our=acme", "us=acme"]),
        ("acme", "Brill Ltd shrank. The Company grew. The Group's debt fell.", ["The Company=acme", "The Group=acme"]),
        ("acme", "We bought Brill Ltd in 2019. It makes pumps.", ["We=acme", "It=brill"]),
        ("acme", "I joined in 2019.", []),
        ("ada", "When I joined Acme, we met my team.", ["I=ada", "my=ada"]),
        ("ada", "Ada Orr is a poet. Lee said: I like poems.", []),
        ("ada", "Charles I had type I diabetes in World War I and saw My Fair Lady.", []),
        (None, "We bought Brill Ltd.", []),
        (None, "My name is Ada Orr. I joined Acme.", ["My=ada", "I=ada"]),
        (None, 'Acme ("we" or "us") makes pumps. Brill Ltd sued us.', ["us=acme"]),
        (None, "Acme, together with its subsidiaries (the “Company”), grew. We hired.", ["its=acme", "We=acme"]),
        (None, 'Here "we," "us" and "our" refer to Acme. Brill Ltd sued us.', ["us=acme"]),
        (None, 'Acme, a firm of Delaware (the "Seller"), met Brill Ltd. The Seller agreed.', ["The Seller=acme"]),
        ("acme", 'Zeta Corp (the "Company") is a supplier. The Company grew.', []),
        ("acme", 'A spokesman for Brill Ltd said: "We grew. We hired." We shrank.', ["We=brill"] * 2 + ["We=acme"]),
        ("acme", "“I left, and we shrank,” said Tom Lee of Brill Ltd.", ["I=tom", "we=brill"]),
        ("acme", 'Zeta Corp said: "We grew, and the Company hired."', []),
        ("acme", 'Tom Lee told Brill Ltd: "We grew."', []),
        ("acme", "The sign read 'We grew in 2019.'", []),
    ],
)
def test_the_author_and_a_quotations_speaker(graph, subject, text, expected):
    assert graph.resolved(text, subject) == expected


@pytest.mark.parametrize(
    ("definition", "term", "meant"),
    [
        ("Acme, a wholly owned subsidiary of Brill Ltd", "Merger Sub", "acme"),
        ("Acme, a firm of Bree, Orby", "Seller", "acme"),
        ("Acme, a large, old firm", "Seller", "acme"),
        ("Zeta Corp, a firm of Orby", "Seller", None),
        ("Acme, a unit of Brill Ltd", "Brill", "brill"),
        ("Acme, a unit of Brill Ltd", "Parent", "brill"),
        ("Acme, a retailer, bought Brill Ltd", "Group", "brill"),
        ("Zeta gave Acme a loan from Brill Ltd", "Group", "brill"),
        ("In Orby, a deal was made with Brill Ltd", "Group", "brill"),
    ],
)
def test_a_term_after_two_names_stands_for_the_one_that_it_defines(graph, definition, term, meant):
    text = f'{definition} (the "{term}"). Tom Lee sued the {term}.'
    uses = [shown for shown in (*graph.linked(text), *graph.resolved(text)) if f"{term}=" in shown]
    assert {use.partition("=")[2] for use in uses} == {meant} - {None}


def test_we_are_not_the_drug_that_a_paper_is_about():
    graph = Graph(KnownItem("drug", name="Pralixone", is_human=False, types=["drug"]))
    assert graph.resolved("We tested neurons.", subject="drug") == []


@pytest.mark.parametrize("has_a_subject", [False, True])
@pytest.mark.parametrize(
    ("subject", "text", "expected"),
    [
        ("tom", "Tom Lee runs the depot. A new driver arrived last week. He joined in 2022.", []),
        ("tom", "Tom Lee runs the depot. In May, a nurse from Orby said that he had left.", []),
        ("tom", "Tom Lee runs the depot. A fire closed the road. He left in 2022.", ["He=tom"]),
        ("tom", "Tom Lee runs the depot. A keen rower, he joined in 2022.", ["he=tom"]),
        ("tom", "Tom Lee runs the depot. A critic praised him. He left.", ["him=tom", "He=tom"]),
        ("acme", "Acme grew. A second mill was built in 2001. It closed in 2005.", []),
    ],
)
def test_a_new_subject_without_a_name_takes_the_pronoun(graph, has_a_subject, subject, text, expected):
    assert graph.resolved(text, subject if has_a_subject else None) == expected
