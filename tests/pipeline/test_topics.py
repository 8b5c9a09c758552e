"""Pronouns and descriptions follow the topic of a plain document, with or without genders and types."""

import pytest

from hyperred_build.mentions.references.topics import follow_topics
from hyperred_build.records.documents import Document, KnownItem, Mention
from tests.pipeline.plain import Graph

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
    assert [each.value for each in follow_topics(document, [Mention(0, 9, "item", "new:1", "name")])] == ["new:1"]
