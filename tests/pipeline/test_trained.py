import pytest
import spacy

from hyperred_build.mentions.literals import find_literals
from hyperred_build.mentions.services import trained
from hyperred_build.records.documents import Document


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.fixture
def added(blank, monkeypatch):
    """Return the mentions that a pipeline adds if it gives one label to some words."""

    def mentions(text, words, label, alone=False):
        parsed = blank(text)
        parsed.ents = [parsed.char_span(text.index(words), text.index(words) + len(words), label)]
        monkeypatch.setattr(trained, "load_pipeline", lambda name: lambda text: parsed)
        document = Document("a", text)
        return list(trained.find_entities(document, list(find_literals(document)), "any", alone=alone))

    return mentions


@pytest.mark.parametrize(
    ("text", "words", "label"),
    [
        ("He served to 25 March 2009.", "March 2009", "DATE"),
        ("He served to March 25, 2009.", "2009", "DATE"),
        ("He served to 25 March 2009.", "25", "CARDINAL"),
        ("It sold 5 million copies.", "5", "CARDINAL"),
        ("Nearly 150 years passed.", "Nearly 150 years", "DATE"),
        ("It stood for 1200 years.", "1200 years", "DATE"),
        ("She died aged 69.", "69", "DATE"),
    ],
)
def test_a_part_of_a_value_or_a_length_of_time_adds_nothing(added, text, words, label):
    assert added(text, words, label) == []


@pytest.mark.parametrize(
    ("text", "words", "label", "expected"),
    [
        ("She won 3 races in late 2004.", "late 2004", "DATE", ["late 2004"]),
        ("She won 3 races from 1950 to 1956.", "1950 to 1956", "DATE", ["1950", "1956"]),
        ("She won 3 races on 25 March 2009.", "March 2009", "DATE", ["25 March 2009"]),
        ("She won 3 races in 2004.", "She", "PERSON", []),
    ],
)
def test_alone_the_pipeline_chooses_the_mentions(added, text, words, label, expected):
    times = added(text, words, label, alone=True)
    assert [text[time.start : time.stop] for time in times if time.kind == "time"] == expected
    assert all(time.source == "spacy" and time.start >= text.index("races") for time in times)


def test_a_longer_span_keeps_the_unit_and_the_role(added):
    (length,) = added("It runs for about 12 km.", "about 12 km", "QUANTITY")
    assert (length.start, length.stop, length.value, length.units) == (12, 23, "12", ("Q828224",))
    (end,) = added("She stayed until late 2004.", "late 2004", "DATE")
    assert (end.value, end.role, end.source) == ("2004", "end", "spacy")


@pytest.mark.parametrize("text", ["Nearly 150 years passed.", "It fell 2000 years ago.", "It has a 999-year lease."])
def test_the_patterns_take_no_length_of_time_for_a_year(text):
    assert [mention.kind for mention in find_literals(Document("a", text))] == ["quantity"]
