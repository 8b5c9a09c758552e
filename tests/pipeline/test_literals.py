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
        ("the 3rd day of June, 2012", [("3rd day of June, 2012", "2012-06-03")]),
        ("the twenty-first day of May 2001", [("twenty-first day of May 2001", "2001-05-21")]),
        ("Suite 2010, at 2015 Harbour Road, took 2000 mg", []),
        ("In 1969 Abbey Road won the 1970 Orby Road Race", [("1969", "1969"), ("1970", "1970")]),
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


@pytest.mark.parametrize(
    "marked",
    [
        "She joined Zingo! Media in 2004.|She wrote for Hey! Weekly.|She left Zingo!|He stayed.",
        "Did it rain?|Orr says so.|What a day!|Vey left.|Who is Ada?|Orr was silent.",
        "He signed for 1. FC Orby of the 2. Bundesliga, then for 1. VfL Tarn.|He scored 12.|Orr scored 3.",
        "Orr left.|eBay grew.|p53 binds it, e.g. mRNA of approx. five kinds.",
        "It reached No. 1.|BBC played it.",
        "Wm. Vey met Chas. Orr, Md. Karim and Chr. Berg.|They met Ng.|Orr left.",
        "She studied vitamin D.|Colleagues hired John D. Orr.|He played in Serie A.|Fans cheered.",
        "She worked in the U.S.A.|Floods hit the U.S. Senate.",
        "He played for Orby F.C.|Pike then joined F.C. Tarn and Orby F.C. Women in 2010.",
        "Acme Inc. Holdings was sold to Orr Ltd.|A year passed.",
        "Dr. He won Orr vs. The World (Bulg. Свят) with ex-Gov. Vey.|Orr lost.",
    ],
)
def test_no_sentence_ends_inside_a_name(marked):
    text = marked.replace("|", " ")
    assert [text[start:stop] for start, stop in sentence_spans(text)] == marked.split("|")


def test_tokens_follow_hyperreds_convention():
    assert " ".join(TOKEN.findall("master's U.S. 180,000 1985–86 8th")) == "master ' s U . S . 180 , 000 1985 – 86 8th"


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("$5m, €3.2bn and £40k", [("5m", "5000000"), ("3.2bn", "3200000000"), ("40k", "40000")]),
        ("US$2 B, USD5 mn or 7m euros", [("2 B", "2000000000"), ("5 mn", "5000000"), ("7m", "7000000"), ("7", "7")]),
        ("a 100m, 12km or 5 m", [("100", "100"), ("12", "12"), ("5", "5")]),
        ("2,45,310 or 1.8 lakh", [("2,45,310", "245310"), ("1.8 lakh", "180000")]),
        ("₹1,200 crore or 2 lakh crore", [("1,200 crore", "12000000000"), ("2 lakh crore", "2000000000000")]),
        ("48 200, 1 048 200 or 48'200", [("48 200", "48200"), ("1 048 200", "1048200"), ("48'200", "48200")]),
        ("won 3 100-metre races", [("3 100", "3100"), ("3", "3"), ("100", "100")]),
        ("three and a half million", [("three and a half million", "3500000")]),
        ("two and one-half or 2 and a quarter", [("two and one-half", "2.5"), ("2 and a quarter", "2.25")]),
        (
            "$(4.2) million, $(1.5m) or $ (1,200)",
            [("(4.2) million", "-4200000"), ("(1.5m)", "-1500000"), ("(1,200)", "-1200")],
        ),
        ("(3.5)%, -$4 or $3-$4", [("(3.5)", "-3.5"), ("(3.5)", "-0.035"), ("-$4", "-4"), ("3", "3"), ("4", "4")]),
        ("a fee ($4.2 million) in USD (2010)", [("4.2 million", "4200000"), ("2010", "2010")]),
        ("$64MM, $5 mm or 35mm film", [("64MM", "64000000"), ("5 mm", "5000000"), ("35", "35")]),
        ("$.57, $(.5) or p<.05", [(".57", "0.57"), ("(.5)", "-0.5"), (".05", "0.05")]),
        ("half a million, a million", [("half a million", "500000"), ("a million", "1000000")]),
        ("a quarter of a million", [("a quarter of a million", "250000")]),
        ("3½ or ¾", [("3½", "3.5"), ("3", "3"), ("¾", "0.75")]),
        ("2 1/2", [("2 1/2", "2.5"), ("2", "2"), ("1", "1"), ("2", "2")]),
        ("two-thirds", [("two-thirds", "0.6667"), ("two", "2")]),
        ("51% and 7.5 per cent", [("51", "51"), ("51", "0.51"), ("7.5", "7.5"), ("7.5", "0.075")]),
        ("room 5B, in 4K.", []),
    ],
)
def test_other_forms_of_numbers(text, readings):
    assert found(text, "quantity") == readings


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("15 May [O.S. 3 May] 1845", ["1845-05-15", "1845-05-03"]),
        ("6 January [O.S. 25 December] 1900", ["1900-01-06", "1899-12-25"]),
        ("February 22, 1732 [O.S. February 11, 1731]", ["1732-02-22", "1731-02-11"]),
        ("25 December 1899 (N.S. 6 January)", ["1899-12-25", "1900-01-06"]),
    ],
)
def test_an_old_style_date_has_a_day_in_both_calendars(text, dates):
    assert [value for _, value in found(text, "time")] == dates


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("in the 2003–04 season", [None, None]),
        ("in the 2003/04 Orby League season", [None, None]),
        ("in the academic year 2018–19", [None, None]),
        ("from Q1 2019 to fiscal 2021", ["start", "end"]),
        ("mayor in 2003–04", ["start", "end"]),
        ("from 2003–04 to 2007–08", ["start", "start", "end", "end"]),
        ("from 1990 until her death in 1999", ["start", "end"]),
        ("moved in 1990 to Orby in 1999", [None, None]),
    ],
)
def test_a_season_is_no_range_but_can_be_the_end_of_one(text, roles):
    dates = [mention for mention in dates_and_numbers(text) if mention.kind == "time"]
    assert [date.role for date in dates] == roles
    assert {date.period for date in dates} == {dates[0].start if roles[0] else None}


def test_no_month_has_a_39th_day():
    assert "1901-05-39" not in dict(found("on 1901-05-39", "time"))
