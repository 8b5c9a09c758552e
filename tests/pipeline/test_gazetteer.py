"""The gazetteer links what the graph names, and guesses no id."""

import pytest

from hyperred_build.engine.collaborator import Context
from hyperred_build.mentions.names import gazetteer
from hyperred_build.mentions.names.gazetteer import Gazetteer
from hyperred_build.mentions.names.unlinked import unlinked_id, with_unlinked
from hyperred_build.records.documents import Document, EditorLink, KnownItem
from tests.pipeline.plain import Graph

ACME, ADA, BANK, CHIEF = "Acme Holdings Ltd", "Ada Orr", "Vey Savings Bank", "Chief Executive Officer"
CASES = {
    "Ada Orr joined Acme Holdings Ltd in Orby.": [ADA, ACME, "Orby"],
    "Then ADA ORR met Zoe Muller and Zoe\u0308 Mu\u0308ller.": [
        f"ADA ORR={ADA}",
        "Zoe Muller=Zoë Müller",
        "Zoe\u0308 Mu\u0308ller=Zoë Müller",
    ],
    "It lies in New Orby, not in Orbyton.": ["New Orby"],
    "They left Acme Holdings, Ltd. for Brill Inc. and Lee and Sons.": [
        f"Acme Holdings, Ltd={ACME}",
        "Brill Inc=Brill",
        "Lee and Sons=Lee & Sons",
    ],
    "They met Ada. Orr was late.": [],
    "They sold us milk in the US in May.": ["US"],
    "Ada Orr became chief executive officer.": [ADA, f"chief executive officer={CHIEF}"],
    "Nobody became chief executive officer.": [],
    "Ada Orr became deputy chief executive officer.": [ADA],
    "Milk is sold there, and milk is cheap.": [],
    "Aspirin prevents stroke.": ["Aspirin=aspirin", "stroke"],
    "Aspirin prevents strokes and allergies.": ["Aspirin=aspirin", "strokes=stroke", "allergies=allergy"],
    "They wrote p53 in C++, not in C.": ["p53", "C++"],
    "They sell aspirin. It was a stroke of luck.": [],
    "Ada Orr has a Ph.D. and no M.D.": [ADA, "Ph.D.=PhD"],
    # Longer names that the graph lacks
    "They hired Tom Orr, and Tom Orby.": [],
    "Ada Orr left Orby Savings Bank for the Bank of Orby and the Ada Orr Prize.": [ADA],
    "Ada Orr joined Acme Logistics Ltd, Acme Holdings Inc and North Acme Holdings Ltd.": [ADA],
    "Ada Orr joined Vey Mutual Savings Bank.": [ADA],
    "Yesterday Brill CFO Ada Orr met the Mayor of Orby.": ["Brill", ADA, "Orby"],
    # Short forms
    "Orr left. Ada Orr joined Acme Holdings. Ms Orr left Acme.": [
        ADA,
        f"Acme Holdings={ACME}",
        f"Orr={ADA}",
        f"Acme={ACME}",
    ],
    "Zingo Widgets Inc grew. Zingo left. They live in Zingo.": ["Zingo Widgets Inc", "Zingo=Zingo Widgets Inc"],
    "Ada Orr met Tom Orr. Orr left.": [ADA],
    "Jan van der Meer came. Van der Meer left.": ["Jan van der Meer", "Van der Meer=Jan van der Meer"],
    "Ida Brill came. Brill sang. Brill left.": ["Ida Brill", "Brill=Ida Brill", "Brill=Ida Brill"],
    "Ada Orr came.\nTom Orr came. Orr left.\nAda Orr came. Orr left.": [ADA, ADA, f"Orr={ADA}"],
    "Vey Savings Bank (VSB) grew. VSB left Vey.": [BANK, f"VSB={BANK}", f"VSB={BANK}"],
    "Vey Savings Bank (UK) grew in the UK.": [BANK],
    "Ada M. Orr joined Acme Holdings Ltd.": [f"Ada M. Orr={ADA}", ACME],
    "Ada Mary Orr (born 1950) met Ada Mary Orr Smith.": [f"Ada Mary Orr={ADA}"],
    "Vey Mutual Savings Bank (1950–1990) is a bank.": [],
    # Other words
    "Ada Orr was Health Minister.": [ADA, "Health Minister=Minister of Health"],
    "Tom Orr was Health Minister.": [],
}


@pytest.fixture(scope="module")
def graph():
    names = "Orby", "New Orby", "Zoë Müller", "Brill", "Lee & Sons", "US", "Milk", "May", "Minister of Health"
    ties = [(ADA, tail) for tail in (ACME, CHIEF, BANK, "Minister of Health")]
    names += "Ida Brill", "Jan van der Meer", "PhD", "p53", "C++", "aspirin", "stroke", "allergy"
    ties += [("aspirin", "stroke"), ("aspirin", "allergy")]
    return Graph("Zingo Widgets Inc", ACME, ADA, BANK, CHIEF, *names, ties=ties)


@pytest.mark.parametrize("text", CASES)
def test_links(graph, text):
    assert graph.linked(text) == CASES[text]


def test_a_graph_too_large_to_hold_gives_the_same_links(graph):
    for text in CASES:
        assert graph.linked(text, linker=Gazetteer(most_names=0)) == graph.linked(text)


def test_a_subject_or_a_title_is_a_first_mention(graph):
    assert graph.linked("Orr left.", subject=ADA) == graph.linked("Orr left.", title=ADA) == [f"Orr={ADA}"]
    assert graph.linked("Adeline Mary Orr (born 1950) left.", subject=ADA) == [f"Adeline Mary Orr={ADA}"]
    assert graph.linked("Tom Orr left.", subject=ADA) == []


def test_statements_settle_an_ambiguous_name_or_it_is_counted():
    namesakes = KnownItem("one", name="Tom Lee"), KnownItem("two", name="Thomas Lee", aliases=["Tom Lee"])
    graph = Graph(*namesakes, "Acme", "Brill", ties=[("one", "Acme"), ("two", "Brill")])
    assert graph.linked("Tom Lee left. Lee ran Brill.") == ["Tom Lee=two", "Lee=two", "Brill"]
    assert graph.linked("Tom Lee ran Acme. Tom Lee ran Brill.") == ["Tom Lee=one", "Acme", "Tom Lee=two", "Brill"]
    assert not graph.dropped
    assert graph.linked("Tom Lee left.") == []
    assert graph.linked("Tom Lee ran Acme and Brill.") == ["Acme", "Brill"]
    assert graph.dropped == {"ambiguous name that no statement settles": 2}


def test_the_automaton_is_kept_until_the_names_change():
    Graph("Orby").linked("Orby")
    [held] = gazetteer._held.values()
    assert Graph("Orby").linked("Orby and Brill") == ["Orby"]
    assert list(gazetteer._held.values()) == [held]
    assert Graph("Brill").linked("Orby and Brill") == ["Brill"]


def test_a_name_that_thousands_bear_is_one_candidate_and_is_settled_by_its_sentence():
    graph = Graph("Acme", CHIEF, ties=[("smith-7", "Acme"), ("smith-7", CHIEF)])
    graph.database.execute(
        "INSERT INTO lexicon (item_id, name, aliases) SELECT 'smith-' || range, 'John Smith', [] FROM range(5000)"
    )
    text = "John Smith joined Acme as chief executive officer."
    [lookup] = Gazetteer().look_up([Document("doc-1", text)], Context(None, graph.dropped, graph.connect))
    assert [len(candidate.item_ids) for candidate in lookup.candidates] == [5000, 1, 1]
    assert graph.linked(text) == ["John Smith=smith-7", "Acme", f"chief executive officer={CHIEF}"]


def test_an_editors_link_is_evidence():
    graph = Graph(KnownItem("one", name="Tom Lee"), KnownItem("two", name="Tom Lee"))
    document = Document("doc-1", "He met Thomas. Tom Lee left.", links=[EditorLink(7, 13, "two")])
    assert [(name.value, name.source) for name in graph.names(document)] == [("two", "link"), ("two", "repeat")]


def test_names_that_the_graph_lacks_are_unlinked_mentions(graph):
    document = Document(
        "doc-1", "Built in Orby, it hired Mayor Ines Marr from Osk Steel. Later Marr met a Danish cook."
    )
    _, mentions = with_unlinked(document, graph.names(document))
    assert [(document.text[name.start : name.stop], name.value) for name in mentions] == [
        ("Orby", "Orby"),
        ("Ines Marr", unlinked_id("Ines Marr")),
        ("Osk Steel", unlinked_id("Osk Steel")),
        ("Marr", unlinked_id("Ines Marr")),
    ]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Ferncliff Textiles Ltd", "Ferncliff Textiles Limited"),
        ("OSK STEEL CORPORATION", "Osk Steel Corp"),
        ("Vantree, Cordelia", "Cordelia Vantree"),
        ("van Orr, J. R.", "J.R. van Orr"),
        ("J.R. Orr", "J. R. Orr"),
        ("veltrin-beta", "veltrin-β"),
        ("TNF-α", "TNF-alpha"),
        ("TNF-alpha", "TNFα"),
        ("IL6", "IL-6"),
        ("Łukasz Møller", "Lukasz Moller"),
        ("Lukasz Orr", "Łukasz Orr"),
        ("CEO", "chief executive officer"),
        ("Vice President of Sales", "VP of Sales"),
        ("Methotrexate", "methotrexate"),
    ],
)
def test_another_way_to_write_a_name(name, written):
    graph = Graph(name, "asthma", ties=[("asthma", name)])
    assert graph.linked(f"They named {written} with asthma.") == [f"{written}={name}", "asthma"]


BUSINESS_AND_SCIENCE = {
    "Ada Orr sold the Kestrel 2 in 2021.": [ADA],
    "Ada Orr sold Kestrel 3 years ago.": [ADA, "Kestrel"],
    "Ada Orr joined Pike & Sorrel LLP.": [ADA],
    "Ada Orr joined Sorrel LLP of Orby.": [ADA, "Sorrel LLP"],
    "They sued Plaintiff Ada Orr.": [ADA],
    "Then Goalkeeper Ada Orr joined Sorrel LLP.": [ADA, "Sorrel LLP"],
    "Then Mary Ada Orr joined Sorrel LLP.": ["Sorrel LLP"],
    "VSB (Vey Savings Bank) grew. VSB left.": [BANK, f"VSB={BANK}"],
    "Ada Orr missed her target.": [ADA],
    "Table of Contents Net sales rose.": ["Net sales"],
    "They gave veltrin for severe asthma.": ["veltrin", "severe asthma", "asthma"],
    "They gave veltrin for asthma attacks.": ["veltrin", "asthma attacks"],
    "They saw veltrin-α in asthma.": ["asthma"],
    "Its CEO left.": ["CEO"],
}


@pytest.mark.parametrize("text", BUSINESS_AND_SCIENCE)
def test_where_a_name_begins_and_ends(text):
    names = (
        ADA,
        BANK,
        CHIEF,
        "CEO",
        "Kestrel",
        "Sorrel LLP",
        "Target",
        "Net sales",
        "veltrin",
        "asthma",
        "severe asthma",
    )
    ties = [(ADA, "Kestrel"), (ADA, "Sorrel LLP"), (ADA, "Target"), ("veltrin", "asthma"), ("veltrin", "severe asthma")]
    assert (
        Graph(*names, "asthma attacks", ties=[*ties, ("veltrin", "asthma attacks")]).linked(text)
        == BUSINESS_AND_SCIENCE[text]
    )


def test_initials_that_a_document_defines_go_before_the_graphs_name():
    assert Graph(BANK, "VSB").linked("Vey Savings Bank (VSB) grew.") == [BANK, f"VSB={BANK}"]
