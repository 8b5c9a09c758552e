import json

import pytest

from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.mentions.references.rules import resolve
from hyperred_build.mentions.services import neural
from hyperred_build.mentions.services.chains import Head, chained_pronouns, filled_in, tokenised
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.records.documents import Document, KnownItem, Mention
from tests.world import AWARD, FEMALE, WHEN

ITEMS = {
    "Vey": KnownItem("Vey", gender="female", is_human=True),
    "Eva": KnownItem("Eva", gender="female", is_human=True),
    "Orr": KnownItem("Orr", gender="male", is_human=True),
    "Orby": KnownItem("Orby", is_human=False),
    "mayor": KnownItem("mayor"),
}


def resolved(text, chains):
    named = [
        Mention(text.find(name), text.find(name) + len(name), "item", name, "link") for name in ITEMS if name in text
    ]
    mentions = chained_pronouns(Document("", text, items=ITEMS), named, chains, "")
    return [f"{text[mention.start : mention.stop]}={mention.value}" for mention in mentions]


@pytest.mark.parametrize(
    ("text", "chained", "expected"),
    [
        ("Vey met Orr. He thanked her", "Vey her", ["her=Vey"]),
        ("Vey won. The mayor said she left.", "Vey mayor she", ["she=Vey"]),
        ("Vey left Orby. She wept, and it fell.", "Vey Orby She it", ["She=Vey", "it=Orby"]),
        ("In her youth Vey won. Eva lost. She left.", "her Vey Eva She", ["her=Vey", "She=Eva"]),
        ("Vey's sister won. She left.", "sister She", []),
        ("Orr won. She left.", "Orr She", []),
    ],
)
def test_a_pronoun_gets_the_item_of_its_chain(text, chained, expected):
    lines = [line.split() for line in tokenised(Document("", text)).split("\n")]
    chain = [Head(row, at) for row, line in enumerate(lines) for at, word in enumerate(line) if word in chained.split()]
    assert resolved(text, [chain]) == expected


def test_chains_fill_in_only_what_the_rules_leave():
    text = "Vey met Eva in Orby. She liked it."
    named = [
        Mention(text.find(name), text.find(name) + len(name), "item", name, "link") for name in ("Vey", "Eva", "Orby")
    ]
    chains = [[Head(0, 2), Head(1, 0)], [Head(0, 4), Head(1, 2)]]  # Eva and "She"; Orby and "it"
    document = Document("Vey", text, "Vey", items=ITEMS)
    found = filled_in(document, named, chains, "corenlp", resolve(document, named))
    assert [(text[pronoun.start : pronoun.stop], pronoun.value, pronoun.source) for pronoun in found] == [
        ("She", "Vey", "pronoun"),
        ("it", "Orby", "corenlp"),
    ]


def test_corenlp_gets_our_tokens_as_they_are(corenlp):
    text = tokenised(Document("", "Vey owns 15% of Canal+. She chairs it."))
    assert CoreNLP(corenlp.url, 1).ask(text) == [[Head(0, 0), Head(1, 0)]]
    assert corenlp.texts == ["Vey owns 15 % of Canal + .\nShe chairs it ."]


def test_chains_over_other_tokens_are_refused(corenlp):
    corenlp.fault = lambda text: corenlp.annotate(text.replace("+", ""))
    with pytest.raises(Skip, match="changed the tokens"):
        CoreNLP(corenlp.url, 1).ask("Canal + hired Vey .\nShe left .")


@pytest.mark.parametrize(("name", "chain"), [("corefs-1", ["George", "He", "he"]), ("corefs-2", ["Deepika", "She"])])
def test_real_replies_are_read(corenlp, shared_data, name, chain):
    reply = json.loads((shared_data / f"recorded/corenlp/{name}.json").read_bytes())
    lines = [[token["word"] for token in sentence["tokens"]] for sentence in reply["sentences"]]
    corenlp.fault = lambda text: reply
    chains = CoreNLP(corenlp.url, 1).ask("\n".join(map(" ".join, lines)))
    assert chain in [[lines[sentence][token] for sentence, token in each] for each in chains]


def stanza_document(sentences, *chains):
    stanza = pytest.importorskip("stanza")
    from stanza.models.coref.coref_chain import CorefChain, CorefMention

    document = stanza.Document([[{"id": at, "text": word} for at, word in enumerate(words, 1)] for words in sentences])
    document.coref = [
        CorefChain(index, [CorefMention(*span) for span in spans], "_", None) for index, spans in enumerate(chains)
    ]
    return document


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Ada Vey", ["her=Vey"]),
        ("Vey, a judge in Orby", ["her=Vey"]),
        ('Judge "Vey"', ["her=Vey"]),
        ("Vey's", ["her=Vey"]),
        ("Vey's sister", []),
        ("A friend of Vey", []),
    ],
)
def test_stanzas_phrases_stand_for_their_heads(monkeypatch, phrase, expected):
    def pipeline(sentences):
        return stanza_document(sentences, [(0, 0, len(sentences[0]) - 2), (1, 2, 3)])

    monkeypatch.setattr(neural, "load_pipeline", lambda: pipeline)
    text = f"{phrase} won. They thanked her"
    assert resolved(text, neural.Stanza().ask(tokenised(Document("", text)))) == expected


def test_stanza_gets_one_article_a_call_and_an_error_costs_only_that_one(world, monkeypatch):
    prize, calls = world.item("Prize"), []
    for name in ("Vey", "Orr"):
        person = world.item(name, f"{name} met Dr. K. She won the [[Prize]] in 1950.", gender=FEMALE)
        world.state(person, AWARD, prize, {WHEN: "1950"})

    def pipeline(sentences):
        calls.append(sentences)
        if sentences[0][0] == "Orr":
            raise ValueError("The coref model predicted a span that crossed two sentences!")
        return stanza_document(sentences, [(0, 0, 1), (1, 0, 1)])

    monkeypatch.setattr(neural, "load_pipeline", lambda: pipeline)
    built = world.build(coref="stanza-only")
    assert [len(sentences) for sentences in calls] == [2, 2]
    assert built.rows("SELECT title, head_text FROM aligned_facts") == [("Vey", "She")]
    assert built.column("SELECT count(*) FROM sentences WHERE title = 'Orr'") == [2]
    assert built.report["stages"]["tag"]["dropped"] == {"Stanza failed on the article": 1}


def test_a_stanza_model_that_cannot_be_had_stops_the_build_at_once(world, monkeypatch):
    def offline(**_):
        raise ConnectionError("no route")

    monkeypatch.setattr(pytest.importorskip("stanza"), "Pipeline", offline)
    world.laureates(1)
    with pytest.raises(BuildError, match="Stanza's English coreference model"):
        world.build(coref="stanza")
    assert not world.out.exists()
