"""Against the real server that `make services-test` starts."""

import os

import pytest

from hyperred_build.mentions.services.chains import tokenised
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.records.documents import Document
from tests.services.servers import hosts_listening
from tests.world import AWARD, EMPLOYER, FEMALE, MALE, START, WHEN

URL = os.environ.get("CORENLP_URL")
pytestmark = pytest.mark.skipif(not URL, reason="`make services-test` runs these")


@pytest.mark.parametrize("coref", ["corenlp", "corenlp-only"])
def test_each_pronoun_gets_the_item_of_its_chain(world, coref):
    text = (
        "'''Ada Vey''' is a chemist. She won the [[Prize]] in 1950. [[Tom Orr]] is a judge. He joined [[Acme]] in 1960."
    )
    vey, orr = world.item("Ada Vey", text, gender=FEMALE), world.item("Tom Orr", gender=MALE)
    world.state(vey, AWARD, world.item("Prize"), {WHEN: "1950"})
    world.state(orr, EMPLOYER, world.item("Acme"), {START: "1960"})
    built = world.build(coref=coref, corenlp_url=URL)
    assert built.rows("SELECT head_text, head_id FROM aligned_facts ORDER BY 1") == [("He", orr), ("She", vey)]


@pytest.mark.parametrize(
    "odd", ["15% of Canal+", "%2B <b>A&amp;B</b> (x)", "東京 😀 a\u200bb", "a\u2028b\x85c\xa0d\x01"]
)
def test_our_tokens_come_back_unchanged(odd):
    text = tokenised(Document("", f"Mary Smith owns {odd} and more. She thanked her"))
    chains = CoreNLP(URL, 1).ask(text)  # raises if the tokens differ
    words = [[text.split("\n")[line].split(" ")[token] for line, token in chain] for chain in chains]
    assert any({"Smith", "She"} <= set(chain) for chain in words)


def test_the_server_listens_on_loopback_alone():
    assert hosts_listening(URL) == {"0100007F"}
