import pytest

from cubere.text import TOKEN, sentence_spans
from hyperred_build.mentions.literals import dates_and_numbers


def found(text, kind):
    return [(text[m.start : m.stop], m.value) for m in dates_and_numbers(text) if m.kind == kind]


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("on 3 May 1901", [("3 May 1901", "1901-05-03")]),
        ("on May 3rd, 1901,", [("May 3rd, 1901", "1901-05-03")]),
        ("the 3rd of May 1901", [("3rd of May 1901", "1901-05-03")]),
        ("in Sept. 1901", [("Sept. 1901", "1901-09")]),
        ("on 1901-05-03", [("1901-05-03", "1901-05-03")]),
        ("15 May [O.S. 3 May] 1845", [("15 May [O.S. 3 May] 1845", "1845-05-15")]),
        ("3 May 1901 – 9 June 1970", [("3 May 1901", "1901-05-03"), ("9 June 1970", "1970-06-09")]),
        ("in 1985–86", [("1985", "1985"), ("86", "1986")]),
        ("in 1999/00", [("1999", "1999"), ("00", "2000")]),
        ("1901 – 3 May 1948", [("1901", "1901"), ("3 May 1948", "1948-05-03")]),
        ("3–9 May 1970", [("3", "1970-05-03"), ("9 May 1970", "1970-05-09")]),
        ("May 3–9, 1970", [("May 3", "1970-05-03"), ("9, 1970", "1970-05-09")]),
        ("December to March 1971", [("December", "1970-12"), ("March 1971", "1971-03")]),
        ("384–322 BC", [("384", "-0384"), ("322 BC", "-0322")]),
        ("49 to 44 BCE, and AD 69", [("49", "-0049"), ("44 BCE", "-0044"), ("AD 69", "0069")]),
        ("the 1960s, in the twentieth century", [("1960s", "196X"), ("twentieth century", "19XX")]),
        ("Theresa May paid $1950 for 1,950 or 19.50 on 3 May", []),
    ],
)
def test_dates(text, dates):
    assert found(text, "time") == dates


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("37 times, 180,000 fans, 1.650 m", [("37", "37"), ("180,000", "180000"), ("1.650", "1.65")]),
        ("1.2 million and −5", [("1.2 million", "1200000"), ("−5", "-5")]),
        ("the 21st and the Forty-second", [("21st", "21"), ("Forty-second", "42")]),
        ("two hundred and five or twice", [("two hundred and five", "205"), ("twice", "2")]),
        ("three million two thousand", [("three million two thousand", "3002000")]),
        ("won 3-1", [("3", "3"), ("1", "1")]),
        ("scored 1500 runs", [("1500", "1500")]),
        ("on 3 May 1901, 4–5 June and in 1985–86", []),
        ("someone often in B52 or 3D", []),
    ],
)
def test_numbers(text, numbers):
    assert found(text, "quantity") == numbers


def test_the_wording_around_a_date_gives_its_role():
    text = "Born in 1901, she ruled 1930–35, between 1940 and 1945, since 1950, until May 1960 and in 1970."
    roles = [mention.role for mention in dates_and_numbers(text) if mention.kind == "time"]
    assert roles == ["life", "start", "end", "start", "end", "start", "end", None]


def test_sentences_end_at_full_stops_but_not_at_abbreviations_or_inside_links():
    text = "Dr. J. Vey Jr. (b. 1901) left the U.S. She wrote Stop. Go! in St. Louis. Orr read it.\nThe end"
    link = (text.index("Stop"), text.index(" in St."))
    assert [text[start:stop] for start, stop in sentence_spans(text, [link])] == [
        "Dr. J. Vey Jr. (b. 1901) left the U.S.",
        "She wrote Stop. Go! in St. Louis.",
        "Orr read it.",
        "The end",
    ]


def test_tokens_follow_hyperreds_convention():
    assert " ".join(TOKEN.findall("master's U.S. 180,000 1985–86 8th")) == "master ' s U . S . 180 , 000 1985 – 86 8th"
