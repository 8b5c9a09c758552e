"""Against the real server that `make services-test` starts, with a small model."""

import os

import pytest

from hyperred_build.mentions.services.spotlight import Spotlight
from tests.services.servers import hosts_listening
from tests.services.test_spotlight import linked

URL = os.environ.get("SPOTLIGHT_URL")
pytestmark = pytest.mark.skipif(not URL, reason="`make services-test` runs these, given the reference data")

EINSTEIN = ("Albert Einstein", "Albert Einstein")


@pytest.mark.parametrize("path", ["", "/rest", "/rest/annotate"])
def test_links_are_on_their_words_after_any_characters(path):
    text = "In 東京 😀, 15% of O’Dea & Co.+ met Albert Einstein."
    assert EINSTEIN in linked(text, Spotlight(URL + path, 1).ask(text))


def test_a_higher_confidence_links_less():
    text = "Albert Einstein was a German physicist who worked on light, energy and the theory of gravity in Berlin."
    many, few = (Spotlight(URL, 1, confidence).ask(text) for confidence in (0.05, 0.9))
    assert 0 < len(few) < len(many)


def test_a_text_past_the_servers_limit_is_linked_to_its_end():
    text = f"Albert Einstein wrote {'😀' * 2000}. " * 100  # 2.4 MB as a form
    assert linked(text, Spotlight(URL, 1).ask(text)).count(EINSTEIN) == 100


def test_the_server_listens_on_loopback_alone():
    assert hosts_listening(URL) == {"0100007F"}
